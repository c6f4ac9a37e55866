import { count, type Fields, fields, rows, text } from "../../wire/json.ts";
import type {
  Command,
  Content,
  HistoryMessage,
  Model,
  ModelRef,
  Settings,
  Task,
  ToolStatus,
  TurnError,
  Usage,
} from "../vocabulary.ts";
import { decodeTask, isActiveGoal } from "./events.ts";
import { decodeResult, withStatedExit } from "./tool-changes.ts";
import { decodeError } from "./turn-error.ts";

/** A file of a prompt. `url` holds its bytes, or names it on the disk or in ZCode's store. */
export interface StoredFile {
  name: string;
  mimeType: string;
  url: string;
  bytes?: number;
}

export interface Message extends HistoryMessage {
  attachments: StoredFile[];
  model?: ModelRef;
  createdAt?: number;
  /** The session's folder when ZCode last saved this response. */
  cwd?: string;
  /**
   * - `own-turn`: ZCode's hidden prompt for a turn that it begins by itself.
   * - `marker`: a record of a compaction or of a change of model, and no response.
   * - `cut-short`: a response that reached the output limit. ZCode asks the model to go on.
   * - `discarded`: a response whose stream broke. The next one replaces it.
   * - `steer`: words that were added to a running turn. Only the turn machine can tell that.
   */
  kind?: "steer" | "own-turn" | "marker" | "cut-short" | "discarded";
  /** The model's response is complete. */
  finished: boolean;
  /** The user stopped the response, which ZCode stores as an error. */
  isCancelled?: boolean;
  /** A prompt that was sent with the plan flag set. */
  wasPlanning?: boolean;
  usage?: Usage;
}

export interface Snapshot {
  sessionId: string;
  title?: string;
  settings: Settings;
  commands: Command[];
  /** Each once, in its first place, with its last content. */
  messages: Message[];
  /** How many ZCode listed, repetitions included. */
  listedMessages: number;
  tasks: Task[];
  hasActiveGoal: boolean;
  busy: boolean;
  activeTurnId?: string;
  /** Differs from the last one if anything has moved, a silent subagent's token count included. */
  progressMark: string;
  context: { used?: number; size?: number };
  lastError?: TurnError;
}

const TOOL_STATUSES = new Map<unknown, ToolStatus>([
  ["running", "in_progress"],
  ["completed", "completed"],
  ["error", "failed"],
]);

const OWN_TURN_SOURCES = new Set<unknown>([
  "background_task",
  "goal-continuation",
  "subagent_message",
  "workflow_launch",
]);

