import { describe, expect, test } from "vitest";
import { compare } from "./compare.ts";
import { comparisonReport } from "./comparison-report.ts";
import { driftBetween } from "./drift.ts";
import { matrixOf, SAMPLE } from "./sample.fixture.ts";
import { verdictOf } from "./verdict.ts";

function single(status, id = "acp.steer.works") {
  return matrixOf({ real: { "acp.text.exact": "pass", ...(status !== "absent" && { [id]: status }) } });
}

test.each([
  ["pass", "pass", undefined, true],
  ["pass", "fail", "regressed", false],
  ["pass", "error", "regressed", false],
  ["pass", "unsupported", "lost", false],
  ["pass", "skipped", "vanished", false],
  ["pass", "absent", "vanished", false],
  ["fail", "fail", undefined, true],
  ["fail", "pass", "recovered", true],
  ["fail", "absent", "vanished", false],
  ["error", "error", undefined, false],
  ["error", "fail", "regressed", false],
  ["unsupported", "pass", "added", true],
  ["unsupported", "fail", "regressed", false],
  ["skipped", "absent", undefined, true],
  ["absent", "pass", "added", true],
  ["absent", "fail", "regressed", false],
])("from %s to %s is %s, and the gate holds: %s", (was, now, kind, passed) => {
  const comparison = compare(single(was), single(now));
  expect(comparison.pairs[0].changes[0]?.kind).toBe(kind);
  expect(verdictOf(single(now), comparison).passed).toBe(passed);
});

test("a should check fails the gate by regressing, not by being new", () => {
  const now = single("fail", "acp.text.advice");
  expect(verdictOf(now, compare(single("pass", "acp.text.advice"), now)).passed).toBe(false);
  expect(verdictOf(now, compare(single("absent"), now)).passed).toBe(true);
});

test("a check left out on request has not vanished, but one that was skipped has", () => {
  const kinds = (now) =>
    compare(single("pass"), single(now), new Set(["acp.steer.works"])).pairs[0].changes.map(
      ({ kind }) => kind,
    );
  expect(kinds("absent")).toEqual([]);
  expect(kinds("skipped")).toEqual(["vanished"]);
});

describe("columns", () => {
  const titles = (before, after) => compare(before, after).pairs.map(({ title }) => title);
  const statuses = { "acp.text.exact": "pass" };

  test("pair by id, and the rest are named", () => {
    const after = matrixOf({ new: statuses });
    expect(titles(SAMPLE, after)).toEqual(["new", "any build"]);
    expect(compare(SAMPLE, after).leftOut).toEqual(["old"]);
  });

  test("pair whatever their ids if the earlier matrix has one", () => {
    expect(titles(matrixOf({ "0.15.0": statuses }), matrixOf({ real: statuses }))[0]).toBe("0.15.0 → real");
  });

  test("pair by the nearest known build", () => {
    const real = matrixOf({ real: statuses }, { fingerprint: { nearestBuild: "old" } });
    expect(titles(SAMPLE, real)[0]).toBe("old → real");
  });

  test("that cannot be paired are refused", () => {
    expect(() => compare(SAMPLE, matrixOf({ real: statuses }))).toThrow("No column to compare");
  });
});

test("drift is told in plain words, and what one side did not probe is not drift", () => {
  const column = (fingerprint) => ({ id: "real", evidence: "live", fingerprint });
  const before = column({
    version: "0.15.2",
    sha256: "a".repeat(64),
    methods: ["session/send", "session/steer"],
    reverseRequests: [],
    tools: ["Read"],
    flags: ["--json"],
    traits: [],
    events: { "turn.completed": ["response", "usage"], "turn.steered": [] },
  });
  const after = column({
    version: "0.15.2",
    sha256: "b".repeat(64),
    methods: ["session/send", "v4/command"],
    reverseRequests: ["session/requestRuntimePreferences"],
    tools: ["Read", "Skill"],
    traits: ["`session/stop` has no effect"],
    events: { "turn.completed": ["inputId", "response"], constructor: [] },
  });
  expect(driftBetween(before, after)).toEqual([
    "entry file's SHA-256 changed from `aaaaaaaaaaaa` to `bbbbbbbbbbbb`",
    "`session/steer` removed",
    "new method `v4/command`",
    "new reverse request `session/requestRuntimePreferences`",
    "now: `session/stop` has no effect",
    "new tool `Skill`",
    "event `turn.steered` no longer seen",
    "new event `constructor`",
    "event `turn.completed` lost `usage`",
    "event `turn.completed` gained `inputId`",
  ]);
});

test("a comparison reads as text and as Markdown", () => {
  const comparison = compare(
    matrixOf({ a: { "acp.cancel.stop": "pass" } }, { fingerprint: { methods: ["session/steer"] } }),
    matrixOf({ b: { "acp.cancel.stop": "fail" } }, { fingerprint: { methods: [] } }),
  );
  const change = "cancel: `acp.cancel.stop` pass → fail (the bridge is at fault: expected cancelled, got end";
  expect(comparisonReport(comparison, "text")).toBe(
    `a → b\n\n  Regressed (1)\n    ${change}_turn)\n\n  Protocol drift (1)\n    \`session/steer\` removed`,
  );
  expect(comparisonReport(comparison, "markdown")).toBe(
    `### a → b\n\n**Regressed (1)**\n\n- ${change}\\_turn)\n\n**Protocol drift (1)**\n\n- \`session/steer\` removed`,
  );
  expect(comparisonReport(compare(SAMPLE, SAMPLE), "text")).toMatch(/^No check changed/);
});
