import { count, type Fields, fields, rows, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import { DeltaJoiner } from "./delta-joiner.ts";
import { type DecodedEvent, decodeEvent } from "./events.ts";

export interface FeedSink {
  /** The event is undefined if it is only a sign of life. */
  event(event: DecodedEvent | undefined, turnId: string | undefined): void;
  /**
   * Events are missing before the next one. Asking for them again is not safe: ZCode merges deltas
   * anew for each replay, so they can overlap those already pushed.
   */
  gap(): void;
}

/** The deltas of one kind in one message. */
interface Stream {
  messageId: unknown;
  kind: unknown;
}

export type FeedSource = "pushed" | "events" | "snapshots";

/** A session's events, in order and once each, from the best source that the build has. */
export class Feed {
  source: FeedSource = "pushed";
  readonly deltas: DeltaJoiner;
  private readonly backend: Backend;
  private readonly sessionId: string;
  private readonly sink: FeedSink;
  private lastSeq: number | undefined;
  /** The highest number that a snapshot has named. */
  private snapshotSeq = 0;
  /** Skipped numbers up to this one were used up by a snapshot. */
  private usedUpSeq = 0;
  /** The stream of the last delta, until its response ends. */
  private lastStream: Stream | undefined;
  /**
   * A stream into which a sub-agent's event fell. ZCode does not store such events, so a snapshot
   * cuts the stream into other batches than were pushed, and numbers each of them.
   */
  private splitStream: Stream | undefined;
  /** Some early builds leave deltas unnumbered, and list them again in the next poll. */
  private readonly unnumbered = new Set<string>();

  constructor(backend: Backend, sessionId: string, sink: FeedSink) {
    this.backend = backend;
    this.sessionId = sessionId;
    this.sink = sink;
    this.deltas = new DeltaJoiner(sink.event);
  }

  async open(): Promise<void> {
    const { backend, sessionId } = this;
    const subscribed = await backend.callIfPresent("session/subscribe", {
      sessionId,
      deliveryKind: "desktop-continuous",
    });
    if (subscribed) {
      this.lastSeq ??= count(subscribed.eventSeq);
      return;
    }
    const past = await backend.callIfPresent("session/events", { sessionId });
    this.source = past ? "events" : "snapshots";
    this.lastSeq = 0;
    for (const event of rows(past?.events)) this.isNew(event);
  }

  /** The number of the last event that has come. */
  get position(): number | undefined {
    return this.lastSeq;
  }

  async poll(): Promise<void> {
    for (const event of await this.list(this.lastSeq)) this.accept(event);
  }

  /** The events that ZCode has kept after that number. They are not passed on. */
  async list(afterSeq: number | undefined): Promise<Fields[]> {
    const params = { sessionId: this.sessionId, afterSeq };
    return rows((await this.backend.call("session/events", params, { optional: ["afterSeq"] })).events);
  }

  /** Call with each reply, before any later event. */
  sawReply(reply: Fields): void {
    const { runtime } = { ...fields(reply.snapshot), ...reply };
    const seq = count(fields(runtime).eventSeq);
    if (seq === undefined) return;
    this.snapshotSeq = Math.max(this.snapshotSeq, seq);
    if (this.splitStream) this.usedUpSeq = this.snapshotSeq;
    if (this.splitStream !== this.lastStream) this.splitStream = undefined;
  }

  accept(event: Fields): void {
    const before = this.lastSeq;
    if (!this.isNew(event)) return;
    const payload = fields(event.payload);
    const { assistantMessageId: messageId, kind, delta } = payload;
    const continuesStream =
      Boolean(delta) && this.lastStream?.kind === kind && this.lastStream?.messageId === messageId;
    if (!delta) this.interruptStream(payload);
    else if (!continuesStream) this.lastStream = { messageId, kind };
    const skippedUpTo = (this.lastSeq ?? 0) - 1;
    // A snapshot numbers the deltas that wait unsent. If another joins them, they come under the next number.
    const explainedUpTo = continuesStream ? this.snapshotSeq : this.usedUpSeq;
    if (before !== undefined && skippedUpTo > before && skippedUpTo > explainedUpTo) {
      this.deltas.flush();
      this.sink.gap();
    }
    this.deltas.add(decodeEvent(event.type, payload), text(event.turnId));
  }

  private interruptStream(payload: Fields): void {
    if (payload.childSessionId) this.splitStream = this.lastStream ?? this.splitStream;
    else if ("content" in payload) this.lastStream = undefined;
  }

  private isNew(event: Fields): boolean {
    const seq = count(event.seq);
    if (seq === undefined) {
      const key = text(event.eventId) ?? JSON.stringify(event);
      return this.unnumbered.size < this.unnumbered.add(key).size;
    }
    if (this.lastSeq !== undefined && seq <= this.lastSeq) return false;
    this.lastSeq = seq;
    return true;
  }
}
