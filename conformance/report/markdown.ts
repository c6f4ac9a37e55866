import { abridged, mapSpans, oneLine, plural } from "../model/text.ts";
import { comparisonReport, type Style } from "./comparison-report.ts";
import { failureText, problemsOf } from "./failures.ts";
import {
  EVIDENCE,
  type FeatureRow,
  featureRows,
  groupBy,
  MARKS,
  markOf,
  runFacts,
  tally,
  titleOf,
} from "./results.ts";
import { summaryOf } from "./summary.ts";
import type { Report } from "./verdict.ts";

// GitHub drops a step summary that is over 1 MiB.
const MAX_FAILURES_IN_FULL = 50;
const MAX_LISTED = 200;

function escaped(text: string): string {
  return oneLine(text)
    .replace(/[\\*_[\]|~#$]/g, "\\$&")
    .replace(/[&<>`]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A sentence as Markdown: its `code spans` stay, and nothing else in it is markup. */
function prose(sentence: string): string {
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
  return [feature, ...cells.map(({ results }) => MARKS[markOf(results)].symbol)];
}

const MARKDOWN: Style = {
  title: (text) => `### ${prose(text)}`,
  heading: (text) => `**${text}**\n\n`,
  item: (text) => `- ${prose(text)}`,
  note: prose,
  maxChecks: 30,
};

/** The verdict, its causes and what to do. */
function head(report: Report): string {
  const { headline, causes, facts } = summaryOf(report);
  const told = causes.map(({ sentence, blame, results }) => {
    const checks = abridged([...new Set(results.map(({ check }) => `\`${check}\``))], 4).join(", ");
    return `${sentence} ${blame}: ${checks}.`;
  });
  return [
    `**${prose(headline)}**`,
    abridged(told, MAX_FAILURES_IN_FULL)
      .map((text, index) => `${index + 1}. ${prose(text)}`)
      .join("\n"),
    facts.map(([label, text]) => `- **${label}:** ${prose(text)}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** For `diff`, and so for a pull request. */
export function markdownDiff(report: Report): string {
  const { comparison } = report.verdict;
  return [
    head(report),
    comparison && comparisonReport(comparison, { ...MARKDOWN, maxChecks: MAX_LISTED }),
  ].join("\n\n");
}

export function markdownReport(report: Report): string {
  const {
    matrix,
    verdict: { comparison },
  } = report;
  const { byBuild, once } = featureRows(report);
  const problems = problemsOf(report).slice(0, MAX_LISTED);
  const builds = matrix.targets.map(({ id }) => id);
  const evidence = Object.entries(EVIDENCE).flatMap(([kind, meaning]) => {
    const ids = matrix.targets.filter((column) => column.evidence === kind).map(({ id }) => id);
    const which = ids.length === builds.length ? "Every column" : escaped(ids.join(", "));
    return ids.length > 0 ? `- ${which}: **${kind}** (${meaning}).` : [];
  });
  for (const [build, results] of groupBy(matrix.results, ({ playedOn }) => playedOn)) {
    if (!build) continue;
    const count = plural(new Set(results.map(({ check }) => check)).size, "check");
    evidence.push(
      `- Scenarios that do not depend on the build ran only on ${escaped(build)}. They decide ${count} in the other built-in columns.`,
    );
  }
  const blocks = [
    `# ${escaped(titleOf(matrix, "ZCode compatibility"))}`,
    head(report),
    comparison && `## Against the baseline\n\n${comparisonReport(comparison, MARKDOWN)}\n\n## Features`,
    byBuild.length > 0 && table(["Feature", ...builds], byBuild.map(marks)),
    once.length > 0 && table(["Independent of ZCode", "Any build"], once.map(marks)),
    Object.values(MARKS)
      .map(({ symbol, meaning }) => `${symbol} ${meaning}`)
      .join(" · "),
    `${tally(matrix.results)}. ${runFacts(matrix).map(prose).join(" ")}`,
    evidence.length > 0 && `## Evidence\n\n${evidence.join("\n")}`,
    problems.length > 0 && "## Failures",
    ...problems.map(({ title, first, isFolded }, index) =>
      index < MAX_FAILURES_IN_FULL && !isFolded
        ? `### ${escaped(title)}\n\n${fenced(failureText(first))}`
        : `- ${escaped(title)}: ${prose(first.known ?? "see matrix.html")}`,
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
