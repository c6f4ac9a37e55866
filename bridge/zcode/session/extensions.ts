// The calls on a session that take more than one request: goals, compaction and rewinds.
import { ERRORS } from "../../messages/errors.ts";
import { type Fields, fields, text } from "../../wire/json.ts";
import { decodeModelRef } from "../client/snapshot.ts";
import { ZCodeError } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";
import { keepingLineEndings } from "../saved-copies.ts";
import { rewindFiles } from "../v4/history.ts";
import { fork } from "./history.ts";
import type { SessionParts } from "./parts.ts";
import { conflictsOfCalls, misplacedFiles, planRestore } from "./restore-guard.ts";
import { changeSetting, steer } from "./steering.ts";

export function callSessionExtension(
  session: SessionParts,
  { method, params }: ExtensionCall,
  signal: AbortSignal,
): Promise<unknown> {
  const { client, turns, settings } = session;
  switch (method) {
    case "session/fork":
    case "session/rewind":
    case "session/rewindCascade":
      return turns.edit(() => goBack(session, method, params));
    case "session/cancelBackgroundTask":
      return client.cancelTask(String(params.taskId));
    case "session/goal":
      return manageGoal(session, params, signal);
    case "session/compact":
      return compact(session, params, signal);
    case "session/steer":
      return steer(session, params.content);
    case "session/setMode":
      return changeSetting(session, () => settings.setMode(String(params.mode)));
    case "session/setThoughtLevel":
      return changeSetting(session, () => settings.setThoughtLevel(String(params.thoughtLevel)));
    case "session/setModel": {
      const model = fields(params.model);
      const wanted = decodeModelRef(model) ?? String(params.modelId ?? model.modelId ?? params.model);
      const level = text(fields(model.options).reasoningLevel);
      return changeSetting(session, () => settings.setModel(wanted, level));
    }
    default:
      return client.call(method, params);
  }
}

/** Forks or rewinds, unless that would overwrite a change that was made since. */
async function goBack(session: SessionParts, method: string, params: Fields): Promise<Fields> {
  const { client, cwd } = session;
  const { checkpointId, target: named = { kind: "latestCheckpoint" }, ...rest } = params;
  const target = checkpointId ? { kind: "checkpoint", checkpointId } : named;
  const at = fields(target);
  // A checkpoint restores files whatever the scope.
  const keepsFiles = rest.scope === "conversation" && (at.kind === "message" || at.kind === "turn");
  const paths = !keepsFiles && (await client.backend.has(method)) ? await restorablePaths(session, at) : [];
  const successor = (): Promise<Fields> =>
    method === "session/fork"
      ? forkAtEnd(session, at)
      : rewindFiles(
          client,
          at,
          rest.scope,
          (callIds) => conflictsOfCalls(client, cwd, callIds),
          (callIds) => misplacedFiles(client, cwd, callIds),
        );
  const call = (): Promise<Fields> => client.call(method, { ...rest, target });
  return keepingLineEndings(paths, call).catch(client.ifRemoved(successor));
}

/** The files that going back changes. Throws if any of them cannot be restored safely. */
async function restorablePaths({ client, cwd, turns }: SessionParts, target: Fields): Promise<string[]> {
  // A turn could change the files between the check and the call.
  if (turns.isRunning) throw new ZCodeError("busy", ERRORS.busy());
  const { paths, conflicts } = await planRestore(client, cwd, target);
  const reasons = conflicts.map(({ path, wasChanged }) =>
    wasChanged ? `${path} was changed or deleted after the turn` : `${path} cannot be restored safely`,
  );
  if (reasons.length === 0) return paths;
  const advice = "A fork with a cwd copies the conversation and touches no file.";
  throw new ZCodeError("rejected", `No file was restored: ${reasons.join("; ")}. ${advice}`);
}

async function forkAtEnd(session: SessionParts, { kind }: Fields): Promise<Fields> {
  if (kind !== "latestCheckpoint")
    throw new ZCodeError("unsupported", "This ZCode forks only at the end. Pass no target.");
  const forkedSessionId = await fork(session);
  if (!forkedSessionId) throw new ZCodeError("rejected", "The session has no finished turn to fork at.");
  return { forkedSessionId, parentSessionId: session.client.sessionId };
}

export async function manageGoal(
  { client, turns }: SessionParts,
  params: Fields,
  signal: AbortSignal,
): Promise<Fields> {
  const { action = "show" } = params;
  const objective = action === "set" || action === "replace" ? params.objective : undefined;
  const call = (): Promise<Fields> => client.call("session/goal", { action, objective });
  if (objective === undefined && action !== "resume") return turns.awaitRelease().then(call);
  return (await turns.work("goal", call, ({ startedTurn }) => startedTurn === true, signal)) ?? {};
}

async function compact(
  { client, turns, meter }: SessionParts,
  params: Fields,
  signal: AbortSignal,
): Promise<Fields> {
  const call = (): Promise<Fields> => client.call("session/compact", params);
  const reply = await turns.work("compaction", call, () => true, signal);
  // With pushed events, the compaction's own turn has shown the new fill.
  if (client.feed.source !== "pushed") meter.read((await client.readLast(1)).context);
  return reply ?? {};
}
