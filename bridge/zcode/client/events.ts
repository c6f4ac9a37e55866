// Decodes the events of a session's feed.
import { NOTICES } from "../../messages/notices.ts";
import { count, type Fields, fields, isFields, text } from "../../wire/json.ts";
import { inputIdOf } from "../v4/queue-items.ts";
import type {
  Compaction,
  Content,
  Notice,
  StopReason,
  Task,
  TurnError,
  TurnResult,
  Usage,
} from "../vocabulary.ts";
import { decodeToolUpdate, toolEvent } from "./tool-changes.ts";
import { decodeError } from "./turn-error.ts";

export type Outcome = TurnResult | { error: TurnError };

export type DecodedEvent =
  | Content
  /** A model request succeeded, and left the context this full. */
  | { type: "responded"; used: number; size?: number }
  | { type: "request-failed"; error: TurnError }
  | Notice
  /** A stream broke, and ZCode threw away what it had brought. */
  | { type: "discarded"; messageId?: string; callIds: string[] }
  /** `isResumed`: a sub-agent that had ended was given more work. */
  | { type: "task"; task: Task; isResumed: boolean }
  | { type: "compaction"; compaction: Compaction }
  | { type: "title"; title: string }
  | { type: "mode"; mode: string }
  | { type: "goal"; isActive: boolean }
  /** An input waits in ZCode's queue, under `itemId`. */
  | { type: "queued"; inputId?: string; itemId: string }
  /** The running turn has read these inputs from ZCode's queue. */
  | { type: "drained"; inputIds: string[] }
  | TurnStart
  | TurnEnd;

export interface TurnStart {
  type: "turn-started";
  inputId?: string;
  /** The message that began the turn. */
  messageId?: string;
  /** ZCode says that no prompt began it. */
  unsolicited: boolean;
  /** Set if background tasks began it. Older builds name none. A reminder is of one that still runs. */
  reports?: { taskIds: string[]; isReminder: boolean };
  isCompaction: boolean;
}

export interface TurnEnd {
  type: "turn-ended";
  outcome: Outcome;
  inputId?: string;
  response: string;
  modelRequests?: number;
}

const STOP_REASONS = new Map<unknown, StopReason>([
  [undefined, "end_turn"],
  ["success", "end_turn"],
  ["cancelled", "cancelled"],
  ["error_max_turns", "max_turn_requests"],
  ["error_max_tool_calls", "max_turn_requests"],
  ["error_max_budget", "max_tokens"],
]);

const TASK_STATUSES = new Map<unknown, Task["status"]>([
  ["running", "running"],
  ["completed", "completed"],
  ["cancelled", "cancelled"],
  ["stopped", "cancelled"],
]);

const COMPACTION_STATUSES = new Map<unknown, Compaction["status"]>([
  ["started", "in_progress"],
  ["completed", "completed"],
  ["failed", "failed"],
  ["interrupted", "cancelled"],
  ["skipped", "cancelled"],
]);

type Decoder = (payload: Fields) => DecodedEvent | undefined;

const ignore: Decoder = () => undefined;

/** Every type of event that ZCode declares. */
const DECODERS: Record<string, Decoder> = {
  "turn.started": decodeTurnStart,
  "turn.completed": (payload) => decodeTurnEnd(payload, decodeCompletion(payload)),
  "turn.failed": (payload) => decodeTurnEnd(payload, outcomeOf(decodeError(payload.error))),
  "model.streaming": decodeStreaming,
  "streamRecovery.updated": decodeRecovery,
  "tool.updated": (payload) => toolEvent(payload, decodeToolUpdate(payload)),
  // A refused tool gets no event of its own.
  "permission.resolved": (payload) =>
    payload.decision === "deny"
      ? toolEvent(payload, { status: "failed", output: text(payload.reason), isDenied: true })
      : undefined,
  "session.updated": decodeSessionUpdate,
  "session.titleUpdated": ({ title }) => (typeof title === "string" ? { type: "title", title } : undefined),
  "turn.steerQueued": ({ inputId, pendingInputId }) => ({
    type: "queued",
    inputId: text(inputId),
    itemId: String(pendingInputId),
  }),
  "turn.steerDrained": ({ pendingInputIds }) => ({
    type: "drained",
    inputIds: Array.isArray(pendingInputIds) ? pendingInputIds.map((id) => inputIdOf(String(id))) : [],
  }),
  // A request to the bridge, or the reply to one of its own, says the same.
  "permission.requested": ignore,
  "session.created": ignore,
  "session.resumed": ignore,
  "session.closed": ignore,
  "rewind.triggered": ignore,
  // ZCode's own bookkeeping.
  "checkpoint.created": ignore,
  "message.upserted": ignore,
  // Declared, and never sent.
  "message.removed": ignore,
  "part.started": ignore,
  "part.delta": ignore,
  "part.upserted": ignore,
  "part.removed": ignore,
  "userInput.requested": ignore,
  "userInput.resolved": ignore,
};

