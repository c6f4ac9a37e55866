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
const MAX_RETRY_SECONDS = 3600;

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
  const failure = turnFailure({
    message,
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
  return isError(Object(event)) ? reject(event) : undefined;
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
