import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { HANG, replies, say, TestClient, tool } from "../test-client.ts";

const FAST = { timeScale: 0.01 };
const usage = (inputTokens) => ({ type: "usage", inputTokens, outputTokens: 10 });
const finishes = ({ messages }) => messages.flatMap(({ info }) => info.finish ?? []);
const write = tool("Write", { file_path: "a.txt", content: "a" });

async function opened(steps, { build = "0.18.0", mode = "build", ...options } = {}) {
  const client = new TestClient(build, steps, { ...FAST, ...options });
  await client.open({ mode });
  return client;
}

test.each([
  [{ type: "compaction" }, ["stop", "completed", "stop"]],
  [{ type: "compaction", overflow: true }, ["other", "completed", "stop"]],
  [{ type: "output-limit" }, ["length", "stop"]],
  [{ type: "stop-hook" }, ["stop", "stop"]],
  [{ type: "broken-stream" }, ["stream_recovery_discarded", "stop"]],
])("%j stores a finished message, and the turn goes on", async (step, stored) => {
  const client = await opened([say("before"), step, say("after")]);
  expect(finishes(await client.prompt())).toEqual(stored);
  expect(client.payloads("turn.completed")).toMatchObject([{ response: "after" }]);
});

test("a broken stream's text is counted, and never stored", async () => {
  const client = await opened([say("错"), { type: "broken-stream" }, say("right")]);
  expect(replies(await client.prompt()).join("")).toBe("right");
  expect(client.payloads("streamRecovery.updated")).toContainEqual(
    expect.objectContaining({ discardedTextBytes: 3 }),
  );
  expect(new Set(client.payloads("text_delta").map((delta) => delta.assistantMessageId)).size).toBe(2);
});

test("each retry is a failure, a wait and a new attempt", async () => {
  const client = await opened([
    { type: "retry", status: 529, message: "Busy", attempts: 2, delayMs: 5 },
    say("ok"),
  ]);
  await client.prompt();
  const statuses = client
    .payloads("session.updated")
    .filter((event) => event.type && event.querySource === "main_turn");
  expect(statuses.map(({ type, attempt }) => `${type.split("_").at(-1)} ${attempt}`).join()).toBe(
    "started 1,failed 1,scheduled 1,started 2,failed 2,scheduled 2,started 3,completed 3",
  );
});

test("the usage of /compact is that of its request, and only the snapshot has the new fill", async () => {
  const turns = [
    { when: "/compact", steps: [usage(174_000), { type: "compaction", tokensAfter: 9000 }] },
    { steps: [usage(170_000)] },
  ];
  const client = await opened([], { script: { formatVersion: 1, turns } });
  await client.prompt();
  expect((await client.prompt("/compact")).runtime.contextUsage.used).toBe(9000);
  expect(client.payloads("turn.completed").at(-1).usage.inputTokens).toBe(174_000);
});

test("a read numbers the deltas that wait, and a later delta leaves that number unused", async () => {
  const client = await opened([say("a", "b"), { type: "delay", ms: 300 }, say("c"), HANG]);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  await client.call("session/send", { content: "go" });
  await client.seen("text_delta");
  const { runtime, messages } = await client.call("session/read");
  expect(messages.at(-1).parts.map(({ type }) => type)).toEqual(["step-start"]);
  await vi.advanceTimersByTimeAsync(1000);
  await client.until(({ params }) => params?.payload?.delta === "bc");
  expect(client.events.slice(-2).map(({ seq }) => seq)).toEqual([runtime.eventSeq - 1, runtime.eventSeq + 1]);
});

test("a command that fails is a success with an exit code", async () => {
  const client = await opened([tool("Bash", { command: "ls" }, { output: "no", exitCode: 2 })]);
  await client.prompt();
  expect(client.payloads("result")[0].result).toMatchObject({
    success: true,
    content: "Exit code 2\nno",
    perf: { detail: { command: { exitCode: 2 } } },
  });
});

test("Edit matches across CRLF and keeps it", async () => {
  const edit = tool("Edit", { file_path: "a.txt", old_string: "a\nb", new_string: "x\ny" });
  const client = await opened([tool("Read", { file_path: "a.txt" }), say("."), edit], { mode: "yolo" });
  const file = join(client.workspace.workspacePath, "a.txt");
  writeFileSync(file, "a\r\nb\r\nc\r\n");
  await client.prompt();
  expect(readFileSync(file, "utf8")).toBe("x\r\ny\r\nc\r\n");
});

test("a sub-agent outlives its turn whatever its call says, asks on its parent's session, and its end starts a turn", async () => {
  const client = await opened([
    { type: "subagent", background: false, steps: [write, say("done")], report: [say("reported")] },
  ]);
  client.answers["interaction/requestPermission"] = () => undefined;
  await client.prompt();
  const { id, params } = await client.seen("interaction/requestPermission");
  expect(params).toMatchObject({ sessionId: client.sessionId, origin: { kind: "subagent" } });
  expect(params.turnId).not.toBe(client.events.at(0).turnId);
  client.write({ id, result: { decision: "allow" } });
  await client.until(({ params }) => params?.payload?.response === "reported");
  expect(client.payloads("result").at(-1)).toMatchObject({
    toolCallId: `tool_subagent_${params.origin.agentId}_${params.toolCallId}`,
    childToolCallId: params.toolCallId,
    background: true,
  });
  expect(client.payloads("text_delta").map(({ delta }) => delta)).toEqual(["reported"]);
});

test.each([
  ["0.16.5", ["interactive", "subagent_child"]],
  ["0.17.1", ["interactive"]],
])("on %s a sub-agent's answer is its call's result, and the list holds %j", async (build, kinds) => {
  const client = await opened([{ type: "subagent", steps: [say("found")] }], { build });
  await client.call("session/send", { content: "go" });
  await client.seen("turn.completed");
  expect(client.payloads("result")[0].result.content).toBe("found");
  const { result } = await client.request("session/list", {});
  expect(result.sessions.map(({ sessionKind }) => sessionKind)).toEqual(kinds);
});

test("a script can fail a method, and send a frame and a request of its own", async () => {
  const steps = [
    { type: "fault", fault: "frame", frame: { method: "odd/frame" } },
    { type: "fault", fault: "request", method: "odd/request", params: { a: 1 } },
  ];
  const faults = { failMethods: [{ method: "session/send", code: -32050, times: 1 }] };
  const client = await opened([], { script: { formatVersion: 1, turns: [{ steps }], faults } });
  const { sessionId } = client;
  expect((await client.request("session/send", { sessionId, content: "go" })).error.code).toBe(-32050);
  await client.call("session/send", { content: "go" });
  expect((await client.seen("odd/request")).params).toEqual({ sessionId, a: 1 });
  expect(client.frames).toContainEqual({ method: "odd/frame" });
});
