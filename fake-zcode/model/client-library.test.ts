// The scripted model, called through the library that ZCode itself uses.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { serveModel } from "./serve.ts";

const say = (text) => ({ type: "text", text });
const read = { type: "tool", name: "Read", input: { file_path: "a.txt" } };
const tools = { Read: { inputSchema: jsonSchema({ type: "object" }), execute: async () => "contents" } };

async function serve(...turns) {
  const { url, close } = await serveModel({ formatVersion: 1, turns });
  onTestFinished(close);
  const model = createAnthropic({ baseURL: `${url}/v1`, apiKey: "key" })("GLM-5.2");
  const call = { model, tools, maxOutputTokens: 100, maxRetries: 0, stopWhen: stepCountIs(5), onError() {} };
  return { url, call };
}

test.each([
  ["streamed", streamText],
  ["whole", generateText],
])("a turn with thinking, a tool call and usage is understood when %s", async (_, ask) => {
  const usage = { type: "usage", inputTokens: 7, outputTokens: 3 };
  const steps = [{ type: "reasoning", text: ["h", "m"] }, say("先"), read, say(["a", "b"]), usage];
  const { call } = await serve({ steps });
  expect(await (await ask({ ...call, prompt: "go" })).steps).toMatchObject([
    { reasoningText: "hm", text: "先", toolCalls: [{ toolName: "Read", input: read.input }] },
    // The library warns, and leaves thinking out of the next request, if it has no signature.
    { text: "ab", finishReason: "stop", usage: { inputTokens: 7, outputTokens: 3 }, warnings: [] },
  ]);
});

test("a refusal has its status, and an error within a stream follows the text", async () => {
  const limit = { type: "error", status: 429, code: "1302", message: "Slow down" };
  const { call } = await serve({ steps: [limit] }, { steps: [say("false start"), limit] });
  await expect(generateText({ ...call, prompt: "go" })).rejects.toMatchObject({
    statusCode: 429,
    message: "Slow down",
  });
  const parts = [];
  for await (const part of streamText({ ...call, prompt: "go" }).fullStream) parts.push(part);
  expect(parts.filter(({ type }) => type === "text-delta" || type === "error")).toMatchObject([
    { text: "false start" },
    { error: { message: "Slow down" } },
  ]);
});

const image = { type: "image", image: "b25l", mediaType: "image/png" };
const omitted = say("[Attached image/png: a.png]\n[Media omitted from provider request.]");

test.each([
  ["an image", [image, say("[Image: source: /tmp/a.png]")]],
  ["two images", [image, image, say("[Image: source: /tmp/a.png]"), say("[Image: source: /tmp/b.png]")]],
  ["an image that the model cannot take", [omitted, say("[Image: source: /tmp/a.png]")]],
])("finds the prompt between a reminder and what ZCode adds for %s", async (_, added) => {
  const { call } = await serve({ when: "Describe", steps: [say("A cat.")] });
  const content = [say("<system-reminder>the date</system-reminder>"), say("Describe it"), ...added];
  expect(await streamText({ ...call, messages: [{ role: "user", content }] }).text).toBe("A cat.");
});

test.each([
  ["/v1/messages/count_tokens", '{"input_tokens":100}'],
  ["/api/v1/unknown", expect.stringContaining("Not found")],
])("a side call to %s leaves its connection fit for a long turn", async (path, answer) => {
  const { url } = await serve({ steps: [say("a"), { type: "delay", ms: 700 }, say("the end")] });
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const messages = [{ role: "user", content: "go" }];
  const body = { model: "m", system: "words ".repeat(100_000), messages, tools: [{ name: "Read" }] };
  const post = async (to, more) => {
    const sent = request(url + to, { method: "POST", agent }).end(JSON.stringify({ ...body, ...more }));
    const [response] = await once(sent, "response");
    return [await text(response), sent.reusedSocket];
  };
  expect(await post(path)).toEqual([answer, false]);
  expect(await post("/v1/messages", { stream: true })).toEqual([expect.stringContaining("the end"), true]);
});
