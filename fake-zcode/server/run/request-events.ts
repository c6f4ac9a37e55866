import { randomUUID } from "node:crypto";
import type { Usage } from "../../script/model.ts";
import type { ProviderFailure } from "./failures.ts";
import type { Turn } from "./turn.ts";

interface RequestReport {
  completed(response: { content: string; stopReason: string; toolCallCount: number }, usage: Usage): void;
  failed(failure: ProviderFailure): void;
}

const NO_CACHE = { cacheReadTokens: 0, cacheWriteTokens: 0 };
const querySource = "main_turn";

const spanId = (): string => randomUUID().slice(0, 16);

/** Emits the `session.updated` events around one request to the provider, starting with those before it. */
export function reportRequest(
  { session, id: turnId, queryId, totals }: Turn,
  toolCount: number,
): RequestReport {
  const { model, sessionId, traceId, usage: sums } = session.state;
  const iteration = totals.modelRequestCount;
  const requestId = randomUUID();
  const startedAt = Date.now();
  const request = {
    baseURL: model && session.runtime.providers.byId.get(model.providerId)?.baseUrl,
    ...model,
    ...{ requestId, sessionId, turnId, queryId, traceId, querySource },
    spanId: spanId(),
    parentSpanId: spanId(),
    modelRequestSessionType: "main",
    modelCall: { operation: "agent_step", actorKind: "main", stepIndex: iteration },
    providerKind: "anthropic",
    transport: "sse",
    attempt: 1,
    maxAttempts: 11,
    requestHeaderCount: 2,
    requestHeaders: { "x-request-id": requestId, "x-zcode-query-source": querySource },
    _meta: { zcode: { apiRetry: null } },
  };
  const emit = (payload: Record<string, unknown>): void => session.emit("session.updated", payload);
  const emitStatus = (type: string, fields = {}): void =>
    emit({ ...request, ...fields, timestamp: new Date().toISOString(), type });

  emit({ messageCount: session.conversation.length, ...model, toolCount, iteration });
  emitStatus("model_request_started");
  return {
    completed(response, { inputTokens, outputTokens }): void {
      const usage = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens, ...NO_CACHE };
      emitStatus("model_request_completed", {
        durationMs: Date.now() - startedAt,
        responseHeaderCount: 1,
        responseHeaders: { "content-type": "text/event-stream; charset=utf-8" },
        finishReason: response.stopReason,
        usage,
        streamStallCount: 0,
        streamOutputCommitted: true,
      });
      emit({
        ...response,
        contextWindow: session.projection.contextWindow,
        querySource,
        usage,
        cacheHit: { inputTokens, ...NO_CACHE, hitRate: 0, totalInputTokens: sums.inputTokens },
        contextUsageBreakdown: [{ source: "messages", chars: inputTokens * 4 }],
      });
    },
    failed({ answer: { retryAfterSeconds: wait }, attribution, message, code, responseHeaders }): void {
      emitStatus("model_request_failed", {
        ...attribution,
        message,
        errorCode: code,
        responseHeaders,
        retryAfterMs: wait && wait * 1000,
      });
    },
  };
}
