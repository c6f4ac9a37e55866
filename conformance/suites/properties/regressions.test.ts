// Faults that the properties found in the bridges, each as the smallest run that showed it.
import { expect, test } from "vitest";
import { answering, answeringNewest, read, say, write } from "../acp/common/steps.ts";
import { readTurns, textOf, updateOf } from "../acp/common/turns.ts";
import { editorCase } from "../acp/generated/editor.ts";
import { REFUSALS } from "../mcp/common/steps.ts";
import { hostCase } from "../mcp/generated/host.ts";
import { failuresInProcess, playInProcess } from "./in-process.test-support.ts";

const fault = (name) => ({ type: "fault", fault: name });
const delay = (ms) => ({ type: "delay", ms });
const thought = { type: "reasoning", text: "Hmm." };
const task = (afterMs, ms) => ({ type: "background", afterMs, steps: [delay(ms), say("(task)")] });
const prompt = (text, session = 0) => ["prompt", session, text];
const extension = (name, params = {}) => ["extension", 0, `_zcode/session/${name}`, params];
const STEER = extension("steer", { content: "Change course" });
const SETTLE = ["settle"];
const A = prompt("Turn A.");
const B = prompt("Turn B.");

function scenario({ a = [], b = [], actions, answers, client, faults = {} }) {
  const script = answering({ "Turn A.": [...a, say("(a)")], "Turn B.": [...b, say("(b)")] }, faults);
  return {
    id: "acp.interleavings",
    ...editorCase(script, { actions: [["new"], SETTLE, ...actions], answers, client }),
  };
}

