// `npm run mutate`: tries the gate on every changed ZCode of the table, and prints its score.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import pLimit from "p-limit";
import { NEEDS } from "../../suites/zcode/common/needs.ts";
import { PARTS, type Row, tryMutations, watchBridges, writeBaseline } from "./gate.ts";
import { whyHarmless } from "./harmless.ts";
import { NEEDS_FILE, needsOf } from "./needs.ts";
import { isGood, readRows, scoreOf, TABLE_FILE, writeRows } from "./score.ts";
import { type Mutation, nameOf, tableOf } from "./table.ts";

const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: {
    /** Keeps the derived table, the baseline and the good rows of the last run. */
    resume: { type: "boolean" },
    /** Runs the whole gate on each row alone, and not only as far as it takes. */
    whole: { type: "boolean" },
    jobs: { type: "string", default: String(availableParallelism()) },
    /** Stops a row short of the bridges' suites, which is quick but may miss what they would catch. */
    direct: { type: "boolean" },
    out: { type: "string", default: "node_modules/.cache/mutation" },
  },
});
const work = resolve(values.out);
const rowsFile = join(work, "rows.jsonl");

/** What `make` gives, kept in a file for `--resume`. */
async function kept<T>(name: string, make: () => Promise<T>): Promise<T> {
  const file = join(work, `${name}.json`);
  if (!values.resume || !existsSync(file)) writeFileSync(file, JSON.stringify(await make()));
  return JSON.parse(readFileSync(file, "utf8"));
}

if (!values.resume) rmSync(rowsFile, { force: true });
const table = tableOf(await kept("uses", () => watchBridges(join(work, "watched"))));
const needs = await needsOf(table, join(work, "needs"));
if (!isDeepStrictEqual(needs, NEEDS)) {
  writeFileSync(NEEDS_FILE, `${JSON.stringify(needs, null, 2)}\n`);
  console.log(`What the bridges use has changed, and ${NEEDS_FILE} with it. Run this again, with --resume.`);
  process.exit(1);
}
const chosen = table.filter((row) => words.length === 0 || words.some((word) => nameOf(row).includes(word)));
if (chosen.length === 0) throw new Error(`No row's name holds any of: ${words.join(", ")}`);
const baseline = await kept("baseline", () => writeBaseline(join(work, "baseline"), PARTS.whole));
const done = new Map(readRows(rowsFile).map((row) => [row.name, row]));

/** Gives how long it took. */
async function attempt(label: string, mutations: Mutation[], parts: string[][]): Promise<number> {
  const start = performance.now();
  const folder = join(work, "rows", label.replace(/[^\w.]/g, "-"));
  for (const row of await tryMutations(mutations, { folder, baseline, parts })) {
    done.set(row.name, row);
    console.log(`${row.outcome.padEnd(10)} ${row.name}: ${row.why}`);
  }
  writeRows(rowsFile, [...done.values()]);
  return performance.now() - start;
}

const rowOf = (mutation: Mutation): Row[] => [done.get(nameOf(mutation)) ?? []].flat();
const due = chosen.filter((mutation) => words.length > 0 || !rowOf(mutation).some(isGood));
// A harmless row takes the whole gate to pass, so all of them are tried on one ZCode.
const harmless = values.whole ? [] : due.filter((mutation) => whyHarmless(nameOf(mutation)));
const parts = values.whole ? [PARTS.whole] : Object.values(PARTS).slice(0, values.direct ? -1 : undefined);
const limit = pLimit(Number(values.jobs));
const [times] = await Promise.all([
  limit.map(
    due.filter((mutation) => !harmless.includes(mutation)),
    (mutation) => attempt(nameOf(mutation), [mutation], parts),
  ),
  harmless.length > 0 && limit(attempt, "harmless", harmless, [PARTS.whole]),
]);
if (values.whole) {
  const ratio = Math.max(...times) / (await attempt("unchanged", [], parts));
  console.log(`\nThe slowest row took ${ratio.toFixed(2)} times as long as the unchanged build.`);
}

const rows = chosen.flatMap(rowOf);
if (words.length === 0) writeRows(TABLE_FILE, rows);
console.log(`\n${scoreOf(rows)}\n\nEach row's reports are under ${join(work, "rows")}.`);
process.exitCode = rows.every(isGood) ? 0 : 1;
