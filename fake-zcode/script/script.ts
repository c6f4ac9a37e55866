/** What the model says, and which faults happen when. The same script plays on every build. */
export interface Script {
  $schema?: string;
  formatVersion: 1;
  /**
   * A prompt is answered by the turns that share the first `when` it contains, else by those with no
   * `when`. Such a group plays in order, across sessions and processes, and its last turn repeats.
   */
  turns: ScriptedTurn[];
  faults?: ProcessFaults;
}

export interface ScriptedTurn {
  when?: string;
  /**
   * One model response runs up to and including a row of tool calls, or a step that interrupts it.
   * The next starts after that.
   */
  steps: Step[];
}

export type Step =
  | SpeechStep
  | ToolStep
  | { type: "todos"; todos: Todo[] }
  | { type: "question"; questions: Question[] }
  /** Asks to leave plan mode with this plan. */
  | { type: "plan"; plan: string }
  /** Token counts of the model response that it stands in. */
  | { type: "usage"; inputTokens: number; outputTokens: number }
  | { type: "delay"; ms: number }
  | ProviderErrorStep
  | RetryStep
  | CompactionStep
  /** The connection breaks. What this response has streamed is thrown away, and the next one replaces it. */
  | { type: "broken-stream" }
  /** The response reaches the output limit. It is kept, and ZCode asks the model to go on. */
  | { type: "output-limit" }
  /** The response ends as a last one does, but a Stop hook of the user's makes the model go on. */
  | { type: "stop-hook"; reason?: string }
  | SubagentStep
  /** A turn that ZCode starts by itself, `afterMs` after this one ends. */
  | { type: "background"; afterMs?: number; steps: Step[] }
  | FaultStep;

export interface SpeechStep {
  type: "text" | "reasoning";
  /** One delta, or one for each entry. */
  text: string | string[];
  repeat?: number;
}

/** Read, Write and Edit act on the workspace. Any other tool only reports what is scripted here. */
export interface ToolStep {
  type: "tool";
  name: string;
  input: Record<string, unknown>;
  /** Output as it grows while the tool runs, one piece an entry. */
  progress?: string[];
  output?: string;
  error?: string;
  /** Of a Bash command. ZCode reports the call as a success whatever the code. */
  exitCode?: number;
  durationMs?: number;
  /** Where a Bash command leaves its shell, relative to the workspace. A plain `cd` or `pushd` needs none. */
  endsIn?: string;
  /** A file that a tool other than Write or Edit changes, and of which ZCode saves a copy. */
  writes?: { file_path: string; content: string };
  /** The inputs that the user's hooks put in the place of `input`. The stream shows neither. */
  hooks?: {
    preToolUse?: Record<string, unknown>;
    /** This hook races the client's answer. If it wins, the call is judged again. */
    permissionRequest?: Record<string, unknown>;
  };
}

/** A call of the Agent tool. */
export interface SubagentStep {
  type: "subagent";
  description?: string;
  prompt?: string;
  /** Whether it works on beside the turn, and past its end. A build with `background-subagents` ignores it. */
  background?: boolean;
  /** What the sub-agent's model does. Its last response is its result. */
  steps: Step[];
  /** The turn that ZCode starts by itself when a background sub-agent has ended. */
  report?: Step[];
}

/** ZCode replaces the conversation by a summary. In a turn that answers `/compact`, it describes that compaction. */
export interface CompactionStep {
  type: "compaction";
  /** The provider first refuses the request as too long. Otherwise ZCode sees it coming. */
  overflow?: boolean;
  durationMs?: number;
  /** The context's fill afterwards. */
  tokensAfter?: number;
}

export interface Todo {
  content: string;
  status: "pending" | "in_progress" | "completed";
  priority: "high" | "medium" | "low";
}

export interface Question {
  question: string;
  header: string;
  options: { label: string; description?: string }[];
  multiSelect?: boolean;
}

export interface ProviderErrorStep {
  type: "error";
  /** The HTTP status, or 0 for a failed connection. */
  status: number;
  /** The provider's own code, such as Z.AI's "1302", or the system's, such as "ECONNREFUSED". */
  code?: string;
  message: string;
  retryAfterSeconds?: number;
  /** ZCode's headline is its stock text for this kind of failure, and the message lies beneath. */
  stockHeadline?: boolean;
}

/** The provider refuses a request `attempts` times, and ZCode waits `delayMs` after each. */
export interface RetryStep extends Omit<ProviderErrorStep, "type"> {
  type: "retry";
  attempts?: number;
  delayMs?: number;
}

export type FaultStep =
  | {
      type: "fault";
      fault:
        | "crash"
        | "hang"
        | "junk-line"
        | "non-object-line"
        | "invalid-utf8"
        | "unknown-event"
        | "unknown-request"
        | "lose-next-event"
        | "repeat-next-event"
        | "delay-next-event"
        | "lose-turn-end"
        | "lose-rest-of-turn"
        | "unload-after-turn";
    }
  | { type: "fault"; fault: "huge-frame"; bytes: number }
  /** Writes this frame as it stands. */
  | { type: "fault"; fault: "frame"; frame: Record<string, unknown> }
  /** Sends this request, with the session's id among its params, and waits for the client's answer. */
  | { type: "fault"; fault: "request"; method: string; params?: Record<string, unknown> };

/** The app-server answers a method with this error: every call, or the first `times` in each process. */
interface MethodFailure {
  method: string;
  code?: number;
  message?: string;
  times?: number;
}

export interface ProcessFaults {
  slowStartMs?: number;
  /** The app-server migrates its database for this long, and says so on the builds that report it. */
  slowStorageMs?: number;
  /** How long the app-server's clean-up takes at exit. ZCode gives it 1.2 s at most. */
  slowExitMs?: number;
  /** The time between freeing the prompt lock and saying so. ZCode reads the whole history in it. */
  slowReleaseMs?: number;
  /** How long each turn takes to start, as when MCP servers connect first. */
  slowTurnStartMs?: number;
  /** A prompt that holds this text is accepted, and fails before its turn starts. */
  failBeforeStart?: string;
  /** Histories list earlier messages again, under the same ids. Users have met this; the cause is unknown. */
  repeatStoredMessages?: boolean;
  /** Writes stdout in pieces of these sizes in turn, which splits frames and characters. */
  chunkBytes?: number[];
  /** Acknowledges every kind of stop and carries on. */
  ignoreStop?: boolean;
  /** Survives the end of stdin and SIGTERM. */
  refuseExit?: boolean;
  idleUnloadMs?: number;
  /** The check after a goal's turn finds it unmet this many times, and each time another turn follows. */
  unmetGoalChecks?: number;
  failMethods?: MethodFailure[];
}
