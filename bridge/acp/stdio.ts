import type { Readable, Writable } from "node:stream";
import { type AnyMessage, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { type Fields, fields, isFields, parseLine } from "../wire/json.ts";
import { LineReader, MAX_FRAME_BYTES } from "../wire/lines.ts";
import { deferred, within } from "../wire/waiting.ts";

/** How long requests that were piped in may still take once the input has ended. */
const LAST_REPLIES_MS = 1_500;

export interface ClientWatcher {
  /** The client has stopped reading, or reads again. */
  blocked(isBlocked: boolean): void;
  replied(id: unknown): void;
  left(): void;
}

/**
 * Used in place of the SDK's `ndJsonStream`, which hangs up in silence on a long line, drops pending
 * replies at the end of input, and does not tell when the client has stopped reading.
 */
export function messageStream(input: Readable, output: Writable, client: ClientWatcher): Stream {
  const allAnswered = deferred();
  let unanswered = 0;
  let hasEnded = false;
  const refuse = (error: RequestError): void =>
    void output.write(`${JSON.stringify({ jsonrpc: "2.0", id: null, error: error.toErrorResponse() })}\n`);

  let incoming: ReadableStreamDefaultController<AnyMessage> | undefined;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      incoming = controller;
    },
    cancel() {
      incoming = undefined;
    },
  });
  const lines = new LineReader({
    line(line) {
      const message = parseLine(line);
      if (message === undefined) return refuse(RequestError.parseError());
      if (!isFields(message))
        return refuse(RequestError.invalidRequest(undefined, "expected one JSON object"));
      if (message.id != null && "method" in message) unanswered++;
      if (!hasEnded) incoming?.enqueue(withOldDefaults(message) as AnyMessage);
    },
    overflow: () =>
      refuse(
        RequestError.invalidRequest(
          undefined,
          `a message is over the limit of ${MAX_FRAME_BYTES / 2 ** 20} MiB`,
        ),
      ),
  });
  const end = async (): Promise<void> => {
    if (hasEnded) return;
    lines.end();
    hasEnded = true;
    client.left();
    if (unanswered > 0) await within(LAST_REPLIES_MS, allAnswered.promise);
    incoming?.close();
  };
  input
    .on("data", (chunk: Buffer) => lines.push(chunk))
    .on("end", end)
    .on("error", end);
  output.on("error", end);

  const write = async (message: AnyMessage): Promise<void> => {
    if ("error" in message) nameBadFields(message.error);
    const hasRoom = output.write(`${JSON.stringify(message)}\n`);
    // Of what one read from ZCode brings, the first message leaves at once, and the rest in one write.
    if (!output.writableCorked) {
      output.cork();
      process.nextTick(() => output.uncork());
    }
    if (!hasRoom) {
      client.blocked(true);
      await new Promise((resolve) => output.write("", resolve));
      client.blocked(false);
    }
    if ("method" in message || message.id === null) return;
    client.replied(message.id);
    if (--unanswered === 0 && hasEnded) allAnswered.resolve();
  };
  return { readable, writable: new WritableStream({ write }) };
}

/** The SDK lists the fields at fault in `data` alone, which editors do not show. */
function nameBadFields(error: { message: string; data?: unknown }): void {
  const { _errors, ...bad } = fields(error.data);
  if (_errors && Object.keys(bad).length > 0) error.message += `: check ${Object.keys(bad).join(", ")}`;
}

/** zcode-open-bridge took params that ACP requires as optional, and two of its own on `session/list`. */
function withOldDefaults(message: Fields): Fields {
  const params = fields(message.params);
  switch (message.method) {
    case "initialize":
      return { ...message, params: { protocolVersion: 1, ...params } };
    case "session/new":
    case "session/resume":
      return { ...message, params: { cwd: process.cwd(), mcpServers: [], ...params } };
    case "session/prompt": {
      if (!Array.isArray(params.prompt)) return message;
      const named = (block: Fields): Fields =>
        block?.type === "resource_link" ? { name: block.uri, ...block } : block;
      return { ...message, params: { ...params, prompt: params.prompt.map(named) } };
    }
    case "session/list": {
      const { limit, includeArchived } = params;
      return {
        ...message,
        params: { ...params, _meta: { ...fields(params._meta), limit, includeArchived } },
      };
    }
    default:
      return message;
  }
}
