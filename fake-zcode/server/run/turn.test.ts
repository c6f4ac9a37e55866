import fc from "fast-check";
import { expect, test } from "vitest";
import { HANG, replies, say, TestClient, tool, toolStates } from "../test-client.ts";

const QUOTA = {
  type: "error",
  status: 429,
  code: "1308",
  message: "[1308][Usage limit reached]",
  retryAfterSeconds: 7,
};
const usage = (inputTokens, outputTokens) => ({ type: "usage", inputTokens, outputTokens });

async function running(build, steps, options) {
  const client = new TestClient(build, steps, options);
  await client.open({ mode: "build" });
  await client.call("session/send", { content: "go" });
  await client.seen("turn.started");
  return client;
}

test("a turn's events come in ZCode's order, and the lock is freed only after them", async () => {
  const client = new TestClient("0.18.0", [
    { type: "reasoning", text: "hm" },
    usage(900, 4),
    tool("Bash", { command: "ls" }, { progress: ["a", "b"] }),
    say("ok"),
    usage(950, 6),
  ]);
  await client.open();
  const snapshot = await client.prompt("go", { inputId: "in-1" });
  const names = client.frames.map(({ params }) => params?.reason ?? params?.payload?.kind ?? params?.type);
  expect(names.filter((name) => name && name !== "session.updated").join(" ")).toBe(
    "prompt_started session.titleUpdated turn.started reasoning_delta tool_input_start tool_input_delta tool_input_end tool_call " +
      "scheduled started progress progress result batch tool_result text_delta turn.completed session.titleUpdated prompt_completed",
  );
  expect(client.events.map(({ seq }) => seq)).toEqual(client.events.map((_, index) => index + 1));
  expect(client.payloads("scheduled")).toMatchObject([{ inputOmitted: true, inputByteLength: 16 }]);
  expect(client.payloads("progress").map(({ stdoutTail }) => stdoutTail)).toEqual(["a", "ab"]);
  expect(client.payloads("turn.completed")).toMatchObject([
    { inputId: "in-1", response: "ok", usage: { totalTokens: 1860, modelRequestCount: 2 } },
  ]);
  expect(snapshot.runtime.contextUsage).toMatchObject({ used: 956, size: 1_000_000 });
});

test("a send is refused between turn.completed and prompt_completed", async () => {
  const client = await running("0.17.1", [], { timeScale: 1000 });
  await client.seen("turn.completed");
  await expect(client.prompt()).rejects.toMatchObject({ code: -32010 });
});

test.each(["0.14.8", "0.16.1", "0.18.0"])(
  "session/stop cancels a turn on %s, and keeps what was said",
  async (build) => {
    const client = await running(build, [say("so far"), HANG]);
    await client.seen("text_delta");
    await client.call("session/stop");
    await client.seen("prompt_failed");
    expect(client.payloads("turn.completed")).toMatchObject([
      { resultType: "cancelled", response: "", tokenCount: 0 },
    ]);
    expect(replies(await client.call("session/read"))).toEqual(["so far"]);
  },
);

test("0.16.5 reports completion early, ignores session/stop, takes a send as steering, and obeys v4", async () => {
  const client = await running("0.16.5", [HANG]);
  expect(client.sent("state.updated").map(({ reason }) => reason)).toEqual([
    "prompt_started",
    "prompt_completed",
  ]);
  await client.call("session/stop");
  await client.call("session/send", { content: "lost" });
  expect(client.payloads("turn.steerQueued")).toMatchObject([{ input: "lost" }]);
  expect(await client.command("stop", { expectedForegroundExecutionId: "other" })).toMatchObject({
    status: "noop",
  });
  expect((await client.call("session/read")).projection.status).toBe("running");
  expect(await client.command("stop", {}, "id")).toMatchObject({ status: "accepted" });
  expect(await client.command("stop", {}, "id")).toMatchObject({ status: "duplicate" });
  expect((await client.seen("turn.completed")).params.payload.resultType).toBe("cancelled");
});

test.each([
  ["0.15.0", (client) => client.call("session/steer", { content: "left" })],
  ["0.18.0", (client) => client.command("sendText", { text: "left", requestedDelivery: "guide" })],
])("steering on %s reaches the model within the turn", async (build, steer) => {
  const turns = [
    { steps: [tool("Bash", { command: "make" }), say("ahead")] },
    { when: "left", steps: [say("turned")] },
  ];
  const client = new TestClient(build, [], { script: { formatVersion: 1, turns } });
  client.answers["interaction/requestPermission"] = () => undefined;
  await client.open();
  const done = client.prompt();
  const { id } = await client.seen("interaction/requestPermission");
  await steer(client);
  client.write({ id, result: { decision: "allow" } });
  expect(replies(await done)).toEqual(["", "turned"]);
  expect(client.payloads("turn.started")).toHaveLength(1);
});

