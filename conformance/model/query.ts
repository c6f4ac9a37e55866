import type { Frame, Party, Transcript } from "./transcript.ts";

export interface Exchange {
  request: Frame;
  reply?: Frame;
}

/** The frames that one party sent to another, or only its requests and notifications of one method. */
export function sent(
  { frames }: Pick<Transcript, "frames">,
  from: Party,
  to: Party,
  method?: string,
): Frame[] {
  return frames.filter(
    (frame) => frame.from === from && frame.to === to && (!method || frame.message.method === method),
  );
}

export function isReply({ message }: Frame): boolean {
  return message.method === undefined && message.id !== undefined;
}

/** The requests that one party sent to another, in order, each with its first reply. */
export function exchanges(
  { frames }: Pick<Transcript, "frames">,
  from: Party,
  to: Party,
  method?: string,
): Exchange[] {
  const all: Exchange[] = [];
  const open = new Map<string, Exchange>();
  const keyOf = ({ link, message }: Frame): string => `${link} ${JSON.stringify(message.id)}`;
  for (const frame of frames) {
    const { id, method: called } = frame.message;
    if (id === undefined) continue;
    if (frame.from === from && frame.to === to && called !== undefined && (!method || called === method)) {
      const exchange = { request: frame };
      all.push(exchange);
      open.set(keyOf(frame), exchange);
    } else if (open.size > 0 && frame.from === to && frame.to === from && isReply(frame)) {
      const key = keyOf(frame);
      const exchange = open.get(key);
      if (exchange) exchange.reply = frame;
      open.delete(key);
    }
  }
  return all;
}
