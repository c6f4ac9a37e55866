// Names the fields of ZCode's frames. A path is dotted, and a list on the way counts as each of its items.
import { eventsIn, isObject, type SessionEvent, type Frame as ZCodeFrame } from "../../fake-zcode/index.ts";
import { exchanges, sent } from "./query.ts";
import type { Transcript } from "./transcript.ts";

/** Keys whose content is the model's or the user's own, or is keyed by names that are not protocol. */
const OPAQUE = /^(input|modifiedInput|payload|statuses|\w*[hH]eaders|\w+BySource)$/;

/** What holds fields: a method's result, an event's payload, or the params of any other frame of ZCode's. */
export type Holder = "results" | "events" | "messages";

export interface Body {
  holder: Holder;
  /** The method, or the event's name. */
  subject: string;
  value: unknown;
}

/** An event's type, with its kind where one type has several shapes. */
export function eventName({ type = "", payload }: SessionEvent): string {
  return payload?.kind && /^(model|tool)\./.test(type) ? `${type}:${payload.kind}` : type;
}

/** @param answered The method that this frame answers, if it is a reply. */
export function bodiesOf({ method, params, result }: ZCodeFrame, answered = ""): Body[] {
  const events = eventsIn({ method, params, result });
  const own: Body = method
    ? { holder: "messages", subject: method, value: params }
    : { holder: "results", subject: answered, value: result };
  return [
    own,
    ...events.map((event): Body => ({ holder: "events", subject: eventName(event), value: event.payload })),
  ].filter(({ value }) => value !== undefined);
}

/** Each frame that ZCode sent to a direct client, with the request that it answers if it is a reply. */
export function framesToClient(transcript: Transcript): { frame: ZCodeFrame; request?: ZCodeFrame }[] {
  const requests = new Map(
    exchanges(transcript, "client", "zcode").map(({ request, reply }) => [reply, request]),
  );
  return sent(transcript, "zcode", "client").map((frame) => ({
    frame: frame.message,
    request: requests.get(frame)?.message,
  }));
}

export function bodiesIn(transcript: Transcript): Body[] {
  return framesToClient(transcript).flatMap(({ frame, request }) => bodiesOf(frame, request?.method));
}

interface Field {
  path: string;
  parent: Record<string, unknown>;
  key: string;
}

/** Every field down to a depth, each before those inside it. */
export function fieldsIn(value: unknown, depth = 8): Field[] {
  const fields: Field[] = [];
  const visit = (parent: unknown, levels: number, prefix: string): void => {
    if (levels === 0) return;
    if (Array.isArray(parent)) for (const item of parent) visit(item, levels, prefix);
    else if (isObject(parent))
      for (const key of Object.keys(parent)) {
        fields.push({ path: prefix + key, parent, key });
        if (!OPAQUE.test(key)) visit(parent[key], levels - 1, `${prefix}${key}.`);
      }
  };
  visit(value, depth, "");
  return fields;
}

export function pathsIn(value: unknown, depth?: number): string[] {
  return [...new Set(fieldsIn(value, depth).map(({ path }) => path))];
}
