// Cases that the suites leave out, since they are large, slow, or need a ZCode that no known build is.
import { expect, test } from "vitest";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { exchanges, sent } from "../../model/query.ts";
import { answering, delay, say, shown, write } from "../acp/common/steps.ts";
import { noticeOf, textOf, updateOf } from "../acp/common/turns.ts";
import { editorCase } from "../acp/generated/editor.ts";
import { playInProcess } from "./in-process.test-support.ts";

const A = ["prompt", 0, "Turn A."];
const SETTLE = ["settle"];
const updates = (transcript) => sent(transcript, "bridge", "client", "session/update");
const play = (script, drive, build = "0.18.0") => playInProcess({ id: "acp.hard", script, drive }, { build });
const changed = (facts) => ({ formatVersion: 1, id: "changed", extends: "0.18.0", facts: [facts] });

test.each([
  ["takes an id", "0.18.0"],
  ["refuses an id", changed({ removes: { params: ["session/create sessionId"] } })],
])("a session dropped before its first prompt opens after a restart, where create %s", async (_, build) => {
  let id = "";
  let listed: unknown;
  const drive = async (stage) => {
    const first = await launchAcp(stage).initialize();
    id = await first.newSession();
    await stage.frame("unload", ({ message }) => message.params?.state === "unloaded");
    await first.chat(id, "Turn A.");
    await first.leave();
    const second = await launchAcp(stage).initialize();
    await second.require("session/load", second.place(id));
    listed = await second.require("session/list", {});
  };
  const transcript = await play(answering({ "Turn A.": [say("(a)")] }, { idleUnloadMs: 3000 }), drive, build);
  expect(transcript.stopped).toBeUndefined();
  expect(textOf(updates(transcript))).toBe("(a)(a)");
  expect(listed.sessions.map(({ sessionId }) => sessionId)).toEqual([id]);
});

test("30 stored images load while another session streams", async () => {
  const image = { type: "image", mimeType: "image/png", data: Buffer.alloc(1_200_000, 7).toString("base64") };
  const script = answering({ Look: [say("Seen.")], Stream: [say("one "), delay(60_000), say("two")] });
  const replies = [];
  await play(script, async (stage) => {
    const client = await launchAcp(stage).initialize();
    const [album, other] = [await client.newSession(), await client.newSession()];
    for (let turn = 0; turn < 3; turn++)
      await client.chat(album, [{ type: "text", text: "Look" }, ...Array(10).fill(image)]);
    await client.call("session/close", { sessionId: album });
    const streaming = client.prompt(other, "Stream");
    await shown(stage, "one ");
    replies.push(await client.call("session/load", client.place(album)), await streaming);
  });
  expect(replies).toMatchObject([{ result: { modes: {} } }, { result: { stopReason: "end_turn" } }]);
});

test("a history of very long answers loads, beside another session's turn", async () => {
  const long = { type: "text", text: "x".repeat(2 ** 20), repeat: 12 };
  const script = answering({ Ramble: [long], Stream: [say("one "), delay(60_000), say("two")] });
  const replies = [];
  await play(script, async (stage) => {
    const client = await launchAcp(stage).initialize();
    const [huge, other] = [await client.newSession(), await client.newSession()];
    for (let turn = 0; turn < 3; turn++) await client.chat(huge, "Ramble");
    const streaming = client.prompt(other, "Stream");
    await shown(stage, "one ");
    replies.push(await client.call("session/load", client.place(huge)), await streaming);
  });
  expect(replies[0].error).toBeUndefined();
  expect(replies[1].result.stopReason).toBe("end_turn");
});

test("a history that lists messages twice shows each once, in its first place", async () => {
  const script = answering({ First: [say("(1)")], Second: [say("(2)")] }, { repeatStoredMessages: true });
  const transcript = await play(script, async (stage) => {
    const client = await launchAcp(stage).initialize();
    const id = await client.newSession();
    for (const prompt of ["First", "Second"]) await client.chat(id, prompt);
    await client.call("session/load", client.place(id));
  });
  const chunks = updates(transcript).flatMap((frame) => updateOf(frame).content?.text ?? []);
  expect(chunks).toEqual(["(1)", "(2)", "First", "(1)", "Second", "(2)"]);
});

