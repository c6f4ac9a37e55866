import { once } from "node:events";
import { setImmediate as nextTask } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { HANG, replies, say, TestClient } from "../test-client.ts";

const fault = (name, rest) => ({ type: "fault", fault: name, ...rest });
const withFaults = (faults, steps = []) => ({ script: { formatVersion: 1, turns: [{ steps }], faults } });

async function played(steps) {
  const client = new TestClient("0.15.0", steps);
  await client.open();
  await client.call("session/send", { content: "go" });
  await client.seen("prompt_completed");
  return client;
}

test.each([
  ["lose-next-event", "ac"],
  ["repeat-next-event", "abbc"],
  ["delay-next-event", "acb"],
])("%s turns abc into %s, while replay and snapshot stay right", async (name, heard) => {
  const client = await played([say("a"), fault(name), say("b", "c")]);
  const textOf = (events) => events.map(({ payload }) => payload.delta ?? "").join("");
  expect(textOf(client.events)).toBe(heard);
  expect(textOf((await client.call("session/events")).events)).toBe("abc");
  expect(replies(await client.call("session/read"))).toEqual(["abc"]);
});

test("noise is written whole, between frames", async () => {
  const names = [
    "junk-line",
    "non-object-line",
    "invalid-utf8",
    "unknown-event",
    "unknown-request",
    "lose-turn-end",
  ];
  const client = await played([...names.map((name) => fault(name)), fault("huge-frame", { bytes: 200_000 })]);
  expect(client.lines.filter((line) => !line.startsWith("{"))).toEqual([
    expect.stringContaining("log line"),
    "null",
    "42",
    '"text"',
    "[]",
    "\uFFFD".repeat(3),
  ]);
  expect(Math.max(...client.lines.map(({ length }) => length))).toBe(200_000);
  expect([client.payloads("future.event").length, client.sent("future/request").length]).toEqual([1, 1]);
  expect(client.payloads("turn.completed")).toEqual([]);
});

test("a crash delivers what came before it and nothing after", async () => {
  const client = new TestClient("0.18.0", [say("before"), fault("crash"), say("after")]);
  await client.open();
  await client.call("session/send", { content: "go" });
  expect(await client.fake.exited).toEqual({ code: 1, signal: null });
  expect(client.frames.at(-1).params.payload.delta).toBe("before");
});

test("ignoreStop defeats both kinds of stop, but not a close", async () => {
  const client = new TestClient("0.18.0", [], withFaults({ ignoreStop: true }, [HANG]));
  await client.open();
  await client.call("session/send", { content: "go" });
  await client.seen("turn.started");
  await client.call("session/stop");
  await client.command("stop", {});
  expect((await client.call("session/read")).projection.status).toBe("running");
  await client.call("session/close");
  expect((await client.call("session/resume")).projection.status).toBe("idle");
});

test("an unloaded session needs a resume, and a new subscription", async () => {
  const client = await played([say("hi"), fault("unload-after-turn")]);
  await expect(client.call("session/read")).rejects.toThrow(`Session is not active: ${client.sessionId}`);
  expect(await client.call("session/resume")).toMatchObject({ runtime: { eventSeq: 1 } });
  const from = client.frames.length;
  await client.call("session/send", { content: "go" });
  await client.seen("prompt_completed", from);
  expect(client.payloads("turn.started")).toHaveLength(1);
});

test("a slow release is announced after the next prompt's start", async () => {
  const client = new TestClient("0.18.0", [], withFaults({ slowReleaseMs: 60_000 }));
  await client.open();
  await client.call("session/send", { content: "first" });
  await client.seen("turn.completed");
  await vi.waitFor(() => client.call("session/send", { content: "second" }));
  expect(client.sent("state.updated").map(({ reason }) => reason)).toEqual([
    "prompt_started",
    "prompt_started",
  ]);
  expect(client.sent("state.updated").map(({ revision }) => revision)).toEqual([1, 3]);
});

test("a prompt that fails before its start leaves only the lock's notices", async () => {
  const client = new TestClient("0.18.0", [], withFaults({ failBeforeStart: "first" }));
  await client.open();
  await client.call("session/send", { content: "The first" });
  await vi.waitFor(() => expect(client.sent("state.updated").at(-1).reason).toBe("prompt_failed"));
  expect(client.payloads("turn.started")).toEqual([]);
});

test("an idle session is unloaded", async () => {
  const client = new TestClient("0.17.1", [], withFaults({ idleUnloadMs: 5 }));
  await client.open();
  await client.until(({ params }) => params?.state === "unloaded");
  await expect(client.call("session/read")).rejects.toMatchObject({ code: -32004 });
});

test.each([
  ["0.15.0", {}, { code: 143, signal: null }],
  ["0.18.0", { refuseExit: true }, { code: null, signal: "SIGKILL" }],
])("%s with faults %j outlives its stdin", async (build, faults, exit) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { fake } = new TestClient(build, [], withFaults(faults));
  await once(fake.stdin.end(), "end");
  await vi.advanceTimersByTimeAsync(30_000);
  fake.kill("SIGTERM");
  fake.kill("SIGKILL");
  expect(await fake.exited).toEqual(exit);
});

test("a client that does not read holds a long turn back, and then gets all of it", async () => {
  const client = new TestClient("0.15.0", [{ type: "text", text: "x", repeat: 20_000 }]);
  await client.open();
  await client.call("session/send", { content: "go" });
  const stdout = client.fake.stdout.pause();
  await vi.waitFor(() => expect(stdout.writableNeedDrain).toBe(true), 10_000);
  // A fake that was not held back would write a batch in every few turns of the event loop.
  for (let turn = 0; turn < 100; turn++) await nextTask();
  expect(stdout.readableLength + stdout.writableLength).toBeLessThan(300_000);
  client.fake.stdout.resume();
  await client.seen("turn.completed");
  expect(client.payloads("text_delta")).toHaveLength(20_000);
});

test("a killed fake leaves no timer", async () => {
  const timers = () => process.getActiveResourcesInfo().filter((name) => name === "Timeout").length;
  const client = new TestClient("0.18.0", [{ type: "delay", ms: 600_000 }]);
  await client.open();
  await client.call("session/send", { content: "go" });
  await client.seen("turn.started");
  const before = timers();
  client.fake.kill();
  // The idle timer and the scripted delay.
  expect(before - timers()).toBe(2);
});
