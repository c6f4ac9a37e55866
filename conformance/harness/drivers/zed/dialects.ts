// What each provider API says on the wire, for the mock providers to speak.
import type { Json } from "../../../model/transcript.ts";

export type Format = "anthropic" | "open_ai" | "x_ai" | "google";

export interface Tool {
  name: string;
  input: Json;
}

interface Dialect {
  /** The provider_request that Zed sends. */
  request(model: string, prompt: string): Json;
  /** A reply up to its last event. Like many compatible providers, it leaves out fields that Zed requires. */
  body(texts: string[], tool?: Tool): Json[];
  end: Json[];
  /** Events that real providers send and Zed cannot parse. */
  foreign: Json[];
  overloaded(message: string): Json;
}

const messages = (prompt: string): Json[] => [{ role: "user", content: prompt }];
const chat = (delta: Json): Json => ({ choices: [{ delta }] });
const gemini = (part: Json): Json => ({ candidates: [{ content: { role: "model", parts: [part] } }] });

function block(index: number, start: Json, deltas: Json[]): Json[] {
  return [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

export const DIALECTS: Record<Format, Dialect> = {
  anthropic: {
    request: (model, prompt) => ({ model, max_tokens: 8000, messages: messages(prompt) }),
    body: (texts, tool) => [
      {
        type: "message_start",
        message: { id: "m", type: "message", role: "assistant", content: [], model: "m" },
      },
      ...block(
        0,
        { type: "text", text: "" },
        texts.map((text) => ({ type: "text_delta", text })),
      ),
      ...(tool
        ? block(1, { type: "tool_use", id: "call", name: tool.name, input: {} }, [
            { type: "input_json_delta", partial_json: JSON.stringify(tool.input) },
          ])
        : []),
    ],
    end: [{ type: "message_delta", delta: { stop_reason: "end_turn" } }, { type: "message_stop" }],
    foreign: [
      { type: "billing", credits: 1 },
      { type: "content_block_start", index: 7, content_block: { type: "web_search_tool_result" } },
      { type: "content_block_delta", index: 0, delta: { type: "citations_delta", citation: {} } },
    ],
    overloaded: (message) => ({ type: "error", error: { type: "overloaded_error", message } }),
  },
  open_ai: {
    request: (model, prompt) => ({ model, stream: true, input: messages(prompt) }),
    body: (texts, tool) => [
      ...texts.map((delta) => ({ type: "response.output_text.delta", item_id: "m", output_index: 0, delta })),
      ...(tool
        ? [
            {
              type: "response.output_item.added",
              output_index: 1,
              item: { type: "function_call", id: "f", call_id: "call", name: tool.name },
            },
            {
              type: "response.function_call_arguments.done",
              item_id: "f",
              output_index: 1,
              arguments: JSON.stringify(tool.input),
            },
          ]
        : []),
    ],
    end: [{ type: "response.completed", response: { status: "completed" } }],
    foreign: [{ keepalive: true }],
    overloaded: (message) => ({
      type: "response.failed",
      response: { error: { code: "server_error", message } },
    }),
  },
  x_ai: {
    request: (model, prompt) => ({ model, stream: true, messages: messages(prompt) }),
    body: (texts, tool) => [
      ...texts.map((content) => chat({ content })),
      ...(tool
        ? [
            chat({
              tool_calls: [
                { id: "call", function: { name: tool.name, arguments: JSON.stringify(tool.input) } },
              ],
            }),
          ]
        : []),
    ],
    end: [{ choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage: { cost: 1 } }, "[DONE]"],
    foreign: [{ prompt_filter_results: [] }],
    overloaded: (message) => ({ error: { type: "server_error", message } }),
  },
  google: {
    request: (model, text) => ({ model: `models/${model}`, contents: [{ role: "user", parts: [{ text }] }] }),
    body: (texts, tool) => [
      ...texts.map((text) => gemini({ text })),
      ...(tool ? [gemini({ functionCall: { name: tool.name, args: tool.input } })] : []),
    ],
    end: [{ candidates: [{ finishReason: "STOP" }] }],
    foreign: [gemini({ executableCode: { language: "PYTHON", code: "1" } })],
    overloaded: (message) => ({ error: { code: 503, status: "UNAVAILABLE", message } }),
  },
};
