// What happens in a session, in no protocol's words. The simulation reports facts, and each wire projects them.
import type { Usage } from "../../script/model.ts";
import type { ModelRef, Selection } from "../providers.ts";
import type { ProviderFailure } from "./failures.ts";
import type { QueuedInput } from "./inputs.ts";
import type { Checkpoint, Rule } from "./store.ts";
import type { Call, SpeechKind, Task, TurnState } from "./turn-state.ts";

export type Fact = SessionFact | TurnFact | RequestFact | ToolFact | TaskFact;

type SessionFact =
  | { type: "resumed" }
  | { type: "titled"; previousTitle: string }
  | { type: "mode-changed"; previousMode: string; source: string }
  | { type: "model-changed"; selection: Selection; previous?: ModelRef }
  | { type: "goal-changed"; action: string }
  /** `session.revision` went up. */
  | { type: "revised"; reason: string; isStart: boolean }
  | { type: "rewound"; scope: string; reason: string; found: boolean; target?: RewindTarget }
  | { type: "input-queued"; input: QueuedInput }
  /** The running turn took these inputs as steering, and stored each as a message. */
  | { type: "inputs-drained"; inputs: (QueuedInput & { messageId: string })[] }
  /** A kind of event that no build has. */
  | { type: "unknown" };

type TurnFact = { turn: TurnState } & (
  | { type: "turn-started" }
  | { type: "turn-ended"; result: "success" | "cancelled" }
  | { type: "turn-failed"; error: Error }
  | { type: "hook-started" | "hook-ended"; runId: string; startedAt: number }
  /** Its status changed. */
  | { type: "compaction"; compaction: Compaction }
);

type RequestFact = { turn: TurnState; request: Request } & (
  | { type: "request-prepared" | "attempt-started" | "stream-started" | "stream-ended" }
  | { type: "attempt-failed"; failure: ProviderFailure }
  | { type: "retry-scheduled"; failure: ProviderFailure; delayMs: number }
  | { type: "speech-started" | "speech-ended"; kind: SpeechKind }
  | { type: "speech"; kind: SpeechKind; delta: string }
  /** The stream broke, and what it said is thrown away. The next request starts a new message. */
  | { type: "stream-discarded"; failure: ProviderFailure; bytes: Record<SpeechKind, number> }
  /** The response is whole. Its tools may not have run yet. */
  | { type: "responded"; response: Response }
);

type ToolFact = { turn: TurnState } & (
  | { type: "tools-scheduled"; groups: Call[][] }
  | { type: "group-started" | "group-ended"; calls: Call[] }
  | CallFact
);

type CallFact = { turn: TurnState; call: Call } & (
  | { type: "tool-called" | "tool-started" }
  | { type: "permission-asked"; permission: Permission }
  /** Without a request, the mode or a rule denied the call. A denied call has no `tool-ended`. */
  | { type: "permission-decided"; decision: Decision; requestId?: string }
  | { type: "tool-progressed"; tail: string; bytes: number }
  | { type: "tool-ended"; result: ToolResult }
  | { type: "tool-failed"; error: { type: string; message: string } }
  | { type: "checkpoint-kept"; checkpoint: Checkpoint }
  /** The model will be shown this call's outcome. */
  | { type: "tool-committed" }
);

/** Reported in the session that started the task. A sub-agent's own facts are reported in its own session. */
type TaskFact = { type: "subagent-changed" | "task-changed"; task: Task };

interface RewindTarget {
  targetMessageId: string;
  targetCheckpointId?: string;
}

export interface Compaction {
  operationId: string;
  /** The timeline message that marks it. */
  messageId: string;
  /** `reactive` follows the provider's refusal of a request as too long. */
  trigger: "manual" | "auto" | "reactive";
  status: "started" | "completed" | "failed" | "interrupted";
  startedAt: number;
  endedAt?: number;
  tokensBefore: number;
  tokensAfter?: number;
  summaryMessageId?: string;
}

/** One call of the model, over all its attempts. */
export interface Request {
  source: "main_turn" | "subagent" | "compact" | "session_title";
  callId: string;
  /** The assistant message that it fills. A request for a summary or a title has none. */
  messageId?: string;
  toolCount: number;
  stepIndex: number;
  /** From 1. This field and the next two change with each attempt. */
  attempt: number;
  requestId: string;
  startedAt: number;
}

export interface Response {
  text: string;
  finish: "stop" | "tool-calls" | "length";
  toolCallCount: number;
  usage: Usage;
}

export interface ToolResult {
  content: string;
  /** Diff hunks, as every wire shows them. */
  display?: object;
  /** Of a command. */
  exitCode?: number;
  /** The file that the tool changed. */
  changed?: Pick<Checkpoint, "path" | "before" | "after" | "toolName">;
}

export interface Decision {
  decision: "allow" | "deny" | "escalate" | "modify";
  reason?: string;
  modifiedInput?: Record<string, unknown>;
}

/** A call that waits for the user. */
export interface Permission {
  requestId: string;
  reason: string;
  riskLevel: "low" | "medium" | "high";
  options: object[];
  /** What "always allow" would store. Absent where only this one call can be allowed. */
  suggested?: { type: "addRules"; behavior: Rule["behavior"]; rules: Omit<Rule, "behavior">[] }[];
}
