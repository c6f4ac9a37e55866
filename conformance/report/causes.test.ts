import { expect, test } from "vitest";
import { assess } from "./assess.ts";
import { FAILURE, matrixOf } from "./sample.fixture.ts";

/** The verdict on one build on which these checks failed for ZCode's fault, and the bridges' others passed. */
function verdictOn(failures, subjects = undefined) {
  const failed = Object.fromEntries(Object.keys(failures).map((id) => [id, "fail"]));
  const matrix = matrixOf({ real: { "acp.text.exact": "pass", "mcp.task.state": "pass", ...failed } });
  for (const result of matrix.results.filter(({ failure }) => failure))
    result.failure = { ...FAILURE, side: "zcode", scenario: result.check, ...failures[result.check] };
  for (const check of matrix.checks) check.subjects = subjects;
  return assess(matrix).verdict;
}

test("a cause says what ZCode did, and comes before a refusal that may follow from it", () => {
  const incident = { kind: "refusal", method: "session/fork", sentence: "ZCode refuses `session/fork`" };
  const { causes } = verdictOn({
    "zcode.method.fork": { incident },
    "acp.session.load": {},
    "acp.effects.session-told": { conduct: "gives a history out of order", expected: "1, 2", actual: "2, 1" },
  });
  expect(causes.map(({ sentence, results }) => [sentence, results.length])).toEqual([
    ["ZCode gives a history out of order: expected 1, 2, got 2, 1", 2],
    ["ZCode refuses `session/fork`", 1],
  ]);
});

test("a check that knows no more than its rule still has ZCode as its subject", () => {
  expect(verdictOn({ "zcode.v4.stale": {} }).causes[0].sentence).toMatch(
    /^ZCode breaks the rule "It keeps to/,
  );
});

test.each([
  ["toolAllowlist", "editor or MCP users, since the bridges use `toolAllowlist`"],
  ["retryTurn", "no user of the bridges"],
])("a direct check about %s affects %s", (subject, who) => {
  expect(verdictOn({ "zcode.method.resume": {} }, [subject]).affected).toContain(who);
});

test("each feature with a check that could not run is named", () => {
  const skipped = ["undo", "tasks", "steer", "fork", "idle"].map((name) => [`acp.${name}.a`, "skipped"]);
  const matrix = matrixOf({ real: { "acp.undo.b": "pass", ...Object.fromEntries(skipped) } });
  matrix.results.at(-1).unseen = true;
  expect(assess(matrix).verdict.untested.slice(0, -1)).toEqual([
    "undo (1 of 2 checks)",
    ...["tasks", "steer", "fork"].map((name) => `${name} (1 of 1 check)`),
  ]);
});
