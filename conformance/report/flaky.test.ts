import { expect, test } from "vitest";
import { revisedList, withKnown } from "../kit/expected.ts";
import { assess } from "./assess.ts";
import { compare } from "./compare.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { htmlReport } from "./page/page.ts";
import { matrixOf } from "./sample.fixture.ts";
import { terminalReport } from "./terminal.ts";

const withStatus = (status) => matrixOf({ real: { "acp.text.exact": status } });
const [passing, failing] = [withStatus("pass"), withStatus("fail")];
const { failure } = failing.results[0];
const marked = (matrix) => ({ ...matrix, results: [{ ...matrix.results[0], flaky: failure }] });
const [flaky, unsafe] = [marked(passing), marked(failing)];
const passes = (before, after) => assess(after, compare(before, after)).verdict.passed;

test("a flaky check is no regression, and every report shows it with its evidence", () => {
  const report = assess(flaky, compare(passing, flaky));
  expect(report.verdict).toMatchObject({
    passed: true,
    flaky: [{ check: "acp.text.exact", target: "real" }],
  });
  for (const render of [terminalReport, markdownReport, htmlReport, junitReport]) {
    expect(render(report)).toMatch(/flaky.*one of two runs/is);
    expect(render(report)).toContain(failure.actual);
  }
});

test("no baseline accepts a failure for having seen it once", () => {
  expect([passes(flaky, failing), passes(unsafe, failing), passes(unsafe, unsafe)]).toEqual([
    false,
    false,
    false,
  ]);
  expect([passes(failing, failing), passes(unsafe, passing)]).toEqual([true, true]);
});

test("a list of known failures takes no flaky result, and keeps an entry that only sometimes passes", () => {
  const list = [{ check: "acp.text.exact", reason: "A race" }];
  expect([flaky, unsafe].map((matrix) => revisedList(assess(matrix), []))).toEqual([[], []]);
  expect([flaky, unsafe].map((matrix) => assess(withKnown(matrix, list)).verdict.passed)).toEqual([
    true,
    false,
  ]);
  expect(revisedList(assess(flaky), list)).toEqual(list);
});

test("the terminal shows one flaky play in full only once", () => {
  const matrix = matrixOf({ real: { "acp.a.one": "pass", "acp.a.two": "pass" } });
  const results = matrix.results.map((result) => ({ ...result, flaky: failure }));
  const text = terminalReport(assess({ ...matrix, results }));
  expect(text).toContain("acp.a.one and acp.a.two failed in one of two runs");
  expect(text.match(/^FLAKY/gm)).toHaveLength(1);
});