export function decodeSnapshot(snapshot: Fields): Snapshot {
  const session = fields(snapshot.session);
  const projection = fields(snapshot.projection);
  const runtime = fields(snapshot.runtime);
  const contextUsage = fields(runtime.contextUsage);
  const messages = rows(snapshot.messages);
  return {
    sessionId: text(session.sessionId) ?? "",
    title: text(session.title) || undefined,
    settings: decodeSettings(fields(snapshot.settings)),
    commands: rows(snapshot.slashCommands).map((command) => ({
      name: String(command.name).replace(/^\//, ""),
      description: text(command.description) ?? "",
      hint: text(command.inputHint),
      source: command.source === "custom" ? "custom" : "builtin",
    })),
    messages: [...new Map(messages.map(decodeMessage).map((message) => [message.id, message])).values()],
    listedMessages: messages.length,
    tasks: rows(projection.backgroundJobs).map(decodeTask),
    hasActiveGoal: isActiveGoal(projection.target ?? session.target),
    busy: projection.status === "running" || projection.status === "waiting" || Boolean(runtime.activeTurnId),
    activeTurnId: text(runtime.activeTurnId),
    progressMark: [
      projection.totalTokenCount,
      runtime.eventSeq,
      JSON.stringify(messages.at(-1) ?? "").length,
    ].join(),
    context: {
      used: count(contextUsage.used) ?? count(projection.contextUsed),
      size: count(contextUsage.size) ?? count(projection.contextWindow),
    },
    lastError: projection.lastError ? decodeError(projection.lastError) : undefined,
  };
}

export function decodeSettings(settings: Fields): Settings {
  const model = fields(settings.model);
  const thoughtLevel = fields(settings.thoughtLevel);
  const levels =
    thoughtLevel.enabled !== false && Array.isArray(thoughtLevel.available) ? thoughtLevel.available : [];
  return {
    mode: text(fields(settings.mode).current) ?? "build",
    model: decodeModelRef(model.current),
    models: rows(model.available).flatMap(decodeModel),
    thoughtLevel: text(thoughtLevel.current) ?? text(thoughtLevel.defaultLevel),
    thoughtLevels: levels.map((level) => {
      const value = String(fields(level).value ?? level);
      return { value, label: text(fields(level).label) ?? value };
    }),
  };
}

export function decodeModelRef(value: unknown): ModelRef | undefined {
  const ref = fields(value);
  const providerId = text(ref.providerId ?? ref.providerID);
  const modelId = text(ref.modelId ?? ref.modelID);
  return providerId && modelId ? { providerId, modelId } : undefined;
}

function decodeModel(entry: Fields): Model[] {
  const ref = decodeModelRef(entry.ref);
  if (!ref || entry.disabledReason) return [];
  const reasoning = fields(entry.reasoning);
  return [
    {
      ref,
      label: text(entry.label) ?? ref.modelId,
      providerLabel: text(entry.providerLabel),
      defaultLevel: text(reasoning.defaultLevel) ?? text(rows(reasoning.levels)[0]?.value),
      contextWindow: count(entry.contextWindow),
    },
  ];
}

function decodeMessage(message: Fields): Message {
  const info = fields(message.info);
  // Stored messages spell their ids in another way than snapshots, and some builds let that through.
  const id = String(info.messageId ?? info.id);
  const kind = kindOf(info);
  const hidden =
    kind === "marker" ||
    info.synthetic === true ||
    info.summary === true ||
    info.visibility === "model-only" ||
    fields(info.semantics).uiVisibility === "hidden";
  const parts = rows(message.parts);
  const visible = hidden ? [] : parts.filter((part) => part.synthetic !== true && part.ignored !== true);
  const isCancelled = fields(fields(info.error).data).turnResult === "cancelled";
  const stepFinish = parts.findLast((part) => part.type === "step-finish");
  const attachments = visible.filter((part) => part.type === "file").map(decodeFile);
  return {
    id,
    role: info.role === "user" ? "user" : "assistant",
    kind,
    content: visible
      .filter((part) => kind !== "discarded" || part.type === "tool")
      .flatMap((part) => decodePart(part, id)),
    attachments,
    files: attachments.map(({ name }) => name),
    model: decodeModelRef(info.model),
    createdAt: count(fields(info.time).created),
    cwd: text(fields(info.path).cwd),
    finished: stepFinish !== undefined || info.finish !== undefined,
    wasPlanning: fields(fields(info.metadata).inputIntent).planEnabled === true,
    usage: stepFinish && decodeTokens(fields(stepFinish.tokens)),
    isCancelled,
    error: info.error && !isCancelled ? decodeError(info.error) : undefined,
  };
}

function decodeFile({ filename, mime, url, metadata }: Fields): StoredFile {
  const bytes = count(fields(metadata).sizeBytes);
  return { name: String(filename ?? mime), mimeType: String(mime), url: text(url) ?? "", bytes };
}

function kindOf({ role, source, finish, semantics, error }: Fields): Message["kind"] {
  if (role === "user") return OWN_TURN_SOURCES.has(source) ? "own-turn" : undefined;
  if (fields(semantics).kind === "timeline_event") return "marker";
  if (finish === "stream_recovery_discarded") return "discarded";
  return finish === "length" && !error ? "cut-short" : undefined;
}

function decodePart(part: Fields, messageId: string): Content[] {
  if (part.type === "text" || part.type === "reasoning") {
    return [{ type: part.type === "text" ? "text" : "thought", text: text(part.text) ?? "", messageId }];
  }
  if (part.type !== "tool") return [];
  const state = fields(part.state);
  const output = state.error ? decodeError(state.error).message : text(state.output);
  const status = TOOL_STATUSES.get(state.status) ?? "pending";
  const change = {
    id: String(part.callId ?? part.callID),
    name: text(part.tool),
    input: fields(state.input),
    ...(status === "completed" ? decodeResult(output, fields(state.metadata)) : { status, output }),
  };
  return [{ type: "tool", change: withStatedExit(change, change.name) }];
}

function decodeTokens(tokens: Fields): Usage {
  const inputTokens = count(tokens.input) ?? 0;
  const outputTokens = count(tokens.output) ?? 0;
  return {
    inputTokens,
    outputTokens,
    totalTokens: count(tokens.total) ?? inputTokens + outputTokens,
    reasoningTokens: count(tokens.reasoning) ?? 0,
    cacheReadTokens: count(fields(tokens.cache).read) ?? 0,
    cacheWriteTokens: count(fields(tokens.cache).write) ?? 0,
  };
}
