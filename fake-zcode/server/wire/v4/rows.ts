// A session's history as v4 rows. They are read from its state, so a live session and a reloaded one agree.
import { DISCARDED, type Message, type Part, textOf, toolPartsOf } from "../../state/messages.ts";
import type { Session } from "../../state/session.ts";
import { isPrompt, type TurnHistory, turnsOf } from "../../state/turns.ts";
import { fileChangesOf } from "../file-changes.ts";

export type Action = "canEdit" | "canRetry" | "canFork" | "canRewindFiles";

/** A row without what the view gives it: its number and the time when it came. */
export interface RowBody {
  kind: string;
  entityId: string;
  turnId: string;
  actions?: Partial<Record<Action, true>> & { editDisposition?: "rewind" };
  [field: string]: unknown;
}

/** Rows in their order, each under a key that lasts while the row does. */
export type Rows = Map<string, RowBody>;

type Fields = Pick<RowBody, "kind" | "entityId" | "actions"> & Record<string, unknown>;

const OUTPUT_END_LENGTH = 32 * 1024;
const TURN_STATES = { success: "completedSuccess", cancelled: "completedInterrupted", failed: "failed" };
const ORIGINS: Record<string, string> = {
  background_task: "backgroundResult",
  "goal-continuation": "goalContinuation",
};

/** The turns that a client can see. A prompt shows once its turn has started. */
export function shownTurns(session: Session): TurnHistory[] {
  const turns = turnsOf(session);
  const last = turns.at(-1);
  return session.turn && last?.messages.length === 1 && !last.record ? turns.slice(0, -1) : turns;
}

export function turnState(session: Session, { id, record }: TurnHistory): string {
  if (!record || record.result) return TURN_STATES[record?.result ?? "success"];
  // Otherwise its process ended while it ran.
  return session.turn?.promptId === id ? "running" : TURN_STATES.cancelled;
}

/** Steering cuts a turn's work into segments. */
function segmentsOf({ id, record, messages }: TurnHistory, startedAt: number): object[] | undefined {
  const guides = messages.slice(1).filter(isPrompt);
  if (guides.length === 0) return undefined;
  const starts = guides.map(({ info }) => ({
    segmentId: info.messageId,
    triggerEntityId: info.messageId,
    startedAt: info.time.created,
  }));
  return [{ segmentId: `${id}:initial`, startedAt }, ...starts].map((segment, index) => {
    const endedAt = starts[index]?.startedAt ?? record?.endedAt;
    return { ...segment, endedAt, activeMs: endedAt && endedAt - segment.startedAt };
  });
}

/** For a field that the first builds with v4 lack. */
function later<Value>({ host }: Session, value: Value): Value | undefined {
  return host.has("v4-first-fields") ? undefined : value;
}

function headerOf(session: Session, turn: TurnHistory, state: string): Fields {
  const { id, record, messages } = turn;
  const replies = messages.filter(({ parts }) => parts[0]?.type === "step-start");
  const startedAt = record?.startedAt ?? messages[0]?.info.time.created ?? 0;
  const responded = session.turn?.responded;
  const outputOfReply = (reply: Message): number =>
    (reply === responded?.message ? responded.outputTokens : Object(reply.info.tokens).output) ?? 0;
  const outputTokens = replies.reduce((sum, reply) => sum + outputOfReply(reply), 0);
  const { items: _items, ...fileChanges } = fileChangesOf(turn);
  const endedAt = record?.endedAt;
  return {
    kind: "turnHeader",
    entityId: id,
    origin: ORIGINS[String(messages[0]?.info.source)] ?? "userInput",
    executionKind: "agent",
    sourceCommandId: record?.inputId,
    state,
    startedAt,
    outputTokens: later(session, outputTokens || undefined),
    workSegments: segmentsOf(turn, startedAt),
    fileChanges: fileChanges.state && fileChanges,
    ...(endedAt && { endedAt, activeMs: endedAt - startedAt, historyRoundCount: replies.length }),
  };
}

function inputOf({ inputs }: Session, message: Message): Fields {
  const {
    inputId,
    rootInputId = inputId,
    clientId,
    guided,
    attachments,
  } = inputs.get(message.info.messageId) ?? {};
  return {
    kind: "userInput",
    entityId: message.info.messageId,
    text: textOf(message),
    origin: "realUser",
    guided,
    sourceCommandId: inputId,
    rootSourceCommandId: rootInputId,
    clientId,
    attachments: attachments?.length ? attachments : undefined,
  };
}

function outputOf(text: string, display: unknown): object {
  if (text.length <= 2 * OUTPUT_END_LENGTH) return { text, display };
  const truncated = { totalBytes: Buffer.byteLength(text) };
  return {
    text: `${text.slice(0, OUTPUT_END_LENGTH)}\n…\n${text.slice(-OUTPUT_END_LENGTH)}`,
    display,
    truncated,
  };
}

