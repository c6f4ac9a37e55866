// What Zed's parsers require of each message, based on its Rust types, and what Zed reads from an event.

import * as z from "zod";
import type { Format } from "../../../harness/drivers/zed/dialects.ts";
import { holds, type Verdict } from "../../../model/check.ts";
import type { Frame, Json } from "../../../model/transcript.ts";

const [string, int, flag, anyObject] = [z.string(), z.int().min(0), z.boolean(), z.object({})];

function tagged(type: string, shape: z.ZodRawShape = {}): z.ZodObject {
  return z.object({ type: z.literal(type), ...shape });
}

export function parses(schema: z.ZodType, value: unknown, frame: Frame): Verdict {
  const issue = schema.safeParse(value).error?.issues[0];
  return holds(!issue, `what Zed can parse (${issue?.path.join(".")}: ${issue?.message})`, value, frame);
}

export const ACCOUNT = z.object({
  user: z.object({
    id: int,
    id_v2: string,
    legacy_user_id: int,
    username: string,
    github_login: string,
    metrics_id: string,
    avatar_url: string,
    is_staff: z.literal(false),
    has_connected_to_collab_once: flag,
    accepted_tos_at: z.iso.datetime(),
  }),
  feature_flags: z.array(string),
  organizations: z.array(z.object({ id: string, name: string, is_personal: flag })).min(1),
  plans_by_organization: z.record(string, string),
  configuration_by_organization: z.record(
    string,
    z.object({ is_zed_model_provider_enabled: z.literal(true) }),
  ),
  plan: z.object({
    plan_v3: string,
    usage: z.object({ edit_predictions: z.object({ used: int, limit: z.object({ limited: int }) }) }),
    is_account_too_young: z.literal(false),
    has_overdue_invoices: z.literal(false),
  }),
});

export const MODELS = z.object({
  models: z.array(
    z.object({
      display_name: string,
      max_token_count: int,
      max_output_tokens: int,
      supports_tools: flag,
      supports_images: flag,
      supports_thinking: flag,
      supports_max_mode: flag,
      supports_disabling_thinking: flag,
      supports_server_side_compaction: flag,
      is_disabled: z.literal(false),
      supported_effort_levels: z.array(anyObject),
    }),
  ),
  default_model: string,
  recommended_models: z.array(string),
});

// Not `started` or `queued`: they parse, but make the inline assistant discard the reply.
const STATUS = z.union([
  z.literal("stream_ended"),
  z.object({
    failed: z.object({
      code: string,
      message: string,
      request_id: z.uuid(),
      retry_after: z.number().min(0).nullish(),
    }),
  }),
]);

const EVENTS: Record<Format, z.ZodType> = {
  anthropic: z.union([
    tagged("message_start", { message: z.object({ id: string, model: string, usage: anyObject }) }),
    tagged("content_block_start", {
      index: int,
      content_block: z.object({ type: z.enum(["text", "thinking", "redacted_thinking", "tool_use"]) }),
    }),
    tagged("content_block_delta", {
      index: int,
      delta: z.object({
        type: z.enum(["text_delta", "thinking_delta", "signature_delta", "input_json_delta"]),
      }),
    }),
    tagged("content_block_stop", { index: int }),
    tagged("message_delta", { delta: anyObject, usage: anyObject }),
    tagged("message_stop"),
    tagged("ping"),
  ]),
  open_ai: z.object({ type: string }),
  x_ai: z.object({
    choices: z.array(
      z.object({
        index: int,
        delta: z.object({ tool_calls: z.array(z.object({ index: int })).nullish() }).nullish(),
      }),
    ),
    usage: z.object({ prompt_tokens: int, completion_tokens: int, total_tokens: int }).nullish(),
  }),
  google: z.object({
    candidates: z.array(
      z.object({
        content: z.object({
          role: z.literal("model"),
          parts: z.array(
            z.union([z.object({ text: string }), z.object({ functionCall: z.object({ name: string }) })]),
          ),
        }),
      }),
    ),
  }),
};

/** Every line of a completion in this format. */
export function linesOf(format: Format): z.ZodType {
  return z.array(z.union([z.strictObject({ status: STATUS }), z.strictObject({ event: EVENTS[format] })]));
}

interface Piece {
  text?: string;
  toolName?: string;
  toolInput?: string;
}

export const READERS: Record<Format, (event: Json) => Piece> = {
  anthropic: ({ delta, content_block }) => ({
    text: delta?.text,
    toolName: content_block?.name,
    toolInput: delta?.partial_json,
  }),
  open_ai: (event) => ({ text: event.delta, toolName: event.item?.name, toolInput: event.arguments }),
  x_ai: ({ choices }) => {
    const delta = choices?.[0]?.delta;
    const call = delta?.tool_calls?.[0]?.function;
    return { text: delta?.content, toolName: call?.name, toolInput: call?.arguments };
  },
  google: ({ candidates }) => {
    const { text, functionCall } = candidates?.[0]?.content?.parts?.[0] ?? {};
    return { text, toolName: functionCall?.name, toolInput: JSON.stringify(functionCall?.args) };
  },
};
