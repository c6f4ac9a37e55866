// A session as the client of a playback knows it: one run of events, whether recorded or the fake's.

import { isDeepStrictEqual } from "node:util";
import { eventsIn, type Frame, listOf, type Result, type SessionEvent } from "../traffic/frames.ts";
import type { Turn } from "../traffic/tracks.ts";

export type Source = "recording" | "fake";

export class PlayedSession {
  readonly id: string;
  /** The recorded session that it stands for. */
  recordedId: string | undefined;
  /** The last recorded turn that it played, or `left` once the fake has changed it. */
  after: Turn | "left" | undefined;
  workspace: string | undefined;
  isSubscribed = false;
  /** The fake could not open it, though the recording did. */
  isUnknownToFake = false;
  #seq = 0;
  readonly #events: SessionEvent[] = [];
  readonly #seen = new Set<unknown>();
  #source: Source | "next" | undefined;
  #offset = 0;
  /** Recorded snapshots that are still true. */
  #polls: { request: Frame; reply: Frame }[] = [];

  constructor(id: string) {
    this.id = id;
  }

  /** The client was told that the next event follows this number. */
  startAt(seq: unknown, source: Source): void {
    if (this.#source !== undefined || typeof seq !== "number") return;
    this.#seq = seq;
    this.#source = source;
  }

  /** The next event does not follow the last one in the recording. */
  jump(): void {
    this.#source = "next";
  }

  /** Keeps an event from the client. */
  hide({ eventId }: SessionEvent): void {
    if (eventId !== undefined) this.#seen.add(eventId);
  }

  /** The event with its number in this session. Each change of source goes on without a gap. */
  add(event: SessionEvent, source: Source): SessionEvent {
    let numbered = event;
    if (typeof event.seq === "number") {
      if ((this.#source ?? source) !== source) this.#offset = this.#seq + 1 - event.seq;
      this.#source = source;
      numbered = { ...event, seq: event.seq + this.#offset };
      this.#seq = Math.max(this.#seq, event.seq + this.#offset);
    }
    this.hide(event);
    this.#events.push(numbered);
    return numbered;
  }

  /** Adds the events of a poll, which may bring some again. */
  addPolled(events: SessionEvent[], source: Source): void {
    for (const event of events) if (!this.#seen.has(event.eventId)) this.add(event, source);
  }

  notePoll(request: Frame, reply: Frame): void {
    if (request.method === "session/events") this.addPolled(eventsIn(reply), "recording");
    else this.#polls.push({ request, reply });
  }

  /** The fake has changed the session, so what the recording says of its state is no longer true. */
  leaveRecording(): void {
    this.after = "left";
    this.forgetPolls();
  }

  /** Makes the numbers in a result agree with the events that the client was sent. */
  renumber(result: Result | undefined, { method, params }: Frame): void {
    if (result?.runtime?.eventSeq !== undefined) result.runtime.eventSeq = this.#seq;
    if (result?.eventSeq !== undefined) result.eventSeq = this.#seq;
    if (!result?.events || (method !== "session/events" && params?.afterSeq === undefined)) return;
    const lastKnown = this.#events.findLastIndex(({ seq }) => Number(seq) <= Number(params?.afterSeq));
    result.events = this.#events.slice(lastKnown + 1);
  }

  forgetPolls(): void {
    this.#polls = [];
  }

  /** The latest recorded snapshot that holds all that this request asks for. */
  answerPoll({ method, params }: Frame): Frame | undefined {
    const { sessionId: _, messageLimit: wanted = Infinity, ...others } = params ?? {};
    for (const { request, reply } of this.#polls.toReversed()) {
      const { sessionId: _, messageLimit = Infinity, ...recorded } = request.params ?? {};
      if (request.method !== method || !isDeepStrictEqual(others, recorded)) continue;
      if (messageLimit === wanted || reply.error) return reply;
      const messages = listOf(reply.result?.messages);
      if (wanted >= 1 && (messageLimit > wanted || messages.length < messageLimit))
        return { ...reply, result: { ...reply.result, messages: messages.slice(-wanted) } };
    }
    return undefined;
  }
}
