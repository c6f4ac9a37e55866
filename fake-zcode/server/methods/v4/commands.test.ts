import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { configuredHome, HANG, replies, say, scratchFolder, tool } from "../../test-client.ts";
import { outline, TestSubscriber } from "./test-subscriber.ts";

const PREVIEW = "v4/conversation/fileRewindPreview";
const write = (file_path, content) => tool("Write", { file_path, content });
const TURNS = [
  { when: "one", steps: [write("a.txt", "one\n"), say("wrote one")] },
  { when: "two", steps: [write("a.txt", "two\n"), write("b.txt", "b\n"), say("wrote two")] },
  { when: "ask", steps: [tool("Bash", { command: "make" }), say("made")] },
  { when: "hang", steps: [say("so"), HANG] },
  { when: "left", steps: [say("turned")] },
  { steps: [say("plain")] },
];

async function start(build = "0.18.0", options = {}) {
  const client = await TestSubscriber.start(build, TURNS, options);
  client.answers["interaction/requestPermission"] = () => undefined;
  return client;
}

async function asking(build = "0.18.0") {
  const client = await start(build);
  await client.command("sendText", { text: "ask" }, "asking");
  const { pendingInteractions } = await client.shows((view) => view.pendingInteractions.length);
  const answer = (optionId) =>
    client.command("resolveInteraction", {
      interactionId: pendingInteractions[0].interactionId,
      answer: { optionId },
    });
  return { client, answer };
}

const read = (client, name) => readFileSync(join(client.cwd, name), "utf8");

describe("acks", () => {
  test("follow ZCode's order of checks, and only those of executed commands are remembered", async () => {
    const client = await start();
    await client.say("one");
    const { target, ...base } = client.aim("canRewindFiles");
    const codeOf = async (payload, change) =>
      (await client.command("applyFileRewind", payload, "same", { ...base, ...change })).reasonCode;
    expect(await codeOf({ target }, { baseLogEpoch: undefined })).toBe("proto.invalidPayload");
    expect(await codeOf({ target }, { sessionId: "other" })).toBe("proto.sessionNotFound");
    expect(await codeOf({ target }, { baseLogEpoch: "old", baseRevision: 0 })).toBe("proto.staleLogEpoch");
    expect(await codeOf({ target }, { baseRevision: 0 })).toBe("proto.staleRevision");
    expect(await codeOf({ target: { ...target, entityId: "x" } }, {})).toBe("proto.staleTarget");
    expect(await codeOf({ target: client.aim("canEdit").target }, {})).toBe("guard.actionUnavailable");
    const ack = await client.command("applyFileRewind", { target, unknown: 1 }, "same", base);
    expect(ack).toMatchObject({ status: "accepted", result: { applied: true } });
    expect(await client.command("stop", {}, "same")).toEqual({ ...ack, status: "duplicate" });
    const failed = await client.command("sendText", { text: " " }, "empty");
    expect(failed).toMatchObject({ status: "failed", reasonCode: "proto.invalidPayload" });
    expect(await client.command("sendText", { text: "go" }, "empty")).toEqual(failed);
  });

  test("an input is known again after a restart, and its rows are the same", async () => {
    const env = configuredHome("0.18.0");
    const first = await start("0.18.0", { env });
    await first.command("sendText", { text: "one" }, "kept");
    const before = await first.ended("kept");
    const second = await start("0.18.0", { env, cwd: first.cwd });
    second.sessionId = first.sessionId;
    await second.subscribe();
    const timeless = ({ rows }) => rows.window.map((row) => ({ ...row, createdAt: 0, createdAtSeq: 0 }));
    expect(timeless(second.view)).toEqual(timeless(before));
    expect(second.view.logEpoch).not.toBe(before.logEpoch);
    expect(await second.command("sendText", { text: "one" }, "kept")).toMatchObject({ status: "duplicate" });
  });
});

