// The calls that open and find sessions, in words that each build accepts.

import { isDeepStrictEqual } from "node:util";
import { ERRORS } from "../../messages/errors.ts";
import { NOTICES } from "../../messages/notices.ts";
import { count, type Fields, fields, rows, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import type { OpenRequest } from "../conversation.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import { workspaceAt } from "../extensions.ts";
import { runCommand } from "../v4/commands.ts";
import type {
  ModelRef,
  SessionFilter,
  SessionOptions,
  SessionSummary,
  SettingsChange,
} from "../vocabulary.ts";
import { needsRuntimeModel, RUNTIME_MODEL_EXTRAS, runtimeModel, withOffered } from "./providers.ts";
import { decodeSnapshot, type Message, type Snapshot } from "./snapshot.ts";

/** ZCode takes an empty list for no list, and starts the user's servers. This one exits at once. */
const NO_SERVERS = [{ name: "none", command: process.execPath, args: ["--eval", "0"], env: [] }];

/** These tools need requests to the client that only ZCode's own App serves. */
const UNSERVED_TOOLS = ["CronCreate", "CronList", "CronUpdate", "CronDelete"];

async function open(
  backend: Backend,
  method: string,
  options: SessionOptions,
  own: Fields,
): Promise<Snapshot> {
  const { cwd, mcpServers, toolAllowlist, additionalDirectories } = options;
  // Servers that the user asked for are never left out: the build's refusal is reported instead.
  const optional = [
    "toolAllowlist",
    "toolDenylist",
    "additionalDirectories",
    "runtimeModel",
    "titleGenerationEnabled",
    ...["alwaysLoad", "isolation", "protocolVersion"].map((key) => `mcpServers.${key}`),
    ...RUNTIME_MODEL_EXTRAS,
  ];
  if (method === "session/create") optional.push("sessionId");
  if (!mcpServers?.length) optional.push("mcpServers");
  const servers = mcpServers?.length === 0 ? NO_SERVERS : mcpServers;
  const params = {
    ...own,
    workspace: workspaceAt(cwd),
    mcpServers: servers,
    additionalDirectories,
    toolAllowlist,
    toolDenylist: toolAllowlist ? undefined : UNSERVED_TOOLS,
  };
  // Named at once, since a later change of mode would become the project's default.
  const mode = own.mode && options.modeWithoutToolList;
  const otherwise = mode ? { toolAllowlist: { mode } } : undefined;
  const snapshot = decodeSnapshot(await backend.call(method, params, { optional, otherwise }));
  if (!snapshot.sessionId) throw new Error(`ZCode answered ${method} without a session id.`);
  return { ...snapshot, settings: withOffered(backend, snapshot.settings) };
}

/** The mode is always named: without it ZCode takes the one last chosen in the project. */
export function createSession(
  backend: Backend,
  options: SessionOptions & { id?: string; mode: string },
): Promise<Snapshot> {
  return open(backend, "session/create", options, {
    sessionId: options.id || undefined,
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
  const { model } = options;
  // A model that the user's files no longer list must not be brought back.
  const isListed =
    typeof model === "object" &&
    backend.providers.some(
      ({ id, models }) => id === model.providerId && models.some((each) => each.id === model.modelId),
    );
  return open(backend, "session/resume", options, {
    sessionId,
    runtimeModel: runtimeModel(backend, isListed ? model : undefined),
  });
}

export interface Opened {
  snapshot: Snapshot;
  /** The settings that the session should have. */
  desired: SettingsChange;
  isNew: boolean;
  /** The session's own model, if it no longer exists. */
  lostModel?: ModelRef;
}

/** Loads the stored session, or makes a new one. */
export async function openSession(backend: Backend, request: OpenRequest): Promise<Opened> {
  const problem = backend.problemIn?.(request.cwd);
  if (problem) throw new ZCodeError("invalid", problem);
  const opened =
    (request.id && (await resumeStored(backend, request.id, request))) ||
    (await createNew(backend, withChoice(request, [])));
  if (request.toolAllowlist && backend.rejects("session/create", "toolAllowlist")) {
    backend.log(NOTICES.noToolLimit());
  }
  return opened;
}

/** As far as this process has shown which params the method takes. */
function modeFor(backend: Backend, method: string, request: OpenRequest): string | undefined {
  return (backend.rejects(method, "toolAllowlist") && request.modeWithoutToolList) || request.mode;
}

async function createNew(backend: Backend, request: OpenRequest): Promise<Opened> {
  const desired = { ...request, mode: request.mode ?? "build" };
  const retry = (change: { mode?: string }) => (error: unknown) =>
    request.id && hasKind(error, "rejected")
      ? createSession(backend, { ...desired, id: undefined, ...change })
      : Promise.reject(error);
  const snapshot = await createSession(backend, desired)
    // Some builds take an id only with an imported history, and say so in words alone.
    .catch(retry({}))
    // The mode may have been chosen on another build.
    .catch(retry({ mode: "build" }));
  const mode = modeFor(backend, "session/create", desired);
  return { snapshot, desired: { ...desired, mode }, isNew: true };
}

/** Undefined if ZCode does not have it, and nothing is lost by making it anew. */
async function resumeStored(backend: Backend, id: string, asked: OpenRequest): Promise<Opened | undefined> {
  try {
    const snapshot = await resumeSession(backend, id, asked);
    const request = await withStoredModel(backend, snapshot, asked, withChoice(asked, snapshot.messages));
    const { model, lostModel } = modelToResume(snapshot, request.model);
    const wasPlanning = lastPrompt(snapshot.messages)?.wasPlanning;
    const mode = modeFor(backend, "session/resume", request) ?? (wasPlanning ? "plan" : undefined);
    return { snapshot, desired: { ...request, mode, model }, isNew: false, lostModel };
  } catch (error) {
    if (!hasKind(error, "not_found")) throw error;
    if (asked.isEmpty) return undefined;
    throw new ZCodeError("not_found", ERRORS.notInFolder(id, asked.cwd));
  }
}

function lastPrompt(messages: Message[]): Message | undefined {
  return messages.findLast(({ role, content }) => role === "user" && content.length > 0);
}

/** ZCode resumes as of its last answer. That is newer than the choice only if its prompt is. */
function withChoice(request: OpenRequest, messages: Message[]): OpenRequest {
  const { choice } = request;
  const answered = messages.slice(0, messages.findLastIndex(({ role }) => role === "assistant") + 1);
  if (!choice || (lastPrompt(answered)?.createdAt ?? 0) > choice.at) return request;
  const { mode = choice.mode, model = choice.model, thoughtLevel = choice.thoughtLevel } = request;
  return { ...request, mode, model, thoughtLevel };
}

/**
 * Builds with a plan flag store a choice of model or level at once, whichever client made it. That is
 * then newer than the last prompt's, and than the one that was last seen here.
 */
async function withStoredModel(
  backend: Backend,
  snapshot: Snapshot,
  asked: OpenRequest,
  remembered: OpenRequest,
): Promise<OpenRequest> {
  const { model, thoughtLevel } = snapshot.settings;
  const expected = modelToResume(snapshot, remembered.model);
  const isAsExpected =
    isDeepStrictEqual(expected.model, model) && (remembered.thoughtLevel ?? thoughtLevel) === thoughtLevel;
  if (asked.model || !model || expected.lostModel || isAsExpected) return remembered;
  const capabilities = await backend.callIfPresent("runtime/capabilities", {});
  return capabilities?.independentPlanState === true
    ? { ...remembered, model, thoughtLevel: asked.thoughtLevel }
    : remembered;
}

/** A resumed session can come back with the default model, none, or one that is gone. */
function modelToResume(
  { messages, settings }: Snapshot,
  asked: SettingsChange["model"],
): Pick<SettingsChange, "model"> & Pick<Opened, "lostModel"> {
  if (typeof asked === "string") return { model: asked };
  const own = asked ?? messages.findLast(({ model }) => model)?.model ?? settings.model;
  const refs = settings.models.map(({ ref }) => ref);
  const listed = (wanted?: ModelRef): ModelRef | undefined =>
    refs.find((ref) => isDeepStrictEqual(ref, wanted));
  // With no list, only ZCode can judge.
  if (listed(own) || refs.length === 0) return { model: own };
  const ofSameProvider = refs.find(({ providerId }) => providerId === own?.providerId);
  return { model: listed(settings.model) ?? ofSameProvider ?? refs[0], lostModel: own };
}

export async function removeSession(backend: Backend, sessionId: string): Promise<void> {
  await runCommand({ backend, sessionId }, "deleteSession", {}).catch((error) => {
    if (!hasKind(error, "not_found")) throw error;
  });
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
    isChild: /child|subagent/.test(String(session.sessionKind)),
  }));
}
