import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scriptedModel } from "../script/scripted-model.ts";
import { httpModel } from "./http-model.ts";
import { whyUnservable } from "./portable.ts";
import { serveModel } from "./serve.ts";

const scriptOf = (...turns) => ({ formatVersion: 1, turns: turns.map((steps) => ({ steps })) });
const say = (text) => ({ type: "text", text });
const read = { type: "tool", name: "Read", input: { file_path: "a.txt" } };
const clientOf = (baseUrl) => httpModel({ baseUrl, apiKey: "key", modelId: "m" });

async function serve(script) {
  const served = await serveModel(script);
  onTestFinished(() => served.close());
  const post = (body, headers) =>
    fetch(`${served.url}/v1/messages`, {
      method: "POST",
      headers,
      body: JSON.stringify({ model: "m", ...body }),
    });
  return { ...served, post };
}

async function hear(model, messages, signal = new AbortController().signal) {
  const events = [];
  for await (const event of model.respond({ messages, tools: ["Read"], source: "main_turn", signal })) {
    events.push(event);
  }
  return events;
}

async function playTurn(model) {
  const messages = [{ role: "user", text: "go" }];
  const heard = [];
  for (;;) {
    const events = await hear(model, messages);
    heard.push(...events.map(({ id, ...event }) => event));
    const toolCalls = events.filter(({ type }) => type === "tool");
    if (toolCalls.length === 0) return heard;
    messages.push({ role: "assistant", text: "", toolCalls });
    messages.push(...toolCalls.map(({ id }) => ({ role: "tool", callId: id, output: "ok", isError: false })));
  }
}

