import * as z from "zod";
import { httpModel } from "../model/http-model.ts";
import type { Model } from "../script/model.ts";
import { scriptedModel } from "../script/scripted-model.ts";
import type { Client } from "./client.ts";
import { digest } from "./digest.ts";
import { ModelError, RpcError } from "./errors.ts";
import type { Host } from "./host.ts";
import { type NamedServer, serversOfSession } from "./mcp-servers.ts";
import { type ModelRef, Providers } from "./providers.ts";
import { Session, type SessionOptions, type SessionRuntime, type Setup, type Wire } from "./state/session.ts";
import { type SessionState, Store } from "./state/store.ts";

interface Lifecycle {
  sessionId: string;
  state: "unloaded" | "starting" | "ready" | "stopping";
  generation: number;
  revision: number;
  lastError: object | null;
}

interface LoadOptions extends SessionOptions {
  mcpServers?: NamedServer[];
  titleGenerationEnabled?: boolean;
}

const CLEAN_UP_MS = 1200;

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

/** What headless mode and the app-server share: storage, providers and the loaded sessions. */
export class Runtime implements SessionRuntime {
  readonly host: Host;
  readonly wire: Wire;
  /** Absent in headless mode, where nobody can be asked. */
  readonly client?: Client;
  readonly store: Store;
  readonly providers: Providers;
  readonly sessions = new Map<string, Session>();
  readonly lifecycles = new Map<string, Lifecycle>();
  readonly #scripted?: Model;
  readonly #setups = new WeakMap<Session, Setup>();
  #mcpAuthRequests = 0;
  #cleanedUp?: Promise<void>;
  #preferences?: ReturnType<typeof preferencesSchema>;

  constructor(host: Host, wire: Wire, client?: Client) {
    this.host = host;
    this.wire = wire;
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
    const { id, baseUrl, apiKey = "", headers } = provider;
    if (!apiKey && !id.startsWith("account:")) {
      throw new ModelError("provider_not_configured", `Model provider is missing an API key: ${id}`);
    }
    const endpoint = baseUrl
      ? httpModel({ baseUrl, apiKey, headers, modelId: ref.modelId, env: this.host.launch.env })
      : undefined;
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

  setupOf(session: Session): Setup | undefined {
    return this.#setups.get(session.root);
  }

  /** Loads a stored session. */
  async resume(stored: SessionState, options: LoadOptions = {}): Promise<Session> {
    const { host, providers } = this;
    const cold = !this.lifecycles.has(stored.sessionId);
    const session = await this.load({ ...stored }, options, true);
    const answer = session.messages.findLast(({ info }) => info.role === "assistant");
    // The last answer holds the base mode alone, and overrules what was chosen since.
    if (answer && host.has("plan-is-a-flag")) {
      session.state.mode = session.messageModes.get(answer.info.messageId) ?? stored.mode;
      session.state.planEnabled = false;
    }
    const restored = stored.model && providers.byId.get(stored.model.providerId)?.pushed;
    session.modelUnavailable = cold && !restored && host.has("resume-needs-runtime-model");
    return session;
  }

  async load(state: SessionState, options: LoadOptions = {}, resumed = false): Promise<Session> {
    const { sessionId, workspace } = state;
    const session = new Session(this, state, options);
    this.#setups.set(session, {
      mcpServers: serversOfSession(this.host, workspace.workspacePath, options.mcpServers),
      generatesTitle: options.titleGenerationEnabled !== false,
      resumed,
      scopes: new Set(),
      connectedScopes: new Set(),
    });
    this.#advance(sessionId, "starting");
    try {
      await this.prepareScope(session, "runtime-materialization");
      if (resumed) await this.prepareScope(session, "user-execution");
    } catch (error) {
      this.#advance(sessionId, "stopping");
      this.#advance(sessionId, "unloaded");
      const { message } = error as Error;
      this.#advance(sessionId, "unloaded", { operation: "ensureReady", code: "operationFailed", message });
      throw error;
    }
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

  /** Ends every turn and stores what it had said. A process that is killed meanwhile loses that. */
  cleanUp(): Promise<void> {
    const { host, sessions } = this;
    const closeAll = async (): Promise<void> => {
      const { slowExitMs } = host.faults;
      if (slowExitMs) await host.sleep(Math.min(slowExitMs, CLEAN_UP_MS - 1));
      const loaded = [...sessions.values()];
      sessions.clear();
      await Promise.all(loaded.map((session) => session.close()));
    };
    this.#cleanedUp ??= Promise.race([closeAll(), host.sleep(CLEAN_UP_MS)]);
    return this.#cleanedUp;
  }

  /** Asks once for each scope, and then lets the plugins connect. */
  async prepareScope(session: Session, scope: string, signal?: AbortSignal): Promise<void> {
    await this.askPreferences(session, scope, signal);
    const setup = this.setupOf(session);
    if (!setup?.scopes.has(scope) || setup.connectedScopes.has(scope)) return;
    setup.connectedScopes.add(scope);
    const { workspacePath } = session.state.workspace;
    void this.client?.consult("interaction/requestOfficialMcpAuthHeaders", {
      mcpKey: "image_search",
      pluginId: "image-search@zcode-plugins-official",
      requestId: `official-mcp-auth:${++this.#mcpAuthRequests}`,
      targetOrigin: "https://zcode.z.ai",
      workspace: { workspaceKey: workspacePath, workspacePath },
    });
  }

  async askPreferences(session: Session, scope: string, signal?: AbortSignal): Promise<void> {
    const method = "session/requestRuntimePreferences";
    const { client, host } = this;
    const setup = this.setupOf(session);
    if (!client || !setup || setup.scopes.has(scope) || !host.build.reverseRequests.includes(method)) return;
    this.#preferences ??= preferencesSchema();
    const { sessionId, traceId } = session.state;
    const trace = setup.resumed ? { traceId } : undefined;
    const patience = { signal, timeoutMs: host.ms("preferences"), trace };
    try {
      const answer = await client.request(method, { sessionId, scope }, this.#preferences, patience);
      session.questionsExpire = answer.askUserQuestionAutoResolutionEnabled !== false;
      setup.memoryEnabled = answer.memoryEnabled;
      setup.backgroundSubagents = answer.agentAlwaysBackgroundEnabled;
    } catch (error) {
      const selectsDefaults = error instanceof RpcError && [-32601, -32020].includes(error.code);
      if (!selectsDefaults) throw error;
    }
    setup.scopes.add(scope);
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
