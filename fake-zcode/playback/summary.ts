// What happened in a turn, read from whichever of events, v4 rows and snapshots its frames hold.
import { win32 } from "node:path";
import {
  endsTurn,
  eventsIn,
  type Json,
  listOf,
  releasesLock,
  rowChangesIn,
  textOf,
} from "../replay/frames.ts";
import { isFrame } from "../replay/recording.ts";
import type { Step } from "../script/script.ts";

export interface Call {
  id: string;
  name: string;
  input?: Record<string, unknown>;
  /** `refused` by the user, and so never run. */
  status: "open" | "completed" | "failed" | "refused";
  /** Its output, or its error. */
  output?: string;
}

export interface ModelResponse {
  messageId?: string;
  reasoning: string[];
  text: string[];
  calls: Call[];
}

export interface Summary {
  source: "events" | "rows" | "snapshots";
  prompt?: string;
  turnId?: string;
  /** Of the user's message. */
  messageId?: string;
  responses: ModelResponse[];
  /** Absent if the frames stop before the turn's end. */
  outcome?: "completed" | "cancelled" | "failed";
  /** The last response's text, as the turn's end repeats it. */
  answer?: string;
  error?: { message: string; status?: number; code?: string };
}

const ENDLESS_MS = 3_600_000;
const ROW_OUTCOMES: Record<string, Summary["outcome"]> = {
  completedSuccess: "completed",
  completedInterrupted: "cancelled",
  failed: "failed",
};
const CALL_STATUSES: Record<string, Call["status"]> = {
  success: "completed",
  completed: "completed",
  error: "failed",
  cancelled: "refused",
};

class Draft {
  readonly summary: Summary;
  readonly calls = new Map<unknown, Call>();

  constructor(source: Summary["source"]) {
    this.summary = { source, responses: [] };
  }

  response(messageId: unknown): ModelResponse {
    const { responses } = this.summary;
    const last = responses.at(-1);
    if (last && (messageId === undefined || last.messageId === messageId)) return last;
    const response = { messageId: textOf(messageId), reasoning: [], text: [], calls: [] };
    responses.push(response);
    return response;
  }

  call(id: unknown, messageId: unknown, name: unknown, input: unknown): Call {
    const call: Call = this.calls.get(id) ?? { id: String(id), name: "Unknown", status: "open" };
    if (!this.calls.has(id)) this.response(messageId).calls.push(call);
    this.calls.set(id, call);
    call.name = textOf(name) ?? call.name;
    if (isFrame(input)) call.input = input;
    return call;
  }

  fail(error: Json): void {
    const { statusCode, providerErrorCode } = error?.attribution ?? {};
    const message = textOf(error?.underlyingErrorMessage ?? error?.message ?? error?.data?.message) ?? "";
    const status = Number.isInteger(statusCode) ? statusCode : undefined;
    this.summary.error = { message, status, code: textOf(providerErrorCode) };
  }
}

function noteTool(draft: Draft, type: string, payload: Json): void {
  const { kind, toolCallId, result, error } = payload;
  const call = draft.call(toolCallId, payload.assistantMessageId, payload.toolName, payload.input);
  if (type === "permission.resolved" && payload.decision === "deny") call.status = "refused";
  if (type !== "tool.updated" || call.status === "refused" || (kind !== "result" && kind !== "error")) return;
  call.status = kind === "result" && result?.success !== false ? "completed" : "failed";
  call.output = textOf(result?.content ?? error?.message ?? error);
}

function fromEvents(events: Json[]): Summary {
  const draft = new Draft("events");
  const { summary } = draft;
  for (const { type, turnId, payload } of events) {
    if (!isFrame(payload) || payload.parentToolCallId !== undefined) continue;
    const { kind, delta, assistantMessageId } = payload;
    if (type === "turn.started" && summary.prompt === undefined) {
      Object.assign(summary, { prompt: textOf(payload.input), messageId: payload.messageId, turnId });
    } else if (type === "model.streaming" && (kind === "text_delta" || kind === "reasoning_delta")) {
      draft
        .response(assistantMessageId)
        [kind === "text_delta" ? "text" : "reasoning"].push(textOf(delta) ?? "");
    } else if (/^(model\.streaming|tool\.updated|permission\.)/.test(type) && payload.toolCallId) {
      noteTool(draft, type, payload);
    } else if (endsTurn({ type }) && turnId === (summary.turnId ?? turnId)) {
      summary.outcome = payload.resultType === "cancelled" ? "cancelled" : "completed";
      summary.answer = textOf(payload.response);
      if (type === "turn.failed") {
        summary.outcome = "failed";
        draft.fail(payload.error);
      }
      break;
    }
  }
  return summary;
}

function fromRows(changes: Json[]): Summary {
  const draft = new Draft("rows");
  const { summary } = draft;
  const rows = new Map<unknown, Json>();
  for (const { row, rowId, path, append, patch } of changes) {
    if (isFrame(row)) rows.set(row.rowId, { ...row });
    if (path === "text" && rows.has(rowId)) rows.get(rowId).text += append;
    if (patch?.control?.lastError) draft.fail(patch.control.lastError);
  }
  const header = [...rows.values()].findLast(({ kind }) => kind === "turnHeader");
  summary.outcome = ROW_OUTCOMES[header?.state];
  for (const row of rows.values()) {
    if (header && row.turnId !== header.turnId) continue;
    const { kind, assistantResponseId } = row;
    const text = textOf(row.text) ?? "";
    if (kind === "userInput") summary.prompt ??= text;
    else if (kind === "assistantText") draft.response(assistantResponseId).text.push(text);
    else if (kind === "reasoning") draft.response(assistantResponseId).reasoning.push(text);
    else if (kind === "toolCall") {
      const call = draft.call(row.toolCallId, assistantResponseId, row.toolName, row.input);
      call.status = CALL_STATUSES[row.status] ?? "open";
      call.output = textOf(row.output?.text ?? row.error?.message);
    }
  }
  return summary;
}

