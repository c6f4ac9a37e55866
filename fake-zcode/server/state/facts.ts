// What happens in a session, in no protocol's words. The simulation reports facts, and each wire projects them.
import type { ToolCall, Usage } from "../../script/model.ts";
import type { Question } from "../../script/script.ts";
import type { ModelRef, Selection } from "../providers.ts";
import type { ProviderFailure } from "../run/failures.ts";
import type { Turn } from "../run/turn.ts";
import type { Session } from "./session.ts";
import type { Checkpoint, Rule } from "./store.ts";

/**
 * Hears each fact at once, when the session's state already shows it. The objects in a fact go on
 * changing, so an observer copies what it keeps. `turn` is the turn that the fact belongs to.
 */
export type Observer = (session: Session, fact: Fact, turn: Turn | undefined) => void;

export type Fact = SessionFact | TurnFact | RequestFact | ToolFact | TaskFact;

export type SessionFact =
  | { type: "resumed" }
  | { type: "titled" }
  | { type: "mode-changed"; previousMode: string; source: string }
  | { type: "model-changed"; selection: Selection; previous?: ModelRef }
  | { type: "goal-changed"; action: string }
  /** `session.revision` went up. */
  | { type: "revised"; reason: string; patch?: { status: "running" } }
  /** `refusal` says why nothing was rewound. */
  | { type: "rewound"; scope: string; refusal?: string }
  /** A kind of event that no build has. */
  | { type: "unknown" };

export type TurnFact =
  | { type: "turn-started"; turn: Turn }
  | { type: "turn-ended"; turn: Turn; result: "success" | "cancelled" | "failed"; error?: Error }
  | { type: "input-queued"; input: PendingInput; queueLength: number }
  /** The running turn took these inputs as steering, and stored each as a message. */
  | { type: "inputs-drained"; inputs: (PendingInput & { messageId: string })[] }
  | { type: "hook-started" | "hook-ended"; hook: Hook }
  /** Its status changed. */
  | { type: "compaction"; compaction: Compaction };

export type RequestFact =
  | { type: "request-prepared" | "attempt-started"; request: Request }
  | { type: "attempt-failed"; request: Request; failure: ProviderFailure }
  | { type: "retry-scheduled"; request: Request; failure: ProviderFailure; delayMs: number }
  | { type: "stream-started" | "stream-ended"; messageId: string }
  | { type: "speech-started" | "speech-ended"; messageId: string; kind: SpeechKind }
  | { type: "speech"; messageId: string; kind: SpeechKind; delta: string }
  /** The stream broke, and what it said is thrown away. The next request starts a new message. */
  | {
      type: "stream-discarded";
      request: Request;
      failure: ProviderFailure;
      bytes: Record<SpeechKind, number>;
    }
  /** The response is whole, and its text is stored. Its tools may not have run yet. */
  | { type: "responded"; request: Request; response: Response };

export type ToolFact =
  /** The model has given the whole call. */
  | { type: "tool-called"; call: Call }
  | { type: "tools-scheduled"; groups: Call[][] }
  | { type: "group-started"; calls: Call[] }
  | { type: "group-ended"; calls: Call[]; successCount: number }
  | { type: "permission-asked"; interaction: Interaction }
  /** Without an interaction, the mode or a rule denied the call. A denied call has no `tool-ended`. */
  | { type: "permission-decided"; call: Call; decision: Decision; interaction?: Interaction }
  | { type: "tool-started"; call: Call }
  | { type: "tool-progressed"; call: Call; tail: string; bytes: number; lines: number }
  | { type: "tool-ended"; call: Call; result: ToolResult }
  | { type: "tool-failed"; call: Call; error: { type: string; message: string } }
  | { type: "checkpoint-kept"; call: Call; checkpoint: Checkpoint }
  /** The model will be shown this call's outcome. */
  | { type: "tool-committed"; call: Call; succeeded: boolean };

/** Reported in the session that started the task. A sub-agent's own facts are reported in `task.child`. */
export type TaskFact = { type: "task-started" | "task-ended"; task: Task };

