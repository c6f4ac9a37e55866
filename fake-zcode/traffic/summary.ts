// What happened in a turn, read from whichever of events, v4 rows and snapshots its frames hold.
import {
  type EventPayload,
  endsTurn,
  eventsIn,
  type Failure,
  type Frame,
  isDelta,
  isObject,
  listOf,
  messageIdOf,
  type Row,
  type RowChange,
  releasesLock,
  rowChangesIn,
  type SessionEvent,
  startsTurn,
  textOf,
} from "./frames.ts";

export interface Call {
  id: string;
  name: string;
  input?: Record<string, unknown>;
  /** `refused` by the user, and so never run. */
  status: "open" | "completed" | "failed" | "refused";
  /** Its output, or its error. */
  output?: string;
}

interface ModelResponse {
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

const ROW_OUTCOMES: Record<string, Summary["outcome"]> = {
  completedSuccess: "completed",
  completedInterrupted: "cancelled",
  failed: "failed",
};
const LOCK_OUTCOMES: Record<string, Summary["outcome"]> = {
  prompt_completed: "completed",
  prompt_cancelled: "cancelled",
  prompt_failed: "failed",
};
const CALL_STATUSES: Record<string, Call["status"]> = {
  success: "completed",
  completed: "completed",
  error: "failed",
  cancelled: "refused",
};

class SummaryBuilder {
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
    if (isObject(input)) call.input = input;
    return call;
  }

  fail(error: Failure | undefined): void {
    const { statusCode, providerErrorCode } = error?.attribution ?? {};
    const message = textOf(error?.underlyingErrorMessage ?? error?.message ?? error?.data?.message) ?? "";
    const status = Number.isInteger(statusCode) ? statusCode : undefined;
    this.summary.error = { message, status, code: textOf(providerErrorCode) };
  }
}

function noteTool(builder: SummaryBuilder, type: string, payload: EventPayload): void {
  const { kind, toolCallId, result, error } = payload;
  const call = builder.call(toolCallId, payload.assistantMessageId, payload.toolName, payload.input);
  if (type === "permission.resolved" && payload.decision === "deny") call.status = "refused";
  if (type !== "tool.updated" || call.status === "refused" || (kind !== "result" && kind !== "error")) return;
  call.status = kind === "result" && result?.success !== false ? "completed" : "failed";
  call.output = textOf(result?.content ?? error?.message ?? error);
}

function fromEvents(events: SessionEvent[]): Summary {
  const builder = new SummaryBuilder("events");
  const { summary } = builder;
  for (const event of events) {
    const { type = "", turnId, payload } = event;
    if (!isObject(payload) || payload.parentToolCallId !== undefined) continue;
    const { kind, delta, assistantMessageId } = payload;
    if (startsTurn(event) && summary.prompt === undefined) {
      Object.assign(summary, { prompt: textOf(payload.input), messageId: payload.messageId, turnId });
    } else if (isDelta(event)) {
      builder
        .response(assistantMessageId)
        [kind === "text_delta" ? "text" : "reasoning"].push(textOf(delta) ?? "");
    } else if (/^(model\.streaming|tool\.updated|permission\.)/.test(type) && payload.toolCallId) {
      noteTool(builder, type, payload);
    } else if (endsTurn(event) && turnId === (summary.turnId ?? turnId)) {
      summary.outcome = payload.resultType === "cancelled" ? "cancelled" : "completed";
      summary.answer = textOf(payload.response);
      if (type === "turn.failed") {
        summary.outcome = "failed";
        builder.fail(payload.error);
      }
      break;
    }
  }
  return summary;
}

function fromRows(changes: RowChange[]): Summary {
  const builder = new SummaryBuilder("rows");
  const { summary } = builder;
  const rows = new Map<unknown, Row>();
  for (const { row, rowId, path, append, patch } of changes) {
    if (isObject(row)) rows.set(row.rowId, { ...row });
    const growing = path === "text" && rows.get(rowId);
    if (growing) growing.text = `${growing.text ?? ""}${append}`;
    if (patch?.control?.lastError) builder.fail(patch.control.lastError);
  }
  const header = [...rows.values()].findLast(({ kind }) => kind === "turnHeader");
  summary.outcome = ROW_OUTCOMES[header?.state ?? ""];
  for (const row of rows.values()) {
    if (header && row.turnId !== header.turnId) continue;
    const { kind, assistantResponseId } = row;
    const text = textOf(row.text) ?? "";
    if (kind === "userInput") summary.prompt ??= text;
    else if (kind === "assistantText") builder.response(assistantResponseId).text.push(text);
    else if (kind === "reasoning") builder.response(assistantResponseId).reasoning.push(text);
    else if (kind === "toolCall") {
      const call = builder.call(row.toolCallId, assistantResponseId, row.toolName, row.input);
      call.status = CALL_STATUSES[row.status ?? ""] ?? "open";
      call.output = textOf(row.output?.text ?? row.error?.message);
    }
  }
  return summary;
}

function fromSnapshots(frames: Frame[]): Summary {
  const builder = new SummaryBuilder("snapshots");
  const { summary } = builder;
  const all = frames.flatMap(({ result }) => listOf(result?.messages));
  const messages = [...new Map(all.map((message) => [messageIdOf(message), message]))];
  const start = messages.findLastIndex(([, { info }]) => info?.role === "user" && !info.synthetic);
  summary.messageId = textOf(messages[start]?.[0]);
  for (const [id, { info, parts }] of messages.slice(start + 1)) {
    if (info?.error) builder.fail(info.error);
    for (const { type, text, tool, state, callId, callID } of info?.role === "assistant"
      ? listOf(parts)
      : []) {
      if (type === "text") builder.response(id).text.push(textOf(text) ?? "");
      else if (type === "reasoning") builder.response(id).reasoning.push(textOf(text) ?? "");
      else if (type === "tool") {
        const call = builder.call(callId ?? callID, id, tool, state?.input);
        call.status = CALL_STATUSES[state?.status ?? ""] ?? "open";
        call.output = textOf(state?.output ?? state?.error);
      }
    }
  }
  summary.outcome = LOCK_OUTCOMES[frames.findLast(releasesLock)?.params?.reason ?? ""];
  return summary;
}

/**
 * @param frames What ZCode sent during one turn.
 * @param wasStopped The client asked to stop it, which snapshots show only as a failure.
 */
export function summarise(frames: Frame[], wasStopped = false): Summary {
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
