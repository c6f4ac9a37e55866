// --expected: the failures that a project knows of. A result that the list holds is marked `known`.
import * as z from "zod";
import { checkFormat, readJson } from "../../fake-zcode/index.ts";
import type { Column, Matrix, Result } from "../model/matrix.ts";
import { isFlakyFailure, symptomsOf } from "../model/symptoms.ts";
import { clipped, oneLine } from "../model/text.ts";
import { groupBy, isProblem, resultKey } from "../report/results.ts";
import type { Report } from "../report/verdict.ts";
import { GLOB_LIMIT, isWithinLimit, matcher, unmatched } from "./globs.ts";

const MAX_MEBIBYTES = 4;
const MAX_ENTRIES = 2000;
const MAX_GLOBS = 200;
const MAX_DRAFTED_REASON = 200;

const glob = z.string().min(1).refine(isWithinLimit, `Expected ${GLOB_LIMIT}`);
const globs = z.array(glob).min(1).max(MAX_GLOBS);

const entrySchema = z.strictObject({
  check: glob.describe("The id of a check, or a glob. Each check that it matches must fail."),
  builds: globs.optional().describe("The builds on which the check fails. Default: all."),
  scenarios: globs
    .optional()
    .describe("The scenarios in which the check fails. A failure in any other scenario is not accepted."),
  reason: z.string().regex(/\S/, "Expected a reason").describe("Why the check fails. The reports show it."),
});

export const expectedSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(1),
  expected: z.array(entrySchema).max(MAX_ENTRIES).describe("The known failures."),
});

export type Entry = z.infer<typeof entrySchema>;
export type ExpectedFile = z.infer<typeof expectedSchema>;

/** @param checks If given, every entry must name one of these. */
export function readExpected(path: string, checks?: string[]): ExpectedFile {
  try {
    const file = checkFormat(expectedSchema, readJson(path, MAX_MEBIBYTES));
    for (const [index, { check }] of file.expected.entries()) {
      const idle = checks && unmatched([check], checks);
      if (idle !== undefined) throw new Error(`at expected[${index}].check, no check matches "${idle}"`);
    }
    return file;
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}. See docs/kit.md for a list of known failures.`);
  }
}

/** An install's column is always named `real`, so an entry may also name it by its version. */
function namesOf(target: string, columns: Column[]): string[] {
  const { sha256, version } = columns.find(({ id }) => id === target)?.fingerprint ?? {};
  return sha256 && version ? [target, version] : [target];
}

/** The entries that name each result, whatever its status. */
function entriesFor(entries: Entry[], { results, targets }: Matrix): Map<Result, Entry[]> {
  const named = new Map(results.map((result): [Result, Entry[]] => [result, []]));
  const byCheck = [...groupBy(results, ({ check }) => check)];
  for (const entry of entries) {
    const [isCheck, isBuild] = [matcher([entry.check]), entry.builds && matcher(entry.builds)];
    for (const result of byCheck.flatMap(([check, own]) => (isCheck(check) ? own : [])))
      if (!isBuild || namesOf(result.target, targets).some(isBuild)) named.get(result)?.push(entry);
  }
  return named;
}

function scenariosOf({ failure }: Result): string[] {
  return [...new Set(failure ? symptomsOf(failure).flatMap(({ scenario }) => scenario ?? []) : [])];
}

/** An error in the harness or in a check cannot be listed as a known failure, nor can a flaky safety check. */
function isExcusable(result: Result): boolean {
  return (result.status !== "error" || Boolean(result.failure?.unreached)) && !isFlakyFailure(result);
}

/** The matrix with the marks of this list, in place of any earlier ones. */
export function withKnown(matrix: Matrix, entries: Entry[]): Matrix {
  const results = [...entriesFor(entries, matrix)].map(([{ known: _, ...result }, own]): Result => {
    const [first] = own;
    // Under --scenario, the scenario in which it fails may have been left out.
    if (!first || !isExcusable(result) || (result.status === "pass" && matrix.scenarios)) return result;
    const isListed = matcher(own.flatMap(({ scenarios }) => scenarios ?? "**"));
    const fresh = scenariosOf(result).find((scenario) => !isListed(scenario));
    return fresh === undefined ? { ...result, known: first.reason } : withFirstSymptomIn(fresh, result);
  });
  return { ...matrix, results };
}

/**
 * Puts the symptom from this scenario first. Drops the frames and the command, which belong to the old first
 * symptom.
 */
function withFirstSymptomIn(scenario: string, result: Result): Result {
  const { failure } = result;
  if (!failure || failure.scenario === scenario) return result;
  const symptoms = symptomsOf(failure);
  const lead = symptoms.find((symptom) => symptom.scenario === scenario) ?? failure;
  const others = symptoms.filter((symptom) => symptom !== lead);
  return { ...result, failure: { side: failure.side, ...lead, others, frames: [] } };
}

function draftedReason({ status, reason, failure }: Result): string {
  const text = failure ? `Expected ${failure.expected}, got ${failure.actual}` : `Now ${status}: ${reason}`;
  return clipped(oneLine(text), MAX_DRAFTED_REASON);
}

/**
 * The list with which this run passes. An earlier entry stays as it is, unless one of its checks passed: then
 * what still fails of it is listed singly, under its reason.
 * @param report The verdict on the run with no list.
 */
export function revisedList({ matrix, verdict }: Report, earlier: Entry[]): Entry[] {
  const named = [...entriesFor(earlier, matrix)];
  const stale = new Set(
    named.flatMap(([{ status, flaky }, own]) => (status === "pass" && !flaky ? own : [])),
  );
  const kept = earlier.filter((entry) => !stale.has(entry));
  const blocking = new Set(
    verdict.causes.flatMap(({ results }) => results.map(({ check, target }) => resultKey(check, target))),
  );
  const unlisted = withKnown(matrix, kept).results.flatMap((result, index) => {
    const reason = named[index]?.[1].find((entry) => stale.has(entry))?.reason;
    const isWanted = blocking.has(resultKey(result.check, result.target)) || (reason && isProblem(result));
    return isWanted && !result.known && isExcusable(result) ? { result, reason } : [];
  });
  const columnCount = groupBy(matrix.results, ({ check }) => check);
  const added = [...groupBy(unlisted, ({ result }) => result.check)].map(([check, own]): Entry => {
    const scenarios = [...new Set(own.flatMap(({ result }) => scenariosOf(result)))];
    const isEverywhere = own.length === columnCount.get(check)?.length;
    return {
      check,
      ...(!isEverywhere && { builds: own.map(({ result }) => result.target) }),
      ...(scenarios.length > 0 && { scenarios }),
      reason: own[0].reason ?? draftedReason(own[0].result),
    };
  });
  return [...kept, ...added];
}

/** One entry a line, so that a fix shows as deleted lines in a diff. */
export function formatExpected({ $schema, expected }: ExpectedFile): string {
  const head = JSON.stringify({ $schema, formatVersion: 1 }, null, 2).replace(/\n}$/, "");
  return `${head},\n  "expected": [${expected.map((entry) => `\n    ${JSON.stringify(entry)}`).join(",")}\n  ]\n}\n`;
}
