import type { Readable, Writable } from "node:stream";
import { type Fields, fields, isFields, parseLine, text } from "./json.ts";
import { type JsonPath, LargeFrame } from "./large-frame.ts";
import { LineReader, type LongLine } from "./lines.ts";

export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

export interface Peer {
  /** Undefined for a method that is not served. */
  request(method: string, params: Fields): Promise<unknown> | undefined;
  notification(method: string, params: Fields): void;
  junk(line: string): void;
  /** Whether a very large frame may leave out the long string at this place. */
  isExpendable(path: JsonPath): boolean;
  /** A very large frame could not be read. */
  skipped(reason: string): void;
  /** The oldest request has waited out its time, and nothing else was answered meanwhile. */
  silence(method: string, waitedMs: number): void;
  /** Sees every frame, sent or received, with nothing left out. */
  observe?(direction: "sent" | "received", frame: unknown): void;
}

interface Pending {
  method: string;
  timeoutMs: number;
  resolve(result: Fields): void;
  reject(error: Error): void;
}

/** Requests in both directions, one JSON object a line, with no `jsonrpc` field. */
export class Connection {
  private readonly input: Readable;
  private readonly output: Writable;
  private readonly peer: Peer;
  private readonly pending = new Map<unknown, Pending>();
  /** The ids of the other side's requests that are not answered yet. */
  private readonly owed = new Set<unknown>();
  private nextId = 1;
  private timer: NodeJS.Timeout | undefined;
  private closedBy: Error | undefined;
  private leastTimeoutMs = 0;
  paused = false;

  constructor(input: Readable, output: Writable, peer: Peer) {
    this.input = input;
    this.output = output;
    this.peer = peer;
    const lines = new LineReader({
      line: (line) => this.receive(line, parseLine(line)),
      longLine: (start) => this.receiveLong(start),
    });
    input.on("data", (chunk: Buffer) => lines.push(chunk)).on("end", () => lines.end());
    // A broken pipe means that the process is gone, and its exit tells the cause.
    output.on("error", () => {});
  }

  /** `onReply` sees the result at once. The promise settles only after the frames that were read with it. */
  request(
    method: string,
    params: unknown,
    timeoutMs: number,
    onReply?: (result: Fields) => void,
  ): Promise<Fields> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    return new Promise((settle, reject) => {
      const resolve = (result: Fields): void => {
        onReply?.(result);
        settle(result);
      };
      const id = this.nextId++;
      this.send({ id, method, params });
      this.pending.set(id, { method, timeoutMs, resolve, reject });
      if (this.pending.size === 1) this.timeOldest();
    });
  }

  /** Stops reading, so that the other side blocks on its pipe. Time-outs rest meanwhile. */
  pause(paused: boolean): void {
    if (this.closedBy) return;
    this.paused = paused;
    if (paused) this.input.pause();
    else this.input.resume();
    this.timeOldest();
  }

  /** Starts the oldest request's time anew. From now on no time-out is shorter than this. */
  waitAtLeast(timeoutMs: number): void {
    this.leastTimeoutMs = timeoutMs;
    this.timeOldest();
  }

  close(reason: Error): void {
    if (this.closedBy) return;
    // ZCode takes an error for a refusal, and would otherwise wait on.
    for (const id of this.owed)
      this.send({ id, error: { code: INTERNAL_ERROR, message: "The client has left" } });
    this.closedBy = reason;
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
    clearTimeout(this.timer);
    this.input.resume();
  }

  /** ZCode serves one request at a time, so only the oldest can be said to be late. */
  private timeOldest(): void {
    clearTimeout(this.timer);
    const [oldest] = this.pending.values();
    if (!oldest || this.paused) return;
    const timeoutMs = Math.max(oldest.timeoutMs, this.leastTimeoutMs);
    this.timer = setTimeout(() => this.peer.silence(oldest.method, timeoutMs), timeoutMs);
  }

  private send(frame: Fields): void {
    if (this.closedBy) return;
    // ZCode decodes each read by itself and would corrupt a character that two reads share.
    const ascii = JSON.stringify(frame).replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    this.peer.observe?.("sent", frame);
    this.output.write(`${ascii}\n`);
  }

  private receive(line: string, frame: unknown, whole = frame): void {
    if (this.closedBy) return;
    this.peer.observe?.("received", isFields(whole) ? whole : line);
    if (!isFields(frame)) this.peer.junk(line);
    else if (typeof frame.method !== "string") this.settle(frame, line);
    else if (frame.id === undefined) this.peer.notification(frame.method, fields(frame.params));
    else void this.answer(frame.id, frame.method, fields(frame.params));
  }

  private receiveLong(start: string): LongLine {
    const { isExpendable, observe } = this.peer;
    let reader: LargeFrame | undefined = new LargeFrame({ isExpendable, keepsWhole: observe !== undefined });
    const read = <T>(step: (frame: LargeFrame) => T): T | undefined => {
      try {
        return reader && step(reader);
      } catch (error) {
        reader = undefined;
        this.skip(start, (error as Error).message);
        return undefined;
      }
    };
    return {
      push: (piece) => {
        read((frame) => frame.push(piece));
        // The time that reading takes is no silence of the other side's.
        if (reader) this.timeOldest();
      },
      end: () => {
        const parsed = read((frame) => frame.end());
        if (parsed) this.receive(start, parsed.frame, parsed.whole);
      },
    };
  }

  /** A frame that cannot be read fails its own exchange, and no other. ZCode writes the id first. */
  private skip(start: string, cause: string): void {
    const [, id = "", key] = /^\{"id":(\d+|"[^"]*"),"(result|method)"/.exec(start) ?? [];
    const error = {
      code: INTERNAL_ERROR,
      message: `A large frame from ZCode could not be read: ${cause}.`,
    };
    if (key === "result") this.settle({ id: parseLine(id), error }, start);
    else if (key) this.send({ id: parseLine(id), error });
    this.peer.skipped(error.message);
  }

  private settle(frame: Fields, line: string): void {
    const pending = this.pending.get(frame.id);
    if (!pending || !("result" in frame || "error" in frame)) {
      this.peer.junk(line);
      return;
    }
    this.pending.delete(frame.id);
    this.timeOldest();
    if (frame.error == null) {
      pending.resolve(fields(frame.result));
      return;
    }
    const { code, message, data } = fields(frame.error);
    const known = typeof code === "number" ? code : INTERNAL_ERROR;
    pending.reject(new RpcError(known, text(message) ?? `error ${known}`, data));
  }

  private async answer(id: unknown, method: string, params: Fields): Promise<void> {
    this.owed.add(id);
    try {
      const result = await this.peer.request(method, params);
      if (result !== undefined) this.send({ id, result });
      else this.send({ id, error: { code: METHOD_NOT_FOUND, message: `Method not found: ${method}` } });
    } catch {
      this.send({ id, error: { code: INTERNAL_ERROR, message: `The client could not answer ${method}` } });
    }
    this.owed.delete(id);
  }
}
