import { randomUUID } from "node:crypto";
import { payloadOn } from "../../../builds/keys.ts";
import type { Host } from "../../host.ts";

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

export type DeliveryFault = "lose-next-event" | "repeat-next-event" | "delay-next-event" | "lose-turn-end";

/** How many pushed deltas stay for replay. Unbounded, memory would grow with a turn's length. */
const PUSHED_DELTAS_KEPT = 1000;
const MERGED_DELTA_LENGTH = 4096;
const LATE_EVENT_MS = 50;

const isSpeech = ({ payload }: Pick<SessionEvent, "payload">): boolean =>
  payload.kind === "text_delta" || payload.kind === "reasoning_delta";

function after(events: SessionEvent[], afterSeq: number): SessionEvent[] {
  return events.slice(events.findLastIndex(({ seq }) => seq <= afterSeq) + 1);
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
  #seenSeq = 0;
  #releaseLate?: () => void;

  constructor(host: Host, ids: { sessionId: string; traceId: string }) {
    this.#host = host;
    this.#ids = ids;
  }

  emit(type: string, payload: Record<string, unknown>, turnId?: string): void {
    const speech = isSpeech({ payload });
    if (speech && this.#merge(payload)) return;
    const { sessionId, traceId } = this.#ids;
    const event: SessionEvent = {
      deliveryKind: this.deliveryKind,
      eventId: randomUUID(),
      payload: payloadOn(this.#host.build, type, payload),
      seq: ++this.seq,
      sessionId,
      timestamp: Date.now(),
      traceId,
      turnId,
      type,
    };
    if (type === "turn.started") this.#evictDeltas();
    (speech ? this.#deltas : this.#lasting).push(event);
    if (this.listener) this.#push(event);
  }

  /** The number of the last event, which the client may now use as a cursor. */
  cursor(): number {
    this.#seenSeq = this.seq;
    return this.seq;
  }

  replay(afterSeq = 0): object[] {
    this.cursor();
    const unnumbered = this.#host.has("unnumbered-deltas");
    return [...after(this.#lasting, afterSeq), ...after(this.#deltas, afterSeq)]
      .sort((a, b) => a.seq - b.seq)
      .map((event) => ({
        ...event,
        deliveryKind: this.deliveryKind,
        seq: unnumbered && isSpeech(event) && event.seq % 2 === 1 ? undefined : event.seq,
      }));
  }

  /** Adjacent deltas that nobody has seen yet become one. */
  #merge(payload: Record<string, unknown>): boolean {
    const last = this.#deltas.at(-1);
    if (this.listener || last?.seq !== this.seq || last.seq <= this.#seenSeq) return false;
    const earlier = String(last.payload.delta);
    if (!("delta" in last.payload)) return false;
    if (last.payload.kind !== payload.kind || earlier.length > MERGED_DELTA_LENGTH) return false;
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
