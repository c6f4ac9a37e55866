import { accessSync, appendFileSync, constants, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { readExpected, withKnown } from "../kit/expected.ts";
import type { Column, Matrix } from "../model/matrix.ts";
import { listed } from "../model/text.ts";
import { assess } from "../report/assess.ts";
import { compare, coversBaseline, partnersOf } from "../report/compare.ts";
import { markdownReport } from "../report/markdown.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";
import { terminalReport } from "../report/terminal.ts";
import { REPORT_FILES, writeReports } from "../report/write.ts";
import { SUITES } from "../suites/index.ts";

const MAX_NAME_LENGTH = 100;

export function builtInChecks(): string[] {
  return SUITES.flatMap(({ checks }) => checks.map(({ id }) => id));
}

/**
 * Refuses a bad baseline, list or folder now, before a long run. The function that it returns writes and prints
 * the reports of a matrix, and says whether it passed.
 * @param otherChecks The ids that exist beside the suites' own, whether or not this run judges them.
 */
export function preparePublisher(
  {
    out,
    baseline: baselinePath,
    expected,
    name,
  }: { out: string; baseline?: string; expected?: string; name?: string },
  targets: Column[],
  otherChecks: string[] = [],
): (matrix: Matrix) => boolean {
  const existing = [...builtInChecks(), ...otherChecks];
  const list = expected === undefined ? undefined : readExpected(expected, existing).expected;
  if (name !== undefined && (!name.trim() || name.length > MAX_NAME_LENGTH))
    throw new Error(`--name takes from 1 to ${MAX_NAME_LENGTH} characters.`);
  const baseline = baselinePath === undefined ? undefined : readWholeMatrix(baselinePath);
  if (baseline) partnersOf(baseline.targets, targets);
  claimFolder(out);
  const output = join(out, "matrix.json");
  const isOverBaseline =
    baselinePath && existsSync(output) && realpathSync(output) === realpathSync(baselinePath);

  return (judged) => {
    const matrix = { ...(list ? withKnown(judged, list) : judged), name: name ?? judged.name };
    const comparison = baseline && compare(baseline, matrix, new Set(existing));
    const report = assess(matrix, comparison);
    const { verdict } = report;
    // Were the baseline replaced by a failed or narrower run, a worse build could pass the next time.
    const keepsBaseline =
      isOverBaseline && comparison && !(verdict.passed && coversBaseline(comparison) && !matrix.shard);
    const folder = keepsBaseline ? join(out, "new") : out;
    writeReports(report, folder);

    const [page = "", ...others] = Object.keys(REPORT_FILES);
    console.log(terminalReport(report));
    if (keepsBaseline)
      console.log(
        `${baselinePath} is kept, since this run ${verdict.passed ? "lacks some of its results" : "failed"}.`,
      );
    console.log(`Reports: ${join(folder, page)}, with ${listed(others)} beside it.`);
    console.log(verdict.sentence);

    const summaryPath = process.env.GITHUB_STEP_SUMMARY;
    if (summaryPath && !matrix.shard) appendFileSync(summaryPath, markdownReport(report));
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
