// Pairs the requests of a recorded process with their replies, in both directions.
import { askKey, type Frame, frameOf, isAnswer, isReply, isRequest, type Traffic } from "./frames.ts";
import type { RecordedProcess } from "./recording.ts";

/** A line of the client's that is not an answer to ZCode, with ZCode's reply. */
export interface Exchange {
  line: number;
  /** As it was sent, which may be text that is no frame. */
  sent: Traffic;
  request: Frame;
  reply?: Frame;
}

/** A request of ZCode's, as it was first made, with the client's first answer to it or to a repeat. */
export interface Ask {
  line: number;
  request: Frame;
  answer?: Frame;
}

export interface Dialogue {
  exchanges: Exchange[];
  asks: Ask[];
  /** The exchange of each request and of each reply, by line. */
  exchangeAt: Map<number, Exchange>;
  /** The ask of each first request and of each first answer, by line. */
  askAt: Map<number, Ask>;
}

export function dialogueOf({ entries }: RecordedProcess): Dialogue {
  const dialogue: Dialogue = { exchanges: [], asks: [], exchangeAt: new Map(), askAt: new Map() };
  const open = new Map<unknown, Exchange>();
  /** ZCode replies to a line that it cannot read with an error under an id of its own. */
  const unreadable: Exchange[] = [];
  const asksByKey = new Map<string, Ask>();
  const asksById = new Map<unknown, Ask>();

  function fromClient(sent: Traffic, line: number): void {
    const frame = frameOf(sent);
    if (isAnswer(frame)) {
      const ask = asksById.get(frame.id);
      if (!ask || ask.answer) return;
      ask.answer = frame;
      dialogue.askAt.set(line, ask);
      return;
    }
    const exchange = { line, sent, request: frame };
    dialogue.exchanges.push(exchange);
    dialogue.exchangeAt.set(line, exchange);
    if (isRequest(frame) && !("jsonrpc" in frame)) open.set(frame.id, exchange);
    else unreadable.push(exchange);
  }

  function fromZCode(frame: Frame, line: number): void {
    if (isRequest(frame)) {
      const key = `${frame.method} ${askKey(frame)}`;
      const ask = asksByKey.get(key) ?? { line, request: frame };
      asksByKey.set(key, ask);
      asksById.set(frame.id, ask);
      if (ask.request !== frame) return;
      dialogue.asks.push(ask);
      dialogue.askAt.set(line, ask);
    } else if (isReply(frame)) {
      const exchange = open.get(frame.id) ?? (frame.error && unreadable.shift());
      open.delete(frame.id);
      if (!exchange) return;
      exchange.reply = frame;
      dialogue.exchangeAt.set(line, exchange);
    }
  }

  for (const entry of entries) {
    if ("client" in entry) fromClient(entry.client, entry.line);
    else if ("zcode" in entry) fromZCode(frameOf(entry.zcode), entry.line);
  }
  return dialogue;
}
