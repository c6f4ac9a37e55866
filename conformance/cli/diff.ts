import { parseArgs } from "node:util";
import { compare, setbacksOf } from "../report/compare.ts";
import { comparisonReport } from "../report/comparison-report.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";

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
  const comparison = compare(readWholeMatrix(before), readWholeMatrix(after));
  const setbacks = setbacksOf(comparison);
  console.log(comparisonReport(comparison, values.markdown ? "markdown" : "text"));
  console.log(setbacks ? `\nWorse: ${setbacks}.` : "\nNothing got worse.");
  return !setbacks;
}
