import { html as xml } from "hono/html";
import { failureText } from "./failures.ts";
import type { Matrix, Status } from "./matrix.ts";
import { groupBy, type Outcome, outcomesOf, targetName } from "./outcomes.ts";
import { oneLine } from "./text.ts";

type Element = "failure" | "error" | "skipped";

const ELEMENTS: Record<Status, Element | undefined> = {
  pass: undefined,
  fail: "failure",
  error: "error",
  unsupported: "skipped",
  skipped: "skipped",
};

/** JUnit has no warning, and a `should` check must not turn a CI job red that exited 0. */
function elementOf({ status, check }: Outcome): Element | undefined {
  return ELEMENTS[status] && (check.tier === "must" ? ELEMENTS[status] : "skipped");
}

function counts(outcomes: Outcome[]): string {
  const byElement = groupBy(outcomes, elementOf);
  const count = (element: Element): number => byElement.get(element)?.length ?? 0;
  return `tests="${outcomes.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function testCase(outcome: Outcome): string {
  const { check, target, status, reason, failure } = outcome;
  const opening = xml`    <testcase classname="${oneLine(targetName(target))}" name="${oneLine(check.id)}"`;
  const element = elementOf(outcome);
  if (!element) return `${opening}/>`;
  const why = failure ? `expected ${failure.expected}, got ${failure.actual}` : (reason ?? "");
  const message = oneLine(`${status}: ${why}`);
  return `${opening}>${xml`<${element} message="${message}">${failure && failureText(outcome)}</${element}>`}</testcase>`;
}

/** One test suite for each target. */
export function junitReport(matrix: Matrix): string {
  const all = outcomesOf(matrix);
  const suites = [...groupBy(all, ({ target }) => target)].flatMap(([target, outcomes]) => [
    `  <testsuite ${xml`name="${oneLine(targetName(target))}"`} ${counts(outcomes)}>`,
    ...outcomes.map(testCase),
    "  </testsuite>",
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="zob-conformance" ${counts(all)}>`,
    ...suites,
    "</testsuites>\n",
  ].join("\n");
}
