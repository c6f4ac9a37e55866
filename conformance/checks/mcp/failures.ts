import { type Check, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import type { Transcript } from "../../model/transcript.ts";
import {
  hidesRefusals,
  isFailure,
  ofReview,
  SERVER_CONTRACT,
  type Settled,
  settledReviews,
  textOf,
} from "./reviews.ts";

/** Timers may fire a moment early. */
const TIMER_SLACK_MS = 50;

function ofReviews(
  applies: (expected: Settled["expected"]) => unknown,
  judge: (review: Settled) => Verdict,
): (transcript: Transcript) => Verdict[] {
  return (transcript) =>
    settledReviews(transcript)
      .filter(({ expected }) => applies(expected))
      .map(judge);
}

function ifReasonKnown(judge: Check["judge"]): Check["judge"] {
  return (transcript) =>
    hidesRefusals(transcript) ? unsupported("this ZCode does not say why a turn failed") : judge(transcript);
}

function attemptedAsExpected({ label, attempts, expected, outcome }: Settled): Verdict {
  return same(
    `${label} attempts: ${expected.retried.length + 1}`,
    `${label} attempts: ${attempts.length}`,
    outcome,
  );
}

function waited({ request, outcome, attempts, expected }: Settled): Verdict {
  const dueMs = expected.retried
    .slice(0, attempts.length - 1)
    .reduce((sum, { retryAfterSeconds }, retry) => sum + 1000 * (retryAfterSeconds ?? 2 ** retry + 1), 0);
  const waitedEnough = outcome.at - request.at + TIMER_SLACK_MS >= dueMs;
  return holds(waitedEnough, `waits of ${dueMs} ms in all`, "an outcome sooner than that", outcome);
}

const shared: Omit<Check, "id" | "sentence" | "judge"> = {
  tier: "must",
  feature: "MCP retries and lock",
  source: SERVER_CONTRACT,
  scenarios: ["mcp.failures", "mcp.any-calls"],
};

export const FAILURE_CHECKS: Check[] = [
  {
    ...shared,
    id: "mcp.failure.reported",
    sentence: "A review that the provider refused, or that ZCode did not survive, is an error.",
    scenarios: ["mcp.failures", "mcp.kills", "mcp.any-calls"],
    judge: ofReviews(
      ({ text }) => !text,
      ({ outcome }) => holds(isFailure(outcome), "an error", textOf(outcome), outcome),
    ),
  },
  {
    ...shared,
    id: "mcp.failure.code",
    tier: "should",
    sentence: "The error carries the provider's own code.",
    judge: ifReasonKnown(
      ofReviews(
        ({ refusal }) => refusal,
        ({ outcome, expected }) => mentions(expected.refusal?.code ?? "", outcome.message, outcome),
      ),
    ),
  },
  {
    ...shared,
    id: "mcp.failure.recovers",
    feature: "Crash recovery",
    sentence: "After ZCode crashes the next review succeeds, though a log line lands on ZCode's stdout.",
    scenarios: ["mcp.kills"],
    judge: ofReview("[restarted]", ({ outcome }) =>
      holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
    ),
  },
  {
    ...shared,
    id: "mcp.retry.rate-limit",
    sentence: "A rate limit is retried until it lifts, and at most ZCODE_BRIDGE_MAX_RETRIES times.",
    judge: ifReasonKnown(ofReviews(({ retried }) => retried[0], attemptedAsExpected)),
  },
  {
    ...shared,
    id: "mcp.retry.nothing-else",
    sentence:
      "Spent quota, an empty balance, a bad key and a success are not retried, whatever their status.",
    judge: ofReviews(({ retried }) => !retried[0], attemptedAsExpected),
  },
  {
    ...shared,
    id: "mcp.retry.waits",
    sentence: "A retry waits for as long as the provider said, else for 2^n+1 seconds.",
    judge: ifReasonKnown(ofReviews(({ retried }) => retried[0], waited)),
  },
];
