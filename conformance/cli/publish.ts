import { accessSync, appendFileSync, constants, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { compare, partnersOf } from "../report/compare.ts";
import { comparisonReport } from "../report/comparison-report.ts";
import { markdownReport } from "../report/markdown.ts";
import type { Column, Matrix } from "../report/matrix.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";
import { terminalReport } from "../report/terminal.ts";
import { verdictOf } from "../report/verdict.ts";
import { writeReports } from "../report/write.ts";
import { SUITES } from "../scenarios/suites.ts";

/**
 * Refuses a bad baseline or folder now, before a long run. The function that it returns writes and prints
 * the reports of a matrix, and says whether it passed.
 */
export function preparePublisher(
  { out, baseline: baselinePath }: { out: string; baseline?: string },
  targets: Column[],
): (matrix: Matrix) => boolean {
  const baseline = baselinePath === undefined ? undefined : readWholeMatrix(baselinePath);
  if (baseline) partnersOf(baseline.targets, targets);
  claimFolder(out);
  const output = join(out, "matrix.json");
  const isOverBaseline =
    baselinePath && existsSync(output) && realpathSync(output) === realpathSync(baselinePath);
  const stillExisting = new Set(SUITES.flatMap(({ checks }) => checks.map(({ id }) => id)));

  return (matrix) => {
    const comparison = baseline && compare(baseline, matrix, stillExisting);
    const verdict = verdictOf(matrix, comparison);
    // Were the baseline replaced, a second try at a failed gate would pass.
    const folder = isOverBaseline && !verdict.passed ? join(out, "new") : out;
    writeReports(matrix, folder);

    console.log(terminalReport(matrix));
    if (comparison) console.log(`\nAgainst ${baselinePath}:\n\n${comparisonReport(comparison, "text")}\n`);
    console.log(
      `Reports: ${join(folder, "matrix.html")}, with matrix.json, matrix.md and junit.xml beside it.`,
    );
    console.log(verdict.sentence);

    const summaryPath = process.env.GITHUB_STEP_SUMMARY;
    if (summaryPath && !matrix.shard) {
      const changes = comparison
        ? `# Against the baseline\n\n${comparisonReport(comparison, "markdown")}\n\n`
        : "";
      appendFileSync(summaryPath, changes + markdownReport(matrix, verdict));
    }
    return verdict.passed;
  };
}

function claimFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new Error(
      `Cannot write reports (${(error as Error).message}). Give --out a folder that can be written.`,
    );
  }
}