test("any turn sounds the same over HTTP as straight from the script", async () => {
  const text = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 3 });
  const step = fc.oneof(
    fc.record({ type: fc.constantFrom("text", "reasoning"), text }),
    fc.record({ type: fc.constant("tool"), name: fc.constant("Write"), input: fc.record({ content: text }) }),
    fc.record({ type: fc.constant("usage"), inputTokens: fc.nat(), outputTokens: fc.nat() }),
    fc.constantFrom(401, 429, 529).map((status) => ({ type: "error", status, code: "1302", message: "慢" })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
      const { url } = await serve(scriptOf(steps));
      expect(await playTurn(clientOf(url))).toEqual(await playTurn(scriptedModel(scriptOf(steps))));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("streams the events of the Messages API in their order", async () => {
  const { post } = await serve(scriptOf([say(["a", "b"]), read, read]));
  const stream = await (await post({ stream: true, messages: [{ role: "user", content: "go" }] })).text();
  const block = (deltas) => `content_block_start ${"content_block_delta ".repeat(deltas)}content_block_stop`;
  expect(stream.match(/(?<=^event: ).*/gm).join(" ")).toBe(
    `message_start ${block(2)} ${block(1)} ${block(1)} message_delta message_stop`,
  );
  expect(stream).toContain('"stop_reason":"tool_use"');
});

test("answers whole, past a large system prompt, reminders and side calls", async () => {
  const first = [{ type: "reasoning", text: ["h", "m"] }, say(["a", "b"]), read];
  const { post, visits, url } = await serve(scriptOf([...first, say("after")], [say("second turn")]));
  const reminder = { type: "text", text: "<system-reminder>the date</system-reminder>" };
  const messages = [{ role: "user", content: [{ type: "text", text: "go" }, reminder] }];
  const ask = async (body, headers) => (await post({ messages, ...body }, headers)).json();

  expect((await ask({}, { "x-zcode-query-source": "session_title" })).content[0].text).toBe("Scripted");
  expect((await ask({ system: "Write a title." })).content[0].text).toBe("Scripted");
  await ask({}, { "x-zcode-query-source": "a_purpose_of_a_later_build" });
  expect((await fetch(`${url}/api/v1/client/configs`)).status).toBe(404);
  expect((await post({ messages: 7 })).status).toBe(400);
  expect(visits.turnCalls).toBe(0);

  const turn = { system: "title ".repeat(1e6), tools: [{ name: "Read" }, { name: "Bash" }] };
  const reply = await ask(turn);
  expect(reply).toMatchObject({
    content: [{ thinking: "hm" }, { text: "ab" }, { type: "tool_use", name: "Read", input: read.input }],
    stop_reason: "tool_use",
    usage: { input_tokens: 100, output_tokens: 10 },
  });
  const result = { type: "tool_result", tool_use_id: reply.content[2].id, content: [] };
  messages.push(reply, { role: "user", content: [result, reminder] }, { role: "system", content: "note" });
  expect((await ask(turn)).content).toEqual([say("after")]);
  expect(visits).toEqual({ turnCalls: 2, tools: new Set(["Read", "Bash"]), byFake: false });
});

test("tells words that steer a turn from the prompt of the next", async () => {
  const model = clientOf((await serve(scriptOf([read, say("goes on")], [say("next turn")]))).url);
  const prompt = { role: "user", text: "go" };
  const [call] = await hear(model, [prompt]);
  const history = [
    prompt,
    { role: "assistant", text: "", toolCalls: [call] },
    { role: "tool", callId: call.id, output: "", isError: false },
  ];
  expect((await hear(model, [...history, { role: "user", text: "x", steering: true }]))[0].delta).toBe(
    "goes on",
  );
  expect((await hear(model, [...history, { role: "user", text: "x" }]))[0].delta).toBe("next turn");
});

test.each([
  [{ type: "error", status: 429, code: "1302", message: "Slow down", retryAfterSeconds: 2 }],
  [{ type: "error", status: 0, message: "Network connection failed for the provider request." }],
])("carries the refusal %j", async (error) => {
  expect(await playTurn(clientOf((await serve(scriptOf([error]))).url))).toEqual([error]);
});

test("refuses a session's repeat of a failed call at once, and keeps the next turn for a new session", async () => {
  const limit = { type: "error", status: 429, code: "1302", message: "Slow down" };
  const { post } = await serve(scriptOf([say("false start"), limit], [say("second try")]));
  const turn = { stream: true, tools: [{ name: "Read" }], messages: [{ role: "user", content: "go" }] };
  const ask = (session) => post(turn, { "x-session-id": session });

  expect(await (await ask("one")).text()).toMatch(/false start.*event: error/s);
  const repeat = await ask("one");
  expect([repeat.status, (await repeat.json()).error.code]).toEqual([429, "1302"]);
  expect(await (await ask("two")).text()).toContain("second try");
});

test("an abort ends a response that is waiting", async () => {
  const { url } = await serve(scriptOf([say("a"), { type: "delay", ms: 600_000 }]));
  const controller = new AbortController();
  const request = { messages: [{ role: "user", text: "go" }], tools: [], source: "main_turn" };
  const events = clientOf(url).respond({ ...request, signal: controller.signal });
  expect((await events.next()).value).toEqual({ type: "text", delta: "a" });
  controller.abort();
  await expect(events.next()).rejects.toThrow("aborted");
});

test("has no model for an address that is not loopback, and follows no redirect", async () => {
  for (const url of [
    "https://provider.invalid",
    "http://127.0.0.1.invalid",
    "http://localhost@a.invalid",
    "",
  ]) {
    expect(clientOf(url)).toBeUndefined();
  }
  const { url, visits } = await serve(scriptOf([say("a")]));
  const redirector = createServer((_, response) =>
    response.writeHead(307, { location: `${url}/v1/messages` }).end(),
  );
  await once(redirector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => redirector.close().closeAllConnections());
  const events = await playTurn(clientOf(`http://127.0.0.1:${redirector.address().port}`));
  expect([events[0].status, visits.turnCalls]).toEqual([307, 0]);
});

test("names what only the fake can play, so that a real ZCode never runs a scripted command", () => {
  expect(whyUnservable(scriptOf([say("a"), read, { type: "todos", todos: [] }]))).toBeUndefined();
  expect(whyUnservable(scriptOf([{ ...read, name: "Bash" }]))).toBe("scripts what Bash does");
  const delegating = (command) => ({
    type: "subagent",
    steps: [],
    report: [{ type: "tool", name: "Bash", input: { command } }],
  });
  expect(whyUnservable(scriptOf([delegating("mkdir out")]))).toBeUndefined();
  expect(whyUnservable(scriptOf([delegating("make")]))).toBe("scripts what Bash does");
  expect(whyUnservable(scriptOf([{ ...read, error: "no" }]))).toBe("scripts what Read does");
  expect(whyUnservable(scriptOf([{ type: "fault", fault: "crash" }]))).toBe("needs a scripted fault step");
});

test("hears steering that ZCode has folded into a tool result or a system message", async () => {
  const { post } = await serve({ formatVersion: 1, turns: [{ when: "left", steps: [say("turning")] }] });
  const words = "The user sent a new message while you were working:\nGo left\n\nAddress it.";
  const result = (content) => ({
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "c", content }],
  });
  for (const messages of [
    [result(`ok\n\n<system-reminder>\n${words}\n</system-reminder>`)],
    [result("ok"), { role: "system", content: words }],
  ]) {
    expect((await (await post({ messages, tools: [{ name: "Read" }] })).json()).content).toEqual([
      say("turning"),
    ]);
  }
});
