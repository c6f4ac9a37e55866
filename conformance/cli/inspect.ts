import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { LOG_SOURCE } from "../../fake-zcode/index.ts";
import { type Column, matrixSchema, type Result } from "../model/matrix.ts";
import { capturedChecks } from "../probe/inspect/checks.ts";
import { CONDUCT_CHECKS } from "../probe/inspect/conduct.ts";
import { describe } from "../probe/inspect/describe.ts";
import { type Inspection, inspectLog } from "../probe/inspect/inspect.ts";
import { type Log, readLog } from "../probe/inspect/log.ts";
import { BRIDGES } from "../probe/inspect/log-target.ts";
import { assess } from "../report/assess.ts";
import { inMatrixOrder } from "../report/shards.ts";
import { writeReports } from "../report/write.ts";
import { preparePublisher } from "./publish.ts";
import { buildNamed } from "./targets.ts";

const OPTIONS = {
  against: { type: "string" },
  expected: { type: "string" },
  name: { type: "string" },
  out: { type: "string", default: "reports/inspect" },
} as const;
const BRIDGE_CHECKS = BRIDGES.flatMap(capturedChecks);

/** Only the fake's own log is sure to hold all that its client sent. In any other, a lapse is only printed. */
const judgesClient = ({ header }: Log): boolean => header.source === LOG_SOURCE;

function conductResults({ log, violations }: Inspection): Result[] {
  return CONDUCT_CHECKS.map(({ id: check }): Result => {
    const own = violations
      ?.filter((violation) => violation.check === check)
      .map(({ line, text }) => `line ${line}: ${text}`);
    if (!own || !judgesClient(log))
      return { check, target: log.name, status: "skipped", reason: "not a log of the fake's" };
    if (own.length === 0) return { check, target: log.name, status: "pass" };
    const failure = { side: "client" as const, expected: "no violation", actual: own.join("; "), frames: [] };
    return { check, target: log.name, status: "fail", failure };
  });
}

export async function inspect(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (positionals.length === 0)
    throw new Error("inspect needs a file of ZCode's traffic. See zob-conformance --help.");
  const against = values.against === undefined ? undefined : buildNamed(values.against);
  // The logs stay in memory, and a heap that may grow to four times their size would be too large.
  setFlagsFromString("--heap-growing-percent=20");
  const logs = [...new Set(positionals)].map(readLog);
  const publish = preparePublisher(
    values,
    [],
    [...BRIDGE_CHECKS, ...CONDUCT_CHECKS].map(({ id }) => id),
  );
  const programs = fileURLToPath(new URL(".", import.meta.url));
  const hasClient = logs.some(judgesClient);

  const [targets, results]: [Column[], Result[]] = [[], []];
  for (const log of logs) {
    const inspection = await inspectLog(log, against, programs);
    console.log(describe(inspection));
    targets.push(inspection.target);
    results.push(...inspection.results);
    if (hasClient) results.push(...conductResults(inspection));
  }

  const checks = [...BRIDGE_CHECKS, ...(hasClient ? CONDUCT_CHECKS : [])];
  const empty = matrixSchema.parse({ formatVersion: 1, seed: 1, targets, checks, results: [] });
  const matrix = { ...empty, results: inMatrixOrder(results, empty) };
  if (results.some(({ status }) => status !== "skipped")) return publish(matrix);
  // A run that judges nothing fails, but here the comparison with the fake was the whole job.
  const report = assess(matrix);
  const sentence = "The traffic was only compared with the fake: no turn was replayed through the bridges.";
  writeReports(
    { ...report, verdict: { ...report.verdict, passed: true, sentence, next: undefined } },
    values.out,
  );
  console.log(sentence);
  return true;
}
