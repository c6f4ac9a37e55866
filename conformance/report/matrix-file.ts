import { checkFormat, readJson } from "../../fake-zcode/index.ts";
import { ANY_BUILD, type Matrix, matrixSchema } from "../model/matrix.ts";

const MAX_MEBIBYTES = 64;
// A report has a cell for each check and target, so limiting the file's size is not enough.
const MAX_TARGETS = 200;
const MAX_CHECKS = 5000;

/** One result a line, so that a change of status is a one-line diff. Keys follow the schema's order. */
export function formatMatrix(matrix: Matrix): string {
  const { checks, results, ...head } = matrixSchema.parse(matrix);
  const list = (items: object[]): string =>
    `[${items.map((item) => `\n    ${JSON.stringify(item)}`).join(",")}\n  ]`;
  const opening = JSON.stringify(head, null, 2)
    .replace(/\[\n(?: *"[^\n]*\n)+ *\]/g, (names) => names.replace(/\n */g, ""))
    .replace(/\n}$/, "");
  return `${opening},\n  "checks": ${list(checks)},\n  "results": ${list(results)}\n}\n`;
}

export function readMatrix(path: string): Matrix {
  try {
    return crossChecked(migrated(checkFormat(matrixSchema, readJson(path, MAX_MEBIBYTES))));
  } catch (error) {
    throw new Error(
      `Cannot read ${path}: ${(error as Error).message}. Give the matrix.json that a run wrote.`,
    );
  }
}

/** Refuses a shard: in a comparison, the results that it lacks would look new or vanished. */
export function readWholeMatrix(path: string): Matrix {
  const matrix = readMatrix(path);
  if (!matrix.shard) return matrix;
  const { index, count } = matrix.shard;
  throw new Error(`${path} is shard ${index}/${count} of a run. Join the shards with zob-conformance merge.`);
}

/** Up to release 0.2.0, only this reason marked a result as `unseen`. */
const OLD_UNSEEN_REASON = "its subject never came up";

function migrated(matrix: Matrix): Matrix {
  for (const result of matrix.results) if (result.reason === OLD_UNSEEN_REASON) result.unseen = true;
  return matrix;
}

function crossChecked(matrix: Matrix): Matrix {
  const targets = distinct("target", [ANY_BUILD, ...matrix.targets.map(({ id }) => id)]);
  const described = distinct(
    "check",
    matrix.checks.map(({ id }) => id),
  );
  distinct(
    "the result of",
    matrix.results.map(({ check, target }) => `${check} on ${target}`),
  );
  for (const { check, target } of matrix.results) {
    if (!targets.has(target)) throw new Error(`a result names the target ${target}, which is not listed`);
    if (described.has(check)) continue;
    // A matrix need not describe its checks. Assume the stricter tier.
    matrix.checks.push({ id: check, tier: "must", feature: "Other", sentence: "", source: "" });
    described.add(check);
  }
  if (matrix.targets.length > MAX_TARGETS || matrix.checks.length > MAX_CHECKS) {
    throw new Error(`it is over the limit of ${MAX_TARGETS} targets or ${MAX_CHECKS} checks`);
  }
  return matrix;
}

function distinct(kind: string, ids: string[]): Set<string> {
  const seen = new Set<string>();
  for (const id of ids) {
    if (seen.has(id)) throw new Error(`${kind} ${id} appears twice`);
    seen.add(id);
  }
  return seen;
}
