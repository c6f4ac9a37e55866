import { reportFailure } from "../../state/failures.ts";
import type { SessionState } from "../../state/store.ts";
import type { TurnState } from "../../state/turn-state.ts";
import { type Draft, type Projections, updated } from "./draft.ts";

export function usageOf({ totals: { modelRequestCount, inputTokens, outputTokens } }: TurnState): object {
  return {
    source: "provider",
    modelRequestCount,
    inputTokens,
    outputTokens,
    totalTokens: inputTokens + outputTokens,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
    webFetchRequests: 0,
    webSearchRequests: 0,
  };
}

function intentOf(
  { input: { intent, inputId }, startedAt }: TurnState,
  state: SessionState,
): object | undefined {
  const modelSelection = { ...state.model, options: { reasoningLevel: state.thoughtLevel } };
  return (
    intent && {
      sourceCommandId: inputId,
      queueItemId: inputId,
      clientId: intent.clientId,
      kind: "sendText",
      admissionSeq: 1,
      admittedAt: startedAt,
      requestedDelivery: "auto",
      admittedDelivery: "startNow",
      modelSelection,
      ...intent.settings,
    }
  );
}

export const TURN_EVENTS: Projections = {
  "turn-started": ({ turn }, { projection, state }) => {
    const { input, promptId } = turn;
    const { inputId, source, task } = input;
    const backgroundSource = task && "subagent";
    const intent = intentOf(turn, state);
    const started: Draft = [
      "turn.started",
      {
        executionStartedAt: Date.now(),
        turnNumber: projection.turnCount - 1,
        input: input.text,
        messageId: promptId || undefined,
        inputId,
        foregroundExecutionId: turn.executionId,
        queryId: turn.queryId,
        intent,
        inputSource: source,
        inputVisibility: source && "model-only",
        backgroundSource,
        originMeta: task && { backgroundSource, workId: task.id, title: task.description },
      },
    ];
    const promoted = updated({ pendingInputId: inputId, sourceCommandId: inputId, messageId: promptId });
    return intent ? [started, promoted] : [started];
  },

  "turn-ended": ({ turn, result }, { conversation }) => {
    const { totals } = turn;
    const success = result === "success";
    const cacheStats = {
      totalMessages: conversation.length,
      cachedMessages: 0,
      lastCacheHit: false,
      cacheReadTokens: 0,
    };
    return [
      [
        "turn.completed",
        {
          response: turn.response,
          tokenCount: success ? totals.inputTokens + totals.outputTokens : 0,
          usage: totals.modelRequestCount > 0 ? usageOf(turn) : undefined,
          cacheStats: success ? cacheStats : undefined,
          toolCallCount: success ? totals.toolCallCount : 0,
          historyRoundCount: totals.modelRequestCount,
          duration: Date.now() - turn.startedAt,
          resultType: result,
          inputId: turn.input.inputId,
        },
      ],
    ];
  },

  "turn-failed": ({ turn, error }, session) => [
    [
      "turn.failed",
      { error: reportFailure(session, error), turnPhase: "processing_input", inputId: turn.input.inputId },
    ],
  ],

  compaction: ({ compaction: { tokensBefore, tokensAfter, ...compaction } }) => [
    updated({
      ...compaction,
      display: "separator",
      preCompactTokenCount: tokensBefore,
      truePostCompactTokenCount: tokensAfter,
    }),
  ],
};
