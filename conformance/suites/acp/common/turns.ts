// Reads a transcript as turns: what the client asked, what the script said, and what the client was shown.
// Several sessions may be interleaved.

import { chooseTurn, groupOf, type Step } from "../../../../fake-zcode/index.ts";
import { typedText } from "../../../harness/drivers/acp-profiles.ts";
import { type Exchange, exchanges } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { isFault } from "./scripted.ts";

export interface Turn extends Exchange {
  sessionId: string;
  prompt: string;
  /** Absent if the script does not answer this prompt. */
  steps?: Step[];
  updates: Frame[];
  /** Permission requests and elicitations. */
  asks: Exchange[];
  /** The client cancelled it, closed its session or sent the next prompt before its reply. */
  interrupted: boolean;
  /** Its session was busy or not open, so it may be refused. */
  refusable: boolean;
  /** Steering or a replay put other text into it. */
  mixed: boolean;
}

interface Reading {
  turns: Turn[];
  /** Each `session/load`, with what it replayed. */
  loads: (Exchange & { updates: Frame[] })[];
  /** Content that arrived while its session had no running turn or load. */
  strays: Frame[];
}

const CONTENT = /^(user_message_chunk|agent_message_chunk|agent_thought_chunk|tool_call|tool_call_update)$/;
const OPENS_SESSION = /^session\/(new|load|resume|fork)$/;
const ASKS = /^(session\/request_permission|elicitation\/create)$/;

export const updateOf = (frame: Frame): Json => frame.message.params?.update ?? {};

export const ofKind = (frames: Frame[], kind: string): Frame[] =>
  frames.filter((frame) => updateOf(frame).sessionUpdate === kind);

/**
 * The kind of notice that a frame is, if any. A notice is the bridge's own text, sent as ACP's `notice` or as
 * a marked message.
 */
export function noticeOf(frame: Frame): string | undefined {
  const { sessionUpdate, _meta } = updateOf(frame);
  return _meta?.zcode?.notice ?? (sessionUpdate === "notice" ? "notice" : undefined);
}

/** The model's text among these updates. */
export const textOf = (frames: Frame[], kind = "agent_message_chunk"): string =>
  ofKind(frames, kind)
    .map((frame) => (noticeOf(frame) ? "" : (updateOf(frame).content?.text ?? "")))
    .join("");

/** The stop reason, or `error`; nothing if there was no reply. */
export const outcomeOf = ({ reply }: Exchange): string | undefined =>
  reply && (reply.message.error ? "error" : reply.message.result?.stopReason);

function read(transcript: Transcript): Reading {
  const { script } = transcript;
  const reading: Reading = { turns: [], loads: [], strays: [] };
  const byFrame = new Map<Frame | undefined, Exchange>();
  for (const exchange of [
    ...exchanges(transcript, "client", "bridge"),
    ...exchanges(transcript, "bridge", "client"),
  ]) {
    byFrame.set(exchange.request, exchange).set(exchange.reply, exchange);
  }
  const plays = new Map<string | undefined, number>();
  const sessions = new Set<string>();
  let running: Turn[] = [];
  let loading: Reading["loads"] = [];

  function stepsFor(prompt: string): Step[] | undefined {
    const group = groupOf(script, prompt);
    const played = plays.get(group) ?? 0;
    plays.set(group, played + 1);
    return script.turns[chooseTurn(script, group, played) ?? -1]?.steps;
  }

  for (const frame of transcript.frames) {
    const { method = "", params } = frame.message;
    const exchange = byFrame.get(frame);
    const sessionId = params?.sessionId;
    const session = `${frame.link} ${sessionId}`;
    const isHere = ({ request }: Exchange): boolean =>
      request.link === frame.link && request.message.params?.sessionId === sessionId;
    const here = running.filter(isHere);

    if (frame.from === "client") {
      for (const turn of here) {
        turn.interrupted ||= /^session\/(cancel|close|prompt)$/.test(method);
        turn.mixed ||= /session\/(steer|steering|load)$/.test(method);
      }
      for (const turn of method === "$/cancel_request" ? running : []) {
        turn.interrupted ||= turn.request.link === frame.link && turn.request.message.id === params.requestId;
      }
      if (method === "session/close") sessions.delete(session);
      if (exchange && method === "session/load") {
        const load = { ...exchange, updates: [] };
        reading.loads.push(load);
        loading.push(load);
      }
      if (exchange && method === "session/prompt") {
        const prompt = typedText(params.prompt);
        const mixed = loading.some(isHere);
        const refusable = here.length > 0 || !sessions.has(session);
        // The prompt that `/retry` repeats is known only when the bridge has sent it to ZCode.
        const steps = prompt.startsWith("/retry") ? undefined : stepsFor(prompt);
        const turn = {
          ...exchange,
          sessionId,
          prompt,
          steps,
          updates: [],
          asks: [],
          interrupted: false,
          refusable,
          mixed,
        };
        reading.turns.push(turn);
        running.push(turn);
      }
    } else if (params?.type === "editUserQuery") {
      const retries = running.filter(({ prompt }) => prompt.startsWith("/retry"));
      const retry = retries.find((turn) => turn.sessionId === sessionId) ?? retries[0];
      if (retry) retry.steps ??= stepsFor(params.payload.newText);
    } else if (frame.to === "client") {
      if (method === "session/update") {
        const owner = loading.find(isHere) ?? here[0];
        if (owner) owner.updates.push(frame);
        else if (CONTENT.test(updateOf(frame).sessionUpdate) && !noticeOf(frame)) reading.strays.push(frame);
      } else if (exchange && ASKS.test(method)) {
        here[0]?.asks.push(exchange);
      } else if (exchange?.reply === frame) {
        running = running.filter(({ reply }) => reply !== frame);
        loading = loading.filter(({ reply }) => reply !== frame);
        const { result } = frame.message;
        const { method: called = "", params: asked } = exchange.request.message;
        if (result && OPENS_SESSION.test(called))
          sessions.add(`${frame.link} ${result.sessionId ?? asked.sessionId}`);
      }
    }
  }
  return reading;
}

const readings = new WeakMap<Transcript, Reading>();

export function readTurns(transcript: Transcript): Reading {
  const reading = readings.get(transcript) ?? read(transcript);
  readings.set(transcript, reading);
  return reading;
}

/** Whether another turn's crash or forced stop may have ended this turn. One ZCode serves all sessions. */
export function sharesFate(turn: Turn, transcript: Transcript): boolean {
  const position = (frame?: Frame): number => (frame ? transcript.frames.indexOf(frame) : Infinity);
  return readTurns(transcript).turns.some(
    (other) =>
      other !== turn &&
      position(other.request) < position(turn.reply) &&
      // ZCode may go on with a cancelled turn for a while after its reply.
      (position(turn.request) < position(other.reply) ||
        (other.interrupted && other.steps?.some((step) => isFault(step, "crash")))) &&
      (other.steps?.some((step) => isFault(step, "crash", "hang")) ||
        (other.interrupted && transcript.script.faults?.ignoreStop)),
  );
}