test.each(
  Object.entries({
    "a turn whose end is lost is answered before the next one speaks": {
      build: "0.16.5",
      lagMs: [7, 7, 1],
      a: [
        { type: "subagent", background: true, steps: [say("(sub)")], report: [say("(report)")] },
        fault("lose-turn-end"),
      ],
      actions: [A],
    },
    "a load waits for a turn whose session ZCode has just unloaded": {
      build: "0.14.5+events",
      lagMs: [0, 30, 0],
      a: [fault("unload-after-turn")],
      actions: [A, ["pause", 100], ["load", 0]],
    },
    "a load keeps the start of a sub-agent's open call, which the history does not have": {
      build: "0.14.5+events",
      client: "plainest",
      a: [{ type: "subagent", background: true, steps: [write("a.txt")], report: [say("(report)")] }],
      actions: [A, ["pause", 21], ["cancel", 0], ["pause", 19], SETTLE, ["load", 0], prompt("Last.")],
    },
    "text before a retry is discarded with the rest of its response": {
      build: "0.14.5",
      a: [
        say("Lost"),
        { type: "retry", status: 529, message: "Busy", delayMs: 0 },
        { type: "broken-stream" },
      ],
      actions: [A],
    },
    "the end of one task does not withdraw the request of another's sub-agent": {
      build: "0.17.1",
      a: [
        { type: "subagent", background: true, steps: [write("a.txt"), read("notes.txt"), write("b.txt")] },
        task(0, 0),
      ],
      actions: [A, B],
    },
    "a reply keeps its place for a client that reads slowly": {
      build: "0.16.5",
      lagMs: [1, 30, 30],
      a: [{ type: "subagent", background: true, steps: [say("(sub)")], report: [say("(report)")] }],
      actions: [A],
    },
    "a command does not take a turn that ZCode began by itself for its own": {
      build: "0.14.5",
      a: [task(4, 26)],
      actions: [A, prompt("/plan"), SETTLE, B],
    },
    "the idle time before a slow start does not count as a snapshot's lag": {
      build: "0.15.2+app3.5.3",
      a: [fault("lose-next-event"), say("(lost)")],
      actions: [A],
      faults: { slowTurnStartMs: 6980 },
    },
    "nor does it on a build that has only snapshots": {
      build: "0.14.5",
      lagMs: [30, 0, 1],
      actions: [["load", 0], A],
      faults: { slowTurnStartMs: 11_430 },
    },
    "a turn that ZCode runs first does not end a prompt that is slow to start": {
      build: "0.14.5+events",
      a: [say("(first)"), task(0, 5207)],
      actions: [A, SETTLE, ["load", 0], B],
      faults: { slowTurnStartMs: 9244 },
    },
    "the checks know a sub-agent's call by its request, if its first event is lost": {
      build: "0.16.1",
      lagMs: [0, 0, 1],
      a: [
        { type: "subagent", background: true, steps: [write("new.txt")] },
        fault("lose-next-event"),
        { ...fault("huge-frame"), bytes: 70_000 },
      ],
      actions: [A, B],
      answers: [["allow", 5000]],
    },
    "the checks do not take a prompt's own text for a later turn's that reads the same": {
      build: "0.17.1",
      a: [{ type: "subagent", background: true, steps: [say("(sub)")], report: [say("(report)")] }],
      actions: [A, prompt("/plan"), ["steer", 0, "Change course"], B, SETTLE, ["load", 0], B],
    },
    "a failure's cause is awaited if its event is held up": {
      build: "0.15.0",
      a: [fault("lose-next-event"), fault("delay-next-event"), REFUSALS.quota],
      actions: [A],
      reply: /quota|limit/i,
    },
    "a compaction does not show a later turn's text": {
      build: "0.16.5",
      a: [task(289, 0)],
      actions: [A, extension("compact"), ["pause", 181], STEER],
    },
    "a turn of ZCode's own does not repeat the next prompt's thoughts": {
      build: "0.14.5+events",
      a: [thought, task(10, 22)],
      b: [thought, delay(22)],
      actions: [A, B],
    },
    "a rewind's turn is not taken for a prompt's": {
      build: "0.15.0",
      a: [delay(1500)],
      actions: [A, ["pause", 186], ["cancel", 0], SETTLE, B, extension("rewind")],
    },
    "a cancelled turn's last request opens no dialog": {
      build: "0.16.9",
      lagMs: [0, 7, 7],
      a: [write("new.txt")],
      actions: [["new"], A, ["pause", 15], B, ["cancel", 0], SETTLE, ["pause", 500]],
    },
    "a session whose only prompt was cancelled before it started survives an unload": {
      build: "0.14.5+events",
      faults: { idleUnloadMs: 3000 },
      actions: [A, ["cancel", 0], ["pause", 9000], B],
    },
    "a session whose first prompt met another session's crash goes on": {
      build: "0.15.2",
      a: [fault("crash")],
      actions: [A, ["new"], prompt("Turn B.", 1), SETTLE, prompt("Turn B.", 1)],
    },
    "a replay comes before its reply, though a turn ends meanwhile": {
      build: "0.16.1",
      lagMs: [7, 1, 0],
      a: [read("notes.txt")],
      actions: [A, SETTLE, ["pause", 41], B, ["load", 0], ["pause", 100]],
    },
    "a prompt is shown once when another call finds its session unloaded": {
      build: "0.16.1",
      faults: { idleUnloadMs: 4900 },
      b: [write("new.txt")],
      actions: [A, ["pause", 9000], extension("compact"), B],
    },
    "a failure whose event is lost is not mistaken for the next turn's success": {
      build: "0.16.5",
      a: [fault("lose-turn-end"), task(0, 36), REFUSALS.rate],
      actions: [A],
    },
    "a failure whose event is lost ends its turn without a stall": {
      build: "0.16.5",
      a: [fault("lose-turn-end"), REFUSALS.rate],
      actions: [A],
      reply: REFUSALS.rate.message,
    },
    "a waiting prompt runs when the session is unloaded after a turn of ZCode's own": {
      build: "0.14.5+events",
      lagMs: [0, 30, 0],
      a: [fault("unload-after-turn"), task(20, 0)],
      actions: [A, SETTLE, B],
    },
    "a turn that outlives a close is not taken for the next prompt's": {
      build: "0.14.8",
      lagMs: [0, 30, 0],
      a: [task(0, 10_000)],
      actions: [A, ["close", 0], SETTLE, ["load", 0], B],
    },
    "a request goes to the turn that started last": {
      build: "0.14.5+events",
      a: [thought, task(0, 0)],
      b: [write("new.txt")],
      actions: [A, SETTLE, B],
    },
  }),
)("%s", async (_, run) => {
  expect(await failuresInProcess(scenario(run), run)).toEqual([]);
  if (!run.reply) return;
  const [turn] = readTurns(await playInProcess(scenario(run), run)).turns;
  expect(turn.reply.message.error.message).toMatch(run.reply);
});

test.each([
  ["straight after a prompt reaches its turn", "0.15.0", [A, STEER], "queued"],
  ["before a prompt does not run as a turn after it", "0.18.0", [STEER, A], "rejected"],
  ["during /compact does not run as a turn after it", "0.18.0", [prompt("/compact"), STEER], "rejected"],
])("steering %s", async (_, build, actions, kind) => {
  const run = { build, a: [delay(500)], actions };
  const { frames } = await playInProcess(scenario(run), run);
  const kinds = frames
    .filter(({ to }) => to === "client")
    .flatMap(({ message }) => message.result?.kind ?? []);
  expect(kinds).toEqual([kind]);
});

