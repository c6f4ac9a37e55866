import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { parseArgs } from "node:util";
import { type ExpectedFile, formatExpected, readExpected, revisedList, withKnown } from "../kit/expected.ts";
import type { Matrix } from "../model/matrix.ts";
import { logSafe, oneLine } from "../model/text.ts";
import { assess } from "../report/assess.ts";
import { compare } from "../report/compare.ts";
import { readWholeMatrix } from "../report/matrix-file.ts";
import type { Report } from "../report/verdict.ts";
import { builtInChecks } from "./publish.ts";

const SCHEMA = "node_modules/zob-conformance/dist/schemas/expected.schema.json";

/** Writes or revises a list of known failures, and says whether the run passes with it. */
export function expect(args: string[]): boolean {
  const { values, positionals } = parseArgs({
    args,
    options: { baseline: { type: "string" } },
    allowPositionals: true,
  });
  const [source, path, extra] = positionals;
  if (!source || !path || extra)
    throw new Error("expect takes a matrix and a list. Run zob-conformance expect MATRIX.json LIST.json.");
  const matrix = readWholeMatrix(source);
  if (matrix.scenarios)
    throw new Error(
      `${source} is from a run with --scenario, so its results are incomplete. Run without --scenario.`,
    );
  const baseline = values.baseline === undefined ? undefined : readWholeMatrix(values.baseline);
  const reportOn = (marked: Matrix): Report =>
    assess(marked, baseline && compare(baseline, marked, new Set(builtInChecks())));

  const $schema = relative(dirname(path), SCHEMA).replaceAll("\\", "/");
  const earlier: ExpectedFile = existsSync(path)
    ? readExpected(path)
    : { $schema, formatVersion: 1, expected: [] };
  const expected = revisedList(reportOn(withKnown(matrix, [])), earlier.expected);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, formatExpected({ ...earlier, expected }));

  const kept = expected.filter((entry) => earlier.expected.includes(entry)).length;
  const counts = `${expected.length - kept} added, ${earlier.expected.length - kept} removed, ${kept} kept`;
  const { passed, sentence } = reportOn(withKnown(matrix, expected)).verdict;
  console.log(logSafe(oneLine(`${path}: ${counts}. Read the reasons, and run with --expected ${path}.`)));
  if (!passed) console.log(`The remaining failures cannot be listed as known. ${sentence}`);
  return passed;
}
