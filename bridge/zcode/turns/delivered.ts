// Events and snapshots both pass through here, so either can take over from the other without losing or
// repeating anything.
import { NOTICES } from "../../messages/notices.ts";
import type { Message } from "../client/snapshot.ts";
import { withStatedExit } from "../client/tool-changes.ts";
import { type Content, isOpen, type Notice, type Speech, type ToolChange } from "../vocabulary.ts";

/** How many characters were passed on. */
interface Length {
  readonly text: number;
  readonly thought: number;
}

interface MessageLength extends Length {
  readonly id: string | undefined;
}

/** What has been passed on of one turn. It holds counts and no text, and is never changed in place. */
export interface Delivered {
  /** The message that is being streamed. A delta changes only this. */
  readonly latest: MessageLength | undefined;
  /** The messages before it. A discarded message has no entry. */
  readonly earlier: readonly MessageLength[];
  readonly openCalls: readonly Pick<ToolChange, "id" | "name">[];
  readonly endedCalls: readonly string[];
}

/** The new record, and what to pass on. */
export type Delivery = [Delivered, (Content | Notice)[]];

export const NOTHING: Delivered = { latest: undefined, earlier: [], openCalls: [], endedCalls: [] };

export function hasText(delivered: Delivered): boolean {
  return messagesOf(delivered).some(({ text }) => text > 0);
}

export function isEmpty({ latest, earlier, openCalls, endedCalls }: Delivered): boolean {
  return !latest && earlier.length + openCalls.length + endedCalls.length === 0;
}

export function deliver(delivered: Delivered, content: Content): Delivery {
  return content.type === "tool" ? deliverCall(delivered, content.change) : deliverSpeech(delivered, content);
}

/** Takes back what was passed on of a message that ZCode has thrown away. */
export function discard(before: Delivered, messageId: string | undefined, callIds: string[] = []): Delivery {
  const delivery: Delivery = [before, []];
  for (const { id } of before.openCalls.filter(({ id }) => callIds.includes(id))) {
    const output = NOTICES.connectionBroke();
    extend(delivery, deliverCall(delivery[0], { id, status: "failed", output }));
  }
  const messages = messagesOf(before);
  const kept = messages.filter(({ id }) => id !== messageId);
  if (kept.length === messages.length) return delivery;
  const notice: Notice = {
    type: "notice",
    kind: "discarded",
    severity: "warning",
    text: NOTICES.discarded(),
    messageId,
  };
  return [{ ...delivery[0], latest: undefined, earlier: kept }, [...delivery[1], notice]];
}

/** Passes on whatever the turn's stored messages hold beyond what was delivered. */
export function catchUp(before: Delivered, messages: Message[]): Delivery {
  const delivery: Delivery = [before, []];
  for (const { id, kind } of messages) if (kind === "discarded") extend(delivery, discard(delivery[0], id));
  const ended = new Set(before.endedCalls);
  const toSkip = { text: 0, thought: 0 };
  for (const { text, thought } of messagesOf(delivery[0])) {
    toSkip.text += text;
    toSkip.thought += thought;
  }
  for (const content of messages.flatMap(({ role, content }) => (role === "assistant" ? content : []))) {
    if (content.type === "tool") {
      // A stored call has no input while the model is still writing it.
      const { id, status, input = {} } = content.change;
      const isWritten = status !== "pending" || Object.keys(input).length > 0;
      if (isWritten && !ended.has(id)) extend(delivery, deliver(delivery[0], content));
    } else {
      const text = content.text.slice(toSkip[content.type]);
      toSkip[content.type] -= content.text.length - text.length;
      extend(delivery, deliver(delivery[0], { ...content, text }));
    }
  }
  return delivery;
}

function deliverSpeech(delivered: Delivered, speech: Speech): Delivery {
  const { type, text, messageId: id } = speech;
  if (!text) return [delivered, []];
  const { latest, openCalls, endedCalls } = delivered;
  const goesOn = latest !== undefined && latest.id === id;
  const length = { id, text: goesOn ? latest.text : 0, thought: goesOn ? latest.thought : 0 };
  length[type] += text.length;
  const earlier = goesOn ? delivered.earlier : messagesOf(delivered);
  return [{ latest: length, earlier, openCalls, endedCalls }, [speech]];
}

function deliverCall(delivered: Delivered, change: ToolChange): Delivery {
  const { id, status } = change;
  const known = delivered.openCalls.find((call) => call.id === id);
  if (!known && delivered.endedCalls.includes(id)) return [delivered, []];
  const name = change.name ?? known?.name;
  const others = delivered.openCalls.filter((call) => call !== known);
  const calls = isOpen(status)
    ? { openCalls: [...others, { id, name }] }
    : { openCalls: others, endedCalls: [...delivered.endedCalls, id] };
  return [{ ...delivered, ...calls }, [{ type: "tool", change: withStatedExit(change, name) }]];
}

function messagesOf({ earlier, latest }: Delivered): readonly MessageLength[] {
  return latest ? [...earlier, latest] : earlier;
}

function extend(delivery: Delivery, [delivered, output]: Delivery): void {
  delivery[0] = delivered;
  delivery[1].push(...output);
}
