// The state of a running turn, with its tool calls and tasks. Facts refer to these, and a session holds them.
import { randomUUID } from "node:crypto";
import type { ToolCall } from "../../script/model.ts";
import type { Intent } from "./inputs.ts";
import type { Message, PartBody } from "./messages.ts";

const DELTAS_PER_JOIN = 1024;

export type SpeechKind = "text" | "reasoning";

/** A text or reasoning part that is being streamed. Deltas are joined in batches, to take no more memory than their text. */
export class Speech {
  readonly part: { type: SpeechKind; text: string };
  #deltas: string[] = [];

  constructor(part: Speech["part"]) {
    this.part = part;
  }

  add(delta: string): void {
    if (this.#deltas.push(delta) >= DELTAS_PER_JOIN) this.flush();
  }

  flush(): void {
    this.part.text += this.#deltas.join("");
    this.#deltas = [];
  }
}

export interface Call extends ToolCall {
  /** The assistant message that holds it. */
  messageId: string;
  partId: string;
  /** It only reads, so it may run beside others. */
  isConcurrent: boolean;
  /** It was scheduled before the model's response had ended. */
  duringStream: boolean;
  startedAt?: number;
  succeeded?: boolean;
}

/** A sub-agent, or other work that goes on beside a turn. */
export interface Task {
  id: string;
  description: string;
  /** The session and the turn that started it. */
  sessionId: string;
  turnId: string;
  background: boolean;
  status: "running" | "completed" | "failed" | "cancelled";
  startedAt: number;
  endedAt?: number;
  /** The Agent call and the sub-agent's session. A `background` step of a script has neither. */
  call?: Call;
  childSessionId?: string;
  stop: AbortController;
}

/** What a turn was started with. */
export interface TurnPrompt {
  text: string;
  kind?: "regular" | "compact" | "rewind";
  inputId?: string;
  queryId?: string;
  intent?: Intent;
  files?: PartBody[];
  toolDenylist?: string[];
  /** Set when ZCode starts the turn by itself. */
  source?: "background_task" | "goal-continuation";
  /** The task whose end it reports. */
  task?: Task;
}

export class TurnState {
  readonly id = `turn_${randomUUID()}`;
  readonly input: TurnPrompt;
  readonly kind: string;
  readonly queryId: string;
  readonly executionId: string;
  readonly startedAt = Date.now();
  readonly stop: AbortController;
  /** Aborts when the turn is stopped or the process ends. */
  readonly signal: AbortSignal;
  /** What happens once it has ended. */
  readonly afterEnd: (() => void)[] = [];
  readonly totals = { modelRequestCount: 0, inputTokens: 0, outputTokens: 0, toolCallCount: 0 };
  /** The message whose response is being streamed, and the part of it that grows. */
  streaming?: Message;
  /** The last response that came whole. Its message is finished only after its tools have run. */
  responded?: { message: Message; outputTokens?: number };
  speech?: Speech;
  /** Where a script goes on. */
  scriptPlace?: string;
  /** How many streams have broken. */
  recoveries = 0;
  promptId = "";
  response = "";

  constructor(input: TurnPrompt, turnNumber: number, stop: AbortController, processEnd: AbortSignal) {
    this.input = input;
    this.kind = input.kind ?? "regular";
    this.queryId = input.queryId ?? input.inputId ?? `query_${randomUUID()}`;
    this.executionId = `runtime_command_${turnNumber}`;
    this.stop = stop;
    this.signal = AbortSignal.any([stop.signal, processEnd]);
  }
}
