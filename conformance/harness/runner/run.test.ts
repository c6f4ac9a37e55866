import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { PassThrough } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { holds, pass, unseen, unsupported } from "../../model/check.ts";
import { AcpClient } from "../drivers/acp.ts";
import { Stopped } from "../drivers/stage.ts";
import { bridgeCommands, runSuite } from "./run.ts";

const script = { formatVersion: 1, turns: [] };
const scenario = (id, drive = async () => {}, more = {}) => ({ id, script, drive, ...more });
const check = (id, judge, scenarios) => ({ id, judge, scenarios });
const options = { programs: "dist", seed: 1 };

async function run(parts, more = {}, target = undefined) {
  const suite = { name: "t", scenarios: [], properties: [], ...parts };
  const results = await runSuite(suite, target, { ...options, ...more });
  return Object.fromEntries(results.map(({ check, target: _, ...result }) => [check, result]));
}

describe("folding verdicts into results", () => {
  test("takes the worst, and never passes a check that did not see its subject", async () => {
    const inA = (verdict, elsewhere) => (transcript) => (transcript.scenario === "a" ? verdict : elsewhere);
    const results = await run({
      scenarios: [scenario("a"), scenario("b")],
      checks: [
        check("fails", inA(pass, holds(false, "one", "two"))),
        check("passes", inA(unseen, pass)),
        check("lacking", inA(unsupported("no such method"), unseen)),
        check("idle invariant", () => []),
        check("blind", () => [], ["a"]),
        check("throws", ({ frames }) => frames[0].message),
      ],
    });
    expect(results).toMatchObject({
      fails: { status: "fail", failure: { side: "bridge", scenario: "b", expected: "one", actual: "two" } },
      passes: { status: "pass" },
      lacking: { status: "unsupported", reason: "no such method" },
      "idle invariant": { status: "skipped" },
      blind: { status: "error", failure: { side: "harness" } },
      throws: { status: "error", failure: { side: "harness" } },
    });
  });

  test("fails what a stopped scenario did not reach, and blames a broken scenario on the harness", async () => {
    const results = await run({
      scenarios: [
        scenario("stops", () => Promise.reject(new Stopped("no reply"))),
        scenario("breaks", () => Promise.reject(new TypeError("oops"))),
      ],
      checks: [check("later", () => [], ["stops"]), check("any", () => pass, ["breaks"])],
    });
    expect(results.later).toMatchObject({ status: "fail", failure: { unreached: true, actual: "no reply" } });
    expect(results.any).toMatchObject({ status: "error", failure: { side: "harness", actual: "oops" } });
  });

  test("plays only what the chosen checks need and the target can run", async () => {
    const played = [];
    const noting = (id, more) => scenario(id, async () => void played.push(id), more);
    const target = {
      id: "x",
      methods: [],
      skips: ({ fakeOnly }) => fakeOnly,
      prepare: async () => undefined,
    };
    const results = await run(
      {
        scenarios: [noting("a"), noting("b"), noting("c", { fakeOnly: "needs a crash" })],
        checks: ["a", "b", "c"].map((id) => check(id, () => pass, [id])),
      },
      { only: (id) => id !== "b" },
      target,
    );
    expect(played).toEqual(["a"]);
    expect(results).toEqual({ a: { status: "pass" }, c: { status: "skipped", reason: "needs a crash" } });
  });

  test("shows a failure's frames without keys, paths, ids or times, and removes the sandbox", async () => {
    let workspace = "";
    const drive = async (stage) => {
      workspace = stage.workspace;
      stage.plant("secret-key");
      const params = [workspace, `${homedir()}/x`, "secret-key", crypto.randomUUID(), `${Date.now()}`];
      stage.record("zcode", "bridge", { params });
    };
    const { leaks } = await run({
      scenarios: [scenario("a", drive)],
      checks: [check("leaks", ({ frames }) => holds(false, "", "secret-key", frames[0]))],
    });
    const text = '{"params":["<sandbox>/workspace","<home>/x","<key>","<id>","<time>"]}';
    expect(leaks.failure).toMatchObject({
      side: "zcode",
      actual: "<key>",
      frames: [{ text, offending: true }],
    });
    expect(existsSync(workspace)).toBe(false);
  });
});

describe("a scenario that does not depend on the build", () => {
  /** Runs the columns `ids`, of which "old" and "new" may share a play. */
  async function runOn(ids, more = {}) {
    const played = [];
    const targetOf = (id) => ({
      id,
      methods: [],
      skips: () => undefined,
      prepare: async (scenario) => void played.push(`${scenario.id} on ${id}`),
    });
    const parts = {
      name: "mcp",
      scenarios: [scenario("once", undefined, { buildIndependent: true }), scenario("each")],
      checks: [
        check("only", () => pass, ["once"]),
        check("both", () => pass, ["once", "each"]),
        check("invariant", ({ scenario }) => (scenario === "once" ? pass : unseen)),
        check("fails", ({ scenario }) => holds(scenario === "each", "", "")),
      ],
    };
    const shared = { targets: ["old", "new"].map(targetOf), findings: new Map() };
    const columns = await Promise.all(ids.map((id) => run(parts, { shared, ...more }, targetOf(id))));
    return { columns, playedOnce: played.filter((one) => one.startsWith("once")).sort() };
  }

  test("is played once, and a result that it decides in another column says so", async () => {
    const { columns, playedOnce } = await runOn(["old", "new", "real"]);
    const [old, ...others] = columns;
    expect(playedOnce).toEqual(["once on new", "once on real"]);
    expect(old).toEqual({
      only: { status: "pass", playedOn: "new" },
      both: { status: "pass" },
      invariant: { status: "skipped", unseen: true, reason: "the run gave it nothing to check" },
      fails: { ...others[0].fails, status: "fail", playedOn: "new" },
    });
    expect(JSON.stringify(others)).not.toContain("playedOn");
  });

  test("gives a shard the results of the whole run", async () => {
    expect((await runOn(["old"])).columns[0]).toEqual((await runOn(["old", "new"])).columns[0]);
  });

  test("is played on every build with another's bridge", async () => {
    const { playedOnce } = await runOn(["old", "new"], { mcpCommand: "node" });
    expect(playedOnce).toEqual(["once on new", "once on old"]);
  });
});

