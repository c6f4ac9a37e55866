import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Redactor } from "./redact.ts";
import { TurnView } from "./turn-view.ts";

const cwd = mkdtempSync(join(tmpdir(), "turn-view-"));
const path = join(cwd, "a.txt");
afterAll(() => rmSync(cwd, { recursive: true }));

function watch() {
  const events = [];
  return {
    events,
    view: new TurnView({ cwd, redactor: new Redactor(), emit: (event) => events.push(event) }, true),
  };
}

const hunksOf = (before, after) => structuredPatch("", "", before, after).hunks;

test("snapshots take over from events at any point without losing or repeating text", () => {
  const speech = fc.record({
    type: fc.constantFrom("text", "thought"),
    text: fc.string({ unit: "grapheme" }),
  });
  fc.assert(
    fc.property(fc.array(speech), fc.nat(), fc.array(fc.nat()), (pieces, heard, polls) => {
      const { view, events } = watch();
      const upTo = (count) => pieces.slice(0, count % (pieces.length + 1));
      for (const piece of upTo(heard)) view.show(piece);
      for (const count of [...polls, pieces.length])
        view.catchUp([{ role: "assistant", content: upTo(count) }]);
      expect(events).toEqual(pieces.filter(({ text }) => text));
    }),
    { seed: 1 },
  );
});

test("a call is announced once and ends once, whatever is repeated or late", () => {
  const { view, events } = watch();
  for (const status of ["in_progress", "pending", "in_progress", "completed", "failed", "in_progress"]) {
    view.show({ type: "tool", change: { id: "c", name: "Bash", status } });
  }
  view.failOpenCalls("Cancelled.");
  expect(events.map(({ call }) => call.status)).toEqual(["pending", "in_progress", "completed"]);
});

test("a Write that has already run shows the old file, rebuilt from its hunks", () => {
  const lines = fc.array(fc.constantFrom("a\n", "b\n", "你\n", "\n", "c"), { minLength: 1, maxLength: 25 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const [oldText, newText] = [before.join(""), after.join("")];
      fc.pre(oldText !== newText);
      writeFileSync(path, newText);
      const { view, events } = watch();
      const input = { file_path: "a.txt", content: newText };
      view.show({ type: "tool", change: { id: "c", name: "Write", input, status: "pending" } });
      view.show({ type: "tool", change: { id: "c", status: "completed", hunks: hunksOf(oldText, newText) } });
      expect(events.at(-1).call.diff).toEqual({ path, oldText, newText });
    }),
    { seed: 1 },
  );
});

test("an Edit held for permission shows the whole file, with its replacement taken literally", () => {
  writeFileSync(path, "one\ntwo\ntwo\n");
  const input = { file_path: path, old_string: "two", new_string: "$& two", replace_all: true };
  const { diff } = watch().view.hold({ id: "c", name: "Edit", input, status: "pending" });
  expect(diff).toEqual({ path, oldText: "one\ntwo\ntwo\n", newText: "one\n$& two\n$& two\n" });
});

test("an Edit that may have run is not applied to the file a second time", () => {
  writeFileSync(path, "one and two\n");
  const { view, events } = watch();
  const input = { file_path: path, old_string: "one", new_string: "one and two" };
  view.show({ type: "tool", change: { id: "c", name: "Edit", input, status: "pending" } });
  expect(events[0].call.diff).toEqual({ path, oldText: "one", newText: "one and two" });
});