describe("going back", () => {
  test.each(["0.15.2+app3.5.3", "0.18.0"])(
    "%s rewinds one turn's files, newest turn first",
    async (build) => {
      const client = await start(build);
      await client.say("one");
      const older = client.aim("canRewindFiles").target;
      await client.say("two");
      expect(await client.call(PREVIEW, { ...client.aim("canRewindFiles"), target: older })).toMatchObject({
        canApply: false,
        unsafeFiles: [{ reason: "external_modified" }],
      });
      const { result } = await client.act("applyFileRewind", "canRewindFiles");
      expect(result.preview.safeFiles.map(({ action }) => action)).toEqual(["restore", "delete"]);
      expect([read(client, "a.txt"), existsSync(join(client.cwd, "b.txt"))]).toEqual(["one\n", false]);
      await client.shows(() => client.aim("canRewindFiles").target.rowId === older.rowId);
      expect(outline(client.view)).toContain("assistantText wrote two");
    },
  );

  test("one file that the user has changed blocks the whole rewind, in an ack that says accepted", async () => {
    const client = await start();
    await client.say("two");
    writeFileSync(join(client.cwd, "b.txt"), "mine");
    expect(await client.act("applyFileRewind", "canRewindFiles")).toMatchObject({
      status: "accepted",
      result: { applied: false },
    });
    expect(
      await client.act("editUserQuery", "canEdit", { newText: "x", workspaceMode: "rewind" }),
    ).toMatchObject({
      status: "accepted",
      result: { disposition: "blocked", reasonCode: "guard.workspaceRewindUnsafeFiles" },
    });
    expect([read(client, "a.txt"), read(client, "b.txt")]).toEqual(["two\n", "mine"]);
  });

  test.each(["0.17.1", "0.18.0"])("%s refuses a file rewind while a turn runs", async (build) => {
    const client = await start(build);
    await client.say("one");
    const { target, baseLogEpoch } = client.aim("canRewindFiles");
    await client.command("sendText", { text: "hang" });
    const { revision, rows } = await client.shows((view) => outline(view).includes("assistantText so"));
    expect(!!rows.window[0].actions).toBe(build === "0.18.0");
    await expect(
      client.call(PREVIEW, { target, baseLogEpoch, baseRevision: revision }),
    ).rejects.toMatchObject({
      code: -32603,
      message: "guard.actionUnavailable",
    });
  });

  test("an edit stops the turn, cuts it out and sends the new text", async () => {
    const client = await start();
    await client.call("session/send", { content: "hang" });
    await client.shows((view) => outline(view).includes("assistantText so"));
    const { commandId } = await client.act("editUserQuery", "canEdit", { newText: "left" });
    expect(outline(await client.ended(commandId))).toEqual([
      "turnHeader completedSuccess",
      "userInput left",
      "assistantText turned",
    ]);
    expect(replies(await client.call("session/read"))).toEqual(["turned"]);
  });

  test("a retry leaves the files, and runs in the mode that the input first had", async () => {
    const client = await start();
    await client.say("one", { mode: "yolo" });
    await client.call("session/setMode", { mode: "build" });
    await client.shows(({ config }) => config.mode === "build");
    const view = await client.ended((await client.act("retryTurn", "canRetry")).commandId);
    expect(outline(view).filter((row) => row.startsWith("userInput"))).toEqual(["userInput one"]);
    expect([view.config.mode, read(client, "a.txt")]).toEqual(["yolo", "one\n"]);
  });

  test("a fork of an earlier turn touches no file", async () => {
    const client = await start();
    await client.say("one");
    const { target } = client.aim("canFork");
    await client.say("two");
    const { result } = await client.act("forkAssistant", "canFork", { target });
    expect(replies(await client.call("session/read", { sessionId: result.sessionId }))).toEqual([
      "",
      "wrote one",
    ]);
    expect(read(client, "a.txt")).toBe("two\n");
  });
});

