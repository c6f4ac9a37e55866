import { ERRORS } from "../messages/errors.ts";
import { type ErrorKind, type TurnError, TurnFailed, ZCodeError } from "../zcode/conversation.ts";
import type { Redactor } from "./redact.ts";

type ProviderKind =
  | "auth"
  | "account"
  | "billing"
  | "quota"
  | "plan"
  | "rate_limit"
  | "overload"
  | "transient"
  | "request"
  | "refusal";

export type FailureKind = ProviderKind | ErrorKind;

export interface FailureDetail {
  retryable?: boolean;
  providerCode?: string;
  retryAfterSeconds?: number;
}

/** The one error type that leaves the core. By then its message is one line and holds no key. */
export class Failure extends Error {
  readonly kind: FailureKind;
  readonly retryable: boolean;
  readonly providerCode: string | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(kind: FailureKind, message: string, detail: FailureDetail = {}) {
    super(message);
    this.kind = kind;
    this.retryable = detail.retryable ?? false;
    this.providerCode = detail.providerCode;
    this.retryAfterSeconds = detail.retryAfterSeconds;
  }
}

const MAX_MESSAGE_LENGTH = 2_000;

/** Redacts before it cuts, since half a key would no longer be recognised. */
export function safeLine(text: string, redactor: Redactor): string {
  const known = redactor.known(text).slice(0, 4 * MAX_MESSAGE_LENGTH);
  const line = redactor.text(known).replace(/[\s\p{Cc}]+/gu, " ");
  return line.length > MAX_MESSAGE_LENGTH ? `${line.slice(0, MAX_MESSAGE_LENGTH)}…` : line;
}

export function toFailure(error: unknown, redactor: Redactor): Failure {
  if (error instanceof TurnFailed) return toFailure(turnFailure(error.detail), redactor);
  const message = safeLine(error instanceof Error ? error.message : String(error), redactor);
  return error instanceof Failure
    ? new Failure(error.kind, message, error)
    : new Failure(kindOf(error), message);
}

const NO_MODEL = /missing an api key|model config is missing|select a model|model creation failed/i;

function kindOf(error: unknown): FailureKind {
  if (error instanceof Error && NO_MODEL.test(error.message)) return "auth";
  return error instanceof ZCodeError ? error.kind : "unknown";
}

/** Z.AI's business codes. Most of them share HTTP 429, so the status alone says little. */
const BY_CODE: [ProviderKind, RegExp][] = [
  ["auth", /^(100[0-46]|authentication_error|permission_error)$/],
  ["account", /^(111[0-2]|1121|1313)$/],
  ["billing", /^1113$/],
  ["rate_limit", /^(130[235]|3002|3008|3009|3010|rate_limit_error)$/],
  ["overload", /^(1312|overloaded_error)$/],
  ["transient", /^(500|1120|1230|1234)$/],
  ["quota", /^(1005|1304|1308|1310|131[6-9]|132[01]|insufficient_quota)$/],
  ["plan", /^(1309|1311|1314|1315)$/],
  ["request", /^(121[0-5]|1261)$/],
  ["refusal", /^130[01]$/],
];

/** The concurrency cap of a plan does not lift by waiting a few seconds. */
const LASTING_LIMIT = /^(3008|3009|3010)$/;

/** For providers without such codes, and builds that pass on nothing but the text. */
const BY_TEXT: [ProviderKind, RegExp][] = [
  ["auth", NO_MODEL],
  ["billing", /insufficient.{0,20}(credit|balance)|credit.{0,20}exhaust|余额不足/i],
  // Some providers call a limit per minute a quota.
  ["rate_limit", /^(?!.*(per.?day|daily)).*(per.?(min|second)|\b[RT]PM\b|每分钟)/is],
  ["quota", /\bquota\b|usage limit|(配额|额度)(不足|耗尽|用完|超限)/i],
  ["rate_limit", /\b429\b|too many requests|rate.?limit|slow down|throttl|频繁/i],
  ["auth", /\b40[13]\b|unauthorized|authentication|invalid.{0,10}api.{0,3}key|provider_not_configured/i],
  ["overload", /\b529\b|overloaded/i],
  ["transient", /\b5\d\d\b|server error|service unavailable|bad gateway/i],
  [
    "transient",
    /network connection failed|fetch failed|socket hang up|\bE(CONN\w+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE|\w+UNREACH)\b/i,
  ],
  ["request", /\b4(00|22)\b|context window|invalid_model_request/i],
];

/** ZCode's own word for the cause, on builds that give one. */
const BY_REASON: [ProviderKind, RegExp][] = [
  ["auth", /^auth_failed$/],
  ["rate_limit", /^rate_limited$/],
  ["overload", /^provider_overloaded$/],
  ["transient", /^(server_error|network_error|stale_connection|\w*timeout)$/],
  ["request", /^(invalid_request|context_exceeded)$/],
];

const RETRYABLE = new Set<FailureKind>(["rate_limit", "overload", "transient"]);

const NEXT_STEPS: Partial<Record<FailureKind, () => string>> = {
  auth: ERRORS.checkKey,
  billing: ERRORS.topUp,
  quota: ERRORS.awaitReset,
  plan: ERRORS.renew,
};

const WAIT =
  /(?:retry.?after\W{1,3}|(?:try again|retry) in )((?:\d[\d.]{0,9} ?[a-z]{0,12} ?){1,3})|([\d.]{1,9} ?(?:毫秒|秒|分钟))后/i;
const SECONDS_PER: [number, RegExp][] = [
  [0.001, /^(ms|milli|毫秒)/i],
  [60, /^(m|分钟)/i],
  [3600, /^h/i],
];

function find<Value>(table: [Value, RegExp][], words: string | number | undefined): Value | undefined {
  return table.find(([, sign]) => sign.test(String(words ?? "")))?.[0];
}

/** The wait that a provider's message names, such as "644ms" or "1m30s". A bare number is seconds. */
function statedWait(message: string): number | undefined {
  const [, english, chinese] = WAIT.exec(message) ?? [];
  const amounts = [...(english ?? chinese ?? "").matchAll(/(\d+(?:\.\d+)?) ?(\p{L}*)/gu)];
  const seconds = amounts.reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * (find(SECONDS_PER, unit) ?? 1),
    0,
  );
  return amounts.length > 0 ? Math.round(seconds * 1000) / 1000 : undefined;
}

export function turnFailure(error: TurnError): Failure {
  const { message, status, code = "", reason, retryable } = error;
  // `code` is ZCode's class of the error on some builds, and the provider's own code on others.
  const ownCode = /^\d+$/.test(code) || find(BY_CODE, code) ? code : undefined;
  const providerCode = error.providerCode ?? ownCode ?? /\[(\d{3,4})\]\[/.exec(message)?.[1];
  const stated = find(BY_TEXT, message);
  const kind: FailureKind =
    find(BY_CODE, providerCode) ??
    (stated === "quota" || stated === "billing" ? stated : find(BY_TEXT, status)) ??
    find(BY_REASON, reason) ??
    stated ??
    find(BY_TEXT, `${code} ${providerCode}`) ??
    (retryable ? "transient" : "unknown");
  const nextStep = NEXT_STEPS[kind];
  return new Failure(kind, nextStep ? ERRORS.withAdvice(message, nextStep()) : message, {
    providerCode,
    retryable: RETRYABLE.has(kind) && retryable !== false && !LASTING_LIMIT.test(providerCode ?? ""),
    retryAfterSeconds: error.retryAfterSeconds ?? statedWait(message),
  });
}
