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