test("a load outlasts a second unload, while the editor is slow to read", async () => {
  const agent = {
    type: "subagent",
    background: false,
    steps: [say("(result in turn 1)")],
    report: [say("(report of turn 1)")],
  };
  const script = answering(
    {
      "Turn 1.": [agent, say("a"), read("notes.txt"), read("notes.txt"), task(0, 0), say("(end of turn 1)")],
      "Turn A.": [say("(a)")],
      "Turn B.": [say("(b)")],
    },
    { idleUnloadMs: 200 },
  );
  const load = (session) => ["load", session];
  const actions = [
    ["new"],
    SETTLE,
    ["new"],
    prompt("Turn 1."),
    load(0),
    SETTLE,
    load(0),
    A,
    load(1),
    prompt("Turn B.", 1),
  ];
  const run = { id: "acp.interleavings", ...editorCase(script, { actions }) };
  expect(await failuresInProcess(run, { build: "0.16.5+app3.12.3", lagMs: [0, 30, 7] })).toEqual([]);
});

test("a load outlasts an unload between the resume and the subscription", async () => {
  const agent = (turn) => ({
    type: "subagent",
    background: false,
    steps: [say(`(result in turn ${turn})`)],
    report: [say(`(report of turn ${turn})`)],
  });
  const script = answering(
    {
      "Turn 1.": [agent(1), task(0, 0), say("(end of turn 1)")],
      "Turn 3.": [agent(3), say("(end of turn 3)")],
      "Turn A.": [say("(a)")],
      "Turn B.": [say("(b)")],
    },
    { idleUnloadMs: 812 },
  );
  const load = (session) => ["load", session];
  const actions = [
    ...[["new"], SETTLE, ["new"], prompt("Turn 1.", 1), A, ["cancel", 0], ["pause", 1113]],
    ...[prompt("Turn 3.", 1), load(0), SETTLE, load(0), A, load(1), prompt("Turn B.", 1)],
  ];
  const run = { id: "acp.interleavings", ...editorCase(script, { actions, allUpdates: true }) };
  expect(await failuresInProcess(run, { build: "0.15.0", lagMs: [0, 1, 30] })).toEqual([]);
});

test.each([
  ["failed", "0.15.0", [REFUSALS.quota], [A, B]],
  ["failed", "0.14.5", [REFUSALS.quota], [A, B]],
  ["cancelled", "0.15.0", [delay(900)], [A, ["pause", 300], ["cancel", 0], B]],
])("the late notice of a %s turn's end does not fail the next prompt on %s", async (_, build, a, actions) => {
  // From before the bridge stops waiting for the notice, into the next turn.
  for (let slowReleaseMs = 1900; slowReleaseMs <= 4700; slowReleaseMs += 200) {
    const run = { build, a, b: [delay(3000)], actions, faults: { slowReleaseMs, slowTurnStartMs: 300 } };
    const { turns } = readTurns(await playInProcess(scenario(run), run));
    expect(turns[1].reply.message, `${slowReleaseMs} ms`).toMatchObject({
      result: { stopReason: "end_turn" },
    });
  }
});

test("the late notice of a failed turn's end does not fail its retry", async () => {
  for (let slowReleaseMs = 2000; slowReleaseMs <= 3600; slowReleaseMs += 200) {
    const actions = [A, SETTLE, prompt("/retry Turn B.")];
    const run = {
      build: "0.18.0",
      a: [REFUSALS.quota],
      actions,
      faults: { slowReleaseMs, slowTurnStartMs: 300 },
    };
    const { turns } = readTurns(await playInProcess(scenario(run), run));
    expect(turns[1].reply.message, `${slowReleaseMs} ms`).toMatchObject({
      result: { stopReason: "end_turn" },
    });
  }
});

test.each(["/retry Turn B.", "/retry /init Turn B."])(
  "%s is told at once that it failed before its start",
  async (text) => {
    const actions = [A, SETTLE, prompt("Turn C."), SETTLE, prompt(text)];
    const run = { build: "0.18.0", a: [task(3000, 10)], actions, faults: { failBeforeStart: "Turn B." } };
    const { turns } = readTurns(await playInProcess(scenario(run), run));
    expect(turns[2].reply.message.error?.message).toMatch(/The turn failed/);
  },
);

