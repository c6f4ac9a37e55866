// One turn of a log as a recording that a bridge can play in a new session, whatever the log left out around it.
import type { Turn } from "../../../fake-zcode/playback/tracks.ts";
import {
  asksUser,
  endsTurn,
  eventsIn,
  isRequest,
  type Json,
  listOf,
} from "../../../fake-zcode/replay/frames.ts";
import type { Header } from "../../../fake-zcode/replay/recording.ts";

/** The turn's frames as an app-server sends them: headless output is the same events, unwrapped. */
function linesOf(turn: Turn, asks: boolean): Json[] {
  const own = new Set(turn.frames);
  return turn.steps.flatMap((step, index): Json[] => {
    const { kind, frame } = step;
    if (kind === "answer") return asks && own.has(step.ask) ? [{ client: frame }] : [];
    if (!own.has(frame) || (isRequest(frame) && asksUser(frame) && !asks)) return [];
    if (kind === "poll") {
      const id = `poll-${index}`;
      return [{ client: { ...step.request, id } }, { zcode: { ...frame, id } }];
    }
    if (frame.method !== undefined) return [{ zcode: frame }];
    return eventsIn(frame).map((params) => ({ zcode: { method: "session/event", params } }));
  });
}

/** Gives an excerpt its turn's start and end. */
function complete(lines: Json[], { sessionId, turnId, summary }: Turn, prompt: string): void {
  const events = lines.flatMap(({ zcode }) => (zcode ? eventsIn(zcode) : []));
  const line = (type: string, payload: Json): Json => {
    const params = { eventId: `inspect-${type}`, seq: 0, sessionId, turnId, type, payload };
    return { zcode: { method: "session/event", params } };
  };
  if (!events.some(({ type }) => type === "turn.started"))
    lines.unshift(line("turn.started", { input: prompt }));
  if (!events.some(endsTurn))
    lines.push(line("turn.completed", { response: summary.answer ?? "", resultType: "success" }));
}

/** Closes the gaps of an excerpt, on which a bridge would turn to snapshots that the log does not have. */
function renumber(frames: Json[]): void {
  const numbers = new Map<unknown, number>();
  for (const event of frames.flatMap(eventsIn).filter(({ seq }) => seq !== undefined)) {
    const key = event.eventId ?? event;
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    event.seq = numbers.get(key);
  }
}

/** The new session has no earlier turns, and nobody stops this one. */
function detach({ result, params }: Json, { summary }: Turn): void {
  if (params?.reason === "prompt_failed" && summary.outcome === "cancelled")
    params.reason = "prompt_cancelled";
  if (!result?.messages) return;
  const messages = listOf(result.messages);
  const start = messages.findIndex(({ info }) => (info?.messageId ?? info?.id) === summary.messageId);
  result.messages = start < 0 ? [] : messages.slice(start);
}

/** @param asks Whether to keep the questions for the user, and their answers. */
export function turnRecording(turn: Turn, header: Header, prompt: string, asks: boolean): string {
  const lines = structuredClone(linesOf(turn, asks));
  if (turn.summary.source === "events") complete(lines, turn, prompt);
  const frames = lines.flatMap(({ zcode }) => zcode ?? []);
  renumber(frames);
  for (const frame of frames) detach(frame, turn);
  const send = {
    id: "prompt",
    method: "session/send",
    params: { sessionId: turn.sessionId, content: prompt },
  };
  return [{ ...header, files: undefined }, { launch: ["app-server"] }, { client: send }, ...lines]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}
