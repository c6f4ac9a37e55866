import { parseArgs } from "node:util";
import { assess } from "../report/assess.ts";
import { compare } from "../report/compare.ts";
import { markdownDiff } from "../report/markdown.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";
import { diffReport } from "../report/terminal.ts";
import { logSafe } from "../report/text.ts";

export function diff(args: string[]): boolean {
  const { values, positionals } = parseArgs({
    args,
    options: { markdown: { type: "boolean" } },
    allowPositionals: true,
  });
  const [before, after, extra] = positionals;
  if (!before || !after || extra) {
    throw new Error("diff compares two matrices. Run zob-conformance diff OLD.json NEW.json.");
  }
  const [baseline, matrix] = [readWholeMatrix(before), readWholeMatrix(after)];
  const report = assess(matrix, compare(baseline, matrix));
  console.log(values.markdown ? logSafe(markdownDiff(report)) : diffReport(report));
  return report.verdict.passed;
}
