// Joins the deltas of a very long text while a log is read. Each delta is a frame many times the size of its text.
import {
  eventsIn,
  type Frame,
  isDelta,
  isObject,
  isReply,
  type JsonLine,
  type SessionEvent,
  textOf,
} from "../../../fake-zcode/index.ts";

/** A shorter run of deltas is kept as ZCode sent it. */
const KEPT_DELTAS = 1000;
const MAX_JOINED_LENGTH = 16_384;

interface Run {
  /** Equal for the deltas of one text. */
  key: string;
  count: number;
  /** The last event that was kept. */
  last: SessionEvent;
}

/** The event that a line of a recording or a log holds, unless it is in the reply to a poll. */
function pushedEventIn(value: Record<string, unknown>): SessionEvent | undefined {
  const frame: Frame = [value.zcode, value.frame].find(isObject) ?? value;
  return isReply(frame) ? undefined : eventsIn(frame)[0];
}

export function* withJoinedDeltas(lines: Iterable<JsonLine>): Generator<JsonLine> {
  const runs = new Map<unknown, Run>();
  for (const line of lines) {
    const event = pushedEventIn(line[0]);
    if (!event || !joinsRun(event, runs)) yield line;
  }
}

/** Notes the event in its session's run. Returns true if its text was added to the event before it. */
function joinsRun(event: SessionEvent, runs: Map<unknown, Run>): boolean {
  const { sessionId, turnId, seq, payload } = event;
  if (!isDelta(event) || typeof payload?.delta !== "string") {
    runs.delete(sessionId);
    return false;
  }
  const key = JSON.stringify([turnId, { ...payload, delta: "" }]);
  const earlier = runs.get(sessionId);
  const run = earlier?.key === key ? earlier : { key, count: 0, last: event };
  runs.set(sessionId, run);
  const text = textOf(run.last.payload?.delta) ?? "";
  if (++run.count <= KEPT_DELTAS || text.length >= MAX_JOINED_LENGTH) {
    run.last = event;
    return false;
  }
  run.last.payload = { ...payload, delta: text + payload.delta };
  // The gap in the numbers then lies between two deltas, where it hides no ordering.
  if (seq !== undefined) run.last.seq = seq;
  return true;
}
