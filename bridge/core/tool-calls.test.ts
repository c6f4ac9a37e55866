import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Redactor } from "./redact.ts";
import { ToolCalls } from "./tool-calls.ts";

const cwd = mkdtempSync(join(tmpdir(), "tool-calls-"));
const path = join(cwd, "a.txt");
afterAll(() => rmSync(cwd, { recursive: true }));

function watch() {
  const events = [];
  return {
    events,
    calls: new ToolCalls({ redactor: new Redactor(), emit: (event) => events.push(event) }, "live"),
  };
}

const hunksOf = (before, after) => structuredPatch("", "", before, after).hunks;

test("a call is announced once and ends once, whatever is repeated or late", () => {
  const { calls, events } = watch();
  for (const status of ["in_progress", "pending", "in_progress", "completed", "failed", "in_progress"]) {
    calls.update({ id: "c", name: "Bash", status });
  }
  calls.failOpen("Cancelled.");
  expect(events.map(({ call }) => call.status)).toEqual(["pending", "in_progress", "completed"]);
});

test("a Write that has already run shows the old file, rebuilt from its hunks", () => {
  const lines = fc.array(fc.constantFrom("a\n", "b\n", "你\n", "\n", "c"), { minLength: 1, maxLength: 25 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const [oldText, newText] = [before.join(""), after.join("")];
      fc.pre(oldText !== newText);
      writeFileSync(path, newText);
      const { calls, events } = watch();
      const input = { file_path: "a.txt", content: newText };
      calls.update({ id: "c", name: "Write", input, cwd, status: "pending" });
      calls.update({ id: "c", cwd, status: "completed", hunks: hunksOf(oldText, newText) });
      expect(events.at(-1).call.diff).toEqual({ path, oldText, newText });
    }),
    { seed: 1 },
  );
});

test("an Edit held for permission shows the whole file, with its replacement taken literally", () => {
  writeFileSync(path, "one\ntwo\ntwo\n");
  const input = { file_path: path, old_string: "two", new_string: "$& two", replace_all: true };
  const { diff } = watch().calls.hold({ id: "c", name: "Edit", input, status: "pending" });
  expect(diff).toEqual({ path, oldText: "one\ntwo\ntwo\n", newText: "one\n$& two\n$& two\n" });
});

test("an Edit that may have run is not applied to the file a second time", () => {
  writeFileSync(path, "one and two\n");
  const { calls, events } = watch();
  const input = { file_path: path, old_string: "one", new_string: "one and two" };
  calls.update({ id: "c", name: "Edit", input, status: "pending" });
  expect(events[0].call.diff).toEqual({ path, oldText: "one", newText: "one and two" });
});
