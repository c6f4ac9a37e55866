// ZCode's Write and Edit keep a file's line endings and encoding, but its saved copies do not.
// It puts every file back as UTF-8 with LF endings.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { writeAtomically } from "../wire/atomic-write.ts";
import type { Conflict } from "./vocabulary.ts";

/** Empty for a file that cannot be read, which ZCode's own checks report. */
function bytesOf(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}

/** As for ZCode, the ending of most lines counts. */
function hasCrlf(path: string): boolean {
  const endings = bytesOf(path).toString().match(/\r?\n/g) ?? [];
  return 2 * endings.filter((ending) => ending === "\r\n").length > endings.length;
}

/** The files that would come back in another encoding, such as those in GBK. */
export function encodingConflicts(paths: string[]): Conflict[] {
  return paths.filter((path) => !isUtf8(bytesOf(path))).map((path) => ({ path, wasChanged: false }));
}

/** Lets ZCode put files back, and then gives CRLF endings again to those that lost them. */
export async function keepingLineEndings<Result>(
  paths: string[],
  restore: () => Promise<Result>,
): Promise<Result> {
  const crlfPaths = paths.filter(hasCrlf);
  try {
    return await restore();
  } finally {
    for (const path of crlfPaths) {
      const text = bytesOf(path).toString();
      if (text.includes("\n") && !text.includes("\r\n")) writeAtomically(path, text.replaceAll("\n", "\r\n"));
    }
  }
}
