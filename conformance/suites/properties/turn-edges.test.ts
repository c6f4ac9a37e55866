// Turns that meet ZCode's other work or its limits: sub-agents, goals, turns of its own, the output limit.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { sent } from "../../model/query.ts";
import { answering, delay, NOTES, read, say, shown } from "../acp/common/steps.ts";
import { textOf } from "../acp/common/turns.ts";
import { playInProcess } from "./in-process.test-support.ts";

const fault = (name) => ({ type: "fault", fault: name });
const updates = (transcript) => sent(transcript, "bridge", "client", "session/update");

/** Gives the transcript of one session, and what `act` returned. */
async function play(script, act, setting = {}) {
  let result: unknown;
  const drive = async (stage) => {
    const client = await launchAcp(stage).initialize();
    result = await act(client, await client.newSession(), stage);
  };
  const scenario = { id: "acp.edge", script, files: NOTES, drive };
  const transcript = await playInProcess(scenario, { build: "0.18.0", ...setting });
  expect(transcript.stopped).toBeUndefined();
  return { transcript, result };
}

test("a sub-agent that its turn waits for is no background task", async () => {
  const agent = { type: "subagent", background: false, steps: [read("notes.txt"), delay(600_000)] };
  const { transcript } = await play(
    answering({ Go: [agent] }),
    async (client, id, stage) => {
      const reply = client.prompt(id, "Go");
      await stage.frame("its call", ({ message }) => message.params?.payload?.source === "subagent");
      await client.cancel(id);
      await reply;
    },
    { build: "0.17.1" },
  );
  expect(sent(transcript, "bridge", "zcode", "session/cancelBackgroundTask")).toEqual([]);
});

test.each([
  [3, "end_turn", []],
  [4, "max_tokens", []],
  [4, "max_tokens", [fault("lose-turn-end")]],
])("%i responses in a row at the output limit end as %s, after %j", async (times, stopReason, faults) => {
  const cut = Array(times).fill([say("more "), { type: "output-limit" }]);
  const script = answering({ Go: [...faults, ...cut.flat()] });
  const { transcript, result } = await play(script, (client, id) => client.prompt(id, "Go"));
  expect(result).toMatchObject({ result: { stopReason } });
  expect(textOf(updates(transcript))).toBe("more ".repeat(times));
});

/** Text in deltas that ZCode batches, into which a background sub-agent's call falls. */
const BESIDE_AGENT = [
  { type: "subagent", steps: [delay(350), read("notes.txt"), delay(60_000)] },
  ...Array(20)
    .fill([say("."), delay(100)])
    .flat(),
];
/** The bridge reads a snapshot while it runs. */
const SLOW_CALL = { type: "tool", name: "Grep", input: { pattern: "x" }, durationMs: 12_000 };

test("text streams on after a snapshot has used up numbers beside a background sub-agent", async () => {
  const script = answering({ Go: [...BESIDE_AGENT, SLOW_CALL, say("(first)"), delay(3000), say("(last)")] });
  const { result } = await play(script, async (client, id, stage) => {
    void client.prompt(id, "Go");
    const [first, last] = await Promise.all([shown(stage, "(first)"), shown(stage, "(last)")]);
    return last.at - first.at;
  });
  expect(result).toBeGreaterThanOrEqual(3000);
});

test("an event that is lost later in such a turn is still made up for", async () => {
  const lost = [
    say("(a)"),
    delay(300),
    fault("lose-next-event"),
    say("(b)"),
    delay(70_000),
    read("notes.txt"),
    say("(c)"),
  ];
  const script = answering({ Go: [...BESIDE_AGENT, SLOW_CALL, ...lost] });
  const { transcript } = await play(script, (client, id) => client.prompt(id, "Go"));
  expect(textOf(updates(transcript))).toContain("(a)(b)(c)");
});

const TWO_ROUNDS = answering({ "Reach it": [say("(round)")] }, { unmetGoalChecks: 1 });

test("a goal goes on for as many rounds as it needs", async () => {
  const { transcript } = await play(TWO_ROUNDS, (client, id) => client.prompt(id, "/goal Reach it"));
  expect(textOf(updates(transcript))).toBe("(round)(round)");
});

test("a build without goals says so", async () => {
  const act = (client, id) => client.prompt(id, "/goal Reach it");
  const { result } = await play(TWO_ROUNDS, act, { build: "0.14.5" });
  expect(result.error).toMatchObject({
    message: expect.stringContaining("cannot pursue a goal"),
    data: { kind: "unsupported" },
  });
});