test("a provider error fails the turn with its class, and the session stays usable", async () => {
  const client = new TestClient("0.18.0", [], {
    script: { formatVersion: 1, turns: [{ steps: [QUOTA] }, { steps: [say("ok")] }] },
  });
  await client.open();
  expect((await client.prompt()).projection).toMatchObject({
    status: "error",
    lastError: { message: QUOTA.message },
  });
  expect(client.payloads("turn.failed")).toMatchObject([
    {
      error: {
        code: "1308",
        detail: expect.stringMatching(/^Turn execution failed\n/),
        attribution: { statusCode: 429, providerErrorCode: "1308", retryable: false },
      },
    },
  ]);
  expect(client.payloads("session.updated").at(-1)).toMatchObject({
    type: "model_request_failed",
    retryAfterMs: 7000,
  });
  expect((await client.prompt()).projection).not.toHaveProperty("lastError");
});

test("on 0.14.5 a failed turn leaves only a step-start", async () => {
  const client = new TestClient("0.14.5", [QUOTA], { timeScale: 0.01 });
  await client.open();
  const snapshot = await client.prompt();
  expect(snapshot.messages.at(-1).parts.map(({ type }) => type)).toEqual(["step-start"]);
  expect(JSON.stringify(snapshot)).not.toMatch(/error|1308/i);
});

test("where nothing is pushed, a turn is first seen idle, and does not wait to be seen running", async () => {
  const client = new TestClient("0.14.5", [say("hi")]);
  await client.open();
  const [, first] = await Promise.all([
    client.call("session/send", { content: "go" }),
    client.call("session/read"),
  ]);
  expect(first.projection.status).toBe("idle");
  await client.seen("prompt_completed");
  expect(replies(await client.call("session/read"))).toEqual(["hi"]);
});

test("polled deltas are merged, and an unnumbered one comes again", async () => {
  const client = new TestClient("0.14.5+events", [say("a", "b"), HANG]);
  await client.open();
  await client.call("session/send", { content: "go" });
  while (replies(await client.call("session/read"))[0] !== "ab");
  const { events } = await client.call("session/events");
  expect(events.at(-1).payload.delta).toBe("ab");
  expect(events.at(-1)).not.toHaveProperty("seq");
  expect((await client.call("session/events", { afterSeq: events.at(-2).seq })).events).toEqual([
    events.at(-1),
  ]);
});

test("background work starts a turn nobody asked for, which holds no lock", async () => {
  const client = new TestClient("0.18.0", [
    { type: "background", afterMs: 50, steps: [say("report"), HANG] },
  ]);
  await client.open();
  await client.prompt();
  await client.seen("text_delta");
  expect(client.payloads("turn.started")[1]).toMatchObject({ inputSource: "background_task" });
  await client.call("session/stop");
  expect((await client.call("session/read")).projection.status).toBe("running");
  expect(await client.call("session/send", { content: "queued" })).toMatchObject({ accepted: true });
});

test("a background task can be cancelled once", async () => {
  const client = new TestClient("0.15.0", [{ type: "background", afterMs: 600_000, steps: [] }]);
  await client.open();
  const [{ taskId }] = (await client.prompt()).projection.backgroundJobs;
  expect(await client.call("session/cancelBackgroundTask", { taskId })).toMatchObject({ cancelled: true });
  expect(await client.call("session/cancelBackgroundTask", { taskId })).toMatchObject({ cancelled: false });
});

test("a goal keeps the lock after its turn, until it is paused", async () => {
  const client = new TestClient("0.15.0", [say("working")]);
  await client.open();
  expect(await client.call("session/goal", { action: "set", objective: "ship" })).toMatchObject({
    startedTurn: true,
  });
  await client.seen("turn.completed");
  expect((await client.call("session/read")).projection.status).toBe("idle");
  await expect(client.call("session/goal", { action: "show" })).rejects.toThrow(
    "Cannot manage goals while a prompt is running",
  );
  await client.call("session/goal", { action: "pause" });
  await client.seen("goal_continuation_failed");
  expect((await client.call("session/goal", { action: "show" })).response).toBe(
    "Goal paused\nObjective: ship",
  );
});

test.each(["0.15.0", "0.16.1"])(
  "a compaction on %s ends after its reply and shrinks the context",
  async (build) => {
    const client = new TestClient(build, [usage(5000, 1)], { timeScale: 0.1 });
    await client.open();
    await client.prompt();
    expect(await client.call("session/compact")).toMatchObject({ compact: { state: "accepted" } });
    await client.seen("session_compacted");
    expect((await client.call("session/read")).projection.contextUsed).toBeLessThan(100);
  },
);

test("for any deltas and any chunking, the stream and the snapshot hold exactly the text", async () => {
  const deltas = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 8 });
  const chunks = fc.array(fc.integer({ min: 20, max: 400 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(deltas, chunks, async (text, chunkBytes) => {
      const script = { formatVersion: 1, turns: [{ steps: [say(...text)] }], faults: { chunkBytes } };
      const client = new TestClient("0.16.1", [], { script });
      await client.open();
      const snapshot = await client.prompt();
      expect(client.payloads("text_delta").map(({ delta }) => delta)).toEqual(text.filter(Boolean));
      expect([replies(snapshot), toolStates(snapshot)]).toEqual([[text.join("")], []]);
    }),
    { seed: 1, numRuns: 25 },
  );
});