test("a call that ZCode reports as started while it asks stays pending", async () => {
  const script = answering({ Write: [write("a.txt"), say("Done.")] });
  const transcript = await play(script, async (stage) => {
    const client = await launchAcp(stage).initialize();
    const id = await client.newSession();
    client.onAsk = async (ask) => {
      const { link, message } = await stage.frame(
        "request",
        ({ message }) => message.params?.type === "permission.requested",
      );
      const { seq, payload } = message.params;
      const started = {
        ...message.params,
        seq: seq + 0.5,
        type: "tool.updated",
        payload: { ...payload, kind: "started" },
      };
      stage.inject(link, { method: "session/event", params: started });
      setTimeout(() => ask.choose(/reject_once/), 1000);
    };
    await client.prompt(id, "Write");
  });
  expect(updates(transcript).flatMap((frame) => updateOf(frame).status ?? [])).toEqual(["pending", "failed"]);
});

test("a stop that ZCode ignores is bounded though another session has a dialog open, and the user is told", async () => {
  const chatter = Array(200)
    .fill([say("more "), delay(1000)])
    .flat();
  const script = answering({ Chatter: chatter, Ask: [write("a.txt")] }, { ignoreStop: true });
  const drive = async (stage) => {
    const client = await launchAcp(stage).initialize();
    const [cancelled, asking] = [await client.newSession(), await client.newSession()];
    client.onAsk = () => void client.cancel(cancelled);
    await Promise.all([client.prompt(cancelled, "Chatter"), client.prompt(asking, "Ask")]);
  };
  const transcript = await play(script, drive, "0.14.8");
  expect(
    updates(transcript)
      .filter(noticeOf)
      .map((frame) => updateOf(frame)._meta.zcode.notice),
  ).toEqual(["stop-ignored"]);
  const lastDelta = transcript.frames.findLast(({ message }) => message.params?.payload?.delta === "more ");
  expect(lastDelta.at - transcript.frames[0].at).toBeLessThan(45_000);
});

test("the Cron tools are denied, and search is left as ZCode has it", async () => {
  const cron = { type: "tool", name: "CronList", input: {} };
  const scenario = editorCase(answering({ "Turn A.": [cron, say("(a)")] }), {
    actions: [["new"], SETTLE, A],
  });
  const transcript = await playInProcess({ id: "acp.hard", ...scenario }, { build: "0.18.0" });
  expect(sent(transcript, "zcode", "bridge", "automation/list")).toEqual([]);
  const [{ reply }] = exchanges(transcript, "zcode", "bridge", "session/requestRuntimePreferences");
  expect(reply.message.result.nativeSearchEnhancementsEnabled).toBe(true);
});

test("ZCode gets the time that its clean-up takes", async () => {
  const scenario = editorCase(answering({ "Turn A.": [say("(a)")] }, { slowExitMs: 1150 }), {
    actions: [["new"], SETTLE, A],
  });
  const { launches } = await playInProcess({ id: "acp.hard", ...scenario }, { build: "0.18.0" });
  expect(launches.at(-1).exit.signal).not.toBe("SIGKILL");
});

test("an open session that is resumed with other servers gets them, and in another folder is refused", async () => {
  const server = { name: "docs", command: "docs-server", args: [], env: [] };
  const replies = [];
  const transcript = await play(answering({ Hi: [say("Hello.")] }), async (stage) => {
    const client = await launchAcp(stage).initialize();
    const id = await client.newSession();
    await client.chat(id, "Hi");
    replies.push(await client.call("session/resume", { ...client.place(id), mcpServers: [server] }));
    replies.push(await client.call("session/resume", { ...client.place(id), cwd: stage.home }));
  });
  expect(sent(transcript, "bridge", "zcode", "session/resume")[0].message.params.mcpServers).toContainEqual(
    server,
  );
  expect(replies.map(({ error }) => error?.code)).toEqual([undefined, -32002]);
});
