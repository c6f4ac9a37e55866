// How a turn starts and ends, in the session's history, projection and events.
import { randomUUID } from "node:crypto";
import { addPart, type Message } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import { ProviderFailure } from "./failures.ts";
import type { Turn, TurnInput } from "./turn.ts";

const TITLE_LENGTH = 60;
const REMINDER = "<system-reminder>\nAnswer in the language that the user writes in.\n</system-reminder>";

export function addUserMessage(
  session: Session,
  { text, files = [], source }: TurnInput,
  hidden = !!source,
): Message {
  const uiVisibility = hidden ? "hidden" : "visible";
  const message = session.openMessage("user", {
    ...(hidden && { synthetic: true, source, visibility: "model-only" }),
    semantics: {
      origin: hidden ? "agent_runtime" : "real_user",
      kind: hidden ? "system_reminder" : "user_prompt",
      uiVisibility,
      providerVisibility: "visible",
      transcriptVisibility: uiVisibility,
    },
  });
  for (const part of [{ type: "text" as const, text, synthetic: hidden || undefined }, ...files])
    addPart(message, part);
  session.record({ message });
  return message;
}

function sendTelemetry({ session, id: turnId }: Turn, operation: string, kind: string): void {
  if (!session.host.has("telemetry") || !session.loaded) return;
  const { client } = session.runtime;
  const shared = { eventId: randomUUID(), sessionId: session.id, turnId };
  const seq = session.events.seq + 1;
  const now = Date.now();
  client?.notify("computer-use/operation-event", {
    ...shared,
    sequenceNumber: seq,
    timestamp: now,
    kind: operation,
  });
  client?.notify("v4/telemetry/event", { ...shared, version: 1, eventSeq: seq, occurredAt: now, kind });
}

export function begin(turn: Turn): void {
  const { session, input } = turn;
  const { state, projection } = session;
  if (!input.work) {
    if (session.messages.length === 0) addUserMessage(session, { text: REMINDER }, true);
    turn.promptId = addUserMessage(session, input).info.messageId;
  }
  if (!state.title && !input.work) {
    state.title = [...input.text.slice(0, 1000).replace(/\s+/g, " ").trim()].slice(0, TITLE_LENGTH).join("");
    session.emit("session.titleUpdated", { previousTitle: "", source: "first_input", title: state.title });
  }
  session.save();
  sendTelemetry(turn, "turn-started", "turn.started");
  session.emit("turn.started", {
    executionStartedAt: Date.now(),
    turnNumber: projection.turnCount++,
    input: input.text,
    messageId: turn.promptId || undefined,
    inputId: input.inputId,
    foregroundExecutionId: turn.executionId,
    queryId: turn.queryId,
    inputSource: input.source,
    inputVisibility: input.source && "model-only",
    backgroundSource: input.source === "background_task" ? "subagent" : undefined,
  });
  Object.assign(projection, { status: "running", currentTurnId: turn.id, lastError: undefined });
}

export function complete(turn: Turn, resultType: "success" | "cancelled", duration: number): void {
  const { session, totals } = turn;
  const success = resultType === "success";
  const tokenCount = success ? totals.inputTokens + totals.outputTokens : 0;
  const cacheStats = {
    totalMessages: session.conversation.length,
    cachedMessages: 0,
    lastCacheHit: false,
    cacheReadTokens: 0,
  };
  session.projection.status = "idle";
  session.projection.totalTokenCount += tokenCount;
  sendTelemetry(turn, "turn-completed", "turn.terminal");
  session.emit("turn.completed", {
    response: turn.response,
    tokenCount,
    usage: totals.modelRequestCount > 0 ? turn.usage : undefined,
    cacheStats: success ? cacheStats : undefined,
    toolCallCount: success ? totals.toolCallCount : 0,
    historyRoundCount: totals.modelRequestCount,
    duration,
    resultType,
    inputId: turn.input.inputId,
  });
}

export function fail(turn: Turn, cause: Error & { code?: string | number }): void {
  const { session } = turn;
  const error = {
    type: "unknown_error",
    message: cause.message,
    code: cause.code?.toString(),
    attribution:
      cause instanceof ProviderFailure ? { ...cause.attribution, ...session.state.model } : undefined,
  };
  const traceless = session.host.has("failures-leave-no-trace");
  Object.assign(session.projection, traceless ? { status: "idle" } : { status: "error", lastError: error });
  sendTelemetry(turn, "turn-failed", "turn.terminal");
  const retryable = cause instanceof ProviderFailure && cause.retryable;
  session.emit("turn.failed", {
    error: { ...error, retryable },
    turnPhase: "model_request",
    inputId: turn.input.inputId,
  });
}
