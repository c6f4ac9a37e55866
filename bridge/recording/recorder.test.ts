import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Redactor } from "../core/redact.ts";
import { Recorder } from "./recorder.ts";

const KEY = "provider-key-of-no-known-shape";
const folder = mkdtempSync(join(tmpdir(), "recorder-"));
let count = 0;
afterAll(() => rmSync(folder, { recursive: true }));

function start(path = join(folder, `${count++}.jsonl`)) {
  const warnings = [];
  const recorder = new Recorder(path, "a test", new Redactor([KEY]), (line) => warnings.push(line));
  return { recorder, path, warnings };
}

const entriesIn = (path) => readFileSync(path, "utf8").trimEnd().split("\n").slice(1).map(JSON.parse);
const event = (sessionId, delta) => ({ params: { payload: { delta, kind: "text_delta" }, sessionId } });

test("scrubs a key that is streamed in pieces, between another session's deltas", () => {
  const keys = fc.constantFrom(KEY, "sk-ant-api03-Q7w8E9r0T1y2U3i4", `${"0f".repeat(16)}.AbCdEfGh12345678`);
  const property = fc.property(
    keys,
    fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }),
    (key, sizes) => {
      const { recorder, path } = start();
      const text = `"密钥" is ${key}, they say.`;
      for (let at = 0, index = 0; at < text.length; index++) {
        const size = sizes[index % sizes.length];
        recorder.write("zcode", event("a", text.slice(at, at + size)));
        recorder.write("zcode", event("b", "其他 "));
        at += size;
      }
      const said = (id) =>
        entriesIn(path)
          .filter(({ zcode }) => zcode.params.sessionId === id)
          .map(({ zcode }) => zcode.params.payload.delta)
          .join("");
      expect(said("a")).toMatch(/^"密钥" is (<redacted>)+, they say\.$/);
      expect(said("b")).toMatch(/^(其他 )+$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("scrubs a key that is split between the events of one poll", () => {
  const { recorder, path } = start();
  const events = [KEY.slice(0, 9), KEY.slice(9)].map((delta) => event("a", delta).params);
  recorder.write("zcode", { id: 1, result: { events } });
  expect(entriesIn(path)[0].zcode.result.events.map(({ payload }) => payload.delta)).toEqual([
    "",
    "<redacted>",
  ]);
});

test("scrubs a secret that only the delta before it gives away", () => {
  const { recorder, path } = start();
  for (const delta of ["Send Bear", "er abcdefgh12345678 now"]) recorder.write("zcode", event("a", delta));
  expect(entriesIn(path).map(({ zcode }) => zcode.params.payload.delta)).toEqual([
    "Send Bear",
    "er <redacted> now",
  ]);
});

test.each([
  ["ghp_16C7e42F292c6912E7710c838347Ae178B4a", (secret) => ({ args: ["--token", secret] })],
  ["opensesame", (secret) => ({ url: `https://mcp.invalid/?token=${secret}&x=1` })],
])("scrubs %s from a server that it was not told of", (secret, server) => {
  const { recorder, path } = start();
  recorder.write("zcode", { result: { servers: [server(secret)] } });
  expect(entriesIn(path)).toEqual([{ zcode: { result: { servers: [server("<redacted>")] } } }]);
});

test.skipIf(process.platform === "win32")("replaces a file that others could read with a private one", () => {
  const path = join(folder, "old.jsonl");
  writeFileSync(path, "old\nlines\n", { mode: 0o644 });
  start(path).recorder.write("exit", 1);
  expect([statSync(path).mode & 0o777, entriesIn(path)]).toEqual([0o600, [{ exit: 1 }]]);
});

test("keeps the recording of an earlier start beside the new one", () => {
  writeFileSync(join(folder, "crash.jsonl"), "the crash\n");
  start(join(folder, "crash.jsonl"));
  const kept = readdirSync(folder).filter((name) => /^crash\.\d+T\d+Z\.jsonl$/.test(name));
  expect(kept.map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["the crash\n"]);
});

test("a second bridge that names the same file records beside it, and says so", () => {
  const first = start(join(folder, "shared.jsonl"));
  first.recorder.write("exit", 1);
  const second = start(first.path);
  second.recorder.write("exit", 2);
  const beside = join(folder, `shared.${process.pid}.jsonl`);
  expect([entriesIn(first.path), entriesIn(beside)]).toEqual([[{ exit: 1 }], [{ exit: 2 }]]);
  expect(second.warnings).toEqual([expect.stringContaining(beside)]);
});

test.each([
  ["ENOENT", join(folder, "missing", "a.jsonl")],
  ["EISDIR", folder],
  ...(existsSync("/dev/full") ? [["ENOSPC", "/dev/full"]] : []),
])("%s costs one warning", (code, path) => {
  const { recorder, warnings } = start(path);
  recorder.write("exit", 1);
  expect(warnings).toEqual([expect.stringContaining(code)]);
});
