// A sample of the table, run afresh. `npm run mutate` runs all of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../../cli/project.test-support.ts";
import { judgeVerdict, PARTS, tryMutations, writeBaseline } from "./gate.ts";
import { whyHarmless } from "./harmless.ts";
import { isGood, readRows, scoreOf, TABLE_FILE } from "./score.ts";
import { mutationNamed, nameOf, tableOf } from "./table.ts";

const { cwd } = project();
const recorded = readRows(TABLE_FILE);

describe("the gate, on a changed ZCode", { timeout: 300_000 }, () => {
  const baselines = new Map();

  async function gate(names, build = "0.18.0", part = PARTS.probed) {
    const key = `${build}-${part.length}`;
    if (!baselines.has(key)) baselines.set(key, writeBaseline(join(cwd, key), part, build));
    const folder = join(cwd, names[0].replace(/\W/g, "-"));
    const setting = { folder, baseline: await baselines.get(key), parts: [part], build };
    return tryMutations(names.map(mutationNamed), setting);
  }

  test.for([
    ["never-asks Bash", "0.18.0", "ZCode runs `Bash` without asking"],
    ["crashes session/close", "0.16.1", "ZCode exits with code 1 at `session/close`"],
    ["refuses session/setMode mode", "0.18.0", "ZCode refuses `session/setMode`"],
    ["ignores session/create toolAllowlist", "0.18.0", "`toolAllowlist` of `session/create`"],
  ])("catches and names: %s on %s", async ([name, build, cause]) => {
    expect(await gate([name], build)).toEqual([
      { name, outcome: "caught", why: expect.stringContaining(cause) },
    ]);
  });

  test("catches a field that only a long turn shows", async () => {
    const [row] = await gate(
      ["renames interaction/requestPermission origin.agentId"],
      "0.18.0",
      PARTS.direct,
    );
    expect(row).toMatchObject({ outcome: "caught", why: expect.stringContaining("`origin.agentId`") });
  });

  test("passes all the harmless changes at once", async () => {
    const names = recorded.map(({ name }) => name).filter(whyHarmless);
    const rows = await gate(names, "0.18.0", PARTS.direct);
    expect(new Set(rows.map(({ outcome }) => outcome))).toEqual(new Set(["harmless"]));
  });
});

test.each([
  [true, "zcode", "", "missed"],
  [false, "bridge", "ZCode renamed `delta`", "wrong-side"],
  [false, "zcode", "The delta of `model.streaming` is gone", "unnamed"],
  [false, "zcode", "ZCode renamed `delta`", "caught"],
])("a verdict (passed: %s, at fault: %s) that says %j is scored as %s", (passed, side, sentence, outcome) => {
  const verdict = { passed, sentence: "", causes: [{ side, sentence }] };
  expect(judgeVerdict(mutationNamed("renames model.streaming delta"), verdict).outcome).toBe(outcome);
});

test("each use of the protocol gives its rows", () => {
  const uses = [
    { kind: "method", subject: "session/send" },
    { kind: "param", subject: "session/send", path: "content" },
    { kind: "param", subject: "session/send", path: "inputId" },
    { kind: "field", subject: "turn.completed", path: "usage" },
    { kind: "field", subject: "turn.completed", path: "usage.inputTokens" },
  ];
  const names = tableOf(uses).map(nameOf);
  expect(names).toContain("never-asks Bash");
  expect(names.filter((name) => !name.startsWith("never-asks"))).toEqual([
    "crashes session/send",
    "ignores session/send inputId",
    "refuses session/send content",
    "refuses session/send inputId",
    "renames turn.completed usage.inputTokens",
  ]);
});

test("the docs state the score of the last whole run, in which no row was missed", () => {
  expect(recorded.length).toBeGreaterThanOrEqual(60);
  expect(recorded.filter((row) => !isGood(row))).toEqual([]);
  expect(readFileSync("docs/gate.md", "utf8").replaceAll("\r", "")).toContain(scoreOf(recorded));
});