test.each([
  ["failed", { failBeforeStart: "Turn B." }, [B]],
  ["was cancelled", { slowTurnStartMs: 1500 }, [B, ["pause", 1200], ["cancel", 0]]],
])("/retry keeps the turn before a prompt that %s before its start", async (_, faults, unstarted) => {
  const actions = [A, SETTLE, ...unstarted, SETTLE, prompt("/retry Turn C."), SETTLE, ["load", 0]];
  const run = { build: "0.18.0", actions, faults };
  const { turns, loads } = readTurns(await playInProcess(scenario(run), run));
  expect(textOf(loads[0].updates)).toBe("(a)");
  expect(textOf(turns[2].updates)).toMatch(/never started/);
});

test.each(["0.14.5", "0.16.5", "0.18.0"])(
  "on %s, a prompt that is given up does not run later",
  async (build) => {
    const run = {
      build,
      actions: [A, SETTLE, ["pause", 20_000], ["load", 0]],
      faults: { slowTurnStartMs: 40_000 },
    };
    const { turns, loads } = readTurns(await playInProcess(scenario(run), run));
    expect(turns[0].reply.message.error.message).toMatch(/never started/);
    expect(textOf(loads[0].updates)).toBe("");
  },
);

test.each([
  ["goal", { action: "set", objective: "Turn B." }],
  ["compact", {}],
])(
  "a prompt that fails before its start is told so, though %s takes the lock at once",
  async (name, params) => {
    const actions = [B, SETTLE, ["pause", 1000], A, ["pause", 100], extension(name, params)];
    const faults = { failBeforeStart: "Turn A.", slowReleaseMs: 300 };
    const run = { build: "0.18.0", b: [delay(900)], actions, faults };
    const { turns } = readTurns(await playInProcess(scenario(run), run));
    expect(turns[1].reply.message.error?.message).toMatch(/The turn failed/);
  },
);

test.each(["0.16.5", "0.18.0"])(
  "on %s, /compact does not wait for the report that follows it",
  async (build) => {
    const subagent = {
      type: "subagent",
      background: true,
      steps: [delay(400)],
      report: [delay(9000), say("(report)")],
    };
    const run = { build, a: [subagent], actions: [A, SETTLE, prompt("/compact")] };
    const { request, reply } = readTurns(await playInProcess(scenario(run), run)).turns[1];
    // The clock is virtual, and the compaction takes a second.
    expect(reply.at - request.at).toBeLessThan(1500);
  },
);

test("a prompt does not wait for a stopped task whose last event was lost", async () => {
  const script = answeringNewest({
    "Turn A.": [task(6, 0), say("(a)")],
    "Turn B.": [fault("lose-next-event"), fault("hang")],
    "Turn C.": [say("(c)")],
    "Turn D.": [say("(d)")],
  });
  const actions = [
    ["new"],
    SETTLE,
    A,
    B,
    prompt("Turn C."),
    ["pause", 6],
    ["cancel", 0],
    SETTLE,
    prompt("Turn D."),
  ];
  const run = { id: "acp.interleavings.other-clients", ...editorCase(script, { actions, client: "avante" }) };
  expect(await failuresInProcess(run, { build: "0.16.1" })).toEqual([]);
});

test("a cancelled turn is not loaded as a failed one", async () => {
  const run = {
    build: "0.18.0",
    a: [say("So far"), delay(900)],
    actions: [A, ["pause", 300], ["cancel", 0], SETTLE, ["pause", 300], ["load", 0]],
  };
  const { loads } = readTurns(await playInProcess(scenario(run), run));
  const said = loads[0].updates.map(updateOf).flatMap(({ content }) => content?.text ?? []);
  expect(said).toEqual(["Turn A.", "So far"]);
});

test("loading a session does not show its running tool as failed", async () => {
  const slow = { type: "tool", name: "Bash", input: { command: "make" }, durationMs: 700 };
  const run = { build: "0.18.0", a: [slow], actions: [A, ["pause", 100], ["load", 0]] };
  const { frames } = await playInProcess(scenario(run), run);
  const statuses = frames.flatMap((frame) => updateOf(frame).status ?? []);
  expect([statuses.includes("failed"), statuses.at(-1)]).toEqual([false, "completed"]);
});

test("a review gives the provider's code though its turn's last event is lost", async () => {
  const script = answering({ "[review]": [fault("lose-turn-end"), REFUSALS.quota] });
  const plan = { revision: "2025-11-25", reviews: [{ focus: "[review]", form: "call" }] };
  const run = { id: "mcp.any-calls", ...hostCase(script, plan) };
  expect(await failuresInProcess(run, { build: "0.15.0" })).toEqual([]);
});
