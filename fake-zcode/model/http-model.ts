// How the fake calls a provider when it has no script: as ZCode would, but only ever on loopback.
import { isIPv4 } from "node:net";
import { createParser } from "eventsource-parser";
import type { Model, ModelEvent, ModelRequest, ScriptedCall, ToolCall } from "../script/model.ts";
import type { ProviderErrorStep } from "../script/script.ts";
import { harmlessCall } from "./harmless-commands.ts";
import {
  ERROR_STATUS,
  type ErrorBody,
  FAKE_USER_AGENT,
  type MessagesRequest,
  SOURCE_HEADER,
  type StreamEvent,
  toWire,
  type WireUsage,
} from "./messages.ts";
import { postThrough, proxyFor } from "./proxy.ts";

interface Endpoint {
  baseUrl: string;
  apiKey: string;
  headers?: Record<string, string>;
  modelId: string;
  /** Holds the proxy and retry settings. */
  env?: Record<string, string | undefined>;
}

/** How long the fake takes for a command that sleeps. */
const COMMAND_MS = 100;

function isLoopback(baseUrl: string): boolean {
  const host = URL.canParse(baseUrl) ? new URL(baseUrl).hostname : "";
  return host === "localhost" || host === "[::1]" || (isIPv4(host) && host.startsWith("127."));
}

/** As ZCode's table words a level for a model that it does not know. */
function thinkingOf(level: string | undefined): Pick<MessagesRequest, "thinking" | "output_config"> {
  if (level === undefined) return {};
  if (level === "disabled") return { thinking: { type: "disabled" } };
  return { thinking: { type: "adaptive" }, output_config: { effort: level === "enabled" ? "high" : level } };
}

function post(
  { baseUrl, apiKey, headers, modelId, env = {} }: Endpoint,
  request: ModelRequest,
): Promise<Response> {
  const body: MessagesRequest = {
    model: modelId,
    max_tokens: 32_000,
    system: "You are ZCode, a coding agent.",
    messages: toWire(request.messages),
    tools: request.tools.map((name) => ({ name, input_schema: { type: "object" } })),
    stream: true,
    ...thinkingOf(request.level),
  };
  const url = `${baseUrl.replace(/(\/v1)?\/?$/, "")}/v1/messages`;
  const options = {
    headers: {
      "anthropic-version": "2023-06-01",
      authorization: `Bearer ${apiKey}`,
      "content-type": "application/json",
      "user-agent": FAKE_USER_AGENT,
      "x-api-key": apiKey,
      ...headers,
      [SOURCE_HEADER]: request.source,
    },
    body: JSON.stringify(body),
    signal: request.signal,
  };
  const proxy = proxyFor(new URL(url), env);
  if (proxy && !isLoopback(proxy)) throw new Error("The fake ZCode uses only a proxy on loopback.");
  // A redirect could lead off this machine.
  return proxy
    ? postThrough(proxy, url, options)
    : fetch(url, { method: "POST", redirect: "manual", ...options });
}

function failure(
  status: number,
  { code, message = "" }: Partial<ErrorBody["error"]> = {},
): ProviderErrorStep {
  return { type: "error", status, message, ...(code !== undefined && { code: String(code) }) };
}

async function readRefusal(response: Response): Promise<ProviderErrorStep> {
  const body = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
  const retryAfterSeconds = Number.parseFloat(response.headers.get("retry-after") ?? "");
  return { ...failure(response.status, body?.error), ...(retryAfterSeconds >= 0 && { retryAfterSeconds }) };
}

/** ZCode retries ten times unless told otherwise. The fake does only when told, and only a server's error. */
async function* postWithRetries(
  endpoint: Endpoint,
  request: ModelRequest,
): AsyncGenerator<ModelEvent, Response> {
  const { ZCODE_MODEL_RETRY_MAX_RETRIES: retries = 0, ZCODE_MODEL_RETRY_BASE_DELAY_MS: delay } =
    endpoint.env ?? {};
  for (let failed = 0; ; failed++) {
    const response = await post(endpoint, request);
    if (response.status < 500 || !(failed < Number(retries))) return response;
    yield { ...(await readRefusal(response)), type: "retry", delayMs: Number(delay) || undefined };
  }
}

/** A provider names a call, and says nothing of its work. The fake runs no command, but knows the harmless ones. */
function withWork(call: ToolCall): ScriptedCall {
  const { name, input } = call;
  if (name === "Agent")
    return { ...call, type: "tool", subagent: { background: input.run_in_background as boolean } };
  const work = name === "Bash" ? harmlessCall(String(input.command)) : undefined;
  return { ...work, ...(work?.progress && { durationMs: COMMAND_MS }), ...call, type: "tool" };
}

async function* readStream(body: ReadableStream<Uint8Array>): AsyncGenerator<ModelEvent> {
  const arrived: StreamEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(JSON.parse(data)) });
  const calls = new Map<number, ToolCall & { json: string }>();
  let usage: WireUsage = {};
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    parser.feed(text);
    for (const event of arrived.splice(0)) {
      const call = "index" in event ? calls.get(event.index) : undefined;
      if (event.type === "error") return yield failure(ERROR_STATUS[event.error.type] ?? 500, event.error);
      if (event.type === "message_stop") {
        const { input_tokens: inputTokens = 0, output_tokens: outputTokens = 0 } = usage;
        return yield { type: "usage", inputTokens, outputTokens };
      }
      if (event.type === "message_start") usage = event.message.usage;
      else if (event.type === "message_delta") usage = { ...usage, ...event.usage };
      else if (event.type === "content_block_start" && event.content_block.type === "tool_use") {
        calls.set(event.index, { ...event.content_block, json: "" });
      } else if (event.type === "content_block_stop" && call) {
        yield withWork({ id: call.id, name: call.name, input: JSON.parse(call.json || "{}") });
      } else if (event.type === "content_block_delta") {
        const { delta } = event;
        if (delta.type === "text_delta") yield { type: "text", delta: delta.text };
        else if (delta.type === "thinking_delta") yield { type: "reasoning", delta: delta.thinking };
        else if (call && delta.type === "input_json_delta") call.json += delta.partial_json;
      }
    }
  }
  throw new Error("The stream ended before message_stop.");
}

/** Undefined unless the endpoint is a loopback address. */
export function httpModel(endpoint: Endpoint): Model | undefined {
  if (!isLoopback(endpoint.baseUrl)) return undefined;
  return {
    async *respond(request: ModelRequest): AsyncGenerator<ModelEvent> {
      let hasSpoken = false;
      try {
        const response = yield* postWithRetries(endpoint, request);
        if (!response.ok || !response.body) return yield await readRefusal(response);
        for await (const event of readStream(response.body)) {
          hasSpoken ||= event.type === "text";
          yield event;
        }
      } catch {
        request.signal.throwIfAborted();
        if (hasSpoken) yield { type: "interruption", id: "", step: { type: "broken-stream" } };
        else yield failure(0, { message: "Network connection failed for the provider request." });
      }
    },
  };
}
