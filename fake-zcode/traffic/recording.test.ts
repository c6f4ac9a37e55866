import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parseRecording, RecordingError, readRecording } from "./recording.ts";

const HEADER = '{"formatVersion":1,"build":"0.15.0","evidence":"reconstructed","source":"a test"}';
const LAUNCH = '{"launch":["app-server"]}';
const LINES = [HEADER, LAUNCH, '{"client":{"id":1,"method":"m"}}', '{"zcode":"你好"}', '{"exit":3}'];
const folder = mkdtempSync(join(tmpdir(), "recording-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("reads a file saved with a byte-order mark, CRLF and blank lines", () => {
  const path = join(folder, "windows.jsonl");
  writeFileSync(path, `\uFEFF${LINES.join("\r\n\r\n")}\r\n`);
  expect(readRecording(path)).toEqual({
    name: path,
    header: JSON.parse(HEADER),
    processes: [
      {
        args: ["app-server"],
        entries: [
          { line: 5, client: { id: 1, method: "m" } },
          { line: 7, zcode: "你好" },
          { line: 9, exit: 3 },
        ],
      },
    ],
  });
});

test.each([
  [[], "r:1: the recording is empty"],
  [[LAUNCH], "r:1: header.formatVersion"],
  [['{"formatVersion":2}'], "r:1: written in a newer format than version 1. Upgrade"],
  [[HEADER.replace("reconstructed", "live")], "r:1: header.evidence"],
  ...["/a", "../a", "a/../../b", "a\\..", "C:a"].map((path) => [
    [JSON.stringify({ ...JSON.parse(HEADER), files: { "a/..b": "", [path]: "" } })],
    `r:1: header.files.${path}:`,
  ]),
  [[HEADER, '{"zcode":{}}'], "r:2: no process is running"],
  [[...LINES, '{"zcode":{}}'], "r:6: no process is running"],
  [[HEADER, LAUNCH, "", '{"zcode":'], "r:4: not JSON"],
  [[HEADER, "[]"], "r:2: not a JSON object"],
  [[HEADER, LAUNCH, '{"toString":1}'], "r:3: a line has exactly one of the keys"],
  [[HEADER, LAUNCH, '{"zcode":{},"client":{}}'], "r:3: a line has exactly one of the keys"],
  [[HEADER, '{"launch":["a",1]}'], "r:2: launch.1:"],
  [
    [HEADER, LAUNCH, `{"zcode":${"[".repeat(1e5)}${"]".repeat(1e5)}}`],
    "r:3: nested deeper than the limit of 200",
  ],
])("names the line and the cause of fault %#", (lines, message) => {
  expect(() => parseRecording(lines.join("\n"), "r")).toThrow(message);
});

test("refuses a missing file, and one past the size limit", () => {
  const path = join(folder, "huge.jsonl");
  expect(() => readRecording(path)).toThrow("there is no such file");
  writeFileSync(path, "");
  truncateSync(path, 257 * 2 ** 20);
  expect(() => readRecording(path)).toThrow("over the limit of 256 MiB");
});

test("names the first line that is not UTF-8", () => {
  const path = join(folder, "gbk.jsonl");
  writeFileSync(path, LINES.join("\n").replace("你好", "\xc4\xe3\xba\xc3"), "latin1");
  expect(() => readRecording(path)).toThrow("gbk.jsonl:4: cannot read the file: it is not UTF-8");
});

test("any damage gives a recording or a one-line error with a line number", () => {
  const text = LINES.join("\n");
  const damaged = fc
    .tuple(fc.nat(text.length), fc.nat(20), fc.oneof(fc.string({ unit: "binary" }), fc.json()))
    .map(([at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length));
  const strayLine = fc
    .dictionary(
      fc.constantFrom("launch", "client", "zcode", "stderr", "exit", "formatVersion"),
      fc.jsonValue(),
    )
    .chain((line) =>
      fc.constantFrom("", `${HEADER}\n${LAUNCH}\n`).map((start) => start + JSON.stringify(line)),
    );
  fc.assert(
    fc.property(fc.oneof(damaged, strayLine), (input) => {
      try {
        expect(parseRecording(input, "r").header.formatVersion).toBe(1);
      } catch (error) {
        expect(error).toBeInstanceOf(RecordingError);
        expect(error.message).toMatch(/^r:\d+: [^\n]+$/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