function fromSnapshots(frames: Json[]): Summary {
  const draft = new Draft("snapshots");
  const { summary } = draft;
  const byId = new Map<unknown, Json>();
  for (const { result } of frames) {
    for (const { info, parts } of listOf(result?.messages)) {
      const id = info?.messageId ?? info?.id;
      byId.set(id, { ...info, id, parts: listOf(parts) });
    }
  }
  const messages = [...byId.values()];
  const start = messages.findLastIndex(({ role, synthetic }) => role === "user" && !synthetic);
  summary.messageId = messages[start]?.id;
  for (const { id, role, parts, error } of messages.slice(start + 1)) {
    if (error) draft.fail(error);
    for (const { type, text, tool, state, callId, callID } of role === "assistant" ? parts : []) {
      if (type === "text") draft.response(id).text.push(textOf(text) ?? "");
      else if (type === "reasoning") draft.response(id).reasoning.push(textOf(text) ?? "");
      else if (type === "tool") {
        const call = draft.call(callId ?? callID, id, tool, state?.input);
        call.status = CALL_STATUSES[state?.status] ?? "open";
        call.output = textOf(state?.output ?? state?.error);
      }
    }
  }
  summary.outcome = frames.findLast(releasesLock)?.params.reason.replace("prompt_", "");
  return summary;
}

/**
 * @param frames What ZCode sent during one turn.
 * @param wasStopped The client asked to stop it, which snapshots show only as a failure.
 */
export function summarise(frames: Json[], wasStopped = false): Summary {
  // A poll may bring an event again.
  const events = new Map(frames.flatMap(eventsIn).map((event) => [event.eventId ?? event, event]));
  if (events.size > 0) return fromEvents([...events.values()]);
  const changes = frames.flatMap(rowChangesIn);
  if (changes.length > 0) return fromRows(changes);
  const summary = fromSnapshots(frames);
  return wasStopped && summary.outcome === "failed" ? { ...summary, outcome: "cancelled" } : summary;
}

export const callsOf = ({ responses }: Summary): Call[] => responses.flatMap(({ calls }) => calls);

export const wasRefused = (summary: Summary, tool: unknown): boolean =>
  callsOf(summary).some(({ name, status }) => name === tool && status === "refused");

/** All the text of a turn. An answer that was not streamed counts too. */
export function spokenIn({ responses, answer = "" }: Summary): string {
  return responses.flatMap(({ text }) => text).join("") || answer;
}

/** The ids in one telling of a turn, each with its counterpart in another. */
export function pairIds(from: Summary, to: Summary): [string, string][] {
  const pairs = [
    [from.turnId, to.turnId],
    [from.messageId, to.messageId],
    ...from.responses.flatMap(({ messageId, calls }, index) => [
      [messageId, to.responses[index]?.messageId],
      ...calls.map(({ id }, place) => [id, to.responses[index]?.calls[place]?.id]),
    ]),
  ];
  return pairs.filter((pair): pair is [string, string] => pair.every((id) => typeof id === "string"));
}

/** A call's file, as a path inside any workspace. */
export function fileOf({ input }: Call, workspace = "<workspace>"): string | undefined {
  const path = textOf(input?.file_path);
  const inside = path?.startsWith(workspace) ? path.slice(workspace.length + 1) : path;
  return inside && (win32.isAbsolute(inside) || inside.includes("..") ? win32.basename(inside) : inside);
}

function toolStep(call: Call, workspace: string | undefined): Step {
  const { name, status, output } = call;
  const file = fileOf(call, workspace);
  const input = { ...call.input, ...(file && { file_path: file }) };
  return {
    type: "tool",
    name,
    input,
    ...(status === "failed" ? { error: output || "Failed." } : { output }),
  };
}

/** The steps by which the scripted model makes the same turn. A turn that was stopped waits for its stop. */
export function stepsOf(summary: Summary, workspace?: string): Step[] {
  const { responses, outcome, answer, error } = summary;
  const steps = responses.flatMap(({ reasoning, text, calls }): Step[] => [
    ...(reasoning.length > 0 ? [{ type: "reasoning", text: reasoning } as const] : []),
    ...(text.length > 0 ? [{ type: "text", text } as const] : []),
    ...calls.map((call) => toolStep(call, workspace)),
    // Keeps the calls of two responses apart.
    { type: "delay", ms: 0 },
  ]);
  if (answer && responses.every(({ text }) => text.length === 0)) steps.push({ type: "text", text: answer });
  if (outcome === "cancelled") steps.push({ type: "delay", ms: ENDLESS_MS });
  if (outcome === "failed") {
    const { status = 400, code, message } = error ?? {};
    steps.push({ type: "error", status, code, message: message || "The turn failed." });
  }
  return steps;
}
