import { failureText, problemsOf } from "./failures.ts";
import { ANY_BUILD, type Matrix } from "./matrix.ts";
import { groupBy, MARKS, markOf, outcomesOf, runFacts, tally, targetName } from "./outcomes.ts";
import { aligned, indent, oneLine } from "./text.ts";

const MAX_FAILURES_IN_FULL = 10;
const MAX_SKIP_REASONS = 5;

export function terminalReport(matrix: Matrix): string {
  const problems = problemsOf(matrix);
  const inFull = problems
    .slice(0, MAX_FAILURES_IN_FULL)
    .map(({ title, first }) => `${title}\n${indent(failureText(first), 2)}`);
  const inBrief = problems.slice(MAX_FAILURES_IN_FULL).map(({ title }) => title);
  return [
    ...inFull,
    inBrief.length > 0 && ["Also, in full in matrix.html:", ...inBrief].join("\n"),
    targetTable(matrix),
    skipReasons(matrix),
    oneLine(`${tally(matrix.results)}. ${runFacts(matrix).join(" ")}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function targetTable(matrix: Matrix): string {
  const byTarget = groupBy(outcomesOf(matrix), ({ target }) => target);
  return aligned(
    [...matrix.targets, { id: ANY_BUILD, evidence: "" }].flatMap(({ id, evidence }) => {
      const outcomes = byTarget.get(id);
      if (!outcomes) return [];
      const mark = markOf(outcomes);
      // Every build lacks something, and the tally says how much.
      const { symbol } = MARKS[mark === "partial" ? "pass" : mark];
      return [[`${symbol} ${oneLine(targetName(id))}`, evidence, tally(outcomes)]];
    }),
  );
}

function skipReasons({ results }: Matrix): string {
  const skipped = results.filter(({ status }) => status === "skipped");
  return [...groupBy(skipped, ({ reason }) => reason ?? "no reason given")]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_SKIP_REASONS)
    .map(([reason, { length }]) => `${length} skipped: ${oneLine(reason)}`)
    .join("\n");
}
