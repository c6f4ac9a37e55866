import type { Writable } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";

const BATCH_SIZE = 64 * 1024;

/** Writes to stdout in batches, one at a time, so that a slow reader holds the producers back. */
export class Output {
  readonly #stream: Writable;
  readonly #chunkBytes: readonly number[];
  readonly #pause?: () => Promise<void> | undefined;
  #chunksWritten = 0;
  #batches: Buffer[] = [];
  #text = "";
  #writing?: Promise<void>;
  #finished = false;
  #closed = false;

  /** @param pause Awaited before the first of a run of writes. */
  constructor(
    stream: Writable,
    chunkBytes: readonly number[] = [Infinity],
    pause?: () => Promise<void> | undefined,
  ) {
    this.#pause = pause;
    this.#stream = stream;
    this.#chunkBytes = chunkBytes;
  }

  /** Whether a producer should wait for `flushed` before it goes on. */
  get congested(): boolean {
    return this.#text.length > BATCH_SIZE;
  }

  write(data: string | Buffer): void {
    if (this.#finished) return;
    if (typeof data === "string") this.#text += data;
    else this.#batches.push(this.#takeText(), data);
    this.#writing ??= this.#writeAll();
  }

  line(value: unknown): void {
    this.write(`${JSON.stringify(value)}\n`);
  }

  async flushed(): Promise<void> {
    await this.#writing;
  }

  /** Takes no more, and settles when the rest is out. */
  finish(): Promise<void> {
    this.#finished = true;
    return this.flushed();
  }

  /** Drops what is still unwritten, as a dying process does. */
  close(): void {
    this.#finished = true;
    this.#closed = true;
  }

  #takeText(): Buffer {
    const bytes = Buffer.from(this.#text);
    this.#text = "";
    return bytes;
  }

  async #writeAll(): Promise<void> {
    await (this.#pause?.() ?? nextTick());
    while (!this.#closed && (this.#text || this.#batches.length > 0)) {
      let rest = this.#batches.shift() ?? this.#takeText();
      while (rest.length > 0 && !this.#closed) {
        const size = this.#chunkBytes[this.#chunksWritten++ % this.#chunkBytes.length];
        const chunk = rest.subarray(0, size);
        rest = rest.subarray(chunk.length);
        await new Promise((resolve) => this.#stream.write(chunk, resolve));
        await nextTick();
      }
    }
    this.#writing = undefined;
  }
}
