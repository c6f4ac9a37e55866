// ZCode's own methods, offered to clients under the names that zcode-open-bridge gave them.
import { isDeepStrictEqual } from "node:util";
import { type Fields, fields, isFields, text } from "../wire/json.ts";
import { type Backend, isMissingMethod } from "../zcode/backend.ts";
import { workspaceAt } from "../zcode/sessions.ts";
import { decodeModelRef } from "../zcode/snapshot.ts";
import type { Model } from "./events.ts";
import { Failure } from "./failure.ts";
import type { LoadedSession } from "./loaded-session.ts";
import type { SettingsKeeper } from "./settings.ts";
import { deferred, unlessAborted, within } from "./waiting.ts";

/** These calls wait for a model, and hold up all others meanwhile. */
const MODEL_CALL_MS = 180_000;
/** ZCode may answer a goal or a compaction first, and take the lock a moment later. */
const LATE_START_MS = 2_000;

export interface SessionCall {
  loaded: LoadedSession;
  keeper: SettingsKeeper;
  signal: AbortSignal;
}

export interface ProcessCall {
  backend: Backend;
  enhanceTimeoutMs: number;
  models(): Promise<Model[]>;
  signal: AbortSignal;
}

interface Extension<Call> {
  /** `a|b` is satisfied by either. */
  required?: string[];
  optional?: string[];
  /** Without it, the params named above go to ZCode's method of the same name. */
  run?(call: Call, params: Fields): Promise<unknown>;
}

const TARGET = ["target", "checkpointId"];
const REVISION = "expectedWorkspaceRevision";

export const SESSION_EXTENSIONS: Record<string, Extension<SessionCall>> = {
  "session/fork": { optional: TARGET, run: atCheckpoint("session/fork") },
  "session/rewind": {
    optional: [...TARGET, "scope", "expectedRevision"],
    run: atCheckpoint("session/rewind"),
  },
  "session/rewindCascade": {
    optional: [...TARGET, "scope", "expectedRevision"],
    run: atCheckpoint("session/rewindCascade"),
  },
  "session/goal": {
    optional: ["action", "objective"],
    run: ({ loaded, signal }, params) => manageGoal(loaded, params, signal),
  },
  "session/compact": { optional: ["instructions"], run: compact },
  "session/steer": { required: ["content"], run: steer },
  "session/setThoughtLevel": {
    required: ["thoughtLevel"],
    run: ({ loaded, keeper }, { thoughtLevel }) => keeper.setThoughtLevel(loaded.link, String(thoughtLevel)),
  },
  "session/setModel": {
    required: ["modelId|model"],
    run: ({ loaded, keeper }, { modelId, model }) =>
      keeper.setModel(
        loaded.link,
        decodeModelRef(model) ?? String(modelId ?? fields(model).modelId ?? model),
        text(fields(fields(model).options).reasoningLevel),
      ),
  },
  "session/setMode": {
    required: ["mode"],
    run: ({ loaded, keeper }, { mode }) => keeper.setMode(loaded.link, String(mode)),
  },
  "session/updateRuntimeModelConfig": { required: ["runtimeModel"], optional: ["applyModelSelection"] },
  "session/cancelBackgroundTask": { required: ["taskId"] },
};

export const PROCESS_EXTENSIONS: Record<string, Extension<ProcessCall>> = {
  "workspace/readState": { optional: ["runtimeModel"] },
  "workspace/generateText": {
    required: ["modelRef|selection", "prompt"],
    optional: ["querySource", "maxOutputTokens", "temperature"],
    run: generateText,
  },
  "workspace/setDefaultModel": { required: ["model"], optional: ["runtimeModel", REVISION] },
  "workspace/setDefaultMode": { required: ["mode"], optional: [REVISION] },
  "workspace/setDefaultThoughtLevel": { required: ["thoughtLevel"], optional: [REVISION] },
  "workspace/upsertModelProvider": { required: ["provider"], optional: [REVISION] },
  "workspace/removeModelProvider": { required: ["providerId"], optional: [REVISION] },
  "workspace/updateProviderRegistry": { required: ["registry"], optional: ["includeWorkspaceState"] },
  "prompt/enhance": {
    required: ["prompt"],
    optional: ["sessionId", "context"],
    run: ({ backend }, params) => backend.call("prompt/enhance", params, { timeoutMs: MODEL_CALL_MS }),
  },
  "prompt/enhance/start": {
    required: ["prompt", "requestId"],
    optional: ["sessionId", "context"],
    run: enhance,
  },
  "prompt/enhance/cancel": {
    required: ["requestId"],
    run: ({ backend }, { requestId }) => backend.call("prompt/enhance/cancel", { requestId }),
  },
};

export const EXTENSIONS: Record<string, Omit<Extension<never>, "run">> = {
  ...SESSION_EXTENSIONS,
  ...PROCESS_EXTENSIONS,
};

/** `prompt/enhance/start` is "enhance start" in messages. */
export function extensionLabel(method: string): string {
  return method.split("/").slice(1).join(" ");
}

