import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { BUILDS, startFakeZCode } from "../index.ts";
import { configuredHome, replies, say, scratchFolder, TestClient, tool } from "./test-client.ts";

const ALL_METHODS = [...new Set(BUILDS.flatMap(({ methods }) => methods))];
const PREFERENCES = "session/requestRuntimePreferences";

describe.each(BUILDS)("$id", (build) => {
  test("answers exactly the methods of its record, with strict params", async () => {
    const client = new TestClient(build.id);
    const { result } = await client.request("v4/command", {});
    expect(result?.reasonCode).toBe(
      build.methods.includes("v4/command") ? "proto.invalidPayload" : undefined,
    );
    for (const method of [
      ...ALL_METHODS.filter((name) => name !== "v4/command"),
      "initialize",
      "constructor",
    ]) {
      const { error } = await client.request(method, { unknownKey: 1 });
      const invalid = method.startsWith("v4/") ? -32603 : -32602;
      expect([method, error.code]).toEqual([method, build.methods.includes(method) ? invalid : -32601]);
    }
  });

  test("runs a turn that another process can list, resume and go on with", async () => {
    const env = configuredHome(build.id);
    const script = {
      formatVersion: 1,
      turns: [{ steps: [say("你", "好"), tool("Glob", {}), say("!")] }, { steps: [say("again")] }],
    };
    const options = { env, script, timeScale: build.methods.includes("session/subscribe") ? 1 : 0.01 };
    const first = new TestClient(build.id, [], options);
    await first.open();
    expect(replies(await first.prompt("a title"))).toEqual(["你好", "!"]);

    const second = new TestClient(build.id, [], { ...options, cwd: first.cwd });
    const { result } = await second.request("session/list", { workspace: first.workspace });
    expect(result.sessions).toMatchObject([{ sessionId: first.sessionId, title: "a title" }]);
    second.sessionId = first.sessionId;
    await expect(second.call("session/read")).rejects.toMatchObject({ code: -32004 });
    await second.call("session/resume");
    await second.request("session/subscribe", {
      sessionId: first.sessionId,
      deliveryKind: "desktop-continuous",
    });
    let runtimeModel: object | undefined;
    if (build.quirks.includes("resume-needs-runtime-model")) {
      await expect(second.prompt()).rejects.toMatchObject({
        code: -32031,
        data: { code: "ZCODE_RUNTIME_MODEL_UNAVAILABLE" },
      });
      const provider = {
        providerId: "p",
        kind: "anthropic",
        apiKey: { source: "inline", value: "k" },
        models: [{ modelId: "m" }],
      };
      runtimeModel = { revision: "1", generatedAt: 1, model: { providerId: "p", modelId: "m" }, provider };
    }
    expect(replies(await second.prompt("more", { runtimeModel }))).toEqual(["你好", "!", "again"]);
  });
});

test("the envelope is refused in ZCode's words, and a last unterminated line is still handled", async () => {
  const fake = startFakeZCode({ build: "0.16.1" });
  const invalid = [
    '{"jsonrpc":"2.0","id":2,"method":"session/list"}',
    '{"id":null,"method":"x"}',
    '{"id":3}',
    "[]",
  ];
  fake.stdin.end(
    ["not-json", "", ...invalid, '{"method":"session/stop"}', '{"id":1,"method":"bogus","params":{}}'].join(
      "\r\n",
    ),
  );
  const lines = (await text(fake.stdout)).trim().split("\n");
  expect(lines[0]).toBe('{"error":{"code":-32700,"message":"Parse error"},"id":"parse-error"}');
  expect(lines.slice(1, -1).map((line) => JSON.parse(line))).toMatchObject(
    invalid.map(() => ({ id: "invalid-message", error: { code: -32600 } })),
  );
  expect(lines.at(-1)).toBe('{"error":{"code":-32601,"message":"Method not found: bogus"},"id":1}');
  expect(await fake.exited).toEqual({ code: 0, signal: null });
});

test.each([
  ["0.15.0", "Invalid params"],
  [
    "0.17.1",
    'Invalid params — workspace: Invalid input: expected object, received undefined; (root): Unrecognized key: "cwd"',
  ],
])("%s words bad params as it was observed to", async (build, message) => {
  const { error } = await new TestClient(build).request("session/create", { cwd: "/" });
  expect(error).toMatchObject({ code: -32602, message, data: { name: "ZodError" } });
});

