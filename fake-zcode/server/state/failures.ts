import type { ProviderErrorStep } from "../../script/script.ts";
import type { Host } from "../host.ts";
import type { SessionState } from "./store.ts";

interface FailureClass {
  code: string;
  reason: string;
  retryable: boolean;
  /** Used when the provider gave no message. */
  message: string;
}

/** How often in one turn a broken stream is asked for again. */
export const MAX_RECOVERIES = 10;

const FAILED = "model_request_failed";
const RATE_LIMIT = {
  code: "model_rate_limited",
  reason: "rate_limited",
  retryable: true,
  message: "Provider rate limited the model request.",
};
const AUTH = {
  code: "provider_not_configured",
  reason: "auth_failed",
  retryable: false,
  message: "Provider authentication failed.",
};
const OVERLOAD = {
  code: FAILED,
  reason: "provider_overloaded",
  retryable: true,
  message: "Provider is overloaded.",
};
const UNKNOWN = { code: FAILED, reason: "unknown", retryable: false, message: "Model request failed." };

const BY_PROVIDER_CODE: [RegExp, FailureClass][] = [
  [/^(130[235]|3002|rate_limit_error)$/, RATE_LIMIT],
  [/^(130[48]|131[036-9]|132[01]|300[89]|3010|insufficient_quota)$/, { ...RATE_LIMIT, retryable: false }],
  [/^(1005|1113|1309|1311)$/, UNKNOWN],
  [/^1006$/, AUTH],
  [/^1312$/, OVERLOAD],
  [
    /^1261$/,
    {
      code: "model_context_exceeded",
      reason: "context_exceeded",
      retryable: false,
      message: "Model request exceeded the provider context window.",
    },
  ],
];

const BY_STATUS: [RegExp, FailureClass][] = [
  [/^429$/, RATE_LIMIT],
  [/^40[13]$/, AUTH],
  [
    /^(400|422)$/,
    {
      code: "invalid_model_request",
      reason: "invalid_request",
      retryable: false,
      message: "Provider rejected the model request.",
    },
  ],
  [/^529$/, OVERLOAD],
  [
    /^5..$/,
    { code: FAILED, reason: "server_error", retryable: true, message: "Provider returned a server error." },
  ],
  [
    /^0$/,
    {
      code: FAILED,
      reason: "network_error",
      retryable: true,
      message: "Network connection failed for the provider request.",
    },
  ],
];

/** A provider's refusal, classed as ZCode classes it once its own retries are spent. */
export class ProviderFailure extends Error {
  readonly answer: ProviderErrorStep;
  readonly code: string;
  readonly reason: string;
  readonly retryable: boolean;

  constructor(answer: ProviderErrorStep) {
    const [, kind = UNKNOWN] =
      BY_PROVIDER_CODE.find(([codes]) => codes.test(answer.code ?? "")) ??
      BY_STATUS.find(([statuses]) => statuses.test(String(answer.status))) ??
      [];
    super((!answer.stockHeadline && answer.message) || kind.message);
    this.name = answer.code ? "ProviderBusinessError" : "APICallError";
    this.answer = answer;
    this.code = kind.code;
    this.reason = kind.reason;
    this.retryable = kind.retryable;
  }

  get providerMessage(): string {
    return this.answer.message || this.message;
  }

  get attribution(): object {
    const { status, code } = this.answer;
    const { reason, retryable } = this;
    const source = status === 0 ? "network" : "provider";
    return {
      source,
      reason,
      statusCode: status || undefined,
      providerErrorCode: status ? code : undefined,
      retryable,
    };
  }

  get responseHeaders(): Record<string, string | undefined> {
    return { "content-type": "application/json", "retry-after": this.answer.retryAfterSeconds?.toString() };
  }
}

/** The model has reached the output limit too often in a row. */
export class OutputLimitFailure extends Error {
  readonly code = "model_output_limit_exceeded";
  readonly attribution = { source: "provider", reason: this.code, providerErrorCode: this.code };
  override message = "The model kept reaching its output limit.";
}

/** A failed turn's error, as `turn.failed` holds it. */
export function reportFailure(session: { host: Host; state: SessionState }, cause: Error): object {
  if (!session.host.has("errors-in-cause") || !(cause instanceof ProviderFailure))
    return describeFailure(session, cause);
  const { code, reason, retryable, providerMessage, answer } = cause;
  const providerCode = answer.status ? answer.code : undefined;
  return {
    code: "UNKNOWN_ERROR",
    message: "Turn execution failed",
    cause: {
      code,
      message: providerCode ? `[${providerCode}][${providerMessage}][request-1]` : providerMessage,
      context: { reason, retryable, statusCode: answer.status || undefined, providerCode },
    },
  };
}

/** A failed turn's error, as events and snapshots hold it. */
export function describeFailure(
  { host, state }: { host: Host; state: SessionState },
  cause: Error & { code?: string | number },
): object {
  const failure = cause instanceof ProviderFailure ? cause : undefined;
  const attribution =
    cause instanceof OutputLimitFailure
      ? cause.attribution
      : failure && { ...failure.attribution, ...state.model };
  const underlyingErrorMessage = failure?.providerMessage ?? cause.message;
  const error = { type: "unknown_error", code: cause.code?.toString(), attribution };
  if (!host.has("wrapped-errors"))
    return { ...error, message: underlyingErrorMessage, retryable: failure?.retryable ?? false };
  const { status, code } = failure?.answer ?? {};
  return {
    ...error,
    attribution: attribution && {
      ...attribution,
      ...(status && code && { errorPhase: "stream", exceptionKind: "provider_business" }),
      providerKind: "anthropic",
      transport: "sse",
    },
    code: (status && code) || error.code,
    message: cause.message,
    detail: `Turn execution failed\nreason=${failure?.reason ?? "unknown"}${status ? ` status=${status}` : ""}`,
    underlyingErrorMessage,
    stack: "Error: Turn execution failed\n    at executeTurn (zcode.cjs:1:1)",
  };
}
