import { html as xml } from "hono/html";
import { oneLine } from "../model/text.ts";
import { failureText } from "./failures.ts";
import { type CheckResult, groupBy, markedResults, resultKey, targetName, titleOf } from "./results.ts";
import type { Report } from "./verdict.ts";

interface TestCase {
  suite: string;
  name: string;
  element?: "failure" | "error" | "skipped";
  message?: string;
  body?: string;
}

/** JUnit has no warning, so whatever neither passes nor fails the run is `skipped`. */
function caseOf(result: CheckResult, cause: string | undefined): TestCase {
  const { check, target, status, reason = "", known, failure, blocks } = result;
  const names = { suite: targetName(target), name: check.id };
  if (result.flaky && !failure && !blocks)
    return {
      ...names,
      element: "skipped",
      message: "flaky: it failed in one of two runs",
      body: failureText(result),
    };
  if (status === "pass") return blocks ? { ...names, element: "failure", message: cause } : names;
  const why = failure ? `expected ${failure.expected}, got ${failure.actual}` : reason;
  return {
    ...names,
    element: !blocks ? "skipped" : status === "error" ? "error" : "failure",
    message: known ? `known: ${known}` : `${status}: ${why}`,
    body: [failure && failureText(result), cause && `cause     ${oneLine(cause)}`].filter(Boolean).join("\n"),
  };
}

function counts(cases: TestCase[]): string {
  const byElement = groupBy(cases, ({ element }) => element);
  const count = (element: TestCase["element"]): number => byElement.get(element)?.length ?? 0;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function markup({ suite, name, element, message = "", body }: TestCase): string {
  const opening = xml`    <testcase classname="${oneLine(suite)}" name="${oneLine(name)}"`;
  if (!element) return `${opening}/>`;
  return `${opening}>${xml`<${element} message="${oneLine(message)}">${body}</${element}>`}</testcase>`;
}

/** One test suite for each target. It has a failure or an error exactly if the verdict is to fail. */
export function junitReport(report: Report): string {
  const { passed, sentence, causes } = report.verdict;
  const causeOf = new Map(
    causes.flatMap((cause) =>
      cause.results.map(({ check, target }) => [resultKey(check, target), cause.sentence]),
    ),
  );
  const all = markedResults(report).map((result) =>
    caseOf(result, causeOf.get(resultKey(result.check.id, result.target))),
  );
  // A run can fail with no result to show for it, as an empty one does.
  if (!passed && all.every(({ element }) => !element || element === "skipped")) {
    all.push({ suite: "run", name: "verdict", element: "failure", message: sentence });
  }
  const suites = [...groupBy(all, ({ suite }) => suite)].flatMap(([suite, cases]) => [
    `  <testsuite ${xml`name="${oneLine(suite)}"`} ${counts(cases)}>`,
    ...cases.map(markup),
    "  </testsuite>",
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${xml`name="${oneLine(titleOf(report.matrix, "zob-conformance"))}"`} ${counts(all)}>`,
    ...suites,
    "</testsuites>\n",
  ].join("\n");
}
