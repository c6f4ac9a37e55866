// One completion: the provider's server-sent events in, Zed's JSON lines out.
import { randomUUID } from "node:crypto";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { safeLine } from "../core/failure.ts";
import { Redactor } from "../core/redact.ts";
import { failureIn, type Rejection, refusal } from "./failure.ts";
import { FORMATS } from "./formats.ts";
import type { Model } from "./models.ts";

const MAX_EVENT_CHARACTERS = 32 * 2 ** 20;
const MAX_ERROR_CHARACTERS = 64 * 2 ** 10;
const DAMAGED = "A part of the reply arrived damaged.";
/** What providers send to keep a stream open, or to close it. */
const NO_EVENT = /^\s*(\[DONE\]|ping|keep-?alive)?\s*$/i;

export interface RelayOptions {
  /** Must not follow redirects, which would carry the key to another address. */
  http(
    url: string,
    request: { method: string; headers: Record<string, string>; body: string; signal: AbortSignal },
  ): Promise<Response>;
  /** Aborted when Zed hangs up. */
  signal: AbortSignal;
  /** A newer Zed asks again unless told that the reply is whole; an older one rejects that status. */
  announceEnd: boolean;
  log(line: string): void;
}

function line(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A line that is no field of an event is skipped by the standard. One with JSON in it has lost its `data:`. */
function refuseStrayJson({ line = "" }: Error & { line?: string }): void {
  if (line.includes("{")) throw new Error(DAMAGED);
}

async function* providerEvents(
  { name, upstream }: Model,
  request: Record<string, unknown>,
  { http, signal }: RelayOptions,
): AsyncGenerator<Buffer, Rejection | undefined> {
  const format = FORMATS[upstream.format];
  const { path, body } = format.request(request, name);
  const response = await http(upstream.baseUrl + path, {
    method: "POST",
    headers: { ...upstream.headers, "content-type": "application/json", accept: "text/event-stream" },
    body: JSON.stringify(body),
    signal,
  });
  const bytes = response.body ?? new Blob([]).stream();

  // Some providers refuse a request with status 200 and a JSON body.
  if (!response.ok || !response.headers.get("content-type")?.includes("text/event-stream")) {
    let start = "";
    for await (const piece of bytes.pipeThrough(new TextDecoderStream())) {
      start += piece;
      if (start.length > MAX_ERROR_CHARACTERS) break;
    }
    return refusal(response, parse(start) ?? start);
  }

  const forZed = format.events();
  let whole = false;
  const events = bytes
    .pipeThrough(new TextDecoderStream("utf-8", { fatal: true }))
    .pipeThrough(
      new EventSourceParserStream({ maxBufferSize: MAX_EVENT_CHARACTERS, onError: refuseStrayJson }),
    );
  for await (const { data } of events) {
    if (data === "[DONE]" && upstream.format === "x_ai") return undefined;
    if (NO_EVENT.test(data)) continue;
    const value = parse(data);
    const failure = failureIn(value);
    if (failure) return failure;
    const event = forZed.safeParse(value).data;
    if (event === undefined) {
      if (format.foreign.safeParse(value).success) continue;
      throw new Error(DAMAGED);
    }
    whole ||= format.last.safeParse(event).success;
    yield line({ event });
  }
  return whole ? undefined : { status: 502, message: "The reply was cut off before its end." };
}

/** Reads from the provider only as fast as the lines are taken. */
export async function* relay(
  model: Model,
  request: Record<string, unknown>,
  options: RelayOptions,
): AsyncGenerator<Buffer> {
  const { signal, announceEnd, log } = options;
  // No `started` status is sent: Zed's inline assistant gives up on a reply that opens with one.
  let failure: Rejection | undefined;
  try {
    failure = yield* providerEvents(model, request, options);
  } catch (error) {
    if (signal.aborted) return;
    const { message, code, cause } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
    const own = code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? DAMAGED : message;
    failure = {
      status: 502,
      message: cause ? `The reply broke off: ${cause.code ?? cause.message}` : own,
    };
  }
  if (!failure) {
    if (announceEnd) yield line({ status: "stream_ended" });
    return;
  }
  const redactor = new Redactor([model.upstream.key]);
  redactor.learnFrom({ headers: model.upstream.headers });
  // Zed's parser rejects half a character, which the cut to one line can leave.
  const cause = safeLine(failure.message, redactor).replace(/\p{Cs}/gu, "");
  // Zed names the format's maker, whoever serves the model. It knows some causes by their first words.
  const message = `${cause} (${model.id})`;
  // For several statuses Zed shows a text of its own, so the provider's goes to the terminal too.
  log(message);
  const code = `upstream_http_${failure.status}`;
  yield line({
    status: { failed: { code, message, request_id: randomUUID(), retry_after: failure.retryAfter } },
  });
}
