// Lists of known failures, through the built command, on matrices written here.
import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../cli/project.test-support.ts";

const { cwd, zob, read, write } = project();
cpSync("conformance/kit/samples", cwd, { recursive: true });

/** Each row is "check build status scenario...". */
function matrix(name, rows, more = {}) {
  const results = rows.map((row) => {
    const [check, target, status, ...scenarios] = row.split(" ");
    const [first, ...others] = scenarios.map((scenario) => ({ scenario, expected: "this", actual: "that" }));
    const side = status === "error" ? "harness" : "bridge";
    return { check, target, status, failure: first && { side, ...first, others, frames: [] } };
  });
  const targets = [...new Set(results.map(({ target }) => target))].map((id) => ({
    id,
    evidence: "reconstructed",
  }));
  write(name, JSON.stringify({ formatVersion: 1, seed: 1, targets, results, ...more }));
  return name;
}

const list = (name, ...expected) => write(name, JSON.stringify({ formatVersion: 1, expected }));
const shard = { shard: { index: 1, count: 1, plan: "" } };
const judge = (rows, options, more) =>
  zob(`merge ${matrix("part.json", rows, { ...shard, ...more })} ${options}`);

test.each([
  [
    "a listed failure",
    ["acp.cancel.a 0.18.0 fail acp.cancel", "acp.finishes 0.16.1 fail acp.crash"],
    0,
    "apart from 2 known failures",
  ],
  [
    "a build with a plus sign",
    ["acp.finishes 0.15.2+app3.5.3 fail acp.crash"],
    0,
    "apart from 1 known failure.",
  ],
  ["a pass on a build that is not listed", ["acp.finishes 0.18.0 pass"], 0, "no must check failed."],
  [
    "a failure on a build that is not listed",
    ["acp.finishes 0.18.0 fail acp.crash"],
    1,
    "1 must check failed",
  ],
  [
    "a failure in a new scenario",
    ["acp.finishes 0.16.1 fail acp.crash acp.text"],
    1,
    "1. acp.text and acp.crash stopped",
  ],
  ["a listed check that passes", ["acp.finishes 0.16.1 pass"], 1, "1 listed check no longer failed"],
  [
    "one pass under a glob",
    ["acp.cancel.a 0.18.0 fail acp.cancel", "acp.cancel.b 0.18.0 pass"],
    1,
    "1 check: acp.cancel.b",
  ],
  ["a listed check that broke", ["acp.cancel.a 0.18.0 error acp.cancel"], 1, "the test harness had an error"],
])("%s", async (_, rows, code, words) => {
  const ended = await judge(rows, "--expected expected-1.json");
  expect(ended).toMatchObject({ code, stdout: expect.stringContaining(words) });
  expect(/failures="0" errors="0"/.test(read("reports/junit.xml"))).toBe(code === 0);
  expect(read("reports/badge.svg")).toContain(code === 0 ? ">passing" : ">failing<");
});

test("a pass under --scenario says nothing of the list", async () => {
  const ended = await judge(["acp.finishes 0.16.1 pass"], "--expected expected-1.json", {
    scenarios: ["acp.text"],
  });
  expect(ended.code).toBe(0);
});

test("every report gives the reason and the name, as text", async () => {
  list("markup.json", { check: "acp.finishes", reason: "<i>later</i>" });
  await judge(["acp.finishes 0.18.0 fail acp.text"], "--expected markup.json --name <b>mine");
  for (const file of ["matrix.html", "matrix.md", "junit.xml", "badge.svg"]) {
    expect(read(`reports/${file}`)).toMatch(/&(lt|#60);b&(gt|#62);mine: /);
    expect(read(`reports/${file}`)).toMatch(/&(lt|#60);i&(gt|#62);later|passing, 1 known/);
  }
});

test("without a name, the title has the bridge's command", async () => {
  await judge(["acp.finishes 0.18.0 pass"], "", { bridges: { acp: "python3 /home/me/mybridge" } });
  expect(read("reports/matrix.md")).toMatch(/^# python3 mybridge: ZCode compatibility/);
});

test("expect writes the first list, and later keeps the user's entries and reasons", async () => {
  const rows = [
    "acp.cancel.a 1 fail acp.x acp.y",
    "acp.cancel.a 2 fail acp.x",
    "acp.cancel.b 1 pass",
    "acp.cancel.b 2 fail acp.x",
  ];
  expect(await zob(`expect ${matrix("run.json", rows)} first.json`)).toMatchObject({ code: 0 });
  const [drafted, a, b] = ["Expected this, got that", "acp.cancel.a", "acp.cancel.b"];
  expect(JSON.parse(read("first.json")).expected).toEqual([
    { check: a, scenarios: ["acp.x", "acp.y"], reason: drafted },
    { check: b, builds: ["2"], scenarios: ["acp.x"], reason: drafted },
  ]);
  expect(await judge(rows, "--expected first.json")).toMatchObject({ code: 0 });

  const other = { check: "mcp.*", reason: "Not run here" };
  list("mine.json", other, { check: "acp.cancel.*", reason: "Mine" });
  expect((await zob("expect run.json mine.json")).stdout).toContain("2 added, 1 removed, 1 kept");
  expect(JSON.parse(read("mine.json")).expected).toMatchObject([
    other,
    { check: a, reason: "Mine" },
    { check: b, builds: ["2"], reason: "Mine" },
  ]);

  expect(await zob("expect run.json run.json")).toMatchObject({ code: 2 });
  expect(JSON.parse(read("run.json")).results).toHaveLength(4);
});

test("the gate accepts a single change, on an install that it knows by its version", async () => {
  const install = (version) => ({
    targets: [{ id: "real", evidence: "live", fingerprint: { version, sha256: version } }],
  });
  matrix("old.json", ["zcode.a real pass", "zcode.b real pass"], install("0.18.0"));
  matrix("one.json", ["zcode.a real unsupported", "zcode.b real pass"], install("0.19.0"));
  matrix("two.json", ["zcode.a real unsupported", "zcode.b real fail zcode.x"], install("0.19.0"));
  list("gate.json", { check: "zcode.a", builds: ["0.19.*"], reason: "We do not use it" });
  const verdict = async (line) => JSON.parse((await zob(`diff old.json ${line} --json`)).stdout);
  expect(await verdict("one.json")).toMatchObject({ passed: false });
  expect(await verdict("one.json --expected gate.json")).toMatchObject({ passed: true });
  expect(await verdict("two.json --expected gate.json")).toMatchObject({
    sentence: "Failed: against the baseline, 1 check regressed.",
    causes: [{ results: [{ check: "zcode.b" }] }],
  });
  await zob("expect two.json gate.json --baseline old.json");
  expect(await verdict("two.json --expected gate.json")).toMatchObject({ passed: true });
});

test.each([
  [{ check: "acp.finishes" }, "at expected[0].reason"],
  [{ check: "acp.finishes", reason: " " }, "at expected[0].reason, Expected a reason"],
  [{ check: "acp.finishes", reason: "a", build: "0.18.0" }, 'at expected[0], Unrecognized key: "build"'],
  [
    { check: "acp.{finishes,finished}", reason: "a" },
    'at expected[0].check, no check matches "acp.finished"',
  ],
  [{ check: "{a,b}".repeat(30), reason: "a" }, "at expected[0].check, Expected at most 4 pairs"],
])("%j exits 2 before the run", async (entry, cause) => {
  list("bad.json", entry);
  expect(await zob("--suite zed --expected bad.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`bad.json: ${cause}`),
  });
});
