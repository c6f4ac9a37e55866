/** What the model says, and which faults happen when. The same script plays on every build. */
export interface Script {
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
  /** One model response runs up to and including a row of tool calls; the next starts after it. */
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
  durationMs?: number;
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
  status: number;
  /** The provider's own code, such as Z.AI's "1302". */
  code?: string;
  message: string;
  retryAfterSeconds?: number;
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
        | "unload-after-turn";
    }
  | { type: "fault"; fault: "huge-frame"; bytes: number };

export interface ProcessFaults {
  slowStartMs?: number;
  /** Writes stdout in pieces of these sizes in turn, which splits frames and characters. */
  chunkBytes?: number[];
  /** Acknowledges every kind of stop and carries on. */
  ignoreStop?: boolean;
  /** Survives the end of stdin and SIGTERM. */
  refuseExit?: boolean;
  idleUnloadMs?: number;
}
