// The calls that open and find sessions, in words that each build accepts.
import { isDeepStrictEqual } from "node:util";
import { count, type Fields, fields, rows, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import type { OpenRequest } from "../conversation.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import { workspaceAt } from "../extensions.ts";
import type {
  ModelRef,
  SessionFilter,
  SessionOptions,
  SessionSummary,
  SettingsChange,
} from "../vocabulary.ts";
import { needsRuntimeModel, RUNTIME_MODEL_EXTRAS, runtimeModel, withOffered } from "./providers.ts";
import { decodeSnapshot, type Snapshot } from "./snapshot.ts";

/** ZCode takes an empty list for no list, and starts the user's servers. This one exits at once. */
const NO_SERVERS = [{ name: "none", command: process.execPath, args: ["--eval", "0"], env: [] }];

async function open(
  backend: Backend,
  method: string,
  options: SessionOptions,
  own: Fields,
): Promise<Snapshot> {
  const { cwd, mcpServers, toolAllowlist } = options;
  // Servers that the user asked for are never left out: the build's refusal is reported instead.
  const optional = ["toolAllowlist", "runtimeModel", "titleGenerationEnabled", ...RUNTIME_MODEL_EXTRAS];
  if (!mcpServers?.length) optional.push("mcpServers");
  const servers = mcpServers?.length === 0 ? NO_SERVERS : mcpServers;
  const params = { ...own, workspace: workspaceAt(cwd), mcpServers: servers, toolAllowlist };
  const snapshot = decodeSnapshot(await backend.call(method, params, { optional }));
  if (!snapshot.sessionId) throw new Error(`ZCode answered ${method} without a session id.`);
  return { ...snapshot, settings: withOffered(backend, snapshot.settings) };
}

/** The mode is always named: without it ZCode takes the one last chosen in the project. */
export function createSession(
  backend: Backend,
  options: SessionOptions & { mode: string },
): Promise<Snapshot> {
  return open(backend, "session/create", options, {
    mode: options.mode,
    titleGenerationEnabled: options.isDelegated ? false : undefined,
    runtimeModel: needsRuntimeModel(backend) ? runtimeModel(backend) : undefined,
  });
}

/** Before the provider registry, a session resumed without its provider refuses every prompt. */
export function resumeSession(
  backend: Backend,
  sessionId: string,
  options: SessionOptions,
): Promise<Snapshot> {
  const model = typeof options.model === "string" ? undefined : options.model;
  return open(backend, "session/resume", options, {
    sessionId,
    runtimeModel: runtimeModel(backend, model),
  });
}

export interface Opened {
  snapshot: Snapshot;
  /** The settings that the session should have. */
  desired: SettingsChange;
  isNew: boolean;
}

/** Loads the stored session, or makes a new one. */
export async function openSession(backend: Backend, request: OpenRequest): Promise<Opened> {
  const opened =
    (request.id && (await resumeStored(backend, request.id, request))) || (await createNew(backend, request));
  if (request.toolAllowlist && backend.rejects("session/create", "toolAllowlist")) {
    backend.log(
      "This ZCode cannot restrict a session's tools. Its mode and refused permissions still apply.",
    );
  }
  return opened;
}

/** As far as this process has shown which params the method takes. */
function modeFor(backend: Backend, method: string, request: OpenRequest): string | undefined {
  return (backend.rejects(method, "toolAllowlist") && request.modeWithoutToolList) || request.mode;
}

async function createNew(backend: Backend, request: OpenRequest): Promise<Opened> {
  const mode = modeFor(backend, "session/create", request);
  const desired = { ...request, mode: mode ?? "build" };
  const snapshot = await createSession(backend, desired);
  if (mode === modeFor(backend, "session/create", request)) return { snapshot, desired, isNew: true };
  // Made anew, since a change of mode would become the project's default.
  await backend.callIfPresent("session/close", { sessionId: snapshot.sessionId });
  return createNew(backend, request);
}

/** Undefined if ZCode does not have it, and nothing is lost by making it anew. */
async function resumeStored(backend: Backend, id: string, request: OpenRequest): Promise<Opened | undefined> {
  try {
    const snapshot = await resumeSession(backend, id, request);
    return {
      snapshot,
      desired: {
        ...request,
        mode: modeFor(backend, "session/resume", request),
        model: request.model ?? lastUsedModel(snapshot),
      },
      isNew: false,
    };
  } catch (error) {
    if (!hasKind(error, "not_found")) throw error;
    if (request.isEmpty) return undefined;
    throw new ZCodeError("not_found", `ZCode has no session ${id} in ${request.cwd}.`);
  }
}

/** A resumed session can come back with the default model, or none, in place of its own. */
function lastUsedModel({ messages, settings }: Snapshot): ModelRef | undefined {
  const used = messages.findLast(({ model }) => model)?.model;
  const listed = settings.models.find(({ ref }) => isDeepStrictEqual(ref, used));
  return listed?.ref ?? settings.model ?? settings.models[0]?.ref;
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
