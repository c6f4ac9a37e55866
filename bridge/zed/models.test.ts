import { expect, test } from "vitest";
import { listModels, namedModel, zcodeModels } from "./models.ts";

const zai = {
  id: "zai",
  name: "Z.AI",
  kind: "anthropic",
  baseUrl: "https://provider.invalid/api/anthropic/",
  apiKey: "zai-key",
  models: [
    { id: "big", maxOutputTokens: 128_000, supportsImages: true },
    { id: "small", maxOutputTokens: 4096 },
  ],
};

const named = (option, env = {}) => namedModel(option, (name) => env[name], [zai]);

test.for(["", "/", "/v1", "/v1/"])("an Anthropic base URL that ends in '%s' gets one /v1", (end) => {
  const [model] = zcodeModels({ ...zai, baseUrl: `https://provider.invalid${end}` });
  expect(model.upstream.baseUrl).toBe("https://provider.invalid/v1");
});

test("a model's name may hold slashes and colons, and its window may follow", () => {
  expect(named("lmstudio/org/qwen:8b@q4=8192")).toMatchObject({
    name: "org/qwen:8b@q4",
    contextWindow: 8192,
  });
});

test.for([
  ["gpt-5", {}, "Choose UPSTREAM from anthropic, openai"],
  ["constructor/m", {}, "Choose UPSTREAM"],
  ["ollama/m=8k", {}, "UPSTREAM/MODEL[=CONTEXT]"],
  ["openai/m", {}, "Set OPENAI_API_KEY"],
  ["ollama/m", { OLLAMA_BASE_URL: "localhost:11434" }, "OLLAMA_BASE_URL is not an http or https URL"],
  ["anthropic/m", { ANTHROPIC_API_KEY: "zai-key" }, "holds ZCode's key for provider.invalid"],
  ["anthropic/m", { ANTHROPIC_API_KEY: `${"0a".repeat(16)}.Unsaved` }, "holds a key from Z.AI"],
  ["anthropic/m", { ANTHROPIC_API_KEY: "sk-ant-1", ANTHROPIC_BASE_URL: zai.baseUrl }, "a key from Anthropic"],
  ["openai/m", { OPENAI_API_KEY: "sk-proj-1", OPENAI_BASE_URL: "https://api.x.ai/v1" }, "a key from OpenAI"],
])("refuses --model %s with %j", ([option, env, cause]) => {
  expect(() => named(option, env)).toThrow(cause);
});

test("ZCode's key may go to the host that it belongs to", () => {
  const env = { ANTHROPIC_API_KEY: zai.apiKey, ANTHROPIC_BASE_URL: zai.baseUrl };
  expect(named("anthropic/m", env).upstream.headers["x-api-key"]).toBe(zai.apiKey);
});

test("a provider's and a model's own headers are sent, and replace the usual ones", () => {
  const models = [{ id: "m", headers: { "X-Route": "fast" } }];
  const [{ upstream }] = zcodeModels({ ...zai, headers: { Authorization: "Basic own" }, models });
  expect(upstream.headers).toMatchObject({
    authorization: "Basic own",
    "x-route": "fast",
    "x-api-key": "zai-key",
  });
});

test("offers thinking only where Zed's budget fits the output, and leaves room for input", () => {
  expect(listModels([...zcodeModels(zai), named("ollama/m=8000")]).models).toMatchObject([
    { id: "zai/big", max_output_tokens: 32_000, supports_thinking: true, supports_images: true },
    { id: "zai/small", max_output_tokens: 4096, supports_thinking: false, supports_images: false },
    { id: "ollama/m", max_token_count: 8000, max_output_tokens: 2000, supports_thinking: false },
  ]);
});

const efforts = (model) => {
  const [{ supported_effort_levels: levels, supports_disabling_thinking: canStop }] = listModels([
    model,
  ]).models;
  return [
    ...(canStop ? ["off"] : []),
    ...levels.map(({ value, is_default }) => (is_default ? `[${value}]` : value)),
  ].join(" ");
};

test.for([
  ["claude-opus-5", "low medium [high] xhigh max"],
  ["claude-fable-5-1", "low medium [high] xhigh max"],
  ["claude-opus-4-7", "off low medium [high] xhigh max"],
  ["claude-sonnet-4-6", "off low medium [high] max"],
  ["claude-haiku-4-5-20251001", "off"],
  ["claude-sonnet-4-20250514", "off"],
  ["claude-3-7-sonnet-20250219", "off"],
])("%s has the efforts: %s", ([name, expected]) => {
  expect(efforts(named(`anthropic/${name}`, { ANTHROPIC_API_KEY: "own" }))).toBe(expected);
});

test.for([
  ["anthropic", ["low", "high", "max"], "low [high] max"],
  ["anthropic", ["disabled", "enabled"], "off"],
  ["openai", ["none", "low", "medium"], "off low [medium]"],
  ["openai-compatible", ["low", "high"], ""],
])("a model of kind %s with ZCode's levels %j has the efforts: %s", ([kind, reasoningLevels, expected]) => {
  expect(efforts(zcodeModels({ ...zai, kind, models: [{ id: "m", reasoningLevels }] })[0])).toBe(expected);
});
