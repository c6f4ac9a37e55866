import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../server/test-client.ts";
import { parseScript, readScript } from "./read.ts";

const withSteps = (...steps) => ({ formatVersion: 1, turns: [{ steps }] });

const EVERY_STEP = {
  $schema: "./script.schema.json",
  ...withSteps(
    { type: "text", text: "你好", repeat: 2 },
    { type: "reasoning", text: ["a", "b"] },
    { type: "tool", name: "Bash", input: { command: "ls" }, progress: ["x"], output: "x", durationMs: 1 },
    { type: "todos", todos: [{ content: "a", status: "pending", priority: "low" }] },
    { type: "question", questions: [{ question: "q", header: "h", options: [{ label: "a" }] }] },
    { type: "plan", plan: "p" },
    { type: "usage", inputTokens: 1, outputTokens: 2 },
    { type: "background", afterMs: 1, steps: [{ type: "delay", ms: 1 }] },
    { type: "fault", fault: "huge-frame", bytes: 10 },
    { type: "error", status: 429, code: "1302", message: "slow down", retryAfterSeconds: 1 },
  ),
  faults: { chunkBytes: [1], ignoreStop: true },
};

function saved(content) {
  const file = join(scratchFolder(), "script.json");
  writeFileSync(file, content);
  return file;
}

test("a script saved with a byte-order mark and CRLF reads as a clean one", () => {
  const text = JSON.stringify(EVERY_STEP, null, 2).replaceAll("\n", "\r\n");
  expect(readScript(saved(`\uFEFF${text}\r\n\r\n`))).toEqual(EVERY_STEP);
});

test.each([
  [[], "top level, Invalid input: expected object"],
  [{ formatVersion: 2, turns: [] }, "its formatVersion, 2, needs a later"],
  [withSteps({ type: "text", text: "a" }, { type: "txt" }), "turns[0].steps[1].type, "],
  [withSteps({ type: "text", text: 1 }), "turns[0].steps[0].text, Expected a string or an array of strings"],
  [withSteps({ type: "delay", ms: 1, extra: 1 }), 'turns[0].steps[0], Unrecognized key: "extra"'],
  [withSteps({ type: "background", steps: [{ type: "fault", fault: "melt" }] }), "steps[0].steps[0].fault, "],
  [withSteps({ type: "text", text: "a", repeat: 1e8 }), "steps[0].repeat, Too big"],
  [
    withSteps({ type: "text", text: "a".repeat(1000), repeat: 1e6 }),
    "is over the limit of 268435456 characters",
  ],
  [JSON.parse(`${"[".repeat(5000)}${"]".repeat(5000)}`), "nested deeper than 64 levels"],
])("refusal %# names the place and the cause", (script, message) => {
  expect(() => parseScript(script)).toThrow(message);
});

test("an unreadable file is refused in one line that names it", () => {
  expect(() => readScript("/no/such.json")).toThrow(
    /^Script \/no\/such\.json: there is no such file.*format\.$/,
  );
  expect(() => readScript(saved("\r\n"))).toThrow("it is empty");
  expect(() => readScript(saved('{\n"a":}'))).toThrow(/^Script .*script\.json: .*JSON.*format\.$/);
  expect(() => readScript(saved(Buffer.from("\uFEFF{}", "utf16le")))).toThrow(/it is not UTF-8/);
});

test("any damage to a script leaves it valid and unchanged, or gets a one-line refusal", () => {
  const places = (value) =>
    Object.entries(value).flatMap(([key, child]) => [
      [value, key],
      ...(child && typeof child === "object" ? places(child) : []),
    ]);
  fc.assert(
    fc.property(fc.nat(), fc.jsonValue(), (pick, junk) => {
      const script = structuredClone(EVERY_STEP);
      const all = places(script);
      const [parent, key] = all[pick % all.length];
      parent[key] = junk;
      let outcome: unknown;
      try {
        outcome = parseScript(script);
      } catch (error) {
        return /^Script: .*format\.$/.test(error.message);
      }
      expect(outcome).toEqual(script);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
