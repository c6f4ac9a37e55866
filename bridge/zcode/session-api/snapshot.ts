import { count, type Fields, fields, rows, text } from "../../wire/json.ts";
import type {
  Command,
  Content,
  HistoryMessage,
  Model,
  ModelRef,
  Settings,
  ToolStatus,
  TurnError,
  Usage,
} from "../vocabulary.ts";
import { decodeError, decodeHunks } from "./events.ts";

export interface Message extends HistoryMessage {
  model?: ModelRef;
  /** The model's response is complete. */
  finished: boolean;
  usage?: Usage;
  error?: TurnError;
}

export interface Snapshot {
  sessionId: string;
  title?: string;
  settings: Settings;
  commands: Command[];
  messages: Message[];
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
    })),
    messages: messages.map(decodeMessage),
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
    },
  ];
}

function decodeMessage(message: Fields): Message {
  const info = fields(message.info);
  // Stored messages spell their ids in another way than snapshots, and some builds let that through.
  const id = String(info.messageId ?? info.id);
  const hidden =
    info.synthetic === true ||
    info.summary === true ||
    info.visibility === "model-only" ||
    fields(info.semantics).uiVisibility === "hidden";
  const parts = rows(message.parts);
  const visible = hidden ? [] : parts.filter((part) => part.synthetic !== true && part.ignored !== true);
  const stepFinish = parts.findLast((part) => part.type === "step-finish");
  return {
    id,
    role: info.role === "user" ? "user" : "assistant",
    content: visible.flatMap((part) => decodePart(part, id)),
    files: visible.filter((part) => part.type === "file").map((part) => String(part.filename ?? part.mime)),
    model: decodeModelRef(info.model),
    finished: stepFinish !== undefined || info.finish !== undefined,
    usage: stepFinish && decodeTokens(fields(stepFinish.tokens)),
    error: info.error ? decodeError(info.error) : undefined,
  };
}

function decodePart(part: Fields, messageId: string): Content[] {
  if (part.type === "text" || part.type === "reasoning") {
    return [{ type: part.type === "text" ? "text" : "thought", text: text(part.text) ?? "", messageId }];
  }
  if (part.type !== "tool") return [];
  const state = fields(part.state);
  const change = {
    id: String(part.callId ?? part.callID),
    name: text(part.tool),
    status: TOOL_STATUSES.get(state.status) ?? "pending",
    input: fields(state.input),
    output: state.error ? decodeError(state.error).message : text(state.output),
    hunks: decodeHunks(fields(state.metadata).display),
  };
  return [{ type: "tool", change }];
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
