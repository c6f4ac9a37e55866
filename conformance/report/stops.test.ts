import { expect, test } from "vitest";
import { assess } from "./assess.ts";
import { FAILURE, matrixOf } from "./sample.fixture.ts";

test("hangs share a cause only if they stopped alike, and it names each scenario", () => {
  const stops = { "acp.one": "no reply", "acp.two": "no reply", "acp.three": "no update" };
  const matrix = matrixOf({ a: Object.fromEntries(Object.keys(stops).map((id) => [`${id}.holds`, "fail"])) });
  for (const [index, [scenario, actual]] of Object.entries(stops).entries())
    matrix.results[index].failure = { ...FAILURE, scenario, actual, unreached: true };
  expect(assess(matrix).verdict.causes.map(({ sentence, results }) => [sentence, results.length])).toEqual([
    ["acp.one and acp.two stopped: no reply", 2],
    ["acp.three stopped: no update", 1],
  ]);
});

test("a check that several hangs kept from running names each of their scenarios", () => {
  const matrix = matrixOf({ a: { "acp.any.holds": "fail" } });
  const [first, ...others] = [
    { scenario: "acp.one", expected: "it runs", actual: "no reply" },
    { scenario: "acp.two", expected: "it runs", actual: "no update" },
    { scenario: "acp.three", expected: "it runs", actual: "no reply" },
  ];
  matrix.results[0].failure = { ...FAILURE, ...first, others, unreached: true };
  expect(assess(matrix).verdict.causes.map(({ sentence }) => sentence)).toEqual([
    "acp.one and acp.three stopped: no reply. acp.two stopped too",
  ]);
});