describe("a property", () => {
  const drawn = [];
  const cases = fc.nat(1000).map((ms) => ({
    script: { formatVersion: 1, turns: [{ steps: [{ type: "delay", ms }] }] },
    drive: async () => void drawn.push(ms),
  }));
  const below = (limit) => ({
    properties: [{ id: "p", runs: 20, cases }],
    checks: [check("short", ({ script }) => holds(script.turns[0].steps[0].ms < limit, "short", "long"))],
  });

  test("shrinks a failure to the smallest script", async () => {
    const { short } = await run(below(300));
    expect(JSON.parse(short.failure.script).turns[0].steps).toEqual([{ type: "delay", ms: 300 }]);
  });

  test("draws the same cases from the same seed, as many as asked", async () => {
    const draw = async (seed) => {
      drawn.length = 0;
      await run(below(Infinity), { seed, runs: 5 });
      return [...drawn];
    };
    const first = await draw(1);
    expect(first).toHaveLength(5);
    expect(await draw(1)).toEqual(first);
    expect(await draw(2)).not.toEqual(first);
  });
});

test("the ACP driver runs over streams in this process", async () => {
  const drive = async (stage) => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    input.on("data", (line) => {
      const result = { agentCapabilities: { loadSession: true } };
      output.write(`${JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result })}\n`);
    });
    input.on("end", () => output.end());
    stage.note("offers", (await new AcpClient(stage, stage.attach(input, output)).initialize()).offers);
  };
  const judge = ({ notes, frames, leftovers }) =>
    holds(notes.offers.loadSession && frames.length === 2 && leftovers.processes.length === 0, "", "");
  const results = await run({ scenarios: [scenario("a", drive)], checks: [check("heard", judge)] });
  expect(results.heard).toEqual({ status: "pass" });
});

test("a bridge's command is split into words, with its files made absolute", () => {
  const { acp } = bridgeCommands({ programs: "dist", acpCommand: `node ./build.ts --name "two words"` });
  expect(acp).toEqual([
    expect.stringMatching(/^\/.*\/node$/),
    `${process.cwd()}/build.ts`,
    "--name",
    "two words",
  ]);
  expect(() => bridgeCommands({ programs: "dist", mcpCommand: "no-such-bridge" })).toThrow(
    '--mcp-command: cannot find the program "no-such-bridge"',
  );
});

test("a judged failure outranks a scenario that stopped before the check", async () => {
  const { state } = await run({
    scenarios: [scenario("stops", () => Promise.reject(new Stopped("no reply"))), scenario("runs")],
    checks: [check("state", ({ stopped }) => (stopped ? [] : holds(false, "one", "two")), ["stops", "runs"])],
  });
  expect(state.failure).toMatchObject({ scenario: "runs", actual: "two", others: [{ scenario: "stops" }] });
  expect(state.failure.unreached).toBeUndefined();
});

describe("a failed scenario", () => {
  /** Each play does the next of `plays`. */
  async function runPlays(plays, { mayBeFlaky = true, safety = false, scenarios = ["a"] } = {}) {
    const left = [...plays];
    const drive = async (stage) => {
      for (const step of left.shift().split(", ")) {
        if (step === "stops" || step === "hangs") throw new Stopped(step);
        stage.note("play", step);
      }
    };
    const judge = ({ notes }) => (notes.play ? holds(notes.play === "holds", "holds", notes.play) : []);
    const target = {
      id: "x",
      methods: [],
      mayBeFlaky,
      skips: () => undefined,
      prepare: async () => undefined,
    };
    const parts = {
      scenarios: [scenario("a", drive)],
      checks: [
        { ...check("c", judge, scenarios), safety },
        check("last", ({ stopped }) => (stopped ? [] : pass), ["a"]),
      ],
    };
    const { status, failure, flaky } = (await run(parts, {}, target)).c;
    expect(left).toEqual([]);
    return [status, failure?.actual, flaky?.actual];
  }

  test.each([
    [["holds"], {}, ["pass", undefined, undefined]],
    [["breaks", "holds"], {}, ["pass", undefined, "breaks"]],
    [["stops", "holds"], {}, ["pass", undefined, "stops"]],
    [["stops", "holds, stops"], {}, ["pass", undefined, undefined]],
    [["stops", "holds, hangs"], {}, ["pass", undefined, "stops"]],
    [["breaks, stops", "holds, stops"], {}, ["pass", undefined, "breaks"]],
    [["breaks", "breaks"], {}, ["fail", "breaks", undefined]],
    [["stops", "breaks"], {}, ["fail", "breaks", undefined]],
    [["breaks", "stops"], {}, ["fail", "breaks", undefined]],
    [["breaks", "holds"], { safety: true }, ["fail", "breaks", "breaks"]],
    [["stops", "holds"], { safety: true }, ["pass", undefined, "stops"]],
    [["breaks"], { mayBeFlaky: false }, ["fail", "breaks", undefined]],
  ])("that %j, with %j, gives %j", async (plays, setting, expected) => {
    expect(await runPlays(plays, setting)).toEqual(expected);
  });
});
