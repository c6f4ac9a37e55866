// `npm run mutate:meaning -- [WORDS]`: tries the gate on the changes of meaning whose names hold one of the words.
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PARTS, type Row, readVerdict, writeBaseline, zob } from "../gate.ts";
import { isGood, readRows, writeRows } from "../score.ts";
import { MEANING_CHANGES, type MeaningChange } from "./changes.ts";
import { installChanged } from "./install.ts";
import { judgeChange, MEANING_FILE, meaningScoreOf } from "./score.ts";

const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: {
    /** Runs only the reference model's checks. That is quick, but other checks may catch what they miss. */
    quick: { type: "boolean" },
    /** Runs only the whole gate, so that the cause is the one that a user would read. */
    whole: { type: "boolean" },
    /** Keeps the baselines of the last run. */
    resume: { type: "boolean" },
    out: { type: "string", default: "node_modules/.cache/meaning" },
  },
});
const work = resolve(values.out);
const parts = Object.entries({
  ...(!values.whole && { effects: ["--only", "acp.effects.*"] }),
  ...(!values.quick && { whole: PARTS.whole }),
});
if (parts.length === 0) throw new Error("Give either --quick or --whole.");

/** Stops at the first part of the gate that fails. */
async function attempt(change: MeaningChange): Promise<Row> {
  const folder = join(work, "rows", change.name);
  const entry = await installChanged(join(folder, "ZCode"), change);
  for (const [name, part] of parts) {
    const baseline = join(work, "baselines", name, "matrix.json");
    if (!existsSync(baseline)) await writeBaseline(join(baseline, ".."), part);
    rmSync(join(folder, "verdict.json"), { force: true });
    const lastWords = await zob(folder, ["--against", "real", "--baseline", baseline, ...part], entry);
    if (!existsSync(join(folder, "verdict.json")))
      return { name: change.name, outcome: "no-verdict", why: lastWords };
    if (!readVerdict(folder).passed) break;
  }
  return judgeChange(change, readVerdict(folder));
}

const chosen = MEANING_CHANGES.filter(
  ({ name }) => words.length === 0 || words.some((word) => name.includes(word)),
);
if (chosen.length === 0) throw new Error(`No change's name holds any of: ${words.join(", ")}`);
if (!values.resume) rmSync(join(work, "baselines"), { recursive: true, force: true });

const rows: Row[] = [];
for (const change of chosen) {
  const row = await attempt(change);
  console.log(`${row.outcome.padEnd(11)} ${row.name}: ${row.why}`);
  rows.push(row);
  // A part of the gate can prove a catch, but not a pass.
  if (values.quick && row.outcome !== "caught") continue;
  const known = [row, ...readRows(MEANING_FILE)];
  writeRows(
    MEANING_FILE,
    MEANING_CHANGES.flatMap(({ name }) => known.find((each) => each.name === name) ?? []),
  );
}
console.log(`\n${meaningScoreOf(rows)}\n\nEach row's reports are under ${join(work, "rows")}.`);
process.exitCode = rows.every(isGood) ? 0 : 1;
