import { parseArgs } from "node:util";
import { readExpected, withKnown } from "../kit/expected.ts";
import { logSafe } from "../model/text.ts";
import { assess } from "../report/assess.ts";
import { compare } from "../report/compare.ts";
import { markdownDiff } from "../report/markdown.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";
import { diffReport } from "../report/terminal.ts";
import { builtInChecks } from "./publish.ts";

export function diff(args: string[]): boolean {
  const { values, positionals } = parseArgs({
    args,
    options: { markdown: { type: "boolean" }, json: { type: "boolean" }, expected: { type: "string" } },
    allowPositionals: true,
  });
  const [before, after, extra] = positionals;
  if (!before || !after || extra) {
    throw new Error("diff compares two matrices. Run zob-conformance diff OLD.json NEW.json.");
  }
  if (values.markdown && values.json) throw new Error("Give --markdown or --json, not both.");
  const [baseline, judged] = [readWholeMatrix(before), readWholeMatrix(after)];
  const checks = [...builtInChecks(), ...[...baseline.checks, ...judged.checks].map(({ id }) => id)];
  const matrix =
    values.expected === undefined
      ? judged
      : withKnown(judged, readExpected(values.expected, checks).expected);
  const report = assess(matrix, compare(baseline, matrix));
  if (values.json) console.log(logSafe(JSON.stringify(report.verdict, null, 2)));
  else console.log(values.markdown ? logSafe(markdownDiff(report)) : diffReport(report));
  return report.verdict.passed;
}
