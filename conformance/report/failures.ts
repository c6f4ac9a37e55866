import type { Failure, Matrix } from "./matrix.ts";
import { groupBy, isProblem, type Outcome, outcomesOf, targetName } from "./outcomes.ts";
import { indent, oneLine, printable } from "./text.ts";

export const SIDES: Record<Failure["side"], string> = {
  bridge: "the bridge",
  zcode: "ZCode",
  harness: "the harness",
};

/** One fault usually shows on many builds, so it is told once, by the first that it showed on. */
export interface Problem {
  first: Outcome;
  /** "FAIL acp.cancel.stop-reason (must) on 0.15.0, 0.15.2" */
  title: string;
}

/** Those that break a `must` check come first. */
export function problemsOf(matrix: Matrix): Problem[] {
  const groups = groupBy(outcomesOf(matrix).filter(isProblem), ({ check, status, failure }) =>
    JSON.stringify([check.id, status, failure?.side, failure?.expected, failure?.actual]),
  );
  return [...groups.values()]
    .map((outcomes) => {
      const [first] = outcomes;
      const targets = outcomes.map(({ target }) => targetName(target)).join(", ");
      const title = `${first.status.toUpperCase()} ${first.check.id} (${first.check.tier}) on ${targets}`;
      return { first, title: oneLine(title) };
    })
    .sort((a, b) => Number(b.first.check.tier === "must") - Number(a.first.check.tier === "must"));
}

export function failureText({ check, failure, reason }: Outcome): string {
  const frames = failure?.frames.map(
    ({ from, to, text, offending }) => `${offending ? ">" : " "} ${from} → ${to}  ${oneLine(text)}`,
  );
  const fields = {
    check: check.sentence,
    source: check.source,
    reason,
    "at fault": failure && SIDES[failure.side],
    scenario: failure?.scenario,
    expected: failure?.expected,
    actual: failure?.actual,
    frames: frames?.join("\n"),
    script: failure?.script,
    client: failure?.plan,
    repeat: failure?.command,
  };
  return Object.entries(fields)
    .flatMap(([label, value]) => (value ? label.padEnd(10) + indent(printable(value), 10).slice(10) : []))
    .join("\n");
}