/** Undefined for an event that means nothing to a client, or that a later build has added. */
export function decodeEvent(type: unknown, payload: Fields): DecodedEvent | undefined {
  return typeof type === "string" && Object.hasOwn(DECODERS, type) ? DECODERS[type]?.(payload) : undefined;
}

function decodeTurnStart(payload: Fields): TurnStart {
  return {
    type: "turn-started",
    inputId: text(payload.inputId),
    messageId: text(payload.messageId),
    unsolicited: payload.inputSource !== undefined || payload.backgroundSource !== undefined,
    reports: payload.inputSource === "background_task" ? decodeReports(payload) : undefined,
    isCompaction: /^\/compact(\s|$)/.test(text(payload.input) ?? ""),
  };
}

/** ZCode puts all waiting notifications into one turn, and `originMeta` names only the first. */
function decodeReports({ input, originMeta }: Fields): TurnStart["reports"] {
  const named = [...String(input).matchAll(/<task-id>([^<]+)/g)].map(([, id]) => String(id));
  const { workId, subagentStall } = fields(originMeta);
  return {
    taskIds: named.length > 0 ? named : [text(workId) ?? []].flat(),
    isReminder: subagentStall !== undefined || String(input).startsWith("<background-agent-stall"),
  };
}

function decodeTurnEnd(payload: Fields, outcome: Outcome): TurnEnd {
  return {
    type: "turn-ended",
    outcome,
    inputId: text(payload.inputId),
    response: text(payload.response) ?? "",
    modelRequests: count(fields(payload.usage).modelRequestCount),
  };
}

function decodeStreaming(payload: Fields): DecodedEvent | undefined {
  const { kind, delta } = payload;
  if (kind === "tool_call") return toolEvent(payload, { status: "pending" });
  if ((kind !== "text_delta" && kind !== "reasoning_delta") || typeof delta !== "string") return undefined;
  return {
    type: kind === "text_delta" ? "text" : "thought",
    text: delta,
    messageId: text(payload.assistantMessageId),
  };
}

/** Of the several events around a broken stream, one counts what was thrown away. */
function decodeRecovery(payload: Fields): DecodedEvent | undefined {
  if (!("discardedTextBytes" in payload)) return undefined;
  const { assistantMessageId, discardedToolCallIds: ids } = payload;
  return {
    type: "discarded",
    messageId: text(assistantMessageId),
    callIds: Array.isArray(ids) ? ids.map(String) : [],
  };
}

