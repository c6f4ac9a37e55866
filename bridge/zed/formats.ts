// The four wire formats that Zed speaks, under Zed's names for them.
import * as z from "zod";
import { fitThinking } from "./thinking.ts";

export type FormatName = "anthropic" | "open_ai" | "x_ai" | "google";

type Json = Record<string, unknown>;

interface Format {
  /** Added to a base URL that does not end in it, as the format's own SDK does. */
  version: string;
  headers(key: string): Record<string, string>;
  /** Where a completion is posted, below the provider's base URL, and Zed's request made fit for it. */
  request(request: Json, model: string): { path: string; body: Json };
  /**
   * The events of one reply that Zed can parse. One that it cannot fails the whole turn, so a vendor's own are dropped,
   * and bookkeeping that Zed requires and compatible providers leave out is filled in.
   */
  events(): z.ZodType;
  /** An event that may be dropped if Zed cannot parse it. Any other was part of the reply, and is damaged. */
  foreign: z.ZodType;
  /** An event that says the reply is whole. */
  last: z.ZodType;
}

const index = z.int().default(0);
const text = z.string().default("");
const anyObject = z.looseObject({});
const absent = z.null().optional();
const usage = anyObject.catch({});

function typed(types: string[], shape: z.ZodRawShape = {}): z.ZodObject {
  return z.looseObject({ type: z.literal(types), ...shape });
}

function someElement(element: z.ZodType): z.ZodType {
  return z.array(z.unknown()).refine((items) => items.some((item) => element.safeParse(item).success));
}

const ANTHROPIC_DELTAS = ["text_delta", "thinking_delta", "signature_delta", "input_json_delta"];

const anthropicEvent = z.discriminatedUnion("type", [
  typed(["message_start"], {
    message: z.looseObject({
      id: text,
      model: text,
      type: z.string().default("message"),
      role: z.literal("assistant").catch("assistant"),
      content: z.array(z.unknown()).catch([]),
      usage,
    }),
  }),
  typed(["content_block_start"], {
    index,
    content_block: z.discriminatedUnion("type", [
      typed(["text"], { text }),
      typed(["thinking"], { thinking: text }),
      typed(["tool_use"], { input: anyObject.catch({}) }),
      typed(["redacted_thinking"]),
    ]),
  }),
  typed(["content_block_delta"], {
    index,
    delta: typed(ANTHROPIC_DELTAS),
  }),
  typed(["content_block_stop"], { index }),
  typed(["message_delta"], { usage }),
  typed(["message_stop", "ping"]),
]);

const responsesEvent = z.looseObject({ type: z.string().startsWith("response.") });

const chatEvent = z.looseObject({
  choices: z.array(
    z.looseObject({
      index,
      delta: z.looseObject({ tool_calls: z.array(anyObject).nullish() }).nullish(),
    }),
  ),
  usage: z
    .looseObject({ prompt_tokens: z.int(), completion_tokens: z.int(), total_tokens: z.int() })
    .optional()
    .catch(undefined),
});

/** Zed tells tool calls apart by index, and runs them only if the reply finishes with `tool_calls`. */
function chatEvents(): z.ZodType {
  const callIds = new Set<unknown>();
  return chatEvent.transform((event) => {
    for (const choice of event.choices) {
      for (const call of choice.delta?.tool_calls ?? []) {
        if (call.id) callIds.add(call.id);
        call.index ??= Math.max(callIds.size - 1, 0);
      }
      if (callIds.size > 0 && choice.finish_reason === "stop") choice.finish_reason = "tool_calls";
    }
    return event;
  });
}

const geminiPart = z.union([
  z.looseObject({ text: z.string() }),
  z.looseObject({ inlineData: anyObject }),
  z.looseObject({ functionCall: z.looseObject({ args: anyObject.default({}) }) }),
  z.looseObject({ thought: z.boolean(), thoughtSignature: z.string() }),
]);

// Not loose: safety ratings and citations come in more shapes than Zed knows, and it shows neither.
const geminiEvent = z
  .object({
    candidates: z.array(
      z.object({
        content: z
          .object({
            role: z.literal("model").catch("model"),
            parts: z
              .array(z.unknown())
              .default([])
              .transform((parts) => parts.flatMap((part) => geminiPart.safeParse(part).data ?? [])),
          })
          .prefault({ role: "model" }),
        finishReason: z.string().optional(),
      }),
    ),
    promptFeedback: z.object({ blockReason: z.string().optional() }),
    usageMetadata: anyObject,
  })
  .partial()
  .refine((event) => Object.keys(event).length > 0);

function bearer(key: string): Record<string, string> {
  return key === "" ? {} : { authorization: `Bearer ${key}` };
}

export const FORMATS: Record<FormatName, Format> = {
  anthropic: {
    version: "/v1",
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    request: (request, model) => ({
      path: "/messages",
      body: { ...fitThinking(request, model), model, stream: true },
    }),
    events: () => anthropicEvent,
    foreign: z.union([
      z.object({ delta: z.object({ type: z.string().refine((type) => !ANTHROPIC_DELTAS.includes(type)) }) }),
      z.object({
        type: z
          .string()
          .refine((type) => type !== "content_block_delta")
          .optional(),
        delta: absent,
      }),
    ]),
    last: typed(["message_delta"], { delta: z.object({ stop_reason: z.string() }) }).or(
      typed(["message_stop"]),
    ),
  },
  open_ai: {
    version: "",
    headers: bearer,
    request: (request, model) => ({ path: "/responses", body: { ...request, model, stream: true } }),
    events: () => responsesEvent,
    foreign: z.object({ delta: absent }),
    last: typed(["response.completed", "response.incomplete"]),
  },
  x_ai: {
    version: "",
    headers: bearer,
    request: (request, model) => ({
      path: "/chat/completions",
      // Zed's context meter needs the usage, which this API streams only when asked.
      body: { ...request, model, stream: true, stream_options: { include_usage: true } },
    }),
    events: chatEvents,
    foreign: z.object({ choices: absent }),
    last: z.object({ choices: someElement(z.object({ finish_reason: z.string().min(1) })) }),
  },
  google: {
    version: "/v1beta",
    headers: (key) => ({ "x-goog-api-key": key }),
    request: (request, model) => ({
      path: `/models/${encodeURIComponent(model)}:streamGenerateContent?alt=sse`,
      body: { ...request, model: `models/${model}` },
    }),
    events: () => geminiEvent,
    foreign: z.object({ candidates: absent }),
    last: z.union([
      z.object({ candidates: someElement(z.object({ finishReason: z.string() })) }),
      z.object({ promptFeedback: z.object({ blockReason: z.string() }) }),
    ]),
  },
};