test.each([
  ["0.16.9", "0.17.1", "session/list", { includeArchived: true }],
  ["0.15.2", "0.15.0", "session/resume", { sessionId: "s", toolAllowlist: [] }],
  ["0.16.9", "0.16.5", "session/setMode", { sessionId: "s", mode: "guarded" }],
  [
    "0.16.9",
    "0.16.5",
    "session/setModel",
    { sessionId: "s", model: { providerId: "p", modelId: "m", options: {} } },
  ],
])("%s takes what %s rejects in %s", async (accepting, rejecting, method, params) => {
  expect((await new TestClient(accepting).request(method, params)).error?.code).not.toBe(-32602);
  expect((await new TestClient(rejecting).request(method, params)).error.code).toBe(-32602);
});

test("an unanswered preferences request holds the queue, then fails the create", async () => {
  const client = new TestClient("0.16.1", [], { timeScale: 0.002 });
  client.answers[PREFERENCES] = () => undefined;
  const create = client.request("session/create", { workspace: client.workspace });
  await client.request("session/list");
  expect((await create).error).toEqual({
    code: -32022,
    message: `Client request timed out: ${PREFERENCES}`,
    data: { timeoutMs: 30 },
  });
  expect(client.frames.map(({ id }) => id)).toEqual(["server-1", 1, 2]);
});

test("an empty preferences answer fails the create as it did on the real 0.17.1", async () => {
  const client = new TestClient("0.17.1");
  client.answers[PREFERENCES] = () => ({});
  await expect(client.open()).rejects.toMatchObject({ code: -32603, data: { name: "ZodError" } });
  expect(client.sent("startup/storageState").map(({ phase }) => phase)).toEqual([
    "checking",
    "checking",
    "checking",
    "committing",
    "ready",
  ]);
  expect(client.sent("session/lifecycle/changed").map(({ state }) => state)).toEqual([
    "starting",
    "stopping",
    "unloaded",
    "unloaded",
  ]);
});

test("0.18.0 has its own words for unloaded and foreign sessions", async () => {
  const client = new TestClient("0.18.0");
  await client.open();
  await client.prompt();
  expect(await client.call("session/close")).toEqual({ closed: true });
  await expect(client.call("session/read")).rejects.toThrow("Session runtime is not ready");
  const workspace = { workspacePath: scratchFolder(), workspaceKey: "other" };
  await expect(client.call("session/resume", { workspace })).rejects.toThrow(
    "project.session-lineage-invalid",
  );
  expect((await client.call("session/messages", { direction: "forward" })).messages).toHaveLength(2);
});

test("older builds spell ids differently in session/messages", async () => {
  const client = new TestClient("0.14.5", [tool("Glob", {})], { timeScale: 0.01 });
  await client.open();
  const [shown] = (await client.prompt()).messages.slice(-2);
  const [stored] = (await client.call("session/messages", { limit: 2 })).messages;
  expect(stored.info.id).toBe(shown.info.messageId);
  expect(stored.parts[1]).toMatchObject({ callID: shown.parts[1].callId, messageID: stored.info.id });
});

test("a mode change becomes the project's default, and plan hides behind the base mode", async () => {
  const client = new TestClient("0.18.0");
  await client.open();
  await client.call("session/setMode", { mode: "yolo" });
  expect((await client.call("session/setMode", { mode: "plan" })).settings.mode.current).toBe("yolo");
  expect(client.payloads("session.updated").at(-1)).toMatchObject({ mode: "yolo", planEnabled: true });
  expect((await client.open()).settings.mode.current).toBe("yolo");
  expect((await client.open({ mode: "build" })).settings.mode.current).toBe("build");
  await expect(client.call("session/setMode", { mode: "edit", expectedRevision: 9 })).rejects.toMatchObject({
    code: -32009,
  });
});

test("500 sessions run at once and none gets another's text", async () => {
  const ids = Array.from({ length: 500 }, (_, index) => `<${index}>`);
  const script = { formatVersion: 1, turns: ids.map((when) => ({ when, steps: [say(when)] })) };
  const client = new TestClient("0.18.0", [], { script });
  const { workspace } = client;
  for (const sessionId of ids) {
    const calls = {
      create: { workspace },
      subscribe: { deliveryKind: "desktop-continuous" },
      send: { content: sessionId },
    };
    for (const [name, params] of Object.entries(calls))
      client.write({ id: 0, method: `session/${name}`, params: { sessionId, ...params } });
  }
  let ended = 0;
  await client.until(({ params }) => params?.type === "turn.completed" && ++ended === ids.length);
  const heard = client.events
    .filter(({ payload }) => payload.kind === "text_delta")
    .map(({ sessionId, payload }) => [sessionId, payload.delta]);
  expect(heard.sort()).toEqual(ids.map((id) => [id, id]).sort());
});
