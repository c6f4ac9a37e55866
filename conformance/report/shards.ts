import { isDeepStrictEqual } from "node:util";
import type { Matrix, Result } from "../model/matrix.ts";
import { groupBy } from "./results.ts";

/** Sorts by check, then by column, so that the order does not depend on sharding or timing. */
export function inMatrixOrder(results: Result[], { checks, targets }: Omit<Matrix, "results">): Result[] {
  const places = (items: { id: string }[]): Map<string, number> =>
    new Map(items.map(({ id }, index) => [id, index]));
  const rows = places(checks);
  const columns = places(targets);
  return results.toSorted(
    (a, b) =>
      (rows.get(a.check) ?? 0) - (rows.get(b.check) ?? 0) ||
      (columns.get(a.target) ?? 0) - (columns.get(b.target) ?? 0),
  );
}

/** What must be equal in all shards of a run. The keys appear in error messages. */
function sharedSettings({ seed, targets, checks, shard }: Matrix): Record<string, unknown> {
  return {
    "shard count": shard?.count,
    seed,
    "targets or ZCode build": targets,
    checks,
    "options or release of zob-conformance": shard?.plan,
  };
}

export function mergeShards(parts: { path: string; matrix: Matrix }[]): Matrix {
  const whole = parts.find(({ matrix }) => !matrix.shard);
  if (whole) throw new Error(`${whole.path} is not a shard. Merge only the matrices of runs with --shard.`);
  const [first] = parts;
  if (!first?.matrix.shard) throw new Error("Nothing to merge. Give the matrix.json of every shard.");

  const expected = sharedSettings(first.matrix);
  for (const { path, matrix } of parts) {
    for (const [what, value] of Object.entries(sharedSettings(matrix))) {
      if (isDeepStrictEqual(value, expected[what])) continue;
      throw new Error(`${first.path} and ${path} differ in their ${what}. Run every shard in the same way.`);
    }
  }

  const { shard, ...common } = first.matrix;
  const byIndex = groupBy(parts, ({ matrix }) => matrix.shard?.index);
  for (let index = 1; index <= shard.count; index++) {
    const [one, another] = byIndex.get(index) ?? [];
    const name = `${index}/${shard.count}`;
    if (!one) throw new Error(`Shard ${name} is missing. Run it with --shard ${name} and merge again.`);
    if (another) throw new Error(`${one.path} and ${another.path} are both shard ${name}. Give each once.`);
  }
  const results = parts.flatMap(({ matrix }) => matrix.results);
  return { ...common, results: inMatrixOrder(results, common) };
}
