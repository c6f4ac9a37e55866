// Words one model response as the Messages API would, streamed or whole.
import { randomUUID } from "node:crypto";
import type { ModelEvent } from "../script/model.ts";
import type { ProviderErrorStep } from "../script/script.ts";
import { type Block, type Delta, ERROR_STATUS, type ErrorBody, type StreamEvent } from "./messages.ts";

const SIGNATURE = "scripted";

function errorBody({ status, code, message }: Omit<ProviderErrorStep, "type">): ErrorBody {
  const type = Object.keys(ERROR_STATUS).find((name) => ERROR_STATUS[name] === status) ?? "api_error";
  return { type: "error", error: { type, code, message } };
}

export function refusal(error: Omit<ProviderErrorStep, "type">): Response {
  const { status, retryAfterSeconds } = error;
  if (status < 200) return Response.error();
  const headers = retryAfterSeconds === undefined ? undefined : { "retry-after": String(retryAfterSeconds) };
  return Response.json(errorBody(error), { status, headers });
}

function envelope(model: string) {
  const usage = { input_tokens: 0, output_tokens: 0 };
  const id = `msg_${randomUUID()}`;
  return { id, type: "message", role: "assistant", model, content: [], stop_reason: null, usage };
}

function partsOf(event: ModelEvent): [start: Block, delta: Delta] | undefined {
  switch (event.type) {
    case "text":
      return [
        { type: "text", text: "" },
        { type: "text_delta", text: event.delta },
      ];
    case "reasoning":
      return [
        { type: "thinking", thinking: "", signature: "" },
        { type: "thinking_delta", thinking: event.delta },
      ];
    case "tool":
      return [
        { type: "tool_use", id: event.id, name: event.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(event.input) },
      ];
    default:
      return undefined;
  }
}

function* endOfBlock(type: Block["type"] | undefined, index: number): Generator<StreamEvent> {
  if (type === "thinking")
    yield { type: "content_block_delta", index, delta: { type: "signature_delta", signature: SIGNATURE } };
  if (type) yield { type: "content_block_stop", index };
}

async function* streamEvents(events: AsyncIterable<ModelEvent>, model: string): AsyncGenerator<StreamEvent> {
  yield { type: "message_start", message: envelope(model) };
  let index = -1;
  let open: Block["type"] | undefined;
  let stopReason = "end_turn";
  let usage = {};
  for await (const event of events) {
    if (event.type === "error") return yield errorBody(event);
    if (event.type === "interruption") throw new Error("The script breaks the stream.");
    if (event.type === "usage")
      usage = { input_tokens: event.inputTokens, output_tokens: event.outputTokens };
    const [block, delta] = partsOf(event) ?? [];
    if (!block || !delta) continue;
    if (block.type !== open || open === "tool_use") {
      yield* endOfBlock(open, index);
      open = block.type;
      yield { type: "content_block_start", index: ++index, content_block: block };
    }
    yield { type: "content_block_delta", index, delta };
    if (open === "tool_use") stopReason = "tool_use";
  }
  yield* endOfBlock(open, index);
  yield { type: "message_delta", delta: { stop_reason: stopReason, stop_sequence: null }, usage };
  yield { type: "message_stop" };
}

async function* following<T>(head: T[], rest: AsyncIterable<T> | T[] = []): AsyncGenerator<T> {
  yield* head;
  yield* rest;
}

export async function streamed(events: AsyncIterable<ModelEvent>, model: string): Promise<Response> {
  const rest = following([], events);
  const first = await rest.next();
  // Only an error that comes first can set the status.
  if (first.value?.type === "error") return refusal(first.value);
  async function* lines(): AsyncGenerator<Uint8Array> {
    for await (const event of streamEvents(following(first.done ? [] : [first.value], rest), model)) {
      yield Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
  }
  return new Response(lines(), { headers: { "content-type": "text/event-stream" } });
}

export async function whole(events: AsyncIterable<ModelEvent>, model: string): Promise<Response> {
  const message = {
    ...envelope(model),
    content: [] as Block[],
    stop_reason: "end_turn",
    stop_sequence: null,
  };
  for await (const event of events) {
    const last = message.content.at(-1);
    if (event.type === "error") return refusal(event);
    if (event.type === "usage") {
      message.usage = { input_tokens: event.inputTokens, output_tokens: event.outputTokens };
    } else if (event.type === "tool") {
      message.content.push({ type: "tool_use", id: event.id, name: event.name, input: event.input });
      message.stop_reason = "tool_use";
    } else if (event.type === "text") {
      if (last?.type === "text") last.text += event.delta;
      else message.content.push({ type: "text", text: event.delta });
    } else if (event.type === "reasoning") {
      if (last?.type === "thinking") last.thinking += event.delta;
      else message.content.push({ type: "thinking", thinking: event.delta, signature: SIGNATURE });
    }
  }
  return Response.json(message);
}
