// Anthropic's Messages API, as far as both ends of the scripted model need it.
import type { Image, ModelMessage } from "../script/model.ts";

export type Block =
  | { type: "text"; text: string }
  | { type: "image"; source: { type: "base64"; media_type: string; data: string } }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "tool_use"; id: string; name: string; input: Record<string, unknown> }
  | { type: "tool_result"; tool_use_id: string; content?: string | Block[]; is_error?: boolean };

interface WireMessage {
  role: string;
  content: string | Block[];
}

export interface MessagesRequest {
  model: string;
  max_tokens: number;
  system?: string | Block[];
  messages: WireMessage[];
  tools?: { name: string; input_schema?: unknown }[];
  stream?: boolean;
  thinking?: { type: string };
  output_config?: { effort: string };
}

export type Delta =
  | { type: "text_delta"; text: string }
  | { type: "thinking_delta"; thinking: string }
  | { type: "signature_delta"; signature: string }
  | { type: "input_json_delta"; partial_json: string };

export interface WireUsage {
  input_tokens?: number;
  output_tokens?: number;
}

export interface ErrorBody {
  type: "error";
  /** `code` is Z.AI's addition. */
  error: { type: string; message: string; code?: string };
}

export type StreamEvent =
  | { type: "message_start"; message: { usage: WireUsage } }
  | { type: "content_block_start"; index: number; content_block: Block }
  | { type: "content_block_delta"; index: number; delta: Delta }
  | { type: "content_block_stop"; index: number }
  | { type: "message_delta"; delta: { stop_reason: string; stop_sequence: null }; usage: WireUsage }
  | { type: "message_stop" }
  | ErrorBody;

/** An error inside a stream has no status, only one of these types. */
export const ERROR_STATUS: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  api_error: 500,
  overloaded_error: 529,
};

/** What ZCode is calling for: `main_turn`, `compact`, `session_title` and so on. */
export const SOURCE_HEADER = "x-zcode-query-source";
/** By this the model knows that no real ZCode called it, whatever program started the fake. */
export const FAKE_USER_AGENT = "fake-zcode";

/** ZCode passes steering as a reminder: in a block of its own, a system message or the last tool result. */
const STEERING_OPENER = "The user sent a new message while you were working:\n";

/** A block that ZCode adds to a prompt: where an attachment is stored, or that the model cannot take it. */
const ATTACHMENT_NOTE = /^\[(Image|Video|PDF|Attached)\b.*\]$/s;

export function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(content?: string | Block[]): string {
  return blocksOf(content)
    .map((block) => (block.type === "text" ? block.text : ""))
    .join("");
}

function steeringIn(text: string): ModelMessage[] {
  const [, ...rest] = text.split(STEERING_OPENER);
  return rest.map((words) => ({ role: "user", text: words, steering: true }));
}

/** Leaves out what ZCode adds by itself: reminders, notes on attachments, and system messages within the conversation. */
export function fromWire({ role, content }: WireMessage): ModelMessage[] {
  const blocks = blocksOf(content);
  if (role === "assistant") {
    const calls = blocks.filter((block) => block.type === "tool_use");
    return [{ role, text: textOf(blocks), toolCalls: calls.map(({ type, ...call }) => call) }];
  }
  // Neighbouring user messages travel as one, so each block counts as a message of its own.
  return blocks.flatMap((block): ModelMessage[] => {
    if (block.type === "tool_result") {
      const output = textOf(block.content);
      return [
        { role: "tool", callId: block.tool_use_id, output, isError: block.is_error === true },
        ...steeringIn(output),
      ];
    }
    if (block.type !== "text" || ATTACHMENT_NOTE.test(block.text)) return [];
    if (block.text.includes("<task-notification>")) return [{ role: "user", text: block.text }];
    const isUsers = role === "user" && !/^\s*<system-reminder/.test(block.text);
    return isUsers ? [{ role, text: block.text }] : steeringIn(block.text);
  });
}

/** ZCode puts the images after the prompt, and then names each one's file. */
function imageBlocks(images: Image[] = []): Block[] {
  return [
    ...images.map(
      ({ mime, data }): Block => ({ type: "image", source: { type: "base64", media_type: mime, data } }),
    ),
    ...images.flatMap(({ path }) => blocksOf(`[Image: source: ${path}]`)),
  ];
}

function toBlocks(message: ModelMessage): Block[] {
  if (message.role === "tool") {
    const { callId, output, isError } = message;
    return [{ type: "tool_result", tool_use_id: callId, content: output, is_error: isError }];
  }
  if (message.role === "user" && message.steering) {
    return blocksOf(`<system-reminder>\n${STEERING_OPENER}${message.text}\n</system-reminder>`);
  }
  const calls = message.role === "assistant" ? message.toolCalls : [];
  return [
    ...(message.text ? blocksOf(message.text) : []),
    ...(message.role === "user" ? imageBlocks(message.images) : []),
    ...calls.map(({ id, name, input }): Block => ({ type: "tool_use", id, name, input })),
  ];
}

export function toWire(messages: readonly ModelMessage[]): WireMessage[] {
  const wire: { role: string; content: Block[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = toBlocks(message);
    const last = wire.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) wire.push({ role, content });
  }
  return wire;
}
