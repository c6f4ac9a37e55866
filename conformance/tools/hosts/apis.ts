// The model APIs that the hosts call, as far as a mock needs them: tool results in, one call or a text out.

/** A tool call. Our tools have the names that the server gives them. */
export interface Call {
  id: string;
  tool: string;
  input: object;
}

export interface ModelApi {
  /** Matches the path of a request for the model's next step. */
  route: RegExp;
  /** The text of the result for the call with this id, as the model gets it. */
  resultOf(request: never, id: string): string | undefined;
  /** The server-sent events of a reply. */
  reply(step: Call | string): object[];
}

type Content = string | { text?: string }[];

const textOf = (content?: Content): string | undefined =>
  typeof content === "object" ? content.map(({ text }) => text ?? "").join("") : content;

interface MessagesRequest {
  messages: { content: string | { tool_use_id?: string; content?: Content }[] }[];
}

/** Anthropic's Messages API. `prefix` is what the host puts before the names of our tools. */
export const messagesApi = (prefix: string): ModelApi => ({
  route: /\/messages$/,
  resultOf: ({ messages }: MessagesRequest, id) =>
    textOf(
      messages
        .flatMap(({ content }) => (typeof content === "string" ? [] : content))
        .find(({ tool_use_id }) => tool_use_id === id)?.content,
    ),
  reply(step) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: "mock",
      content: [],
      usage,
    };
    const [content_block, delta, stop_reason] =
      typeof step === "string"
        ? [{ type: "text", text: "" }, { type: "text_delta", text: step }, "end_turn"]
        : [
            { type: "tool_use", id: step.id, name: step.tool.replace(/^zcode_/, `${prefix}$&`), input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
            "tool_use",
          ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
});

/** OpenAI's Responses API. Codex's default model calls MCP tools from a script, which it gives to `exec`. */
export const codexApi: ModelApi = {
  route: /\/responses$/,
  resultOf: ({ input }: { input: { call_id?: string; output?: Content }[] }, id) =>
    textOf(input.find(({ call_id, output }) => call_id === id && output)?.output),
  reply(step) {
    const item =
      typeof step === "string"
        ? { type: "message", role: "assistant", content: [{ type: "output_text", text: step }] }
        : { type: "custom_tool_call", call_id: step.id, name: "exec", input: codexScript(step) };
    return [
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${crypto.randomUUID()}` } },
    ];
  },
};

/** Prints the whole result. Without `yield_time_ms`, Codex returns to the model after 30 seconds. */
const codexScript = ({ tool, input }: Call): string =>
  `// @exec: {"yield_time_ms": 1800000}\ntext(await tools.mcp__zcode__${tool}(${JSON.stringify(input)}))`;

interface GeminiRequest {
  contents: { parts: { functionResponse?: { id: string; response: Record<string, string> } }[] }[];
}

export const geminiApi: ModelApi = {
  route: /:streamGenerateContent$/,
  resultOf({ contents }: GeminiRequest, id) {
    const { response } =
      contents
        .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse ?? []))
        .find((result) => result.id.endsWith(id)) ?? {};
    return response?.output ?? response?.error;
  },
  reply(step) {
    const part =
      typeof step === "string"
        ? { text: step }
        : { functionCall: { id: step.id, name: `mcp_zcode_${step.tool}`, args: step.input } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};
