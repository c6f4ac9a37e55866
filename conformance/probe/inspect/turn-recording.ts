// One turn of a log as a recording that a bridge can play in a new session, whatever the log left out around it.
import {
  asksUser,
  type EventPayload,
  endsTurn,
  eventsIn,
  type Frame,
  type Header,
  isRequest,
  listOf,
  messageIdOf,
  type SessionEvent,
  startsTurn,
  type Turn,
} from "../../../fake-zcode/index.ts";

type Line = { client: Frame } | { zcode: Frame };

const pushed = (event: SessionEvent): Line => ({ zcode: { method: "session/event", params: event } });
const framesIn = (lines: Line[]): Frame[] => lines.flatMap((line) => ("zcode" in line ? [line.zcode] : []));

/** The turn's frames as an app-server sends them: headless output is the same events, unwrapped. */
function linesOf(turn: Turn, asks: boolean): Line[] {
  const own = new Set(turn.frames);
  return turn.steps.flatMap((step, index): Line[] => {
    const { kind, frame } = step;
    if (kind === "answer") return asks && own.has(step.ask) ? [{ client: frame }] : [];
    if (!own.has(frame) || (isRequest(frame) && asksUser(frame) && !asks)) return [];
    if (kind === "poll") {
      const id = `poll-${index}`;
      return [{ client: { ...step.request, id } }, { zcode: { ...frame, id } }];
    }
    return frame.method === undefined ? eventsIn(frame).map(pushed) : [{ zcode: frame }];
  });
}

/** Gives an excerpt its turn's start and end. */
function complete(lines: Line[], { sessionId, turnId, summary }: Turn, prompt: string): void {
  const events = framesIn(lines).flatMap(eventsIn);
  const line = (type: string, payload: EventPayload): Line =>
    pushed({ eventId: `inspect-${type}`, seq: 0, sessionId, turnId, type, payload });
  if (!events.some(startsTurn)) lines.unshift(line("turn.started", { input: prompt }));
  if (!events.some(endsTurn))
    lines.push(line("turn.completed", { response: summary.answer ?? "", resultType: "success" }));
}

/** Closes the gaps of an excerpt, on which a bridge would turn to snapshots that the log does not have. */
function renumber(frames: Frame[]): void {
  const numbers = new Map<unknown, number>();
  for (const event of frames.flatMap(eventsIn).filter(({ seq }) => seq !== undefined)) {
    const key = event.eventId ?? event;
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    event.seq = numbers.get(key);
  }
}

/** The new session has no earlier turns, and nobody stops this one. */
function detach(frames: Frame[], { summary }: Turn): void {
  let hasStarted = false;
  for (const { result, params } of frames) {
    if (params?.reason === "prompt_failed" && summary.outcome === "cancelled")
      params.reason = "prompt_cancelled";
    if (!result?.messages) continue;
    const messages = listOf(result.messages);
    const start = messages.findIndex((message) => messageIdOf(message) === summary.messageId);
    hasStarted ||= start >= 0;
    // A later snapshot without the prompt holds only the turn's last messages.
    result.messages = hasStarted ? messages.slice(Math.max(start, 0)) : [];
  }
}

/** @param asks Whether to keep the questions for the user, and their answers. */
export function turnRecording(turn: Turn, header: Header, prompt: string, asks: boolean): string {
  const lines = structuredClone(linesOf(turn, asks));
  if (turn.summary.source === "events") complete(lines, turn, prompt);
  const frames = framesIn(lines);
  renumber(frames);
  detach(frames, turn);
  const send = {
    id: "prompt",
    method: "session/send",
    params: { sessionId: turn.sessionId, content: prompt },
  };
  return [{ ...header, files: undefined }, { launch: ["app-server"] }, { client: send }, ...lines]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}
