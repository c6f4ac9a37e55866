import { indent, oneLine, plural, printable } from "../model/text.ts";
import {
  type CheckResult,
  groupBy,
  isProblem,
  markedResults,
  resultKey,
  SIDES,
  targetName,
} from "./results.ts";
import type { Report } from "./verdict.ts";

/** The same failure on one or more builds. It is reported once, with the first build's details. */
export interface Problem {
  first: CheckResult;
  /** "FAIL acp.cancel.stop-reason (must) on 0.15.0, 0.15.2" */
  title: string;
  /** Hidden by default: another problem has the same cause, or it is known, or the baseline has it too. */
  isFolded: boolean;
}

/** The main problem of each cause comes first, then the others that fail the run. */
export function problemsOf(report: Report): Problem[] {
  const { causes, comparison } = report.verdict;
  const problems = new Map(
    markedResults(report)
      .filter((result) => isProblem(result) || result.flaky)
      .map((result): CheckResult => ({ ...result, failure: result.failure ?? result.flaky }))
      .map((result) => [resultKey(result.check.id, result.target), result]),
  );
  const leading = causes.flatMap(({ results }) =>
    results.flatMap(({ check, target }) => problems.get(resultKey(check, target)) ?? []).slice(0, 1),
  );
  const all = [...problems.values()];
  // One flaky play often fails many checks, so only the first of each scenario is unfolded.
  const flakes = groupBy(
    all.filter((result) => !isProblem(result)),
    ({ flaky }) => flaky?.scenario,
  );
  const isFolded = (result: CheckResult): boolean => {
    if (result.blocks) return !leading.includes(result);
    return isProblem(result)
      ? Boolean(comparison ?? result.known)
      : flakes.get(result.flaky?.scenario)?.[0] !== result;
  };
  const groups = groupBy(
    [...new Set([...leading, ...all.filter(({ blocks }) => blocks), ...all])],
    ({ check, status, known, failure }) =>
      JSON.stringify([check.id, status, known, failure?.side, failure?.expected, failure?.actual]),
  );
  return [...groups.values()].map((results) => {
    const [first] = results;
    const targets = results.map(({ target }) => targetName(target)).join(", ");
    const label = !isProblem(first) ? "FLAKY" : first.known ? "KNOWN" : first.status.toUpperCase();
    const title = `${label} ${first.check.id} (${first.check.tier}) on ${targets}`;
    return {
      first,
      title: oneLine(title),
      isFolded: isFolded(first),
    };
  });
}

export function failureText({ check, reason, known, flaky, failure = flaky }: CheckResult): string {
  const frames = failure?.frames.map(
    ({ from, to, text, offending }) => `${offending ? ">" : " "} ${from} → ${to}  ${oneLine(text)}`,
  );
  const fields = {
    check: check.sentence,
    source: check.source,
    reason,
    known,
    flaky: flaky && `it failed in one of two runs of ${flaky.scenario}`,
    "at fault": failure && SIDES[failure.side],
    because: failure?.incident?.sentence,
    scenario: failure?.scenario,
    expected: failure?.expected,
    actual: failure?.actual,
    frames: frames?.join("\n"),
    also: failure?.others && `has ${plural(failure.others.length, "other failure")}`,
    script: failure?.script,
    client: failure?.plan,
    repeat: failure?.command,
  };
  return Object.entries(fields)
    .flatMap(([label, value]) => (value ? label.padEnd(10) + indent(printable(value), 10).slice(10) : []))
    .join("\n");
}
