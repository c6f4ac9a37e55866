// How often a client polls depends on timing, so a poll is not a step of a recording. The recorded answers
// are the state of a session so far, and a live poll gets the latest, as from a ZCode that is very fast.

import { isDeepStrictEqual } from "node:util";
import { eventsIn, type Frame, isObject, type Params, type SessionEvent } from "../traffic/frames.ts";

/** Polls of one subject share their answers. */
export function subjectOf(request: Frame): string {
  return JSON.stringify([request.method, request.params?.sessionId]);
}

interface Seen {
  /** The answers since the client last did anything but poll; failing that, the last before. */
  answers: { params?: Params; reply: Frame }[];
  epoch: number;
  events: Map<string, SessionEvent>;
}

export class Polls {
  readonly #seen = new Map<string, Seen>();

  /** @param epoch Rises with each client frame that is not a poll. */
  note(request: Frame, reply: Frame, epoch: number): void {
    const subject = subjectOf(request);
    const seen: Seen = this.#seen.get(subject) ?? { answers: [], epoch, events: new Map() };
    if (seen.epoch !== epoch) Object.assign(seen, { answers: [], epoch });
    seen.answers.push({ params: request.params, reply });
    for (const event of eventsIn(reply)) seen.events.set(JSON.stringify(event), event);
    this.#seen.set(subject, seen);
  }

  answer(request: Frame): Frame | undefined {
    const seen = this.#seen.get(subjectOf(request));
    if (!seen) return undefined;
    const { params } = request;
    const latest = seen.answers.at(-1)?.reply;
    if (request.method === "session/events" && isObject(latest?.result)) {
      const events = [...seen.events.values()].filter(
        ({ seq }) => !(Number(seq) <= Number(params?.afterSeq)),
      );
      return { ...latest, result: { ...latest.result, events } };
    }
    return seen.answers.findLast((answer) => isDeepStrictEqual(answer.params, params))?.reply ?? latest;
  }
}
