// Names the fields of ZCode's frames. A path is dotted, and a list on the way counts as each of its items.
import { exchanges, sent } from "./query.ts";
import type { Json, Message, Transcript } from "./transcript.ts";

/** Keys whose content is the model's or the user's own, or is keyed by names that are not protocol. */
const OPAQUE = /^(input|modifiedInput|payload|statuses|\w*[hH]eaders|\w+BySource)$/;

/** What holds fields: a method's result, an event's payload, or the params of any other frame of ZCode's. */
export type Holder = "results" | "events" | "messages";

export interface Body {
  holder: Holder;
  /** The method, or the event's name. */
  subject: string;
  value: Json;
}

/** An event's type, with its kind where one type has several shapes. */
export function eventName({ type, payload }: Json): string {
  return payload?.kind && /^(model|tool)\./.test(type) ? `${type}:${payload.kind}` : String(type);
}

/** @param answered The method that this frame answers, if it is a reply. */
export function bodiesOf({ method, params, result }: Message, answered = ""): Body[] {
  const events: Json[] = method === "session/event" ? [params] : [result?.events ?? []].flat();
  const own: Body = method
    ? { holder: "messages", subject: method, value: params }
    : { holder: "results", subject: answered, value: result };
  return [
    own,
    ...events.map(
      (event): Body => ({ holder: "events", subject: eventName(event ?? {}), value: event?.payload }),
    ),
  ].filter(({ value }) => value !== undefined);
}

/** All that ZCode said to a direct client. */
export function bodiesIn(transcript: Transcript): Body[] {
  const answered = new Map(
    exchanges(transcript, "client", "zcode").map(({ request, reply }) => [reply, request.message.method]),
  );
  return sent(transcript, "zcode", "client").flatMap((frame) => bodiesOf(frame.message, answered.get(frame)));
}

export interface Field {
  path: string;
  parent: Json;
  key: string;
}

/** Every field down to a depth, each before those inside it. */
export function fieldsIn(value: Json, depth = 8): Field[] {
  const fields: Field[] = [];
  const visit = (parent: Json, levels: number, prefix: string): void => {
    if (typeof parent !== "object" || parent === null || levels === 0) return;
    if (Array.isArray(parent)) for (const item of parent) visit(item, levels, prefix);
    else
      for (const key of Object.keys(parent)) {
        fields.push({ path: prefix + key, parent, key });
        if (!OPAQUE.test(key)) visit(parent[key], levels - 1, `${prefix}${key}.`);
      }
  };
  visit(value, depth, "");
  return fields;
}

export function pathsIn(value: Json, depth?: number): string[] {
  return [...new Set(fieldsIn(value, depth).map(({ path }) => path))];
}
