import { expect, test } from "vitest";
import { MEANING_CHANGES } from "./changes.ts";
import { editedSources } from "./install.ts";
import { judgeChange } from "./score.ts";

test.each(MEANING_CHANGES)("the edits of $name still fit the fake's source", (change) => {
  expect(editedSources(change).size).toBeGreaterThan(0);
});

test("an edit that fits nowhere is an error", () => {
  const edits = [{ file: "bin.ts", from: "no such text", to: "" }];
  expect(() => editedSources({ name: "lost", edits })).toThrow("holds it 0 times");
});

test.each([
  [undefined, true, "zcode", "missed"],
  [undefined, false, "zcode", "caught"],
  [undefined, false, "bridge", "wrong-side"],
  ["Nobody feels it.", true, "zcode", "harmless"],
  ["Nobody feels it.", false, "zcode", "false-alarm"],
])("harmless: %s, passed: %s, at fault: %s is scored as %s", (harmless, passed, side, outcome) => {
  const verdict = { passed, sentence: "", causes: [{ side, sentence: "" }] };
  expect(judgeChange({ name: "row", harmless, edits: [] }, verdict).outcome).toBe(outcome);
});
