import { applyPatch, reversePatch } from "diff";
import { count, rows } from "../wire/json.ts";
import type { Hunk } from "./vocabulary.ts";

export function decodeHunks(patches: unknown): Hunk[] {
  return rows(patches).map((hunk) => ({
    oldStart: count(hunk.oldStart) ?? 0,
    oldLines: count(hunk.oldLines) ?? 0,
    newStart: count(hunk.newStart) ?? 0,
    newLines: count(hunk.newLines) ?? 0,
    lines: Array.isArray(hunk.lines) ? hunk.lines.map(String) : [],
  }));
}

/** The text as it was before the hunks changed it. Undefined if they do not fit it. */
export function beforeHunks(text: string, hunks: Hunk[]): string | undefined {
  const names = { oldFileName: "", newFileName: "", oldHeader: undefined, newHeader: undefined };
  try {
    const before = applyPatch(text, reversePatch({ ...names, hunks }));
    return before === false ? undefined : before;
  } catch {
    return undefined;
  }
}
