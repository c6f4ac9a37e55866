// A provider's failure as the HTTP status from which Zed decides whether to try again.
import * as z from "zod";
import { type FailureKind, turnFailure } from "../core/failure.ts";

export interface Rejection {
  status: number;
  message: string;
  retryAfter?: number;
}

/** Zed shows the message of a 403 and stops. It retries a 429, and answers a 402 with its own sales text. */
const FINAL = 403;
const TOO_LONG = 413;
const MAX_RETRY_SECONDS = 3600;

/** The codes and words of Z.AI, OpenAI, Anthropic and Google for a context that is too long. */
const LONG_CONTEXT =
  /^(1261|context_length_exceeded) |\[1261\]|prompt is too long|maximum context length|input token count.{0,30}exceeds/i;

/** Reasons with which Z.AI ends a stream in good form, though the reply has failed. */
const BAD_FINISHES = new Map<unknown, Rejection>([
  ["network_error", { status: 502, message: "The provider stopped the reply with a network error." }],
  ["sensitive", { status: FINAL, message: "The provider's content filter stopped the reply." }],
  ["model_context_window_exceeded", { status: TOO_LONG, message: "The reply ran past the context window." }],
]);

/** For errors that come with no HTTP status of their own. Every other kind is final. */
const STATUS_OF_KIND: Partial<Record<FailureKind, number>> = {
  auth: 401,
  request: 400,
  rate_limit: 429,
  overload: 503,
  transient: 500,
  unknown: 500,
};

const field = z.union([z.string(), z.number()]).transform(String).optional().catch(undefined);
const Details = z.object({ message: field, msg: field, code: field, type: field });

function isError(value: Record<string, unknown>): boolean {
  return Boolean(value.error) || value.type === "error" || value.type === "response.failed";
}

function reject(body: unknown, httpStatus?: number, retryAfterSeconds?: number): Rejection {
  const { error, response } = Object(body);
  const found = error ?? response?.error ?? body;
  const details = Details.safeParse(found).data;
  const message =
    details?.message ?? details?.msg ?? (typeof found === "string" ? found : JSON.stringify(found));
  const providerCode = details?.code ?? details?.type;
  if (LONG_CONTEXT.test(`${providerCode} ${message}`)) return { status: TOO_LONG, message };
  // Google has one message for every quota, and names the period only in the details.
  const quotas = JSON.stringify(found)?.match(/"quotaId":"[^"]*"/g) ?? [];
  const failure = turnFailure({
    message: [message, ...quotas].join(" "),
    status: httpStatus,
    code: providerCode,
    providerCode,
    retryAfterSeconds,
  });
  const given = httpStatus ?? STATUS_OF_KIND[failure.kind] ?? FINAL;
  // Spent quota and an empty balance also arrive as 429.
  const status = given === 402 || (given === 429 && !failure.retryable) ? FINAL : given;
  // A newer Zed retries whatever carries a delay.
  const delay = status === 429 || status >= 500 ? failure.retryAfterSeconds : undefined;
  return { status, message, retryAfter: delay && Math.min(delay, MAX_RETRY_SECONDS) };
}

/** The failure that an event of a stream reports, if it does. */
export function failureIn(event: unknown): Rejection | undefined {
  if (isError(Object(event))) return reject(event);
  const { choices, delta } = Object(event);
  return BAD_FINISHES.get(choices?.[0]?.finish_reason ?? delta?.stop_reason);
}

/** An answer that is no stream. `body` is its JSON, or else its text. */
export function refusal({ ok, status, headers }: Response, body: unknown): Rejection {
  if (!ok && status < 400) {
    return { status: FINAL, message: "The provider redirects to another address. Correct its base URL." };
  }
  const header = headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return reject(body || `HTTP ${status}`, ok ? undefined : status, seconds >= 0 ? seconds : undefined);
}