describe("sending", () => {
  test("a v4 turn takes no prompt lock, so only a v4 stop ends it", async () => {
    const { client } = await asking();
    await client.call("session/stop");
    expect((await client.call("session/read")).projection.status).toBe("running");
    await client.command("stop", {});
    expect(outline(await client.ended("asking"))).toEqual([
      "turnHeader completedInterrupted",
      "userInput ask",
      "toolCall cancelled",
    ]);
    await client.seen("prompt_failed");
    expect(client.sent("state.updated").map(({ reason }) => reason)).toEqual(["prompt_failed"]);
  });

  test.each([
    ["0.18.0", false, true],
    ["0.15.2+app3.5.3", false, false],
    ["0.15.2+app3.5.3", true, true],
  ])("a guide on %s, with the follow-up mode set: %s, steers: %s", async (build, setsMode, steers) => {
    const { client, answer } = await asking(build);
    if (setsMode) await client.revise("setFollowupMode", { mode: "guide" });
    const { result } = await client.command("sendText", { text: "left", requestedDelivery: "guide" });
    expect(result?.delivery).toBe(build === "0.18.0" ? "queue" : undefined);
    await answer("allowOnce");
    const view = await client.shows((shown) => outline(shown).includes("assistantText turned"));
    expect(outline(view).filter((row) => row.startsWith("turnHeader"))).toHaveLength(steers ? 1 : 2);
  });

  test("a stop holds an unread steer, and the next send must say what becomes of it", async () => {
    const { client } = await asking();
    await client.command("sendText", { text: "left", requestedDelivery: "guide" }, "steer");
    await client.command("stop", {});
    expect((await client.ended("asking")).queue).toMatchObject({
      autoDrain: false,
      items: [{ queueItemId: "queue_steer", steer: { state: "fellBack" } }],
    });
    expect(await client.command("sendText", { text: "next" })).toMatchObject({
      reasonCode: "heldQueueDispositionRequired",
    });
    expect(await client.revise("deleteQueueItem", { queueItemId: "queue_steer" })).toMatchObject({
      status: "accepted",
    });
    expect(await client.revise("deleteQueueItem", { queueItemId: "queue_steer" })).toMatchObject({
      status: "noop",
    });
    expect(outline(await client.say("next")).at(-1)).toBe("assistantText plain");
  });

  test("queued inputs can be reordered, edited and sent at once", async () => {
    const { client } = await asking();
    for (const text of ["a", "b", "c"]) await client.command("sendText", { text }, text);
    await client.revise("reorderQueueItem", { queueItemId: "queue_a", beforeQueueItemId: null });
    await client.command("editQueueItem", { queueItemId: "queue_b", newText: "B" });
    await client.revise("sendQueuedNow", { queueItemId: "queue_c" });
    const inputs = outline(await client.ended("a")).filter((row) => row.startsWith("userInput"));
    expect(inputs.join()).toBe("userInput ask,userInput c,userInput B,userInput a");
  });

  test.each([
    ["allowOnce", "success", "edit"],
    ["fullAccess", "success", "yolo"],
    ["nonsense", "cancelled", "edit"],
  ])("the answer %s leaves the call as %s", async (optionId, status, mode) => {
    const { client, answer } = await asking();
    await answer(optionId);
    const view = await client.ended("asking");
    expect([outline(view)[2], view.config.mode, view.pendingInteractions]).toEqual([
      `toolCall ${status}`,
      mode,
      [],
    ]);
    expect(await answer("deny")).toMatchObject({ status: "accepted" });
  });

  test.each([
    ["0.16.5", 0],
    ["0.18.0", 1],
  ])("a stop in mid-text on %s is followed by %i events that end the turn", async (build, count) => {
    const client = await start(build);
    await client.command("sendText", { text: "hang" }, "stopped");
    await client.seen("text_delta");
    await client.command("stop", {});
    await client.ended("stopped");
    expect(client.payloads("turn.completed")).toHaveLength(count);
  });
});

describe("sessions", () => {
  test("one made by command is stored at its first input, and can write in an additional directory", async () => {
    const extra = scratchFolder();
    const client = await TestSubscriber.start("0.18.0", [{ steps: [write(join(extra, "x"), "x")] }]);
    const payload = {
      workspaceId: client.cwd,
      sessionId: "mine",
      config: { mode: "guarded" },
      additionalDirectories: [extra],
    };
    expect(await client.command("createSession", payload, "a", { sessionId: null })).toMatchObject({
      result: { sessionId: "mine" },
    });
    expect(await client.command("createSession", payload, "b", { sessionId: null })).toMatchObject({
      status: "failed",
    });
    const listed = async () => JSON.stringify(await client.request("session/list", {})).includes('"mine"');
    expect(await listed()).toBe(false);
    client.sessionId = "mine";
    await client.subscribe();
    expect((await client.say("go")).config.mode).toBe("guarded");
    expect([await listed(), existsSync(join(extra, "x"))]).toEqual([true, true]);
  });

  test("a rename and a delete load their session", async () => {
    const client = await start();
    await client.prompt("plain");
    await client.call("session/close");
    await client.command("renameSession", { title: "Named" });
    const list = async () => (await client.request("session/list", {})).result.sessions;
    expect(await list()).toMatchObject([{ title: "Named", titleSource: "custom" }]);
    await client.call("session/close");
    expect(await client.command("deleteSession", {})).toMatchObject({ status: "accepted" });
    expect(await list()).toEqual([]);
    await expect(client.call("v4/conversation/rowsRange", { limit: 1 })).rejects.toThrow(
      /sessionNotFound\)$/,
    );
  });
});