/** This event is a catch-all that loses its inner type, so its keys must tell. */
function decodeSessionUpdate(payload: Fields): DecodedEvent | undefined {
  if (typeof payload.mode === "string" && "previousMode" in payload) {
    return { type: "mode", mode: payload.planEnabled === true ? "plan" : payload.mode };
  }
  if (("taskId" in payload || "childSessionId" in payload) && "status" in payload)
    return { type: "task", task: decodeTask(payload), isResumed: payload.resumed === true };
  if ("action" in payload && "target" in payload)
    return { type: "goal", isActive: isActiveGoal(payload.target) };
  if ("operationId" in payload && "trigger" in payload) return decodeCompaction(payload);
  const { querySource = "main_turn", usage } = payload;
  // The request for a title runs beside the turn, and may fail without harm.
  if (String(querySource).includes("title")) return undefined;
  if (payload.type === "model_request_failed") {
    const waitMs = count(payload.retryAfterMs);
    const error = decodeError({ ...payload, code: payload.errorCode });
    return { type: "request-failed", error: { ...error, retryAfterSeconds: waitMs && waitMs / 1000 } };
  }
  if (payload.type === "model_retry_scheduled") return decodeRetry(payload);
  const isOneResponse = "content" in payload && (count(fields(usage).modelRequestCount) ?? 1) === 1;
  if (!isOneResponse || querySource !== "main_turn" || !isFields(usage)) return undefined;
  const { inputTokens, outputTokens } = decodeUsage(usage);
  return { type: "responded", used: inputTokens + outputTokens, size: count(payload.contextWindow) };
}

/** A model request failed, and ZCode will make it again. */
function decodeRetry({ attempt, nextAttempt, maxAttempts, delayMs, message, reason }: Fields): Notice {
  const next = count(nextAttempt) ?? (count(attempt) ?? 1) + 1;
  const seconds = Math.ceil((count(delayMs) ?? 0) / 100) / 10;
  const cause = text(message) ?? text(reason) ?? NOTICES.noReason();
  const words = NOTICES.retry(next, count(maxAttempts), seconds, cause);
  return { type: "notice", kind: "retry", severity: "info", text: words };
}

/** A background task, or a sub-agent. A sub-agent in the background is told of in both ways, under one id. */
export function decodeTask(task: Fields): Task {
  return {
    id: String(task.taskId ?? task.agentId ?? task.childSessionId),
    title: text(task.description) ?? text(task.command) ?? "",
    status: TASK_STATUSES.get(task.status) ?? "failed",
    isCommand: task.taskKind === "bash" || task.toolName === "Bash",
    // Every sub-agent's start has a `taskId`, but only a sub-agent's own events have an `agentId`.
    isBackground: task.background === true || ("taskId" in task && !("agentId" in task)),
    callId: text(task.toolCallId) ?? text(task.parentToolCallId),
    sessionId: text(task.childSessionId),
  };
}

export function isActiveGoal(target: unknown): boolean {
  return fields(target).status === "active";
}

function decodeCompaction(payload: Fields): DecodedEvent | undefined {
  const status = COMPACTION_STATUSES.get(payload.status);
  const tokens = {
    tokensBefore: count(payload.preCompactTokenCount),
    tokensAfter: count(payload.truePostCompactTokenCount ?? payload.postCompactTokenCount),
  };
  return status && { type: "compaction", compaction: { id: String(payload.operationId), status, ...tokens } };
}

/** ZCode fails a turn whose responses keep reaching the output limit. To a client that is a reason to stop. */
export function outcomeOf(error: TurnError): Outcome {
  const isCutShort = [error.reason, error.code].includes("model_output_limit_exceeded");
  return isCutShort ? { stopReason: "max_tokens" } : { error };
}

function decodeCompletion(payload: Fields): Outcome {
  const stopReason = STOP_REASONS.get(payload.resultType);
  if (!stopReason) return { error: { message: `The turn ended with ${String(payload.resultType)}.` } };
  return { stopReason, usage: isFields(payload.usage) ? decodeUsage(payload.usage) : undefined };
}

export function decodeUsage(usage: Fields): Usage {
  const inputTokens = count(usage.inputTokens) ?? 0;
  const outputTokens = count(usage.outputTokens) ?? 0;
  return {
    inputTokens,
    outputTokens,
    totalTokens: count(usage.totalTokens) ?? inputTokens + outputTokens,
    reasoningTokens: count(usage.reasoningTokens) ?? 0,
    cacheReadTokens: count(usage.cacheReadTokens) ?? 0,
    cacheWriteTokens: count(usage.cacheWriteTokens) ?? 0,
  };
}
