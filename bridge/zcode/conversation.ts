// All that the core knows of ZCode. Methods, frames and the differences between builds stay below it.
import type { ExtensionCall } from "./extensions.ts";
import type {
  Answer,
  Ask,
  ChosenSettings,
  Command,
  Compaction,
  Content,
  ContextFill,
  GoalRequest,
  History,
  Notice,
  PromptPart,
  Retry,
  ServerStatus,
  SessionFilter,
  SessionOptions,
  SessionSummary,
  Settings,
  SettingsChange,
  Task,
  ToolChange,
  TurnResult,
  UndoPlan,
  Usage,
} from "./vocabulary.ts";

export * from "./errors.ts";
export * from "./extensions.ts";
export { beforeHunks } from "./hunks.ts";
export { decodeQuestions } from "./interactions.ts";
export * from "./vocabulary.ts";

/** One running ZCode process. */
export interface ZCode {
  /** Why it has no model to use, if it has none. */
  readonly credentialProblem: string | undefined;
  readonly isRunning: boolean;
  readonly exited: Promise<void>;
  open(request: OpenRequest, listener: (event: ConversationEvent) => void): Promise<Conversation>;
  list(filter: SessionFilter): Promise<SessionSummary[]>;
  /** Takes a stored session out of ZCode's lists for good. One that it lacks is no error. */
  remove(sessionId: string): Promise<void>;
  /** Whether this build has the method. Asking changes nothing. */
  has(method: string): Promise<boolean>;
  /** Calls an extension that needs no session. */
  extension(call: ExtensionCall, enhanceTimeoutMs: number, signal: AbortSignal): Promise<unknown>;
  /** Stops reading its output, or reads again. Time-outs rest meanwhile. */
  pause(paused: boolean): void;
  /** Fails all that waits on it with the reason, then ends the process. */
  end(reason: Error): void;
}

/** Text that is kept for a session from one load to the next. */
export interface Note {
  read(): string | undefined;
  write(value: string): void;
}

export interface OpenRequest extends SessionOptions {
  /** Where the names of the files that sub-agents wrote are kept. */
  subagentNote?: Note;
  /** The conversation to load. Without it, a new one is made. */
  id?: string;
  /** It is known to hold no answer, so a new one may take its place. */
  isEmpty?: boolean;
  /** Fills in the settings that are not asked for, unless a later prompt has been answered. */
  choice?: ChosenSettings;
  /** How long a turn may show no activity; 0 is no limit. */
  stallMs: number;
}

/** One session while one ZCode process has it loaded. Any call may reject with `Unloaded`. */
export interface Conversation {
  readonly id: string;
  /** False once it is unloaded, or its process has ended. It never opens again. */
  readonly isOpen: boolean;
  /** It has never had a turn. */
  readonly isEmpty: boolean;
  /** ZCode tells what happens between turns. */
  readonly hasEvents: boolean;
  readonly commands: Command[];
  readonly settings: Settings;
  /** Undefined until a model has answered. */
  readonly context: ContextFill | undefined;
  /** The background tasks that run, oldest first. */
  readonly tasks: Task[];
  /**
   * Starts a turn under the given id, once earlier ones are over. If it resolves with true, the turn
   * will end with a `turn-ended`. False means that the signal aborted while the prompt waited.
   */
  send(turn: TurnId, parts: PromptPart[], signal: AbortSignal): Promise<boolean>;
  /**
   * Ends the turn's work, by force if need be. Until its `turn-ended`, only its tools still report.
   * Resolves once ZCode has answered the stop, or the turn is over.
   */
  stop(turn: TurnId): Promise<void>;
  /** Stops the work on a goal while none of its turns runs. */
  stopGoal(): void;
  /** Resolves once every turn that was told to stop, or that ZCode has dropped, is over. That may have unloaded the conversation. */
  awaitStopped(): Promise<void>;
  /** Adds the user's words to the running turn. False if no turn can take them. A stop takes them back. */
  steer(text: string): Promise<boolean>;
  /** Applies the change and reads it back. Rejects if ZCode did not apply it. */
  configure(change: SettingsChange): Promise<void>;
  /** Resolves once the turns that it starts are over, or with ZCode's answer if it starts none. */
  goal(request: GoalRequest, signal: AbortSignal): Promise<string | undefined>;
  history(): Promise<History>;
  /** Stores a copy and gives its id, or undefined if there is nothing to copy. Touches no file. */
  fork(): Promise<string | undefined>;
  planUndo(): Promise<UndoPlan>;
  /** Undefined if there has been no prompt. */
  planRetry(): Promise<Retry | undefined>;
  stopTask(taskId: string): Promise<void>;
  /** Stops every sub-agent that works in the background. */
  stopSubagents(): void;
  rename(title: string): Promise<void>;
  /** Summed over all its turns. */
  usage(): Promise<Usage>;
  servers(): Promise<ServerStatus[]>;
  /** Gives ZCode's own reply, and the id of a session that the call made. */
  extension(call: ExtensionCall, signal: AbortSignal): Promise<{ reply: unknown; createdId?: string }>;
  /** Stops its work and unloads it. Its history stays. */
  unload(): Promise<void>;
}

export type TurnId = string;

/** Who began a turn: `send`, a call that waits for the turn (such as `goal`), or ZCode by itself. */
export type TurnCause = "prompt" | "call" | "zcode";

/**
 * Events come once and in order. A turn's events lie between its `turn-started` and its one
 * `turn-ended`. Content or a request with no `turn` is of background work, which outlives turns.
 */
export type ConversationEvent =
  | { type: "turn-started"; turn: TurnId; cause: TurnCause }
  | { type: "content"; turn?: TurnId; content: Content }
  | { type: "ask"; turn?: TurnId; interaction: Interaction }
  /** With `next`, the turn ended before it read a steer, and that turn goes on with those words. */
  | { type: "turn-ended"; turn: TurnId; outcome: TurnResult | Error; next?: TurnId }
  | { type: "task"; task: Task }
  | { type: "compaction"; turn: TurnId; compaction: Compaction }
  | { type: "settings"; settings: Settings }
  | { type: "title"; title: string }
  | ({ type: "context" } & ContextFill)
  | Notice;

/** A permission request, question or plan approval. */
export interface Interaction {
  /** The call that waits for the answer. */
  tool: ToolChange;
  ask: Ask;
  /** Aborts once no answer is needed any more. */
  signal: AbortSignal;
  /** Undefined refuses. */
  answer(answer: Answer | undefined): void;
}
