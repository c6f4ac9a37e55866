import { expect, test } from "vitest";
import { formatMatrix } from "./matrix-file.ts";
import { SAMPLE } from "./sample.fixture.ts";
import { inMatrixOrder, mergeShards } from "./shards.ts";

function part(index, changes = {}) {
  const results = SAMPLE.results.filter((_, place) => place % 3 === index - 1);
  const matrix = { ...SAMPLE, shard: { index, count: 3, plan: "p" }, results, ...changes };
  return { path: `${index}.json`, matrix };
}

test("shards in any order merge to the bytes of the whole", () => {
  const whole = formatMatrix({ ...SAMPLE, results: inMatrixOrder(SAMPLE.results, SAMPLE) });
  expect(formatMatrix(mergeShards([part(3), part(1), part(2)]))).toBe(whole);
});

test.each([
  ["Shard 3/3 is missing", []],
  ["2.json and 2.json are both shard 2/3", [part(2), part(3)]],
  ["3.json is not a shard", [part(3, { shard: undefined })]],
  ["differ in their seed", [part(3, { seed: 8 })]],
  ["differ in their targets", [part(3, { targets: SAMPLE.targets.slice(1) })]],
  ["differ in their checks", [part(3, { checks: SAMPLE.checks.slice(1) })]],
  ["differ in their shard count", [part(3, { shard: { index: 3, count: 4, plan: "p" } })]],
  ["differ in their options", [part(3, { shard: { index: 3, count: 3, plan: "q" } })]],
])("refuses with: %s", (cause, rest) => {
  expect(() => mergeShards([part(1), part(2), ...rest])).toThrow(cause);
});
