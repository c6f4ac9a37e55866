import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { compare } from "./compare.ts";
import { formatMatrix, readMatrix } from "./matrix-file.ts";
import { matrixOf, matrixSaying, SAMPLE } from "./sample.fixture.ts";

const folder = mkdtempSync(join(tmpdir(), "zob-matrix-"));
const path = join(folder, "matrix.json");
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return readMatrix(path);
}

test("any text survives writing and reading", () => {
  const pieces = fc.constantFrom('"', "[\n", "]", "\n}", " ", "\\", "\u2028", "中", "$&");
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      expect(read(formatMatrix(matrixSaying(text)))).toEqual(matrixSaying(text));
    }),
    { seed: 1 },
  );
});

test("a result takes one line, whatever order its keys came in", () => {
  const results = [{ status: "pass", target: "old", check: "acp.text.exact" }];
  expect(formatMatrix({ ...SAMPLE, results })).toContain(
    '\n    {"check":"acp.text.exact","target":"old","status":"pass"}\n',
  );
});

test("a byte-order mark and CRLF read as a clean file", () => {
  expect(read(`\ufeff${formatMatrix(SAMPLE).replaceAll("\n", "\r\n")}\r\n`)).toEqual(SAMPLE);
});

test("unknown fields are ignored, and a check with no description counts as a must", () => {
  const matrix = read({ ...matrixOf({ real: { "acp.a.advice": "pass" } }), checks: undefined, later: true });
  expect(matrix.checks).toMatchObject([{ id: "acp.a.advice", tier: "must" }]);
});

const [result] = SAMPLE.results;
const manyTargets = Array.from({ length: 201 }, (_, index) => ({ id: `${index}`, evidence: "live" }));

test.each([
  ["{", "JSON"],
  ["null", "at the top level"],
  ["[".repeat(100_000) + "]".repeat(100_000), "nested deeper than 64 levels"],
  [Buffer.from("\ufeff{}", "utf16le"), "not UTF-8"],
  [{ ...SAMPLE, formatVersion: 2 }, "needs a later zob-conformance"],
  [{ ...SAMPLE, results: [{ ...result, status: "green" }] }, "at results[0].status"],
  [{ ...SAMPLE, results: [result, result] }, "the result of acp.text.exact on old appears twice"],
  [{ ...SAMPLE, targets: [] }, "the target old, which is not listed"],
  [{ ...SAMPLE, targets: manyTargets, results: [] }, "limit of 200 targets"],
])("refuses broken file %# and names the cause", (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test("refuses a missing file, a folder and an oversized file", () => {
  expect(() => readMatrix(join(folder, "absent.json"))).toThrow("there is no such file");
  expect(() => readMatrix(folder)).toThrow("it is a folder");
  writeFileSync(path, "");
  truncateSync(path, 65 * 2 ** 20);
  expect(() => readMatrix(path)).toThrow("limit of 64 MiB");
});

test("a matrix of release 0.2.0 opens whole, and an invariant that had nothing to judge has not vanished", () => {
  const sample = "conformance/cli/samples/matrix-0.2.0.json";
  const stored = JSON.parse(readFileSync(sample, "utf8"));
  const after = readMatrix(sample);
  expect(after).toMatchObject(stored);
  const before = {
    ...after,
    results: after.results.map(({ check, target }) => ({ check, target, status: "pass" })),
  };
  expect(compare(before, after).pairs[0].changes.map(({ kind }) => kind)).toEqual(["untested"]);
});
