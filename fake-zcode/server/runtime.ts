import { randomUUID } from "node:crypto";
import * as z from "zod";
import { httpModel } from "../model/http-model.ts";
import type { Model } from "../script/model.ts";
import { scriptedModel } from "../script/scripted-model.ts";
import type { Client } from "./client.ts";
import { ModelError, RpcError } from "./errors.ts";
import type { Host } from "./host.ts";
import { type ModelRef, Providers } from "./providers.ts";
import { Session, type SessionOptions } from "./state/session.ts";
import { digest, type SessionState, Store, type Workspace } from "./state/store.ts";

interface Lifecycle {
  sessionId: string;
  state: "unloaded" | "starting" | "ready" | "stopping";
  generation: number;
  revision: number;
  lastError: object | null;
}

const preferencesSchema = () =>
  z.strictObject({
    nativeSearchEnhancementsEnabled: z.boolean(),
    memoryEnabled: z.boolean().optional(),
    askUserQuestionAutoResolutionEnabled: z.boolean().optional(),
    agentAlwaysBackgroundEnabled: z.boolean().optional(),
    toolSearchMode: z.string().optional(),
    modelContextBudgetStrategy: z.enum(["legacy", "preflight-v1"]).optional(),
    totalTokensReminderEnabled: z.boolean().optional(),
    additionalDirectories: z.array(z.string()).optional(),
  });

export function newSessionState(workspace: Workspace, fields: Partial<SessionState> = {}): SessionState {
  return {
    workspace,
    sessionKind: "interactive",
    traceId: randomUUID(),
    title: "",
    createdAt: Date.now(),
    updatedAt: Date.now(),
    mode: "build",
    planEnabled: false,
    todos: [],
    contextUsed: 0,
    usage: { inputTokens: 0, outputTokens: 0, modelRequestCount: 0, modelErrorCount: 0 },
    ...fields,
    sessionId: fields.sessionId ?? `sess_${randomUUID()}`,
  };
}

/** What headless mode and the app-server share: storage, providers and the loaded sessions. */
export class Runtime {
  readonly host: Host;
  /** Absent in headless mode, where nobody can be asked. */
  readonly client?: Client;
  readonly store: Store;
  readonly providers: Providers;
  readonly sessions = new Map<string, Session>();
  readonly lifecycles = new Map<string, Lifecycle>();
  readonly #scripted?: Model;
  #preferences?: ReturnType<typeof preferencesSchema>;

  constructor(host: Host, client?: Client) {
    this.host = host;
    this.client = client;
    this.store = new Store(host);
    this.providers = new Providers(host, !client);
    const { script } = host.launch;
    if (!script) return;
    const key = digest(JSON.stringify(script));
    this.#scripted = scriptedModel(script, (group) => {
      const turns = script.turns.filter(({ when }) => when === group);
      return this.store.claim(digest(`${key}${group ?? ""}`), turns.length - 1);
    });
  }

  /** Throws as ZCode does when the model cannot be called. */
  model(ref: ModelRef | undefined): Model {
    const provider = ref && this.providers.byId.get(ref.providerId);
    if (!provider) throw new ModelError("provider_not_configured", "Select a model before continuing");
    const { id, baseUrl, apiKey = "" } = provider;
    if (!apiKey && !id.startsWith("account:")) {
      throw new ModelError("provider_not_configured", `Model provider is missing an API key: ${id}`);
    }
    const endpoint = baseUrl ? httpModel({ baseUrl, apiKey, modelId: ref.modelId }) : undefined;
    return this.#scripted ?? endpoint ?? scriptedModel({ formatVersion: 1, turns: [] });
  }

  /** A loaded session, or ZCode's error. */
  session(sessionId: string): Session {
    const session = this.sessions.get(sessionId);
    if (session) return session.touch();
    if (this.host.has("lifecycle-errors") && this.lifecycles.size > 0) {
      throw new RpcError(-32004, "Session runtime is not ready", { code: "runtimeNotReady" });
    }
    throw new RpcError(-32004, `Session is not active: ${sessionId}`);
  }

  /** A session to read from, whether or not it is loaded. */
  peek(sessionId: string): Session {
    const loaded = this.sessions.get(sessionId);
    const state = loaded?.state ?? this.store.state(sessionId);
    if (!state) throw new RpcError(-32004, `Session is not available: ${sessionId}`);
    return loaded ?? new Session(this, state, {});
  }

  async load(state: SessionState, options: SessionOptions = {}): Promise<Session> {
    const { sessionId } = state;
    const session = new Session(this, state, options);
    this.#advance(sessionId, "starting");
    try {
      await this.askPreferences(session, "runtime-materialization");
    } catch (error) {
      this.#advance(sessionId, "stopping");
      this.#advance(sessionId, "unloaded");
      const { message } = error as Error;
      this.#advance(sessionId, "unloaded", { operation: "ensureReady", code: "operationFailed", message });
      throw error;
    }
    const { workspacePath } = state.workspace;
    void this.client?.consult("interaction/requestOfficialMcpAuthHeaders", {
      mcpKey: "image_search",
      pluginId: "image-search@zcode-plugins-official",
      requestId: `official-mcp-auth:${this.lifecycles.size}`,
      targetOrigin: "https://zcode.z.ai",
      workspace: { workspaceKey: workspacePath, workspacePath },
    });
    this.client?.consultAdded(sessionId);
    this.sessions.set(sessionId, session);
    this.#advance(sessionId, "ready");
    return session.touch();
  }

  async unload(session: Session): Promise<void> {
    if (!session.loaded) return;
    this.sessions.delete(session.id);
    this.#advance(session.id, "stopping");
    const closed = session.close();
    this.#advance(session.id, "unloaded");
    await closed;
  }

  async askPreferences(session: Session, scope: string, signal?: AbortSignal): Promise<void> {
    const method = "session/requestRuntimePreferences";
    if (!this.client || !this.host.build.reverseRequests.includes(method)) return;
    this.#preferences ??= preferencesSchema();
    const patience = { signal, timeoutMs: this.host.ms("preferences") };
    try {
      const answer = await this.client.request(
        method,
        { sessionId: session.id, scope },
        this.#preferences,
        patience,
      );
      session.questionsExpire = answer.askUserQuestionAutoResolutionEnabled !== false;
    } catch (error) {
      const selectsDefaults = error instanceof RpcError && [-32601, -32020].includes(error.code);
      if (!selectsDefaults) throw error;
    }
  }

  lifecycle(sessionId: string): Lifecycle {
    return (
      this.lifecycles.get(sessionId) ?? {
        sessionId,
        state: "unloaded",
        generation: 0,
        revision: 0,
        lastError: null,
      }
    );
  }

  #advance(sessionId: string, state: Lifecycle["state"], lastError: object | null = null): void {
    const before = this.lifecycle(sessionId);
    const generation = before.generation + (state === "starting" ? 1 : 0);
    const lifecycle = { sessionId, state, generation, revision: before.revision + 1, lastError };
    this.lifecycles.set(sessionId, lifecycle);
    if (this.host.build.methods.includes("session/lifecycle/getState")) {
      this.client?.notify("session/lifecycle/changed", lifecycle);
    }
  }
}
