import type { Readable, Writable } from "node:stream";
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { LineReader, MAX_FRAME_BYTES } from "../wire/lines.ts";
import { deferred } from "../wire/waiting.ts";

// Long enough to answer `echo REQUEST | zcode-mcp-server`, and shorter than a host waits before SIGTERM.
const LAST_REPLIES_MS = 1000;

// The official clients write the id last, so the end of a skipped line says whose call it was.
const FINAL_ID = /[,{]\s*"id"\s*:\s*(?:(\d+)|"([^"\\]*)")\s*}\s*$/;
const TAIL_LENGTH = 200;

/**
 * MCP's stdio framing. The SDK's own transport drops a bad line without a word, closes on a long one,
 * and forgets open requests at the end of input. This one answers all three.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly ended = deferred();
  readonly closed: Promise<void> = this.ended.promise.then(() => this.onclose?.());
  private readonly input: Readable;
  private readonly output: Writable;
  private readonly unanswered = new Set<unknown>();
  private readonly reader = new LineReader({
    line: (text) => this.receive(text),
    overflow: () => {
      this.isSkipping = true;
    },
  });
  private isSkipping = false;
  private tail = "";
  private revision = "";

  constructor(input: Readable, output: Writable) {
    this.input = input;
    this.output = output;
  }

  async start(): Promise<void> {
    const close = (): void => this.ended.resolve();
    this.output.on("error", close);
    this.input.on("error", close);
    this.input.on("data", (chunk) => this.read(chunk));
    this.input.on("end", () => {
      this.read(Buffer.from("\n"));
      setTimeout(close, this.unanswered.size > 0 ? LAST_REPLIES_MS : 0);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await new Promise((resolve) => this.output.write(`${JSON.stringify(message)}\n`, resolve));
    if (!("method" in message)) this.unanswered.delete(message.id);
    if (this.input.readableEnded && this.unanswered.size === 0) this.ended.resolve();
  }

  setProtocolVersion(revision: string): void {
    this.revision = revision;
  }

  async close(): Promise<void> {
    this.ended.resolve();
  }

  /** A line past the limit is far longer than a chunk, so it can only end at a chunk's first newline. */
  private read(chunk: Buffer): void {
    const lineEnd = chunk.indexOf("\n");
    const piece = lineEnd === -1 ? chunk : chunk.subarray(0, lineEnd);
    this.tail = (this.tail + piece.subarray(-TAIL_LENGTH)).slice(-TAIL_LENGTH);
    this.reader.push(chunk);
    if (!this.isSkipping || lineEnd === -1) return;
    this.isSkipping = false;
    const [, number, text] = FINAL_ID.exec(this.tail) ?? [];
    const message = `A message is over the limit of ${MAX_FRAME_BYTES / 2 ** 20} MiB. Send less at a time.`;
    this.refuse(INVALID_REQUEST, message, text ?? Number(number));
  }

  private receive(line: string): void {
    let json: { id?: unknown } | null | undefined;
    let message: JSONRPCMessage;
    try {
      json = JSON.parse(line);
      message = parseJSONRPCMessage(json);
    } catch {
      const code = json === undefined ? PARSE_ERROR : INVALID_REQUEST;
      this.refuse(code, "Not a JSON-RPC 2.0 message. Send one JSON object a line, not a batch.", json?.id);
      return;
    }
    if ("method" in message) {
      if ("id" in message) this.unanswered.add(message.id);
      if (message.method === "notifications/cancelled") this.unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  private refuse(code: number, message: string, id: unknown): void {
    // An id that cannot be read is null in JSON-RPC. MCP has left it out since 2025-11-25.
    const unread = this.revision < "2025-11-25" ? null : undefined;
    const known = typeof id === "string" || Number.isInteger(id) ? id : unread;
    void this.send({ jsonrpc: "2.0", id: known as RequestId, error: { code, message } });
  }
}
