import { randomUUID } from "node:crypto";
import { payloadOn } from "../../builds/keys.ts";
import type { Host } from "../host.ts";

export interface SessionEvent {
  deliveryKind?: string;
  eventId: string;
  payload: Record<string, unknown>;
  seq: number;
  sessionId: string;
  timestamp: number;
  traceId: string;
  turnId?: string;
  type: string;
}

type DeliveryFault =
  "lose-next-event" | "repeat-next-event" | "delay-next-event" | "lose-turn-end" | "lose-rest-of-turn";

/** How many pushed deltas stay for replay. Unbounded, memory would grow with a turn's length. */
const PUSHED_DELTAS_KEPT = 1000;
const MERGED_DELTA_LENGTH = 4096;
const LATE_EVENT_MS = 50;
const BATCH_LENGTH = 2048;
const BATCH_MS = 250;

const isSpeech = ({ payload }: Pick<SessionEvent, "payload">): boolean =>
  payload.kind === "text_delta" || payload.kind === "reasoning_delta";

const streamOf = ({ assistantMessageId, kind }: Record<string, unknown>): string =>
  `${assistantMessageId} ${kind}`;

function after(events: SessionEvent[], afterSeq: number): SessionEvent[] {
  return events.slice(events.findLastIndex(({ seq }) => seq <= afterSeq) + 1);
}

/** Deltas of one stream that wait to be pushed as one. */
interface Batch {
  stream: string;
  sentAt: number;
  /** Its `seq` is 0 until a read numbers it. */
  waiting?: SessionEvent;
}

/** A loaded session's events: numbered, kept for replay, and pushed to a subscriber. */
export class EventLog {
  seq = 0;
  deliveryKind?: string;
  listener?: (event: SessionEvent) => void;
  /** These harm pushed events only: the log itself stays right. */
  readonly faults = new Set<DeliveryFault>();
  readonly #host: Host;
  readonly #ids: { sessionId: string; traceId: string };
  readonly #lasting: SessionEvent[] = [];
  #deltas: SessionEvent[] = [];
  readonly #batches: boolean;
  #batch?: Batch;
  /** The last stream into which a sub-agent's event fell. A read, which lacks such events, cuts it elsewhere. */
  #splitStream?: string;
  /** The batches inside which the next read makes a cut, and so uses up a number. */
  readonly #recut = new Set<SessionEvent>();
  #seenSeq = 0;
  #releaseLate?: () => void;

  constructor(host: Host, ids: { sessionId: string; traceId: string }, isServed: boolean) {
    this.#host = host;
    this.#batches = isServed && host.has("batches-deltas");
    this.#ids = ids;
  }

