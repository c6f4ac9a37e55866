import { expect, test } from "vitest";
import { decodeEvent } from "./events.ts";

const tool = (change) => ({ type: "tool", change: { id: "c", ...change } });
const notification = (id) => `<task-notification><task-id>${id}</task-id></task-notification>`;

test.each([
  [
    "turn.started",
    { inputId: "i", input: "/compact now" },
    { inputId: "i", unsolicited: false, isCompaction: true },
  ],
  [
    "turn.started",
    {
      inputSource: "background_task",
      input: notification("a") + notification("b"),
      originMeta: { workId: "a" },
    },
    { unsolicited: true, reports: { taskIds: ["a", "b"], isReminder: false } },
  ],
  [
    "turn.started",
    { inputSource: "background_task", input: "<background-agent-stall><task-id>a</task-id>" },
    { reports: { isReminder: true } },
  ],
  [
    "turn.completed",
    { response: "Hi", usage: { inputTokens: 2, outputTokens: 1 } },
    { response: "Hi", outcome: { stopReason: "end_turn", usage: { totalTokens: 3 } } },
  ],
  ["turn.completed", { resultType: "error_max_turns" }, { outcome: { stopReason: "max_turn_requests" } }],
  [
    "turn.completed",
    { resultType: "novel" },
    { outcome: { error: { message: "The turn ended with novel." } } },
  ],
  [
    "turn.failed",
    {
      error: {
        message: "Model request failed.",
        detail: "Turn execution failed",
        underlyingErrorMessage: "No such model",
      },
    },
    { outcome: { error: { message: "No such model" } } },
  ],
  [
    "model.streaming",
    { kind: "text_delta", delta: "a", assistantMessageId: "m" },
    { type: "text", text: "a", messageId: "m" },
  ],
  ["model.streaming", { kind: "reasoning_delta", delta: "a" }, { type: "thought", text: "a" }],
  [
    "model.streaming",
    { kind: "tool_call", toolCallId: "c", toolName: "Read", input: {} },
    tool({ status: "pending", name: "Read" }),
  ],
  [
    "tool.updated",
    { kind: "progress", toolCallId: "c", stdoutTail: "o", stderrTail: "e" },
    tool({ status: "in_progress", output: "o\ne" }),
  ],
  [
    "tool.updated",
    {
      kind: "result",
      toolCallId: "c",
      result: { success: true, perf: { detail: { command: { exitCode: 1 } } } },
    },
    tool({ status: "failed", exitCode: 1 }),
  ],
  [
    "tool.updated",
    { kind: "started", toolCallId: "c", childSessionId: "s", parentToolCallId: "p" },
    tool({ agent: { sessionId: "s", parentCallId: "p", isBackground: false } }),
  ],
  [
    "permission.resolved",
    { decision: "deny", toolCallId: "c", reason: "No" },
    tool({ status: "failed", output: "No" }),
  ],
  [
    "streamRecovery.updated",
    { discardedTextBytes: 4, assistantMessageId: "m" },
    { type: "discarded", messageId: "m" },
  ],
  ["session.updated", { action: "set", target: { status: "active" } }, { type: "goal", isActive: true }],
  ["session.updated", { action: "clear", target: null }, { type: "goal", isActive: false }],
  ["turn.steerQueued", { inputId: "i", pendingInputId: "p" }, { type: "queued", inputId: "i", itemId: "p" }],
  ["session.titleUpdated", { title: "T" }, { type: "title", title: "T" }],
  [
    "session.updated",
    { mode: "yolo", previousMode: "yolo", planEnabled: true },
    { type: "mode", mode: "plan" },
  ],
  [
    "session.updated",
    { taskId: "t", status: "lost", taskKind: "bash" },
    { task: { id: "t", status: "failed", isCommand: true, isBackground: true } },
  ],
  [
    "session.updated",
    { agentId: "a", childSessionId: "s", status: "running", resumed: true },
    { task: { id: "a" }, isResumed: true },
  ],
  [
    "session.updated",
    { taskId: "a", agentId: "a", childSessionId: "s", status: "running" },
    { task: { id: "a", isBackground: false } },
  ],
  [
    "session.updated",
    { operationId: "o", trigger: "auto", status: "completed", postCompactTokenCount: 9 },
    { compaction: { id: "o", status: "completed", tokensAfter: 9 } },
  ],
  [
    "session.updated",
    { type: "model_retry_scheduled", attempt: 1, maxAttempts: 3, delayMs: 644, message: "Busy" },
    { kind: "retry", text: "The model request failed, so attempt 2 of 3 follows in 0.7 s: Busy" },
  ],
  [
    "session.updated",
    { type: "model_request_failed", retryAfterMs: 644 },
    { type: "request-failed", error: { retryAfterSeconds: 0.644 } },
  ],
  [
    "session.updated",
    { content: "", usage: { inputTokens: 7, outputTokens: 2 }, contextWindow: 20 },
    { type: "responded", used: 9, size: 20 },
  ],
])("%s %j", (type, payload, expected) => {
  expect(decodeEvent(type, payload)).toMatchObject(expected);
});

test.each([
  ["session.updated", { type: "model_request_failed", querySource: "session_title" }],
  ["session.updated", { content: "", usage: {}, querySource: "compact" }],
  ["model.streaming", { kind: "tool_input_delta", delta: "{" }],
  ["tool.updated", { kind: "batch", toolCallIds: ["c"] }],
  ["permission.resolved", { decision: "allow", toolCallId: "c" }],
  ["checkpoint.created", {}],
  ["constructor", {}],
])("%s %j is ignored", (type, payload) => {
  expect(decodeEvent(type, payload)).toBeUndefined();
});
