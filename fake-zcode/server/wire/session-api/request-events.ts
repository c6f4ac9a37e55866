// The events around a request to the provider, and those of its stream.
import type { Usage } from "../../../script/model.ts";
import type { Request } from "../../state/facts.ts";
import { MAX_RECOVERIES, type ProviderFailure } from "../../state/failures.ts";
import type { Session } from "../../state/session.ts";
import type { TurnState } from "../../state/turn-state.ts";
import { turnsOf } from "../../state/turns.ts";
import { fileChangesOf } from "../file-changes.ts";
import { type Draft, type Projections, updated } from "./draft.ts";
import { contextCacheOf } from "./snapshot.ts";

const MAX_ATTEMPTS = 11;

const tokensOf = ({ inputTokens, outputTokens }: Usage): object => ({
  inputTokens,
  outputTokens,
  totalTokens: inputTokens + outputTokens,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
});

export const streaming = (assistantMessageId: string | undefined, fields: Draft[1]): Draft => [
  "model.streaming",
  { assistantMessageId, delta: "", done: false, ...fields },
];

function status(
  session: Session,
  { turn, request }: { turn: TurnState; request: Request },
  type: string,
  fields: object = {},
): Draft {
  const { id: turnId, queryId } = turn;
  const { model, sessionId, traceId, thoughtLevel } = session.state;
  const { requestId, callId, attempt, source: querySource, stepIndex } = request;
  const spanId = callId.slice(0, 16);
  const actor = session.task ? "subagent" : "main";
  const reasoning = {
    capability: "unknown",
    requestedControl: "provider_default",
    requestedState: "provider_default",
    requestedLevel: thoughtLevel,
    effectiveControl: "unknown",
    effectiveState: "unknown",
    effectiveLevel: "unknown",
  };
  return updated({
    baseURL: model && session.runtime.providers.byId.get(model.providerId)?.baseUrl,
    ...model,
    ...{ requestId, sessionId, turnId, queryId, traceId, querySource, spanId, attempt },
    parentSpanId: turnId.slice(5, 21),
    modelRequestSessionType: actor,
    modelCall: {
      operation: "agent_step",
      actorKind: actor,
      operationId: spanId,
      reasoning,
      logicalCallId: callId,
      stepIndex,
    },
    providerKind: "anthropic",
    transport: "sse",
    maxAttempts: MAX_ATTEMPTS,
    requestHeaderCount: 2,
    requestHeaders: { "x-request-id": requestId, "x-zcode-query-source": querySource },
    _meta: { zcode: { apiRetry: null } },
    ...fields,
    timestamp: new Date().toISOString(),
    type,
  });
}

function causeOf({ answer, attribution, providerMessage, code, responseHeaders }: ProviderFailure): object {
  const retryAfterMs = answer.retryAfterSeconds && answer.retryAfterSeconds * 1000;
  return { ...attribution, message: providerMessage, errorCode: code, responseHeaders, retryAfterMs };
}

/** The turn's net changes so far, which its last response reports. */
function changesOf(session: Session, { promptId }: TurnState): object | undefined {
  const history = session.checkpoints.length > 0 && turnsOf(session).findLast(({ id }) => id === promptId);
  if (!history || history.checkpoints.length === 0) return undefined;
  const { state: _, items, ...sums } = fileChangesOf(history);
  return { ...sums, items: items.map(({ patches: _, ...item }) => item) };
}

export const REQUEST_EVENTS: Projections = {
  "request-prepared": ({ request: { toolCount, stepIndex } }, { conversation, state }) => [
    updated({ messageCount: conversation.length, ...state.model, toolCount, iteration: stepIndex }),
  ],

  "attempt-started": (fact, session) => [status(session, fact, "model_request_started")],

  "attempt-failed": (fact, session) => [status(session, fact, "model_request_failed", causeOf(fact.failure))],

  "retry-scheduled": (fact, session) => {
    const { failure, delayMs, request } = fact;
    const { attempt } = request;
    const apiRetry = {
      kind: "api_retry",
      attempt,
      maxRetries: MAX_ATTEMPTS - 1,
      retryDelayMs: delayMs,
      errorStatus: failure.answer.status || null,
      error: failure.providerMessage,
    };
    const retry = { delayMs, nextAttempt: attempt + 1, _meta: { zcode: { apiRetry } } };
    return [status(session, fact, "model_retry_scheduled", { ...causeOf(failure), ...retry })];
  },

  speech: ({ request, kind, delta }) => [streaming(request.messageId, { delta, kind: `${kind}_delta` })],

  "stream-discarded": ({ turn, request: { messageId: assistantMessageId, requestId }, failure, bytes }) => {
    const attemptId = `${assistantMessageId}:end-of-stream`;
    const anchorId = `${assistantMessageId}:previous-message-anchor`;
    const retry = { retryNumber: turn.recoveries, maxRetries: MAX_RECOVERIES, failedRequestId: requestId };
    return [
      { assistantMessageId, failureKind: "provider_network_error", message: failure.message, ...retry },
      { anchorId, reason: "no_tool_committed", committedToolCallIds: [] },
      {
        anchorId,
        assistantMessageId,
        discardedReasoningBytes: bytes.reasoning,
        discardedTextBytes: bytes.text,
        discardedToolCallIds: [],
      },
      { anchorId, streamMode: "sse", ...retry },
    ].map((payload): Draft => ["streamRecovery.updated", { attemptId, ...payload }]);
  },

  responded: (fact, session) => {
    const { state, projection } = session;
    const { turn, request, response } = fact;
    const { text, finish, toolCallCount } = response;
    const usage = tokensOf(response.usage);
    const durationMs = Date.now() - request.startedAt;
    return [
      status(session, fact, "model_request_completed", {
        durationMs,
        responseHeaderCount: 1,
        responseHeaders: { "content-type": "text/event-stream; charset=utf-8" },
        providerRequestId: request.requestId,
        finishReason: finish,
        usage,
        timeToFirstProviderEventMs: 0,
        timeToFirstContentMs: 0,
        timeToFirstTextMs: text ? 0 : undefined,
        streamStallCount: 0,
        streamOutputCommitted: true,
      }),
      updated({
        content: text,
        contextWindow: projection.contextWindow,
        querySource: request.source,
        stopReason: finish,
        usage,
        cacheHit: contextCacheOf(state),
        fileChanges: request.messageId && toolCallCount === 0 ? changesOf(session, turn) : undefined,
        contextUsageBreakdown: [{ source: "messages", chars: response.usage.inputTokens * 4 }],
        toolCallCount,
      }),
    ];
  },
};