/** The params that the method takes, and no others: ZCode rejects unknown keys. */
export function extensionParams(method: string, given: Fields): Fields {
  const { required = [], optional = [] } = EXTENSIONS[method] ?? {};
  const isGiven = (name: string): boolean => given[name] != null && text(given[name])?.trim() !== "";
  const isOfSession = method in SESSION_EXTENSIONS;
  const missing = [...(isOfSession ? ["sessionId"] : []), ...required].find(
    (names) => !names.split("|").some(isGiven),
  );
  if (missing) throw new Failure("invalid", `${method} needs ${missing.replace("|", " or ")}.`);
  const names = [...required.flatMap((each) => each.split("|")), ...optional].filter(isGiven);
  const params = Object.fromEntries(names.map((name) => [name, given[name]]));
  if (isOfSession) return params;
  const path = text(given.workspacePath) || text(given.cwd) || process.cwd();
  const chosen = fields(given.workspace);
  return {
    ...params,
    workspace: {
      ...workspaceAt(text(chosen.workspacePath) || path),
      ...(chosen.workspacePath ? chosen : {}),
    },
  };
}

function atCheckpoint(method: string): (call: SessionCall, params: Fields) => Promise<unknown> {
  return ({ loaded }, { checkpointId, target = { kind: "latestCheckpoint" }, ...rest }) => {
    const params = { ...rest, target: checkpointId ? { kind: "checkpoint", checkpointId } : target };
    return loaded.chore(() => loaded.link.call(method, params));
  };
}

export function manageGoal(loaded: LoadedSession, params: Fields, signal: AbortSignal): Promise<Fields> {
  const { action = "show" } = params;
  const objective = action === "set" || action === "replace" ? params.objective : undefined;
  const call = (): Promise<Fields> => loaded.link.call("session/goal", { action, objective });
  if (objective === undefined && action !== "resume") return loaded.settled().then(call);
  const startsWithinMs = ({ startedTurn }: Fields): number => (startedTurn === true ? LATE_START_MS : 0);
  return loaded.chore(() => loaded.outlast(call, startsWithinMs, signal));
}

async function compact({ loaded, signal }: SessionCall, params: Fields): Promise<unknown> {
  const call = (): Promise<Fields> => loaded.link.call("session/compact", params);
  const reply = await loaded.chore(() => loaded.outlast(call, () => LATE_START_MS, signal));
  if (loaded.lastRelease === "failed") throw new Error("ZCode could not compact the conversation.");
  return reply;
}

async function steer({ loaded }: SessionCall, { content }: Fields): Promise<unknown> {
  const turn = await loaded.steerableTurn();
  try {
    return await loaded.link.call("session/steer", { content });
  } catch (error) {
    if (!isMissingMethod(error) || !(await loaded.link.backend.has("v4/command"))) throw error;
    // With no turn that it can steer, the newer command would start one.
    if (!turn || turn.moot.signal.aborted) return { kind: "rejected", reason: "no_active_turn" };
    if (turn.prompt?.isCommand) return { kind: "rejected", reason: "turn_not_steerable" };
    return loaded.link.steerByCommand(String(content));
  }
}

/** The model's param was renamed without a change of version, so both names are offered in turn. */
async function generateText({ backend, models }: ProcessCall, params: Fields): Promise<unknown> {
  const { modelRef, selection = modelRef, querySource = "bridge", ...rest } = params;
  const generate = (model: unknown): Promise<Fields> =>
    backend.call(
      "workspace/generateText",
      { ...rest, querySource, modelRef: model, selection: model },
      { optional: ["modelRef", "selection", "temperature"], timeoutMs: MODEL_CALL_MS },
    );
  try {
    return await generate(selection);
  } catch (error) {
    // Callers written before the provider registry name no level, so the model's default is used.
    if (!/reasoning level is required/i.test(String(error))) throw error;
    const wanted = decodeModelRef(selection);
    const listed = (await models()).find(({ ref }) => isDeepStrictEqual(ref, wanted));
    if (!listed) throw error;
    return generate({ ...wanted, options: { reasoningLevel: listed.defaultLevel } });
  }
}

async function enhance({ backend, enhanceTimeoutMs, signal }: ProcessCall, params: Fields): Promise<unknown> {
  const requestId = String(params.requestId);
  if (backend.jobs.has(requestId)) throw new Failure("invalid", `requestId ${requestId} is already in use.`);
  const ended = deferred<Fields | Error>();
  // Registered first, since the result can overtake the reply.
  backend.jobs.set(requestId, ended.resolve);
  try {
    const { accepted } = await backend.call("prompt/enhance/start", params);
    if (!accepted) throw new Error("ZCode did not accept the job.");
    const result = await within(enhanceTimeoutMs, unlessAborted(signal, ended.promise));
    if (!isFields(result)) {
      await backend.call("prompt/enhance/cancel", { requestId });
      throw new Failure("timeout", `No result within ${enhanceTimeoutMs / 1000} s (ZCODE_ENHANCE_TIMEOUT).`);
    }
    if (result instanceof Error) throw result;
    if (result.status === "completed") return { enhanced: result.enhanced ?? "" };
    if (result.status === "cancelled") return { status: "cancelled" };
    throw new Error(text(result.errorMessage) ?? "ZCode gave no reason.");
  } finally {
    backend.jobs.delete(requestId);
  }
}