function toolCallOf(session: Session, part: Part<"tool">, stopped: boolean): Fields {
  const { callId, tool, messageId, state } = part;
  const call = {
    kind: "toolCall",
    entityId: callId,
    assistantResponseId: later(session, messageId),
    toolCallId: callId,
    toolName: tool,
    inputText: JSON.stringify(state.input),
    input: state.input,
  };
  const times = { startedAt: state.startedAt, endedAt: state.completedAt };
  if (state.status === "pending") {
    const question = session.runtime.client
      ?.questionsOf(session.id)
      .find(({ params }) => params.toolCallId === callId);
    return {
      ...call,
      status: question ? "pendingApproval" : "inputStreaming",
      approvalInteractionId: question?.params.requestId,
    };
  }
  if (state.status === "running") return { ...call, status: "running", ...times };
  if (state.status === "completed")
    return {
      ...call,
      status: "success",
      output: outputOf(state.output ?? "", later(session, Object(state.metadata).display)),
      ...times,
    };
  if (stopped || session.deniedCalls.has(callId)) return { ...call, status: "cancelled" };
  return {
    ...call,
    status: "error",
    error: { code: "tool_execution_failed", message: state.error },
    ...times,
  };
}

/** `ending` is the state of the turn, if this message is its last and was never finished. */
function partsOf(session: Session, message: Message, ending: string | undefined): [string, Fields][] {
  const { info, parts } = message;
  return parts.flatMap((part): [string, Fields][] => {
    const { partId, messageId } = part;
    if (part.type === "tool") return [[partId, toolCallOf(session, part, ending === TURN_STATES.cancelled)]];
    if (part.type === "compaction" && info.role === "user") {
      const marker = { type: "compact", origin: part.auto ? "auto" : "manual", status: "success" };
      return [[partId, { kind: "timelineMarker", entityId: messageId, marker }]];
    }
    if (info.role === "user" || (part.type !== "text" && part.type !== "reasoning") || part.synthetic)
      return [];
    const cut = (ending && part === parts.at(-1)) || info.finish === DISCARDED;
    const state = !cut ? "complete" : ending === "running" ? "streaming" : "interrupted";
    const names =
      part.type === "text"
        ? { kind: "assistantText", entityId: messageId }
        : { kind: "reasoning", entityId: partId };
    return [[partId, { ...names, assistantResponseId: messageId, text: part.text, state }]];
  });
}

function allow(row: RowBody | undefined, actions: RowBody["actions"]): void {
  if (row) row.actions = { ...row.actions, ...actions };
}

export function rowsOf(session: Session): Rows {
  session.turn?.speech?.flush();
  const rows: Rows = new Map();
  const turns = shownTurns(session);
  const compacting = session.turn?.kind === "compact";
  const last = turns.at(-1);
  const idle = !compacting && (!last || turnState(session, last) !== "running");
  const offersRewind = idle || session.host.has("v4-locks-in-availability");
  let lastInput: RowBody | undefined;
  let retriable: RowBody | undefined;
  for (const turn of turns) {
    const state = turnState(session, turn);
    const add = (key: string, fields: Fields): RowBody => {
      const row = { turnId: turn.id, productTurnId: turn.id, visibility: "visible", ...fields };
      rows.set(key, row);
      return row;
    };
    const header = add(`turn ${turn.id}`, headerOf(session, turn, state));
    let lastText: RowBody | undefined;
    for (const message of turn.messages) {
      if (isPrompt(message)) lastInput = add(message.info.messageId, inputOf(session, message));
      const unfinished =
        message === turn.messages.at(-1) &&
        !message.info.finish &&
        message !== session.turn?.responded?.message;
      const interrupted = message === turn.messages.at(-1) && toolPartsOf(message).length > 0;
      for (const [key, fields] of partsOf(session, message, unfinished || interrupted ? state : undefined)) {
        const row = add(key, fields);
        if (row.kind === "assistantText") lastText = row;
      }
    }
    if (offersRewind && state !== "running" && Object(header.fileChanges).state === "active")
      allow(header, { canRewindFiles: true });
    if (state === TURN_STATES.success && lastText?.state === "complete") allow(lastText, { canFork: true });
    // Only the last text of all counts, even if a later turn said nothing.
    if (lastText)
      retriable = lastText.state === "complete" && lastInput?.turnId === turn.id ? lastText : undefined;
  }
  if (idle) allow(retriable, { canRetry: true });
  if (!compacting) allow(lastInput, { canEdit: true, editDisposition: "rewind" });
  return rows;
}
