// The results of the changes of meaning, which are scored apart from the derived table.
import { fileURLToPath } from "node:url";
import type { Verdict } from "../../../report/verdict.ts";
import type { Row } from "../gate.ts";
import { scoreTable } from "../score.ts";
import type { MeaningChange } from "./changes.ts";

export const MEANING_FILE: string = fileURLToPath(new URL("table.jsonl", import.meta.url));

/** A harmful change is caught if the gate fails and blames ZCode alone. */
export function judgeChange({ name, harmless }: MeaningChange, { passed, causes, sentence }: Verdict): Row {
  if (passed) return { name, outcome: harmless ? "harmless" : "missed", why: harmless ?? sentence };
  const blamed = causes.find(({ side }) => side !== "zcode");
  const why = (blamed ?? causes[0])?.sentence ?? sentence;
  return { name, outcome: harmless ? "false-alarm" : blamed ? "wrong-side" : "caught", why };
}

export const meaningScoreOf = (rows: Row[]): string => scoreTable([["A meaning changes", rows]]);