export type SpeechKind = "text" | "reasoning";

export interface PendingInput {
  pendingInputId: string;
  text: string;
  inputId?: string;
  /** `guide` steers the running turn, and `queue` waits for a turn of its own. */
  delivery?: "guide" | "queue";
  /** How a v4 command or headless mode submitted it. */
  intent?: Record<string, unknown>;
}

export interface Hook {
  event: "Stop";
  runId: string;
  startedAt: number;
}

export interface Compaction {
  operationId: string;
  /** The timeline message that marks it. */
  messageId: string;
  partId: string;
  /** `reactive` follows the provider's refusal of a request as too long. */
  trigger: "manual" | "auto" | "reactive";
  status: "started" | "completed" | "failed" | "interrupted";
  startedAt: number;
  endedAt?: number;
  tokensBefore: number;
  /** The size of the request for the summary, and of its answer. */
  tokensSpent?: number;
  tokensAfter?: number;
  summaryMessageId?: string;
}

/** One call of the model, over all its attempts. */
export interface Request {
  source: "main_turn" | "subagent" | "compact";
  /** The assistant message that it fills. A request for a summary has none. */
  messageId?: string;
  toolCount: number;
  stepIndex: number;
  /** How many broken streams this turn had before it, if it follows one. */
  recovery?: number;
  /** From 1. This field and the next two change with each attempt. */
  attempt: number;
  requestId: string;
  startedAt: number;
  maxAttempts: number;
}

export interface Response {
  text: string;
  finish: "stop" | "tool-calls" | "length";
  toolCallCount: number;
  usage: Usage;
}

export interface Call extends ToolCall {
  /** The assistant message that holds it. */
  messageId: string;
  partId: string;
  /** Whether it was started before the model's response had ended. */
  duringStream: boolean;
  startedAt?: number;
}

export interface ToolResult {
  content: string;
  /** Diff hunks, as every wire shows them. */
  display?: object;
  /** Of a command. */
  exitCode?: number;
  change?: FileChange;
}

export interface FileChange extends Pick<Checkpoint, "path" | "before"> {
  after: string;
  /** The path as the model gave it. */
  filePath: string;
  toolName: string;
}

export interface Decision {
  decision: "allow" | "deny" | "escalate" | "modify";
  reason?: string;
  modifiedInput?: Record<string, unknown>;
}

export interface PermissionAnswer extends Decision {
  permissionUpdates?: PermissionUpdate[];
}

export interface PermissionUpdate {
  type: "addRules";
  behavior: Rule["behavior"];
  rules: Omit<Rule, "behavior">[];
}

export interface QuestionAnswer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
  reason?: string;
}

/** A call that waits for the user. */
export interface Interaction {
  requestId: string;
  kind: "permission" | "question" | "plan";
  call: Call;
  reason: string;
  riskLevel: "low" | "medium" | "high";
  requestedAt: number;
  /** What "always allow" would store. Absent where only this one call can be allowed. */
  suggested?: PermissionUpdate[];
  options: {
    optionId: string;
    kind: string;
    name: string;
    description?: string;
    response: PermissionAnswer;
  }[];
  /** Empty for a permission. */
  questions: (Question & { options: { value: string }[] })[];
  /** Aborts once it is answered, or its turn has stopped. */
  closed: AbortSignal;
  /** The first answer by any wire counts. An error denies the call. */
  answer(answer: PermissionAnswer | QuestionAnswer | Error): void;
}

/** A sub-agent, or other work that goes on beside a turn. */
export interface Task {
  taskId: string;
  description: string;
  /** The turn that started it. */
  turn: Turn;
  background: boolean;
  status: "running" | "completed" | "failed" | "cancelled";
  startedAt: number;
  endedAt?: number;
  /** The Agent call and the sub-agent's session. A `background` step of a script has neither. */
  call?: Call;
  child?: Session;
  /** The sub-agent's last words, or why it failed. */
  result?: string;
  stop: AbortController;
}
