import { describe, expect, test } from "vitest";
import { assess } from "./assess.ts";
import { compare } from "./compare.ts";
import { driftBetween } from "./drift.ts";
import { markdownDiff } from "./markdown.ts";
import { FAILURE, matrixOf, SAMPLE } from "./sample.fixture.ts";
import { pairTitle } from "./summary.ts";
import { diffReport } from "./terminal.ts";

const gate = (before, after, existing) => assess(after, compare(before, after, existing));
const kindsOf = ({ verdict }) => verdict.comparison.pairs[0].changes.map(({ kind }) => kind);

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
  expect(assess(single(now), comparison).verdict.passed).toBe(passed);
});

test("a should check fails the gate by regressing, not by being new", () => {
  const now = single("fail", "acp.text.advice");
  expect(assess(now, compare(single("pass", "acp.text.advice"), now)).verdict.passed).toBe(false);
  expect(assess(now, compare(single("absent"), now)).verdict.passed).toBe(true);
});

test("a check left out on request has not vanished, but one that was skipped has", () => {
  const kinds = (now) =>
    compare(single("pass"), single(now), new Set(["acp.steer.works"])).pairs[0].changes.map(
      ({ kind }) => kind,
    );
  expect(kinds("absent")).toEqual(["untested"]);
  expect(kinds("skipped")).toEqual(["vanished"]);
});

describe("columns", () => {
  const titles = (before, after) => compare(before, after).pairs.map(pairTitle);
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
  expect(driftBetween(before, after).map(({ text }) => text)).toEqual([
    "entry file's SHA-256 changed from `aaaaaaaaaaaa` to `bbbbbbbbbbbb`",
    "`session/steer` removed",
    "new method `v4/command`",
    "new reverse request `session/requestRuntimePreferences`",
    "now: `session/stop` has no effect",
    "new tool `Skill`",
    "event `turn.steered` no longer seen",
    "new event `constructor`",
    "event `turn.completed` lost `usage` and gained `inputId`",
  ]);
});

test("a comparison reads as text and as Markdown", () => {
  const report = gate(
    matrixOf({ a: { "acp.cancel.stop": "pass" } }, { fingerprint: { methods: ["session/steer"] } }),
    matrixOf({ b: { "acp.cancel.stop": "fail" } }, { fingerprint: { methods: [] } }),
  );
  const change = "cancel: `acp.cancel.stop` pass → fail (ZCode is at fault: expected cancelled, got end";
  expect(diffReport(report)).toContain(
    `a → b\n\n  Regressed (1)\n    ${change}_turn)\n\n  Protocol drift (1)\n    \`session/steer\` removed`,
  );
  expect(markdownDiff(report)).toContain(
    `### a → b\n\n**Regressed (1)**\n\n- ${change}\\_turn)\n\n**Protocol drift (1)**\n\n- \`session/steer\` removed`,
  );
  expect(diffReport(gate(SAMPLE, SAMPLE))).toMatch(/^No check changed/m);
});

describe("a check that failed in the baseline", () => {
  const failing = (failure) => {
    const matrix = single("fail");
    matrix.results[1].failure = { ...FAILURE, ...failure };
    return matrix;
  };
  const elsewhere = { scenario: "acp.other", expected: "cancelled", actual: "end_turn" };

  test.each([
    ["in another scenario", { scenario: "acp.other" }],
    ["in another way", { actual: "refusal" }],
    ["in one more scenario", { others: [elsewhere] }],
  ])("regresses by failing %s", (_, failure) => {
    const report = gate(failing({}), failing(failure));
    expect([report.verdict.passed, kindsOf(report)]).toEqual([false, ["regressed"]]);
  });

  test("is accepted if it fails in fewer ways, or with other ids in its text", () => {
    expect(gate(failing({ others: [elsewhere] }), failing({})).verdict.passed).toBe(true);
    const withId = () => failing({ actual: `msg_mjk3x9a1_${crypto.randomUUID()}` });
    expect(gate(withId(), withId()).verdict.passed).toBe(true);
  });
});

test("a baseline that shares no check with the run is no pass", () => {
  const [before, after] = ["acp.a.b", "mcp.a.b"].map((id) => matrixOf({ real: { [id]: "pass" } }));
  expect(gate(before, after, new Set(["acp.a.b"])).verdict).toMatchObject({
    passed: false,
    sentence: "Failed: the baseline shares no check with this run.",
  });
});

describe("a baseline of another release", () => {
  const install = (statuses, edition, sha256 = "a", methods = ["session/send"]) => ({
    ...matrixOf({ real: { "acp.text.exact": "pass", ...statuses } }, { fingerprint: { sha256, methods } }),
    edition,
  });
  const before = install({ "acp.a.split": "pass", "acp.a.stricter": "pass" });
  const later = { "acp.a.one-half": "pass", "acp.a.added": "fail", "acp.a.stricter": "unsupported" };

  test("passes the same build, whichever checks were added, split or made stricter", () => {
    const report = gate(before, install(later, "next"));
    expect([report.verdict.passed, kindsOf(report)]).toEqual([
      true,
      ["revised", "revised", "added", "added"],
    ]);
  });

  test("still fails another build, even behind the same entry file", () => {
    expect(gate(before, install(later, "next", "b")).verdict.passed).toBe(false);
    expect(gate(before, install(later, "next", "a", [])).verdict.passed).toBe(false);
  });
});

describe("a check of many parts", () => {
  const lacking = (lacks, edition = "this") => {
    const matrix = single(lacks.length > 0 ? "unsupported" : "pass", "zcode.needs.params");
    if (lacks.length > 0) matrix.results[1].lacks = lacks;
    return { ...matrix, edition };
  };

  test.each([[[]], [["`a`"]]])("that lacked %j loses by lacking one more, and names only that", (before) => {
    const { passed, causes } = gate(lacking(before), lacking([...before, "`b`"])).verdict;
    expect([passed, causes[0].sentence]).toEqual([false, "ZCode now lacks `b`, which the bridges use"]);
  });

  test("may lack fewer, or what the baseline's release did not ask for", () => {
    expect(gate(lacking(["`a`", "`b`"]), lacking(["`b`"])).verdict.passed).toBe(true);
    expect(gate(lacking(["`a`"], "earlier"), lacking(["`a`", "`b`"])).verdict.passed).toBe(true);
  });
});

test.each([
  ["came only sometimes", [], "acp.cancel stopped: end_turn"],
  ["always came", ["usage"], "ZCode dropped `usage` in the event `turn.completed`"],
])("if a scenario stops, and a field that %s is not seen, the cause is: %j, %s", (_, constant, cause) => {
  const build = (id, status, fields) =>
    matrixOf(
      { [id]: { "zcode.finishes": status } },
      { fingerprint: { events: { "turn.completed": fields }, constant: { "turn.completed": constant } } },
    );
  const { causes } = gate(build("old", "pass", ["usage"]), build("new", "fail", [])).verdict;
  expect(causes.map(({ sentence }) => sentence)).toEqual([cause]);
});
