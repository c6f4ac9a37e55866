// What adapters see of a session. Nothing here is a ZCode frame.
import type {
  Answer,
  Ask,
  Compaction,
  ContextFill,
  Notice,
  Settings,
  Speech,
  Subagent,
  Task,
  ToolStatus,
} from "../zcode/conversation.ts";

export type {
  Answer,
  Ask,
  Command,
  Compaction,
  Conflict,
  Conversation,
  McpServer,
  Model,
  ModelRef,
  Notice,
  PastTurn,
  PromptPart,
  Question,
  Retry,
  SessionOptions,
  SessionSummary,
  Settings,
  SideEffect,
  Task,
  TurnResult,
  Undo,
  Usage,
} from "../zcode/conversation.ts";
export { addUsage, decodeQuestions, isOpen, modelName, pathOf, promptText } from "../zcode/conversation.ts";

export interface FileDiff {
  path: string;
  /** Null for a new file, and undefined if it is not known. */
  oldText: string | null | undefined;
  newText: string;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The model's input, until a request to the user brings the one that will run. */
  input: Record<string, unknown>;
  /** Where its relative paths start and its command runs. Undefined if that is not known. */
  cwd?: string;
  status: ToolStatus;
  /** All of the output so far, or the reason for a failure. */
  output?: string;
  /** Of a command that has ended. */
  exitCode?: number;
  /** It failed for want of permission: by an answer, a rule, the mode or a hook. */
  isDenied?: boolean;
  diff?: FileDiff;
  /** Who made the call, if not the session's own model. */
  agent?: Subagent;
}

export interface Todo {
  content: string;
  status: "pending" | "in_progress" | "completed";
  priority: "high" | "medium" | "low";
}

export type SessionEvent =
  | Speech
  /** The user's own words, when history is replayed. */
  | { type: "user"; text: string; messageId: string }
  | { type: "tool"; call: ToolCall; previous?: ToolCall }
  | { type: "todos"; todos: Todo[] }
  | ({ type: "context" } & ContextFill)
  | { type: "task"; task: Task }
  | { type: "compaction"; compaction: Compaction }
  /** Why a past turn failed, when history is replayed. */
  | { type: "past-failure"; text: string }
  | Notice
  | { type: "title"; title: string }
  | { type: "settings"; settings: Settings; previous: Settings };

export interface SessionHost {
  update(event: SessionEvent, sessionId: string): void;
  /** Left out, or resolved with undefined, it refuses. The signal aborts once no answer is needed. */
  ask?(ask: Ask, call: ToolCall, sessionId: string, signal: AbortSignal): Promise<Answer | undefined>;
}

/**
 * - `empty`: no model has answered in the session, so ZCode may not have stored it. The value is its folder.
 * - `planning`: it is in plan mode, which newer builds forget when they load it.
 * - `chosen`: the settings that the user last picked, which ZCode may forget until a prompt is answered.
 * - `prompted`: when a prompt was sent that ZCode may not have stored, in milliseconds since 1970.
 * - `title`: a title that waits until ZCode has stored the session.
 * - `subagent-writes`: the files that its sub-agents wrote, which ZCode's history of it does not name.
 * - `delegated`: it is a review's or a task's.
 * - `stored-as`, `shown-as`: ZCode's id of a session that a client knows by another, and the reverse.
 */
export const MARKS = [
  "empty",
  "planning",
  "chosen",
  "prompted",
  "title",
  "subagent-writes",
  "delegated",
  "stored-as",
  "shown-as",
] as const;

export type Mark = (typeof MARKS)[number];

export interface SessionMarks {
  get(mark: Mark, sessionId: string): string | undefined;
  /** Undefined removes the mark. */
  set(mark: Mark, sessionId: string, value: string | undefined): void;
}
