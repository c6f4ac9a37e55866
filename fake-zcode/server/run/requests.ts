// One request to the provider: its attempts, and what it costs.

import { randomUUID } from "node:crypto";
import type { Usage } from "../../script/model.ts";
import type { ProviderErrorStep, RetryStep } from "../../script/script.ts";
import type { Request } from "../state/facts.ts";
import { ProviderFailure } from "../state/failures.ts";
import type { Turn } from "./running-turn.ts";

const RETRY_DELAY_MS = 2000;

export function startRequest(
  turn: Turn,
  about: Pick<Request, "source" | "toolCount" | "messageId">,
): Request {
  const request = {
    ...about,
    callId: randomUUID(),
    stepIndex: turn.totals.modelRequestCount,
    attempt: 1,
    requestId: randomUUID(),
    startedAt: Date.now(),
  };
  turn.session.report({ type: "request-prepared", turn, request });
  turn.session.report({ type: "attempt-started", turn, request });
  return request;
}

export function failAttempt(turn: Turn, request: Request, answer: ProviderErrorStep): ProviderFailure {
  const failure = new ProviderFailure(answer);
  turn.session.state.usage.modelErrorCount++;
  turn.session.report({ type: "attempt-failed", turn, request, failure });
  return failure;
}

export async function retry(turn: Turn, request: Request, step: RetryStep): Promise<void> {
  const { session, signal } = turn;
  const { attempts = 1, delayMs = RETRY_DELAY_MS, ...answer } = step;
  for (let failed = 0; failed < attempts; failed++) {
    const failure = failAttempt(turn, request, { ...answer, type: "error" });
    session.report({ type: "retry-scheduled", turn, request, failure, delayMs });
    await session.host.sleep(delayMs, signal);
    Object.assign(request, { attempt: request.attempt + 1, requestId: randomUUID(), startedAt: Date.now() });
    session.report({ type: "attempt-started", turn, request });
  }
}

export function countUsage({ session, totals }: Turn, { inputTokens, outputTokens }: Usage): void {
  for (const sum of [totals, session.state.usage]) {
    sum.modelRequestCount++;
    sum.inputTokens += inputTokens;
    sum.outputTokens += outputTokens;
  }
}

export function setFill({ session: { state, projection, runtime } }: Turn, tokens: number): void {
  state.contextUsed = tokens;
  projection.contextUsed = tokens;
  projection.contextWindow = runtime.providers.contextWindow(state.model);
}
