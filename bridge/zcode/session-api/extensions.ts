// The calls on a session that take more than one request: goals, compaction, steering and rewinds.
import { type Fields, fields, text } from "../../wire/json.ts";
import { hasKind } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";
import { sendCommand } from "../v4/commands.ts";
import type { Link } from "./link.ts";
import type { Meter } from "./meter.ts";
import type { Scheduler } from "./scheduler.ts";
import type { SessionSettings } from "./settings.ts";
import { decodeModelRef } from "./snapshot.ts";
import type { Turns } from "./turns.ts";

export interface SessionParts {
  link: Link;
  turns: Turns;
  scheduler: Scheduler;
  settings: SessionSettings;
  meter: Meter;
}

export function callSessionExtension(
  session: SessionParts,
  { method, params }: ExtensionCall,
  signal: AbortSignal,
): Promise<unknown> {
  const { link, scheduler, settings } = session;
  switch (method) {
    case "session/fork":
    case "session/rewind":
    case "session/rewindCascade": {
      const { checkpointId, target = { kind: "latestCheckpoint" }, ...rest } = params;
      const at = checkpointId ? { kind: "checkpoint", checkpointId } : target;
      return scheduler.betweenPrompts(() => link.call(method, { ...rest, target: at }));
    }
    case "session/goal":
      return manageGoal(session, params, signal);
    case "session/compact":
      return compact(session, params, signal);
    case "session/steer":
      return steer(session, params.content);
    case "session/setMode":
      return settings.setMode(String(params.mode));
    case "session/setThoughtLevel":
      return settings.setThoughtLevel(String(params.thoughtLevel));
    case "session/setModel": {
      const model = fields(params.model);
      const wanted = decodeModelRef(model) ?? String(params.modelId ?? model.modelId ?? params.model);
      return settings.setModel(wanted, text(fields(model.options).reasoningLevel));
    }
    default:
      return link.call(method, params);
  }
}

export async function manageGoal(
  { link, scheduler, turns }: SessionParts,
  params: Fields,
  signal: AbortSignal,
): Promise<Fields> {
  const { action = "show" } = params;
  const objective = action === "set" || action === "replace" ? params.objective : undefined;
  const call = (): Promise<Fields> => link.call("session/goal", { action, objective });
  if (objective === undefined && action !== "resume") return scheduler.awaitRelease().then(call);
  const start = async (): Promise<Fields> => {
    if (link.feed.source !== "pushed") await turns.readAnchor();
    const reply = await call();
    if (reply.startedTurn === true) scheduler.followCall();
    return reply;
  };
  return scheduler.runToIdle(start, ({ startedTurn }) => startedTurn === true, signal);
}

async function compact(
  { link, scheduler, meter }: SessionParts,
  params: Fields,
  signal: AbortSignal,
): Promise<Fields> {
  const call = (): Promise<Fields> => link.call("session/compact", params);
  const reply = await scheduler.runToIdle(call, () => true, signal);
  // With pushed events, the compaction's own turn has shown the new fill.
  if (link.feed.source !== "pushed") meter.read((await link.readLast(1)).context);
  return reply;
}

/** Answers as `session/steer` does, also on builds where only a v4 command can steer. */
export async function steer({ link, turns }: SessionParts, content: unknown): Promise<Fields> {
  const turn = turns.wanted;
  // Words sent before the turn has started would miss it.
  if (link.feed.source === "pushed") await turn?.startedOrOver;
  try {
    return await link.call("session/steer", { content });
  } catch (error) {
    if (!hasKind(error, "unsupported") || !(await link.backend.has("v4/command"))) throw error;
  }
  // With no turn that it can steer, the command would start one.
  if (!turn?.isWanted) return { kind: "rejected", reason: "no_active_turn" };
  if (turn.input === "command") return { kind: "rejected", reason: "turn_not_steerable" };
  const payload = { text: String(content), requestedDelivery: "guide" };
  const { status, reasonCode, result } = fields(
    await sendCommand(link.backend, link.sessionId, "sendText", payload),
  );
  return status === "accepted"
    ? { ...fields(result), kind: "queued" }
    : { kind: "rejected", reason: reasonCode ?? status };
}
