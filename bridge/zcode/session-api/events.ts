import { count, type Fields, fields, isFields, rows, text } from "../../wire/json.ts";
import type { Content, Hunk, StopReason, ToolChange, TurnError, TurnResult, Usage } from "../vocabulary.ts";

export type Outcome = TurnResult | { error: TurnError };

export type DecodedEvent =
  | Content
  /** A model request succeeded, and left the context this full. */
  | { type: "responded"; used: number; size?: number }
  | { type: "request-failed"; error: TurnError }
  | { type: "title"; title: string }
  | { type: "mode"; mode: string }
  | TurnStart
  | TurnEnd;

export interface TurnStart {
  type: "turn-started";
  inputId?: string;
  /** The message that began the turn. */
  messageId?: string;
  /** ZCode says that no prompt began it. */
  unsolicited: boolean;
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

/** Undefined for the many events that mean nothing to a client, unknown ones included. */
export function decodeEvent(type: unknown, payload: Fields): DecodedEvent | undefined {
  switch (type) {
    case "model.streaming":
      return decodeStreaming(payload);
    case "tool.updated":
      // A background subagent's tools outlive the turn, and its own call reports their result.
      return payload.background === true ? undefined : tool(payload, decodeToolUpdate(payload));
    case "permission.resolved":
      // A refused tool gets no event of its own.
      return payload.decision === "deny"
        ? tool(payload, { status: "failed", output: text(payload.reason) })
        : undefined;
    case "session.updated":
      return decodeSessionUpdate(payload);
    case "session.titleUpdated":
      return typeof payload.title === "string" ? { type: "title", title: payload.title } : undefined;
    case "turn.started":
      return {
        type: "turn-started",
        inputId: text(payload.inputId),
        messageId: text(payload.messageId),
        unsolicited: payload.inputSource !== undefined || payload.backgroundSource !== undefined,
      };
    case "turn.completed":
    case "turn.failed":
      return {
        type: "turn-ended",
        outcome: type === "turn.failed" ? { error: decodeError(payload.error) } : decodeCompletion(payload),
        inputId: text(payload.inputId),
        response: text(payload.response) ?? "",
        modelRequests: count(fields(payload.usage).modelRequestCount),
      };
    default:
      return undefined;
  }
}

function decodeStreaming(payload: Fields): DecodedEvent | undefined {
  const { kind, delta } = payload;
  if (kind === "tool_call") return tool(payload, { status: "pending" });
  if ((kind !== "text_delta" && kind !== "reasoning_delta") || typeof delta !== "string") return undefined;
  return {
    type: kind === "text_delta" ? "text" : "thought",
    text: delta,
    messageId: text(payload.assistantMessageId),
  };
}

type Progress = Pick<ToolChange, "status" | "output" | "hunks">;

function tool(payload: Fields, progress: Progress | undefined): DecodedEvent | undefined {
  const id = text(payload.toolCallId);
  if (id === undefined || !progress) return undefined;
  const input = isFields(payload.input) ? payload.input : undefined;
  return { type: "tool", change: { id, name: text(payload.toolName), input, ...progress } };
}

function decodeToolUpdate(payload: Fields): Progress | undefined {
  switch (payload.kind) {
    case "scheduled":
      return { status: "pending" };
    case "started":
      return { status: "in_progress" };
    case "progress": {
      const tails = [payload.stdoutTail, payload.stderrTail].filter(Boolean).join("\n");
      return { status: "in_progress", output: tails || text(payload.outputPreview) || text(payload.message) };
    }
    case "result": {
      const { success, content, display } = fields(payload.result);
      return {
        status: success === false ? "failed" : "completed",
        output: text(payload.result) ?? text(content),
        hunks: decodeHunks(display),
      };
    }
    case "error":
      return { status: "failed", output: decodeError(payload.error).message };
    default:
      return undefined;
  }
}

export function decodeHunks(display: unknown): Hunk[] | undefined {
  const { kind, structuredPatch, truncated } = fields(display);
  if (kind !== "file_diff" || truncated === true) return undefined;
  return rows(structuredPatch).map((hunk) => ({
    oldStart: count(hunk.oldStart) ?? 0,
    oldLines: count(hunk.oldLines) ?? 0,
    newStart: count(hunk.newStart) ?? 0,
    newLines: count(hunk.newLines) ?? 0,
    lines: Array.isArray(hunk.lines) ? hunk.lines.map(String) : [],
  }));
}

/** This event is a catch-all that loses its inner type, so its keys must tell. */
function decodeSessionUpdate(payload: Fields): DecodedEvent | undefined {
  if (typeof payload.mode === "string" && "previousMode" in payload) {
    return { type: "mode", mode: payload.planEnabled === true ? "plan" : payload.mode };
  }
  if (payload.type === "model_request_failed") {
    const waitMs = count(payload.retryAfterMs);
    const error = decodeError({ ...payload, code: payload.errorCode });
    return { type: "request-failed", error: { ...error, retryAfterSeconds: waitMs && waitMs / 1000 } };
  }
  const { querySource = "main_turn", usage } = payload;
  const isOneResponse = "content" in payload && (count(fields(usage).modelRequestCount) ?? 1) === 1;
  if (!isOneResponse || querySource !== "main_turn" || !isFields(usage)) return undefined;
  const { inputTokens, outputTokens } = decodeUsage(usage);
  return { type: "responded", used: inputTokens + outputTokens, size: count(payload.contextWindow) };
}

function decodeCompletion(payload: Fields): Outcome {
  const stopReason = STOP_REASONS.get(payload.resultType);
  if (!stopReason) return { error: { message: `The turn ended with ${String(payload.resultType)}.` } };
  return { stopReason, usage: isFields(payload.usage) ? decodeUsage(payload.usage) : undefined };
}

function decodeUsage(usage: Fields): Usage {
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

/** Reads an error as an event, a projection or a stored message holds it. */
export function decodeError(value: unknown): TurnError {
  const error = { ...fields(fields(value).data), ...fields(value) };
  const cause = { ...error, ...fields(error.attribution) };
  const headline = text(value) ?? text(error.message) ?? "ZCode gave no reason.";
  // Below its first line the detail is a dump, with response headers in it.
  const [detail = ""] = (text(error.detail) ?? "").split("\n", 1);

  return {
    message: headline.includes(detail)
      ? headline
      : detail.includes(headline)
        ? detail
        : `${headline}: ${detail}`,
    status: count(cause.statusCode),
    providerCode: cause.providerErrorCode == null ? undefined : String(cause.providerErrorCode),
    code: error.code == null ? undefined : String(error.code),
    retryable: typeof cause.retryable === "boolean" ? cause.retryable : undefined,
  };
}
