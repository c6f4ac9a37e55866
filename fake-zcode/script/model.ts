import type { FaultStep, ProviderErrorStep, RetryStep, Step, SubagentStep, ToolStep } from "./script.ts";

/** The seam between ZCode's turn loop and whatever plays the language model. */
export interface Model {
  /** Streams one response. It ends after an `error` event, and throws once `signal` aborts. */
  respond(request: ModelRequest): AsyncIterable<ModelEvent>;
}

export interface ModelRequest {
  /** The conversation so far. It is not a copy: read it before the first event. */
  messages: readonly ModelMessage[];
  /** Names of the tools on offer. */
  tools: readonly string[];
  /** ZCode's `x-zcode-query-source`: `main_turn`, `compact`, or the caller's own. */
  source: string;
  /** The session's thought level. */
  level?: string;
  signal: AbortSignal;
  /** Where a script goes on, if the conversation no longer shows that: a call's id, or an interruption's. */
  after?: string;
}

export type ModelMessage =
  /** `steering` marks words that arrived while a turn was running. */
  | { role: "user"; text: string; steering?: boolean; images?: Image[] }
  | { role: "assistant"; text: string; toolCalls: ToolCall[] }
  | { role: "tool"; callId: string; output: string; isError: boolean };

export interface Image {
  mime: string;
  /** Base64. */
  data: string;
  path: string;
}

export interface ToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** A tool call with what a script says of its work. */
export type ScriptedCall = ToolStep & ToolCall & { subagent?: Partial<SubagentStep> };

/** A step that ends a response, though not its turn. */
export type Interruption = Extract<
  Step,
  { type: "compaction" | "broken-stream" | "output-limit" | "stop-hook" }
>;

export type ModelEvent =
  | { type: "text" | "reasoning"; delta: string }
  /** Only a script knows what a tool will report, so only it fills in the optional fields. */
  | ScriptedCall
  | ({ type: "usage" } & Usage)
  /** Status 0 is a failed connection. */
  | ProviderErrorStep
  /** The rest are directions to the fake, which no provider's API can carry. */
  | Extract<Step, { type: "background" }>
  | RetryStep
  | { type: "interruption"; id: string; step: Interruption }
  | FaultStep;
