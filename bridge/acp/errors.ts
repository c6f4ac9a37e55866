import { RequestError } from "@agentclientprotocol/sdk";
import { type FailureKind, toFailure } from "../core/failure.ts";
import type { Redactor } from "../core/redact.ts";
import { fields } from "../wire/json.ts";

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const AUTH_REQUIRED = -32000;
const NOT_FOUND = -32002;

/** ZCode's own codes are never passed on: they lie in ranges that JSON-RPC and ACP reserve. */
export type Codes = Partial<Record<FailureKind, number>>;

export const STANDARD_CODES: Codes = { invalid: INVALID_PARAMS, auth: AUTH_REQUIRED, not_found: NOT_FOUND };

/** The value that ZCode rejected was the client's choice. */
export const SETTER_CODES: Codes = { ...STANDARD_CODES, rejected: INVALID_PARAMS };

/** As in zcode-open-bridge, whatever ZCode says to an extension call is an internal error. */
export const EXTENSION_CODES: Codes = { invalid: INVALID_PARAMS };

export function toRequestError(
  error: unknown,
  params: unknown,
  codes: Codes,
  redactor: Redactor,
): RequestError {
  if (error instanceof RequestError) return error;
  const { kind, message, retryable, providerCode, retryAfterSeconds } = toFailure(error, redactor);
  const sessionId = kind === "not_found" ? fields(params).sessionId : undefined;
  const data = { kind, retryable, providerCode, retryAfterSeconds, sessionId };
  // Zed shows the data after the message and a colon.
  return new RequestError(codes[kind] ?? INTERNAL_ERROR, message.replace(/[.。]$/, ""), data);
}
