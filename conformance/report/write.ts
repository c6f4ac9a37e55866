import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import type { Matrix } from "./matrix.ts";
import { formatMatrix } from "./matrix-file.ts";
import { htmlReport } from "./page/page.ts";
import { verdictOf } from "./verdict.ts";

/** The files depend on the matrix alone, never on a baseline, so that committed reports stay the same. */
export function writeReports(matrix: Matrix, folder: string): void {
  const verdict = verdictOf(matrix);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "matrix.json"), formatMatrix(matrix));
  writeFileSync(join(folder, "matrix.md"), markdownReport(matrix, verdict));
  writeFileSync(join(folder, "matrix.html"), htmlReport(matrix, verdict));
  writeFileSync(join(folder, "junit.xml"), junitReport(matrix));
}
