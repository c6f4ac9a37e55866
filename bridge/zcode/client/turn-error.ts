import { count, fields, isFields, text } from "../../wire/json.ts";
import type { TurnError } from "../vocabulary.ts";

/** ZCode's wrappers around a cause, which say nothing themselves. */
const WRAPPER = /^(Turn execution failed|Model request failed)\.?$/;
/** Where a `detail` turns from causes into a dump, which can hold response headers. */
const DUMP = /^(\w+=|[{[]\s*("|$)|at |\S*headers?\b)/i;

const NO_REASON = "ZCode gave no reason.";

/** Reads an error as an event, a projection or a stored message holds it. */
export function decodeError(value: unknown): TurnError {
  const error = { ...fields(fields(value).data), ...fields(value) };
  const facts = { ...error, ...fields(error.context), ...fields(error.attribution) };
  const [detail] = (text(error.detail) ?? "")
    .split("\n", 4)
    .map((line) => line.trim())
    .filter(isInformative);
  // Some builds wrap the provider's answer in a stock error.
  const inner = isFields(error.cause) ? decodeError(error.cause) : undefined;
  const innerMessage = inner?.message === NO_REASON ? undefined : inner?.message;
  const providerCode = facts.providerErrorCode ?? facts.providerCode;
  const cause = [
    text(error.underlyingErrorMessage),
    innerMessage,
    DUMP.test(detail ?? "") ? undefined : detail,
  ];
  return {
    message: join(text(value) ?? text(error.message), cause.find(isInformative)),
    status: count(facts.statusCode) ?? inner?.status,
    providerCode: providerCode == null ? inner?.providerCode : String(providerCode),
    code: inner?.code ?? (error.code == null ? undefined : String(error.code)),
    reason: text(facts.reason) ?? inner?.reason,
    retryable: typeof facts.retryable === "boolean" ? facts.retryable : inner?.retryable,
  };
}

function isInformative(line: string | undefined): line is string {
  return Boolean(line) && !WRAPPER.test(line ?? "");
}

function join(headline: string | undefined, cause: string | undefined): string {
  if (!cause) return headline || NO_REASON;
  if (!isInformative(headline) || cause.includes(headline)) return cause;
  return headline.includes(cause) ? headline : `${headline.replace(/\.$/, "")}: ${cause}`;
}
