// The results of a run, one row a line, and the score that the docs state.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Row } from "./gate.ts";
import { type Mutation, mutationNamed } from "./table.ts";

export const TABLE_FILE: string = fileURLToPath(new URL("table.jsonl", import.meta.url));

const CHANGES: Record<Mutation["change"], string> = {
  crashes: "A method crashes",
  refuses: "A param is refused",
  ignores: "A param is ignored",
  renames: "A field is renamed",
  "never-asks": "A tool does not ask",
};

export const isGood = ({ outcome }: Row): boolean => outcome === "caught" || outcome === "harmless";

export function readRows(file: string): Row[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").match(/.+/g) : undefined;
  return lines?.map((line) => JSON.parse(line)) ?? [];
}

export function writeRows(file: string, rows: Row[]): void {
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

/** As a Markdown table, with a line for each kind of change. */
export function scoreTable(kinds: [label: string, rows: Row[]][]): string {
  const line = (label: string, some: Row[]): string => {
    const count = (wanted: Row["outcome"]): number => some.filter(({ outcome }) => outcome === wanted).length;
    const faults = some.filter((row) => !isGood(row)).length;
    return `| ${[label, some.length, count("caught"), count("harmless"), faults].join(" | ")} |`;
  };
  return [
    "| Change | Rows | Caught and named | Harmless | Missed, or told wrongly |",
    "|---|--:|--:|--:|--:|",
    ...kinds.map(([label, rows]) => line(label, rows)),
  ].join("\n");
}

export function scoreOf(rows: Row[]): string {
  const kinds = Object.entries(CHANGES).map(([change, label]): [string, Row[]] => [
    label,
    rows.filter(({ name }) => mutationNamed(name).change === change),
  ]);
  return scoreTable([...kinds, ["All", rows]]);
}
