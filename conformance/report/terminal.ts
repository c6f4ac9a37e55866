import { ANY_BUILD, type Matrix } from "../model/matrix.ts";
import { abridged, aligned, indent, logSafe, oneLine } from "../model/text.ts";
import { comparisonReport, type Style } from "./comparison-report.ts";
import { failureText, problemsOf } from "./failures.ts";
import { groupBy, MARKS, markedResults, markOf, runFacts, tally, targetName } from "./results.ts";
import { summaryOf } from "./summary.ts";
import type { Report } from "./verdict.ts";

/** With the lines of progress above it, the summary fits in 25 lines. */
const MAX_CAUSES = 6;
const MAX_FAILURES_IN_FULL = 5;
const MAX_FAILURES_IN_BRIEF = 20;
const MAX_SKIP_REASONS = 5;

const TEXT: Style = {
  title: oneLine,
  heading: (text) => `  ${text}\n`,
  item: (text) => `    ${oneLine(text)}`,
  note: oneLine,
  maxChecks: 8,
};

const joined = (blocks: (string | false | undefined)[]): string =>
  logSafe(blocks.filter(Boolean).join("\n\n"));

/** The verdict, its causes and what to do. */
function head(report: Report): string {
  const { headline, causes, facts } = summaryOf(report);
  const told = causes.slice(0, MAX_CAUSES).flatMap(({ sentence, blame, results }, index) => {
    const checks = abridged([...new Set(results.map(({ check }) => check))], 4).join(", ");
    return [`${index + 1}. ${oneLine(sentence)}`, `   ${oneLine(`${blame}: ${checks}`)}`];
  });
  if (causes.length > MAX_CAUSES) told.push(`${causes.length - MAX_CAUSES} more causes are in matrix.html.`);
  const rows = facts.map(([label, text]) => [`${label}:`, oneLine(text)]);
  return joined([oneLine(headline), told.join("\n"), aligned(rows)]);
}

/** For `diff`, which lists every change. */
export function diffReport(report: Report): string {
  const { comparison } = report.verdict;
  return joined([head(report), comparison && comparisonReport(comparison, { ...TEXT, maxChecks: Infinity })]);
}

export function terminalReport(report: Report): string {
  const { matrix, verdict } = report;
  const problems = problemsOf(report).filter(({ isFolded }) => !isFolded);
  const inFull = problems
    .slice(0, MAX_FAILURES_IN_FULL)
    .map(({ title, first }) => `${title}\n${indent(failureText(first), 2)}`);
  const inBrief = problems.slice(MAX_FAILURES_IN_FULL).map(({ title }) => title);
  return joined([
    head(report),
    verdict.comparison && comparisonReport(verdict.comparison, TEXT),
    ...inFull,
    inBrief.length > 0 &&
      ["More failures, with details in matrix.html:", ...abridged(inBrief, MAX_FAILURES_IN_BRIEF)].join("\n"),
    targetTable(report),
    skipReasons(matrix),
    oneLine(`${tally(matrix.results)}. ${runFacts(matrix).join(" ")}`),
  ]);
}

function targetTable(report: Report): string {
  const byTarget = groupBy(markedResults(report), ({ target }) => target);
  return aligned(
    [...report.matrix.targets, { id: ANY_BUILD, evidence: "" }].flatMap(({ id, evidence }) => {
      const results = byTarget.get(id);
      if (!results) return [];
      const mark = markOf(results);
      // Show partial support as a pass: every build lacks something, and the tally says how much.
      const { symbol } = MARKS[mark === "partial" ? "pass" : mark];
      return [[`${symbol} ${oneLine(targetName(id))}`, evidence, tally(results)]];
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
