// Cuts a long turn down to an excerpt that can be played. Playing a turn copies it many times: in the fake, in
// each bridge and in the transcripts. The excerpt has the turn's start and end, and each kind of thing in between.
import {
  askKey,
  asksUser,
  eventsIn,
  type Frame,
  isDelta,
  isObject,
  isStop,
  listOf,
  messageIdOf,
  rowChangesIn,
  type SessionEvent,
  summarise,
  type TrackStep,
  type Turn,
  textOf,
} from "../../../fake-zcode/index.ts";
import { OPAQUE } from "./shapes.ts";

/** In characters of JSON. A turn within it is played whole. Of a longer one, this much of the start is played. */
const START_LENGTH = 1_000_000;
const END_PARTS = 20;
const MAX_TEXT_LENGTH = 32_768;
/** The values of these fields tell one kind of part from another. */
const TELLING = /^(method|type|kind|op|role|tool|toolName|status|decision)$/;

/** An event, a v4 row change, a stored message, or a frame that holds none of these. */
interface Part {
  value: Frame;
  /** The call, text or message that it is about. A subject is played from its start to its end, or not at all. */
  subject: unknown;
  /** Each snapshot repeats the stored messages. */
  isStored?: boolean;
}

function subjectOf(event: SessionEvent): unknown {
  const { payload, eventId = event } = event;
  return isDelta(event)
    ? `${payload?.kind} ${payload?.assistantMessageId}`
    : (payload?.toolCallId ?? eventId);
}

function partsOf(frame: Frame): Part[] {
  const parts: Part[] = [
    ...eventsIn(frame).map((value) => ({ value, subject: subjectOf(value) })),
    ...rowChangesIn(frame).map((value) => ({ value, subject: value.row?.rowId ?? value.rowId ?? value })),
    ...listOf(frame.result?.messages).map((value) => ({
      value,
      subject: messageIdOf(value),
      isStored: true,
    })),
  ];
  const subject = asksUser(frame) ? (frame.params?.toolCallId ?? askKey(frame)) : frame;
  return parts.length > 0 ? parts : [{ value: frame, subject }];
}

/** Equal for two values that differ only in their texts, ids and numbers. */
function shapeOf(value: unknown, key = ""): string {
  if (Array.isArray(value)) return `[${[...new Set(value.map((item) => shapeOf(item)))]}]`;
  if (isObject(value) && !OPAQUE.test(key))
    return `{${Object.entries(value).map(([name, item]) => `${name}:${shapeOf(item, name)}`)}}`;
  return typeof value === "boolean" || (textOf(value) && TELLING.test(key)) ? String(value) : typeof value;
}

/** Adds the item, and tells whether it is new. */
const addsNew = <Item>(set: Set<Item>, item: Item): boolean => set.size < set.add(item).size;

/** The index of the first part past `START_LENGTH`, or -1. */
function endOfStart(parts: Part[]): number {
  let length = 0;
  return parts.findIndex(({ value }) => {
    length += JSON.stringify(value).length;
    return length > START_LENGTH;
  });
}

/** The parts at the start and the end, and the first of each shape. Then one of each shape for their subjects. */
function chooseParts(parts: Part[], startParts: number): Set<Part> {
  const shapes = new Set<string>();
  const chosen = new Set(
    parts.filter(
      ({ value }, index) =>
        addsNew(shapes, shapeOf(value)) || index < startParts || index >= parts.length - END_PARTS,
    ),
  );
  const shapesBySubject = new Map([...chosen].map(({ subject }) => [subject, new Set<string>()]));
  for (const part of parts) {
    const seen = shapesBySubject.get(part.subject);
    if (seen && (isDelta(part.value) || addsNew(seen, shapeOf(part.value)))) chosen.add(part);
  }
  return chosen;
}

/** The start of a text, without half a character at its end. */
const startOf = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, "") : text;

/**
 * Cuts each streamed text where its whole copies are cut, such as the one in the turn's last event.
 * Removes the deltas past that place from `chosen`, and gives the new text of each delta that holds it.
 */
function cutDeltas(parts: Part[], chosen: Set<Part>): Map<unknown, string> {
  const lengths = new Map<unknown, number>();
  const cuts = new Map<unknown, string>();
  for (const part of parts.filter((each) => chosen.has(each) && isDelta(each.value))) {
    const { payload } = part.value;
    const [text, before] = [textOf(payload?.delta) ?? "", lengths.get(part.subject) ?? 0];
    lengths.set(part.subject, before + text.length);
    if (before >= MAX_TEXT_LENGTH) chosen.delete(part);
    else if (before + text.length > MAX_TEXT_LENGTH)
      cuts.set(payload, startOf(text, MAX_TEXT_LENGTH - before));
  }
  return cuts;
}

/** A short copy of each frame that holds a chosen part. */
function shortFrames(partsByFrame: Map<Frame, Part[]>, startParts: number): Map<Frame, Frame> {
  const parts = [...partsByFrame.values()].flat();
  const chosen = chooseParts(parts, startParts);
  const cuts = cutDeltas(parts, chosen);
  const subjects = new Set([...chosen].map(({ subject }) => subject));
  const isKept = (part: Part): boolean => (part.isStored ? subjects.has(part.subject) : chosen.has(part));
  const copies = new Map<Frame, Frame>();
  for (const [frame, own] of partsByFrame) {
    if (!own.some((part) => chosen.has(part))) continue;
    const leftOut = new Set(own.filter((part) => !isKept(part)).map(({ value }) => value));
    const shorten = (_: string, value: unknown): unknown => {
      if (typeof value === "string") return startOf(value, MAX_TEXT_LENGTH);
      if (Array.isArray(value)) return value.filter((item) => !leftOut.has(item));
      return isObject(value) && cuts.has(value) ? { ...value, delta: cuts.get(value) } : value;
    };
    copies.set(frame, JSON.parse(JSON.stringify(frame, shorten)));
  }
  return copies;
}

/** The turn itself, if it is short enough to be played whole. */
export function excerptOf(turn: Turn): Turn {
  const partsByFrame = new Map(turn.frames.map((frame) => [frame, partsOf(frame)]));
  const startParts = endOfStart([...partsByFrame.values()].flat());
  if (startParts < 0) return turn;
  const copies = shortFrames(partsByFrame, startParts);
  const steps = turn.steps.flatMap((step): TrackStep | [] => {
    if (step.kind === "answer") {
      const ask = copies.get(step.ask);
      return ask ? { ...step, ask } : [];
    }
    if (!partsByFrame.has(step.frame)) return step;
    const frame = copies.get(step.frame);
    return frame ? { ...step, frame, ...(step.kind === "say" && { traffic: frame }) } : [];
  });
  const frames = [...copies.values()];
  const wasStopped = steps.some(({ frame }) => isStop(frame));
  return {
    ...turn,
    steps,
    frames,
    summary: { ...summarise(frames, wasStopped), prompt: turn.summary.prompt },
  };
}
