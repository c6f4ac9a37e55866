// The words in which the rest of the bridge talks about ZCode, whatever the build's dialect.

export interface ModelRef {
  providerId: string;
  modelId: string;
}

export interface Choice {
  value: string;
  label: string;
}

export interface Model {
  ref: ModelRef;
  label: string;
  providerLabel?: string;
  /** The thought level that the model starts with, if it has levels. */
  defaultLevel?: string;
  /** In tokens. */
  contextWindow?: number;
}

export interface Settings {
  mode: string;
  /** The modes that this build has. */
  modes?: string[];
  model?: ModelRef;
  models: Model[];
  thoughtLevel?: string;
  thoughtLevels: Choice[];
}

export interface SettingsChange {
  mode?: string;
  /** A reference, `provider/model`, or a bare model id. */
  model?: ModelRef | string;
  thoughtLevel?: string;
}

/** The settings as the user last left them, and when, in milliseconds since 1970. */
export interface ChosenSettings extends SettingsChange {
  at: number;
}

export interface Command {
  name: string;
  description: string;
  hint?: string;
  /** `custom` is the user's own, or a project's. */
  source: "builtin" | "custom" | "skill";
}

export interface SessionSummary {
  id: string;
  cwd: string;
  title?: string;
  updatedAt?: number;
  /** It is a sub-agent's. */
  isChild?: boolean;
}

export interface SessionFilter {
  cwd?: string;
  limit: number;
  includeArchived?: boolean;
}

export interface NameValue {
  name: string;
  value: string;
}

export type McpServer =
  | { name: string; command: string; args: string[]; env: NameValue[] }
  | { name: string; type: "http" | "sse"; url: string; headers: NameValue[] };

export interface ServerStatus {
  name: string;
  /** ZCode's word, such as `connected` or `untrusted`. */
  status: string;
  toolCount: number;
  error?: string;
}

export interface SessionOptions extends SettingsChange {
  cwd: string;
  /** Replaces the servers of the user's ZCode configuration, even if empty; leave it out to keep them. */
  mcpServers?: McpServer[];
  /** Servers beside those of the user's ZCode configuration. */
  addedMcpServers?: McpServer[];
  /** Folders beside `cwd` that tools may use. */
  additionalDirectories?: string[];
  /** The only tools that exist in the session, on builds that can restrict them. */
  toolAllowlist?: string[];
  /** Takes the place of `mode` on a build that cannot. */
  modeWithoutToolList?: string;
  /** A program's session, not the user's: ZCode pays for no title, and its model becomes no default. */
  isDelegated?: boolean;
}

export type PromptPart =
  | { type: "text"; text: string }
  | { type: "attachment"; kind: "image" | "pdf" | "file"; name: string; mimeType: string; base64: string };

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

export type ToolStatus = "pending" | "in_progress" | "completed" | "failed";

export function isOpen(status: ToolStatus): boolean {
  return status === "pending" || status === "in_progress";
}

export interface Subagent {
  /** Its own session. */
  sessionId?: string;
  /** The tool call that started it. */
  parentCallId?: string;
  /** It works on beside the turn that started it, and past its end. */
  isBackground: boolean;
}

/** A sub-agent, or a command or workflow that runs in the background. */
export interface Task {
  id: string;
  title: string;
  status: "running" | "completed" | "failed" | "cancelled";
  isCommand: boolean;
  /** It works on beside the turn that started it, and past its end. */
  isBackground: boolean;
  /** The tool call that started it. */
  callId?: string;
  /** A sub-agent's own session. */
  sessionId?: string;
}

export interface Compaction {
  id: string;
  status: "in_progress" | "completed" | "failed" | "cancelled";
  tokensBefore?: number;
  tokensAfter?: number;
}

/** Work of a turn that ZCode keeps no saved copy for. It may have changed more than `files`. */
export interface SideEffect {
  by: "subagent" | "command" | "mcp" | "write";
  files: string[];
}

export interface PastTurn {
  /** The words that began the turn. Undefined if ZCode began it by itself. */
  prompt: string | undefined;
  effects: SideEffect[];
}

/** A file that cannot be put back safely: it was changed since, nothing tells, or ZCode would take another for it. */
export interface Conflict {
  path: string;
  wasChanged: boolean;
}

/** What taking back one turn's file changes would do. */
export interface Undo extends PastTurn {
  /** No turn came after it. */
  isLast: boolean;
  /** `hunks` are the turn's change to the file. Some builds give none. */
  files: { path: string; isNew: boolean; hunks: Hunk[] }[];
  /** While there is one, no file is put back. */
  conflicts: Conflict[];
  /** Puts the files back, unless there are conflicts by now, which it gives. */
  apply(): Promise<Conflict[]>;
}

export interface UndoPlan {
  /** The latest turn with file changes that ZCode can take back. */
  undo?: Undo;
  /** The latest turn after it that may have changed files, none of which ZCode can take back. */
  irreversible?: PastTurn;
}

