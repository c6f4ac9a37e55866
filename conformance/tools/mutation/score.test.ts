import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { judgeVerdict } from "./gate.ts";
import { isGood, readRows, scoreOf, TABLE_FILE } from "./score.ts";
import { mutationNamed, nameOf, tableOf } from "./table.ts";

const recorded = readRows(TABLE_FILE);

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
