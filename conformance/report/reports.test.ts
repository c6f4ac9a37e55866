import { expect, test } from "vitest";
import { assess } from "./assess.ts";
import { compare } from "./compare.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { matrixOf, matrixSaying, SAMPLE } from "./sample.fixture.ts";
import { diffReport, terminalReport } from "./terminal.ts";

const markdown = (matrix) => markdownReport(assess(matrix));
const terminal = (matrix) => terminalReport(assess(matrix));

test.each([
  [{ a: { "acp.a.b": "pass", "acp.a.c": "skipped" } }, "Passed: no must check failed."],
  [{ a: { "acp.a.b": "unsupported" } }, "Passed: no must check failed."],
  [{ any: { "zed.a.b": "pass" } }, "Passed: no must check failed."],
  [{ a: { "acp.a.advice": "fail" } }, "Passed: no must check failed, but 1 should check failed."],
  [{ a: { "acp.a.b": "fail" }, b: { "acp.a.b": "fail" } }, "Failed: 1 must check failed."],
  [
    { a: { "acp.a.b": "pass", "acp.a.c": "error" } },
    "Failed: the test harness had an error in 1 must check.",
  ],
  [{ a: { "acp.a.b": "skipped" }, any: { "zed.a.b": "pass" } }, "Failed: nothing could be tested."],
  [{}, "Failed: nothing could be tested."],
])("the verdict on %j is: %s", (statuses, sentence) => {
  expect(assess(matrixOf(statuses)).verdict).toMatchObject({
    sentence,
    passed: sentence.startsWith("Passed"),
  });
});

test("the terminal shows a failure with both values, its frames and its command", () => {
  expect(terminal(SAMPLE)).toContain(`FAIL acp.cancel.stop-reason (must) on new
  check     It keeps to \`acp.cancel.stop-reason\`.
  source    ACP schema
  at fault  the bridge
  scenario  acp.cancel
  expected  cancelled
  actual    end_turn
  frames      client → bridge  {"method":"session/cancel"}
            > bridge → client  {"id":3,"result":{"stopReason":"end_turn"}}
  repeat    npx zob-conformance --against new --only acp.cancel.stop-reason

FAIL acp.text.advice (should) on old`);
  expect(terminal(SAMPLE)).toContain("✗ new        reconstructed  3 pass, 1 fail, 1 unsupported, 1 skipped");
});

test("one fault on many builds is told once", () => {
  const report = terminal(matrixOf({ a: { "acp.a.b": "fail" }, b: { "acp.a.b": "fail" } }));
  expect(report.match(/^FAIL.*/gm)).toEqual(["FAIL acp.a.b (must) on a, b"]);
});

test("the terminal shows control characters instead of obeying them", () => {
  const report = terminal(matrixSaying("\x1b[2J\r\x9b\u202e"));
  expect(report).toContain("\\u001b[2J\\u000d\\u009b\\u202e");
  expect(report.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test.each([
  "::error::x",
  "a\n  ::stop-commands::x",
  "a ##[error]x",
  "##vso[task.complete]",
  "##teamcity[x]",
  "a\r::error::x",
])("the text %j is no command in a CI log", (text) => {
  const report = assess(matrixSaying(text), compare(matrixOf({ a: { [text]: "pass" } }), matrixSaying(text)));
  for (const printed of [terminal(matrixSaying(text)), diffReport(report)]) {
    expect(printed).not.toMatch(/^\s*::|##\w*\[/m);
  }
});

test("Markdown shows features by builds, and what runs once takes no column", () => {
  expect(
    markdown(SAMPLE)
      .split("\n\n")
      .filter((block) => block.startsWith("|")),
  ).toEqual([
    "| Feature | old | new |\n| --- | :-: | :-: |\n| text | ! | ✓ |\n| cancel | ✓ | ✗ |\n| steer | ◐ | – |",
    "| Independent of ZCode | Any build |\n| --- | :-: |\n| gateway | ✓ |",
  ]);
});

test("text in Markdown stays text", () => {
  const [outside, inside, rest] = markdown(matrixSaying("<b>|[a](b)\n# ```")).split(/^````.*$/m);
  expect(outside).toContain("| &#60;b&#62;\\|\\[a\\](b) \\# &#96;&#96;&#96; | ✗ |");
  expect(outside).not.toContain("<b>");
  expect(inside).toContain("expected  <b>|[a](b)");
  expect(rest).toBe("\n");
});

test("JUnit fails exactly what fails the run", () => {
  const report = junitReport(assess(SAMPLE));
  expect(report).toContain(
    '<testsuites name="zob-conformance" tests="13" failures="1" errors="0" skipped="4">',
  );
  expect(report).toContain(
    'name="acp.cancel.stop-reason"><failure message="fail: expected cancelled, got end_turn">',
  );
  expect(report).toContain('name="acp.text.advice"><skipped message="fail: ');
  expect(report).toContain('<testcase classname="any build" name="zed.gateway.sign-in"/>');
});
