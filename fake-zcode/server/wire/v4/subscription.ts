// Sends a topic's changes to one subscriber, as `v4/conversation/frame` notifications.
import { crc32 } from "node:zlib";
import type { Client } from "../../client.ts";
import type { Host } from "../../host.ts";

export type Delta =
  | { op: "row.appended" | "row.upserted"; row: { rowId: number } }
  | { op: "row.removed"; fromRowId: number }
  | { op: "row.delta"; rowId: number; path: string; append: string }
  | { op: "state.updated"; patch: Record<string, unknown> };

export interface Topic {
  readonly logEpoch: string;
  readonly seq: number;
  /** A topic that has closed sends nothing more, not even a last frame. */
  readonly open: boolean;
  readonly listeners: Set<() => void>;
  sync(): unknown;
  snapshot(): object;
  /** Undefined if it no longer has them all. */
  deltasAfter(seq: number): Delta[] | undefined;
}

interface Base {
  logEpoch: string;
  seq: number;
}

export interface Subscriber {
  topic: string;
  connectionId: string;
  clientMode: string;
}

type DeliveryKind = "initial" | "online" | "recovery";

const RESUMABLE_EVENTS = 2000;
const BUFFERED_OPERATIONS = 500;
const FRAME_BYTES = 1024 * 1024;
/** As base64 and with its envelope, a fragment stays under the limit of a frame. */
const FRAGMENT_BYTES = 720 * 1024;

/** Joins neighbouring appends and patches. An upsert swallows the appends to its row before it. */
function coalesce(deltas: Delta[]): Delta[] {
  const lastUpserts = new Map(
    deltas.flatMap((delta, index) => (delta.op === "row.upserted" ? [[delta.row.rowId, index]] : [])),
  );
  const joined: Delta[] = [];
  for (const [index, delta] of deltas.entries()) {
    const last = joined.at(-1);
    if (delta.op === "row.delta" && index < (lastUpserts.get(delta.rowId) ?? -1)) continue;
    if (delta.op === "row.delta" && last?.op === delta.op && last.rowId === delta.rowId)
      joined.splice(-1, 1, { ...last, append: last.append + delta.append });
    else if (delta.op === "state.updated" && last?.op === delta.op)
      joined.splice(-1, 1, { ...last, patch: { ...last.patch, ...delta.patch } });
    else joined.push(delta);
  }
  return joined;
}

/** A frame whole, or in pieces if it is too large. */
function bodiesOf(frame: object): object[] {
  const bytes = Buffer.from(JSON.stringify(frame));
  if (bytes.length < FRAME_BYTES) return [{ kind: "complete", frame }];
  const fragmentCount = Math.ceil(bytes.length / FRAGMENT_BYTES);
  const checksum = { algorithm: "crc32", value: crc32(bytes).toString(16).padStart(8, "0") };
  return Array.from({ length: fragmentCount }, (_, fragmentIndex) => ({
    kind: "fragment",
    fragmentIndex,
    fragmentCount,
    logicalBytes: bytes.length,
    checksum,
    dataBase64: bytes.toString(
      "base64",
      fragmentIndex * FRAGMENT_BYTES,
      (fragmentIndex + 1) * FRAGMENT_BYTES,
    ),
  }));
}

export class Subscription {
  readonly id: string;
  readonly subscriber: Subscriber;
  readonly source: Topic;
  readonly #host: Host;
  readonly #client: Client;
  /** The `seq` that the client holds, if it holds any. */
  #sentSeq?: number;
  #frameCount = 0;
  #paused = false;
  #cancelFlush?: () => void;

  constructor(
    id: string,
    subscriber: Subscriber,
    source: Topic,
    { host, client }: { host: Host; client: Client },
  ) {
    this.id = id;
    this.subscriber = subscriber;
    this.source = source;
    this.#host = host;
    this.#client = client;
    source.listeners.add(this.#changed);
  }

  /** Starts again from what the client holds, and gives the ack. The frame follows the reply. */
  restart(
    kind: DeliveryKind,
    base: Base | null | undefined,
  ): { subscriptionId: string; mode: string; logEpoch: string } {
    const { logEpoch, seq } = this.source;
    const resumes =
      base?.logEpoch === logEpoch && seq - base.seq <= RESUMABLE_EVENTS && this.source.deltasAfter(base.seq);
    this.#sentSeq = resumes ? base.seq : undefined;
    this.#cancelFlush?.();
    const immediate = setImmediate(() => this.#flush(kind));
    this.#cancelFlush = () => clearImmediate(immediate);
    return { subscriptionId: this.id, mode: resumes ? "resume" : "snapshot", logEpoch };
  }

  pause(paused: boolean): void {
    this.#paused = paused;
    this.#changed();
  }

  end(): void {
    this.#cancelFlush?.();
    this.source.listeners.delete(this.#changed);
  }

  readonly #changed = (): void => {
    const wait = this.subscriber.clientMode === "desktop-continuous" ? "desktopFlush" : "remoteFlush";
    this.#cancelFlush ??= this.#host.after(this.#host.ms(wait), () => this.#flush("online"));
  };

  #flush(deliveryKind: DeliveryKind): void {
    const { source, id: subscriptionId } = this;
    this.#cancelFlush = undefined;
    if (!source.open || (this.#paused && deliveryKind === "online")) return;
    source.sync();
    const sentSeq = this.#sentSeq;
    if (sentSeq === source.seq && deliveryKind !== "recovery") return;
    const logged = sentSeq === undefined ? undefined : source.deltasAfter(sentSeq);
    const deltas = logged && coalesce(logged);
    const content =
      deltas && (deltas.length <= BUFFERED_OPERATIONS || deliveryKind !== "online")
        ? { fromSeq: sentSeq, toSeq: source.seq, payload: { kind: "deltas", deltas } }
        : { fromSeq: 0, toSeq: source.seq, payload: { kind: "snapshot", snapshot: source.snapshot() } };
    this.#sentSeq = source.seq;
    const address = { topic: this.subscriber.topic, subscriptionId };
    const logicalFrameOrdinal = ++this.#frameCount;
    const envelope = {
      wireVersion: 3,
      deliveryKind,
      logicalFrameId: `${subscriptionId}-lf-${logicalFrameOrdinal}`,
      logicalFrameOrdinal,
    };
    for (const body of bodiesOf({ ...address, sentAt: Date.now(), ...content }))
      this.#client.notify("v4/conversation/frame", { ...envelope, ...address, ...body });
  }
}
