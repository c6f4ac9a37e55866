import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { badgeReport } from "./badge.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { formatMatrix } from "./matrix-file.ts";
import { htmlReport } from "./page/page.ts";
import type { Report } from "./verdict.ts";

export const REPORT_FILES: Record<string, (report: Report) => string> = {
  "matrix.html": htmlReport,
  "matrix.json": ({ matrix }) => formatMatrix(matrix),
  "verdict.json": ({ verdict }) => `${JSON.stringify(verdict, null, 2)}\n`,
  "matrix.md": markdownReport,
  "junit.xml": junitReport,
  "badge.svg": badgeReport,
};

export function writeReports(report: Report, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, render] of Object.entries(REPORT_FILES))
    writeFileSync(join(folder, name), render(report));
}
