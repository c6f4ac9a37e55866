// Races and failures around a turn's start and end, through the ACP bridge and the fake, in virtual time.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { readTree } from "../../harness/drivers/repository.ts";
import { sent } from "../../model/query.ts";
import { answering, delay, say, shown, write } from "../acp/common/steps.ts";
import { textOf } from "../acp/common/turns.ts";
import { REFUSALS } from "../mcp/common/steps.ts";
import { playInProcess } from "./in-process.test-support.ts";

const fault = (name) => ({ type: "fault", fault: name });
const ENDED = { result: { stopReason: "end_turn" } };
const SLOW_PIPE = [30, 30, 0];

/** Gives what `act` returned, the transcript, and all text that the client was shown. */
async function play(script, act, setting = {}) {
  let result: unknown;
  const drive = async (stage) => {
    const client = await launchAcp(stage).initialize();
    result = await act(client, await client.newSession(), stage);
  };
  const transcript = await playInProcess({ id: "acp.race", script, drive }, { build: "0.18.0", ...setting });
  expect(transcript.stopped).toBeUndefined();
  return { transcript, result, text: textOf(sent(transcript, "bridge", "client", "session/update")) };
}

const steer = (client, sessionId) =>
  client.call("_session/steering", { sessionId, prompt: [{ type: "text", text: "Change course" }] });

/** The reply, and how long it took. */
async function timed(reply) {
  const start = performance.now();
  return { ...(await reply), ms: performance.now() - start };
}

describe.each(["0.15.0", "0.16.5", "0.18.0"])("on %s", (build) => {
  const script = answering({
    Go: [delay(200), say("(go)")],
    "Change course": [delay(400), say("(steered)")],
  });

  test("a steer that is cancelled before its answer never runs, with no turn", async () => {
    const act = async (client, id) => {
      await Promise.all([steer(client, id), client.cancel(id)]);
      await sleep(10_000);
    };
    const { text } = await play(script, act, { build, lagMs: SLOW_PIPE });
    expect(text).toBe("");
  });

  test("a steer that is cancelled before its answer never runs, at any moment of a turn", async () => {
    for (let ms = 0; ms <= 600; ms += 40) {
      const act = async (client, id) => {
        const reply = client.prompt(id, "Go");
        await sleep(ms);
        await Promise.all([steer(client, id), client.cancel(id), reply]);
        await sleep(10_000);
        return client.prompt(id, "Go");
      };
      const { text, result } = await play(script, act, { build, lagMs: SLOW_PIPE });
      expect(text, `${ms} ms`).not.toContain("(steered)");
      expect(result, `${ms} ms`).toMatchObject(ENDED);
    }
  });

  test("a prompt is answered after its steer, however late that came", async () => {
    const outcomes = new Set();
    for (let ms = 150; ms <= 600; ms += 30) {
      const act = async (client, id, stage) => {
        const reply = client.prompt(id, "Go");
        await sleep(ms);
        const { result } = await steer(client, id);
        await reply;
        outcomes.add(result.outcome);
        const isShown = stage.frames.some(
          ({ message }) => message.params?.update?.content?.text === "(steered)",
        );
        return result.outcome === "injected" && !isShown ? "answered early" : reply;
      };
      expect((await play(script, act, { build, lagMs: SLOW_PIPE })).result, `${ms} ms`).toMatchObject(ENDED);
    }
    expect([...outcomes]).toEqual(["injected", "startedNewTurn"]);
  });
});

test.each(["0.14.5", "0.14.8", "0.16.5", "0.18.0"])(
  "on %s, nothing is written after a prompt is answered as cancelled",
  async (build) => {
    const script = answering(
      { Go: [delay(50), write("a.txt"), delay(100), write("b.txt"), delay(5000)] },
      { slowTurnStartMs: 300 },
    );
    const filesAtCancel = new Set();
    for (let ms = 0; ms <= 800; ms += 40) {
      const act = async (client, sessionId, stage) => {
        await client.call("session/set_mode", { sessionId, modeId: "edit" });
        const reply = client.prompt(sessionId, "Go");
        await sleep(ms);
        await Promise.all([client.cancel(sessionId), reply]);
        const atCancel = Object.keys(readTree(stage.workspace));
        await sleep(10_000);
        return { atCancel, later: Object.keys(readTree(stage.workspace)) };
      };
      const { result } = await play(script, act, { build, lagMs: [80, 30, 0] });
      expect(result.later, `${ms} ms`).toEqual(result.atCancel);
      filesAtCancel.add(result.atCancel.length);
    }
    expect([...filesAtCancel]).toEqual([0, 1, 2]);
  },
);