  emit(type: string, payload: Record<string, unknown>, turnId?: string): void {
    const speech = isSpeech({ payload });
    if (speech && (this.#merge(payload) || this.#join(payload))) return;
    this.#flush();
    const { sessionId, traceId } = this.#ids;
    const event: SessionEvent = {
      deliveryKind: this.deliveryKind,
      eventId: randomUUID(),
      payload: payloadOn(this.#host.build, type, payload),
      seq: 0,
      sessionId,
      timestamp: Date.now(),
      traceId,
      turnId,
      type,
    };
    if (type === "turn.started") this.#evictDeltas();
    const batch = this.#batch;
    const stream = speech && this.#batches && this.listener ? streamOf(payload) : undefined;
    if (batch && batch.stream === stream) {
      batch.waiting = event;
      this.#flushIfDue(batch);
      return;
    }
    // The first delta of a stream goes at once.
    this.#batch = stream ? { stream, sentAt: event.timestamp } : undefined;
    this.#add(event);
  }

  /** Adds a sub-agent's event, which ends the batch that waits. */
  mirror(type: string, payload: Record<string, unknown>, turnId: string): void {
    this.#splitStream = this.#batch?.stream ?? this.#splitStream;
    this.emit(type, payload, turnId);
  }

  /** The number of the last event, which the client may now use as a cursor. */
  cursor(): number {
    this.seq += this.#recut.size;
    this.#recut.clear();
    const waiting = this.#batch?.waiting;
    if (waiting) waiting.seq ||= ++this.seq;
    this.#seenSeq = this.seq;
    return this.seq;
  }

  replay(afterSeq = 0): object[] {
    this.cursor();
    const unnumbered = this.#host.has("unnumbered-deltas");
    const waiting = this.#batch?.waiting;
    return [this.#lasting, this.#deltas, waiting ? [waiting] : []]
      .flatMap((events) => after(events, afterSeq))
      .sort((a, b) => a.seq - b.seq)
      .map((event) => ({
        ...event,
        deliveryKind: this.deliveryKind,
        seq: unnumbered && isSpeech(event) && event.seq % 2 === 1 ? undefined : event.seq,
      }));
  }

  #add(event: SessionEvent): void {
    event.seq ||= ++this.seq;
    (isSpeech(event) ? this.#deltas : this.#lasting).push(event);
    if (this.listener) this.#push(event);
  }

  /** Adds a delta to the batch that waits. The number that a read gave the batch is then never used. */
  #join(payload: Record<string, unknown>): boolean {
    const batch = this.#batch;
    if (!batch?.waiting || batch.stream !== streamOf(payload)) return false;
    const joined = batch.waiting.payload;
    if ("delta" in joined) joined.delta = `${joined.delta}${payload.delta}`;
    batch.waiting.seq = 0;
    if (batch.stream === this.#splitStream) this.#recut.add(batch.waiting);
    this.#flushIfDue(batch);
    return true;
  }

  /** No timer sends a batch: only the next delta or event does. */
  #flushIfDue({ waiting, sentAt }: Batch): void {
    if (String(waiting?.payload.delta).length >= BATCH_LENGTH || Date.now() - sentAt >= BATCH_MS)
      this.#flush();
  }

  #flush(): void {
    const batch = this.#batch;
    const waiting = batch?.waiting;
    if (!waiting) return;
    Object.assign(batch, { waiting: undefined, sentAt: Date.now() });
    this.#add(waiting);
  }

  /** Adjacent deltas that nobody has seen yet become one. */
  #merge(payload: Record<string, unknown>): boolean {
    const last = this.#deltas.at(-1);
    if (this.listener || last?.seq !== this.seq || last.seq <= this.#seenSeq) return false;
    const earlier = String(last.payload.delta);
    if (!("delta" in last.payload)) return false;
    if (streamOf(last.payload) !== streamOf(payload) || earlier.length > MERGED_DELTA_LENGTH) return false;
    last.payload.delta = earlier + payload.delta;
    return true;
  }

  #evictDeltas(): void {
    const previousTurn = this.#deltas.at(-1)?.turnId;
    this.#deltas = this.#deltas.filter(({ turnId }) => turnId === previousTurn);
  }

  #push(event: SessionEvent): void {
    this.#seenSeq = event.seq;
    if (this.#deltas.length > 2 * PUSHED_DELTAS_KEPT) this.#deltas.splice(0, PUSHED_DELTAS_KEPT);
    const { faults } = this;
    const endsTurn = event.type === "turn.completed" || event.type === "turn.failed";
    if (endsTurn ? faults.delete("lose-rest-of-turn") : faults.has("lose-rest-of-turn")) return;
    if ((endsTurn && faults.delete("lose-turn-end")) || faults.delete("lose-next-event")) return;
    if (faults.delete("delay-next-event")) {
      this.#holdBack(event);
      return;
    }
    this.listener?.(event);
    if (faults.delete("repeat-next-event")) this.listener?.(event);
    this.#releaseLate?.();
  }

  /** The event arrives after the next one, or after a while if none comes. */
  #holdBack(event: SessionEvent): void {
    this.#releaseLate?.();
    const cancel = this.#host.after(LATE_EVENT_MS, () => this.#releaseLate?.());
    this.#releaseLate = () => {
      this.#releaseLate = undefined;
      cancel();
      this.listener?.(event);
    };
  }
}
