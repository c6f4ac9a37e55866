// Building blocks for the defects of ZCode's checks.

import { type Damage, FROM_ZCODE, rewrite } from "../../../model/defect.ts";
import { fileOf, NOTES } from "./turns.ts";

export function writes(prompt: string): Damage {
  return ({ files }) => {
    files[fileOf(prompt)] = NOTES;
  };
}

export const renames = (key: string, ...parts: string[]): Damage =>
  rewrite([FROM_ZCODE, ...parts], `"${key}":`, '"other":');