describe.each(["0.14.8", "0.16.5", "0.18.0"])("on %s", (build) => {
  test.each([
    ["a command", (client, id) => client.prompt(id, "/goal Reach it")],
    [
      "a call",
      (client, sessionId) =>
        client.call("_zcode/session/goal", { sessionId, action: "set", objective: "Reach it" }),
    ],
  ])("a cancel between two rounds stops the goal that %s has set", async (_, setGoal) => {
    const act = async (client, id, stage) => {
      const reply = setGoal(client, id);
      await shown(stage, "(round)");
      await sleep(2000);
      await client.cancel(id);
      await Promise.all([reply, sleep(30_000)]);
      await client.prompt(id, "/goal");
    };
    const { transcript } = await play(TWO_ROUNDS, act, { build });
    expect(textOf(updates(transcript))).toMatch(/^\(round\)Goal paused/);
  });
});

test("a call whose request is cancelled between two rounds stops its goal", async () => {
  const act = async (client, sessionId, stage) => {
    const params = { sessionId, action: "set", objective: "Reach it" };
    const request = new AbortController();
    const reply = client.call("_zcode/session/goal", params, request.signal);
    await shown(stage, "(round)");
    await sleep(2000);
    request.abort();
    await Promise.all([reply, sleep(30_000)]);
  };
  expect(textOf(updates((await play(TWO_ROUNDS, act)).transcript))).toBe("(round)");
});

describe("a prompt that crosses the start of a turn of ZCode's own", () => {
  /** The prompt is on its way while the task ends. */
  const SLOW_PIPE = { lagMs: [30, 30, 0] };
  const script = answering({
    Start: [{ type: "background", afterMs: 1000, steps: [delay(2000), say("(report)")] }],
    Next: [say("(answer)")],
  });
  const crossing = (prompt, then) => async (client, id, stage) => {
    await client.chat(id, "Start");
    await sleep(950);
    const reply = client.prompt(id, prompt);
    await stage.frame("its queueing", ({ message }) => message.params?.type === "turn.steerQueued");
    await then?.(client, id);
    return reply;
  };

  test.each(["Next", "/custom Next"])("is answered once, after that turn: %s", async (prompt) => {
    const { transcript, result } = await play(script, crossing(prompt), SLOW_PIPE);
    expect(result).toMatchObject({ result: { stopReason: "end_turn" } });
    expect(textOf(updates(transcript))).toBe("(report)(answer)");
  });

  test("is answered though ZCode unloads the session, and its queue, after that turn", async () => {
    const task = { type: "background", afterMs: 1000, steps: [delay(70), say("(report)")] };
    const unloading = answering({ Start: [fault("unload-after-turn"), task], Next: [say("(answer)")] });
    const { transcript } = await play(unloading, crossing("Next"), SLOW_PIPE);
    expect(textOf(updates(transcript))).toBe("(report)(answer)");
  });

  test.each([0, 500])("is not sent again if it is cancelled after %i ms", async (ms) => {
    const cancel = async (client, id) => {
      await sleep(ms);
      await client.cancel(id);
      await sleep(10_000);
      await client.chat(id, "Next");
    };
    const { transcript, result } = await play(script, crossing("Next", cancel), SLOW_PIPE);
    expect(result).toMatchObject({ result: { stopReason: "cancelled" } });
    expect(textOf(updates(transcript))).toBe("(answer)");
    expect(sent(transcript, "bridge", "zcode", "session/resume")).toEqual([]);
  });
});

test.each([
  ["completes", say("(a)")],
  ["fails", { type: "error", status: 401, code: "1001", message: "No." }],
])("a compaction that is sent as a turn %s does not end with that turn", async (_, last) => {
  const script = answering({ First: [say("(first)")], A: [delay(1), last] });
  const compactAfter = (ms) => async (client, sessionId, stage) => {
    await client.prompt(sessionId, "First");
    await sleep(2000);
    void client.prompt(sessionId, "A");
    await sleep(ms);
    const { error } = await client.call("_zcode/session/compact", { sessionId });
    const hasEnded = stage.frames.some(({ message }) => message.params?.reason === "session_compacted");
    return error ? error.data.kind : hasEnded ? "compacted" : "answered early";
  };
  const outcomes = new Set();
  for (let ms = 0; ms <= 120; ms += 10) {
    const setting = { build: "0.15.2+app3.5.3", lagMs: [0, 30, 0] };
    outcomes.add((await play(script, compactAfter(ms), setting)).result);
  }
  expect([...outcomes]).toEqual(["busy", "compacted"]);
});
