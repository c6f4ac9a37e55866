import { failureText, problemsOf } from "./failures.ts";
import type { Matrix } from "./matrix.ts";
import { EVIDENCE, type FeatureRow, featureRows, MARKS, markOf, runFacts, tally } from "./outcomes.ts";
import { mapSpans, oneLine } from "./text.ts";
import type { Verdict } from "./verdict.ts";

// GitHub drops a step summary of over 1 MiB.
const MAX_FAILURES_IN_FULL = 50;

function escaped(text: string): string {
  return oneLine(text)
    .replace(/[\\*_[\]|~#$]/g, "\\$&")
    .replace(/[&<>`]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A sentence as Markdown: its `code spans` stay, and nothing else in it is markup. */
export function prose(sentence: string): string {
  return mapSpans(sentence, escaped, (code) => `\`${code}\``).join("");
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function table(head: string[], rows: string[][]): string {
  const rule = head.map((_, index) => (index === 0 ? "---" : ":-:"));
  return [head.map(escaped), rule, ...rows.map((row) => row.map(escaped))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function marks({ feature, cells }: FeatureRow): string[] {
  return [feature, ...cells.map(({ outcomes }) => MARKS[markOf(outcomes)].symbol)];
}

export function markdownReport(matrix: Matrix, verdict: Verdict): string {
  const { byBuild, once } = featureRows(matrix);
  const problems = problemsOf(matrix);
  const builds = matrix.targets.map(({ id }) => id);
  const evidence = Object.entries(EVIDENCE).flatMap(([kind, meaning]) => {
    const ids = matrix.targets.filter((column) => column.evidence === kind).map(({ id }) => id);
    const which = ids.length === builds.length ? "Every column" : escaped(ids.join(", "));
    return ids.length > 0 ? `- ${which}: **${kind}** (${meaning}).` : [];
  });
  const blocks = [
    "# ZCode compatibility",
    byBuild.length > 0 && table(["Feature", ...builds], byBuild.map(marks)),
    once.length > 0 && table(["Independent of ZCode", "Any build"], once.map(marks)),
    Object.values(MARKS)
      .map(({ symbol, meaning }) => `${symbol} ${meaning}`)
      .join(" · "),
    `**${verdict.sentence}** ${tally(matrix.results)}. ${runFacts(matrix).map(prose).join(" ")}`,
    evidence.length > 0 && `## Evidence\n\n${evidence.join("\n")}`,
    problems.length > 0 && "## Failures",
    ...problems.map(({ title, first }, index) =>
      index < MAX_FAILURES_IN_FULL
        ? `### ${escaped(title)}\n\n${fenced(failureText(first))}`
        : `- ${escaped(title)}: see matrix.html`,
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
