// What the bridges remember of sessions across restarts: one small file for each mark.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Mark, SessionMarks } from "../core/events.ts";

export function sessionMarks(folder: string, log: (line: string) => void): SessionMarks {
  const fileOf = (mark: Mark, sessionId: string): string =>
    join(folder, mark, `${encodeURIComponent(sessionId)}.txt`);
  return {
    get(mark, sessionId): string | undefined {
      try {
        return readFileSync(fileOf(mark, sessionId), "utf8");
      } catch {
        return undefined;
      }
    },
    set(mark, sessionId, value): void {
      const file = fileOf(mark, sessionId);
      try {
        if (value !== undefined) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        if (value === undefined) rmSync(file, { force: true });
        else writeFileSync(file, value);
      } catch (error) {
        log(`A note on a session could not be kept: ${(error as Error).message}`);
      }
    },
  };
}