test.each(["0.14.5", "0.15.0", "0.18.0"])(
  "on %s, the late notice of a failed turn does not fail the next prompt after a change of mode",
  async (build) => {
    for (let slowReleaseMs = 2000; slowReleaseMs <= 4400; slowReleaseMs += 600) {
      const script = answering(
        { A: [REFUSALS.quota], B: [say("(b)")] },
        { slowReleaseMs, slowTurnStartMs: 4000 },
      );
      const act = async (client, sessionId, stage) => {
        await client.prompt(sessionId, "A");
        const reply = client.prompt(sessionId, "B");
        await stage.frame("the prompt", ({ message }) => message.params?.content === "B");
        await client.call("session/set_mode", { sessionId, modeId: "edit" });
        return reply;
      };
      const { result, text } = await play(script, act, { build });
      expect({ ...result, text }, `${slowReleaseMs} ms`).toMatchObject({ ...ENDED, text: "(b)" });
    }
  },
);

test("a parked prompt is sent again though the event of its queueing is lost", async () => {
  const report = [delay(20), fault("lose-next-event"), delay(2000), say("(report)")];
  const script = answering({
    Start: [{ type: "background", afterMs: 1000, steps: report }, say("(start)")],
    Next: [say("(answer)")],
  });
  const act = async (client, id, stage) => {
    await client.chat(id, "Start");
    await stage.frame("the task's end", ({ message }) => message.params?.payload?.status === "completed");
    // The prompt is on its way while ZCode starts the turn that reports the task.
    await sleep(50);
    return client.prompt(id, "Next");
  };
  const { transcript, result, text } = await play(script, act, { lagMs: [60, 30, 0] });
  expect(transcript.frames.filter(({ message }) => message.params?.type === "turn.steerQueued")).toEqual([]);
  expect({ ...result, text }).toMatchObject({ ...ENDED, text: "(start)(report)(answer)" });
  expect(sent(transcript, "bridge", "zcode", "session/send")).toHaveLength(3);
});

test.each(["0.16.5", "0.16.5+app3.12.3"])(
  "on %s, a turn ends soon though all events after its text are lost",
  async (build) => {
    const script = answering({
      First: [say("(first)")],
      Go: [say("(text)"), delay(100), fault("lose-rest-of-turn")],
    });
    // A first turn is followed by events about its title, which would show the loss.
    const act = (client, id) => client.chat(id, "First").then(() => timed(client.prompt(id, "Go")));
    const { result, text } = await play(script, act, { build });
    expect({ ...result, text }).toMatchObject({ ...ENDED, text: "(first)(text)" });
    expect(result.ms).toBeLessThan(15_000);
  },
);

test("a prompt to a sub-agent's session is refused at once", async () => {
  const script = answering({
    Go: [{ type: "subagent", background: false, steps: [say("(sub)")] }, say("(done)")],
  });
  const act = async (client, id, stage) => {
    await client.chat(id, "Go");
    const { message } = await stage.frame(
      "the sub-agent",
      ({ message }) => message.params?.payload?.childSessionId,
    );
    const child = message.params.payload.childSessionId;
    await client.require("session/load", client.place(child));
    return timed(client.prompt(child, "Go"));
  };
  const { result } = await play(script, act);
  expect(result.error).toMatchObject({
    message: expect.stringContaining("read-only"),
    data: { kind: "invalid" },
  });
  expect(result.ms).toBeLessThan(1000);
});

test("a quota failure that is only in the error's cause keeps its kind and its text", async () => {
  const act = (client, id) => client.prompt(id, "Go");
  const { result } = await play(answering({ Go: [REFUSALS.quota] }), act, { build: "0.16.5" });
  expect(result.error).toMatchObject({
    message: expect.stringContaining(`[1308][${REFUSALS.quota.message}]`),
    data: { kind: "quota" },
  });
});

test.each([
  ["0.15.0", "/var/app.log is empty, why?", 2],
  ["0.15.0", "/tmp is full, why?", 2],
  ["0.15.2", " /usr/bin is missing, why?", 2],
  ["0.18.0", "/var/app.log is empty, why?", 1],
])("on %s, %j reaches the model with %i sends", async (build, prompt, sends) => {
  const act = async (client, id, stage) =>
    (await Promise.all([client.prompt(id, prompt), shown(stage, "(why)")]))[0];
  const { transcript, result } = await play(answering({ [prompt]: [say("(why)")] }), act, { build });
  expect(result).toMatchObject(ENDED);
  const contents = sent(transcript, "bridge", "zcode", "session/send").map(
    ({ message }) => message.params.content,
  );
  expect(contents).toEqual([prompt, `\u200b${prompt}`].slice(0, sends));
});
