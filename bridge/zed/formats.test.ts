import { expect, test } from "vitest";
import { FORMATS } from "./formats.ts";

test("numbers parallel tool calls that come without an index", () => {
  const events = FORMATS.x_ai.events();
  const indexes = [{ id: "a" }, { function: { arguments: "{}" } }, { id: "b" }, { id: "b" }].map(
    (call) =>
      events.parse({ choices: [{ delta: { tool_calls: [call] } }] }).choices[0].delta.tool_calls[0].index,
  );
  expect(indexes).toEqual([0, 0, 1, 1]);
});

test.for([
  [
    "anthropic",
    { type: "content_block_delta", index: 2, delta: { type: "signature_delta", signature: "s" } },
  ],
  [
    "anthropic",
    { type: "content_block_start", index: 0, content_block: { type: "redacted_thinking", data: "d" } },
  ],
  ["anthropic", { type: "message_delta", delta: { stop_reason: "max_tokens" }, usage: { output_tokens: 9 } }],
  ["open_ai", { type: "response.reasoning_summary_text.delta", item_id: "r", output_index: 0, delta: "Hm" }],
  ["x_ai", { choices: [{ index: 0, delta: { reasoning_content: "Hm" }, finish_reason: null }] }],
  ["x_ai", { choices: [], usage: { prompt_tokens: 1, completion_tokens: 2, total_tokens: 3 } }],
  ["google", { usageMetadata: { totalTokenCount: 3 } }],
  [
    "google",
    {
      candidates: [
        {
          content: {
            role: "model",
            parts: [{ functionCall: { name: "f", args: {} }, thoughtSignature: "s" }],
          },
        },
      ],
    },
  ],
])("keeps the reasoning, signatures and usage of %s as they are", ([format, event]) => {
  expect(FORMATS[format].events().parse(event)).toEqual(event);
});

test("a prompt that Gemini blocks is a whole reply, not one cut off", () => {
  const event = FORMATS.google.events().parse({ promptFeedback: { blockReason: "SAFETY" } });
  expect(FORMATS.google.last.safeParse(event).success).toBe(true);
});

test.for([
  ["claude-opus-5", "adaptive"],
  ["GLM-5.3", "enabled"],
])("an effort reaches %s with thinking of type %s", ([model, type]) => {
  const request = { thinking: { type: "adaptive" }, output_config: { effort: "low" } };
  expect(FORMATS.anthropic.request(request, model).body).toMatchObject({ ...request, thinking: { type } });
});