/** The last prompt, which can be cut out with all that followed it, and run again. */
export interface Retry {
  text: string;
  /** In milliseconds since 1970. */
  sentAt: number;
  /** A later prompt never started. This is known only of those sent since the session was loaded. */
  precedesLostPrompt: boolean;
  /** Files were changed since, and stay as they are. */
  hasFileChanges: boolean;
  effects: SideEffect[];
  /** The names of the attachments that cannot be sent again. */
  lostAttachments: string[];
  /** As `Conversation.send`. The prompt's own attachments go before those among the parts. */
  start(turn: string, parts: PromptPart[], signal: AbortSignal): Promise<boolean>;
}

export interface ToolChange {
  id: string;
  status: ToolStatus;
  name?: string;
  input?: Record<string, unknown>;
  /** Where its relative paths start and its command runs. Undefined if that is not known. */
  cwd?: string;
  output?: string;
  hunks?: Hunk[];
  /** Of a command that has ended. */
  exitCode?: number;
  /** It failed for want of permission: by an answer, a rule, the mode or a hook. */
  isDenied?: boolean;
  /** ZCode says that the file which the call wrote did not exist before. */
  createdFile?: boolean;
  /** Who made the call, if not the session's own model. */
  agent?: Subagent;
}

/** The file or folder that a tool's input names. It can be relative. */
export function pathOf(input: Record<string, unknown>): string | undefined {
  return [input.file_path, input.path].find((value): value is string => typeof value === "string");
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  reasoningTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export function addUsage(earlier: Usage | undefined, usage: Usage | undefined): Usage | undefined {
  if (!earlier || !usage) return earlier ?? usage;
  const total = { ...earlier };
  for (const key of Object.keys(total) as (keyof Usage)[]) total[key] += usage[key];
  return total;
}

/** Why a turn failed, as far as ZCode says. */
export interface TurnError {
  message: string;
  status?: number;
  providerCode?: string;
  /** ZCode's own class, such as `model_rate_limited`. */
  code?: string;
  /** ZCode's word for the cause, such as `network_error`. */
  reason?: string;
  retryable?: boolean;
  retryAfterSeconds?: number;
}

export type StopReason = "end_turn" | "cancelled" | "max_tokens" | "max_turn_requests";

export interface TurnResult {
  stopReason: StopReason;
  /** Summed over the turn's model requests. */
  usage?: Usage;
}

export interface Speech {
  type: "text" | "thought";
  text: string;
  messageId?: string;
}

export type Content = Speech | { type: "tool"; change: ToolChange };

/** How full the context window is, in tokens. */
export interface ContextFill {
  used: number;
  size: number;
}

/** Something that the user should know, and that is not the model's words. */
export interface Notice {
  type: "notice";
  kind:
    | "retry"
    | "discarded"
    | "failure"
    | "stop-ignored"
    | "model-changed"
    | "option"
    | "setup"
    | "quota"
    | "background"
    | "compaction"
    | "command"
    | "waiting"
    | "question"
    | "approval";
  severity: "info" | "warning" | "error";
  /** One line that can stand alone. */
  text: string;
  /** For `discarded`: the message whose text no longer counts. */
  messageId?: string;
}

export interface HistoryMessage {
  id: string;
  role: "user" | "assistant";
  /** Empty for reminders and summaries, which only the model is meant to see. */
  content: Content[];
  /** The names of attached files. */
  files: string[];
  /** Why the model's response failed. */
  error?: TurnError;
}

export interface History {
  messages: HistoryMessage[];
  /** The last message belongs to a turn that still runs. */
  isRunning: boolean;
  title?: string;
  context?: ContextFill;
}

export interface GoalRequest {
  /** `show`, `set`, `replace`, `pause`, `resume` or `clear`. */
  action: string;
  objective?: string;
}

export function modelName({ providerId, modelId }: ModelRef): string {
  return `${providerId}/${modelId}`;
}

export function promptText(parts: (PromptPart | Content)[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export interface PermissionOption {
  id: string;
  name: string;
  kind: "allow_once" | "allow_always" | "reject_once" | "reject_always";
}

export interface Question {
  question: string;
  header?: string;
  multiSelect: boolean;
  options: (Choice & { description?: string })[];
}

/** Something that ZCode needs from the user before a tool call can go on. */
export type Ask =
  | { type: "permission"; reason?: string; options: PermissionOption[] }
  | { type: "questions"; questions: Question[] }
  | { type: "plan"; plan: string };

/** An answer of another type than was asked, or none, is a refusal. */
export type Answer =
  | { type: "permission"; optionId: string }
  /** For each question, in order, the values chosen or typed. */
  | { type: "questions"; answers: string[][] }
  /** The user will answer in a later prompt. The model reads the reason. */
  | { type: "unanswered"; reason: string }
  | { type: "plan"; approved: boolean; feedback?: string };
