// The calls that open and find sessions, in words that each build accepts.
import { RpcError } from "../wire/connection.ts";
import { count, type Fields, fields, rows, text } from "../wire/json.ts";
import type { Backend, Provider } from "./backend.ts";
import { decodeSnapshot, type Snapshot } from "./snapshot.ts";
import type { ModelRef, SessionOptions, SessionSummary } from "./vocabulary.ts";

const SESSION_UNAVAILABLE = -32004;
const SESSION_BUSY = -32010;

/** The session is not loaded, or not stored at all. */
export function isUnavailable(error: unknown): boolean {
  return (
    error instanceof RpcError &&
    (error.code === SESSION_UNAVAILABLE || error.message.includes("session-lineage-invalid"))
  );
}

export function isBusy(error: unknown): boolean {
  return error instanceof RpcError && error.code === SESSION_BUSY;
}

export function workspaceAt(path: string): Fields {
  return { workspacePath: path, workspaceKey: path };
}

export function runtimeModel(provider: Provider, wanted?: ModelRef): Fields {
  // A key goes with its own provider only.
  const model =
    wanted?.providerId === provider.id ? wanted : { providerId: provider.id, modelId: provider.models[0] };
  return {
    revision: "zcode-bridge",
    generatedAt: Date.now(),
    model,
    provider: {
      providerId: model.providerId,
      kind: provider.kind,
      baseURL: provider.baseUrl,
      apiKey: { source: "inline", value: provider.apiKey },
      models: [...new Set([model.modelId, ...provider.models])].map((modelId) => ({ modelId })),
    },
  };
}

async function open(
  backend: Backend,
  method: string,
  options: SessionOptions,
  own: Fields,
): Promise<Snapshot> {
  const { cwd, mcpServers, toolAllowlist } = options;
  // Servers that the user asked for are never left out: the build's refusal is reported instead.
  const optional = ["toolAllowlist", "runtimeModel", ...(mcpServers?.length ? [] : ["mcpServers"])];
  const params = { ...own, workspace: workspaceAt(cwd), mcpServers, toolAllowlist };
  const snapshot = decodeSnapshot(await backend.call(method, params, { optional }));
  if (!snapshot.sessionId) throw new Error(`ZCode answered ${method} without a session id.`);
  return snapshot;
}

/** The mode is always named: without it ZCode takes the one last chosen in the project. */
export function createSession(
  backend: Backend,
  options: SessionOptions & { mode: string },
): Promise<Snapshot> {
  const { provider } = backend;
  // Variables can name one model only, and no API format but Anthropic's.
  const isHalfKnown = provider?.byVariables && (provider.models.length > 1 || provider.kind !== "anthropic");
  return open(backend, "session/create", options, {
    mode: options.mode,
    runtimeModel: isHalfKnown ? runtimeModel(provider) : undefined,
  });
}

/** Before the provider registry, a session resumed without its provider refuses every prompt. */
export function resumeSession(
  backend: Backend,
  sessionId: string,
  options: SessionOptions,
  model?: ModelRef,
): Promise<Snapshot> {
  const { provider } = backend;
  return open(backend, "session/resume", options, {
    sessionId,
    runtimeModel: provider && runtimeModel(provider, model),
  });
}

export interface SessionFilter {
  cwd?: string;
  limit: number;
  includeArchived?: boolean;
}

export async function listSessions(backend: Backend, filter: SessionFilter): Promise<SessionSummary[]> {
  const { cwd, limit, includeArchived } = filter;
  const { sessions } = await backend.call(
    "session/list",
    { workspace: cwd && workspaceAt(cwd), limit, includeArchived },
    { optional: ["includeArchived"] },
  );
  return rows(sessions).map((session) => ({
    id: String(session.sessionId),
    cwd: text(fields(session.workspace).workspacePath) ?? cwd ?? "",
    title: text(session.title) || undefined,
    updatedAt: count(session.updatedAt),
  }));
}
