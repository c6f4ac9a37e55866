import { expect, test } from "vitest";
import { Terminal } from "./terminal.ts";

test.each([
  ["output that only grows", ["a", "ab\n", "ab\nc\n"], "ab\nc\n"],
  ["a heading on the whole", ["a\n", "Exit code 2\na\nb\n"], "a\nExit code 2\nb\n"],
  ["both streams", ["o1\ne1", "o1\no2\ne1", "o1\no2\ne1\ne2"], "o1\ne1\no2\ne2\n"],
  ["a tail that moves on", ["one\ntwo\n", "ne\ntwo\nthree\n", "one\ntwo\nthree\n"], "one\ntwo\nthree\n"],
])("each line is shown once: %s", (_, reports, shown) => {
  const terminal = new Terminal("t");
  const pieces = reports.map((output, index) => {
    const status = index === reports.length - 1 ? "completed" : "in_progress";
    return terminal.catchUp({ output, status }).terminal_output?.data ?? "";
  });
  expect(pieces.join("")).toBe(shown);
});
