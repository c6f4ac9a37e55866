import type { WriteStream } from "node:tty";
import type { Result } from "../model/matrix.ts";
import { logSafe, oneLine } from "../model/text.ts";
import { isProblem, tally } from "../report/results.ts";

const BAR_WIDTH = 24;
const ERASE_LINE = "\r\x1b[K";

export interface Progress {
  advance(job: string, done: number, total: number): void;
  finish(job: string, results: Result[]): void;
  end(): void;
}

/** A terminal gets one line that redraws, with failures above it. A log gets a line for each job. */
export function showProgress(
  jobCount: number,
  stream: Pick<WriteStream, "write" | "isTTY" | "columns">,
): Progress {
  const redraws = stream.isTTY && process.env.TERM !== "dumb";
  const counts = new Map<string, { done: number; total: number }>();
  let finished = 0;

  const draw = (job: string): void => {
    const sum = (key: "done" | "total"): number =>
      [...counts.values()].reduce((all, one) => all + one[key], 0);
    const bar = "█".repeat((BAR_WIDTH * sum("done")) / (sum("total") || 1)).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${sum("done")}/${sum("total")} scenarios  ${oneLine(job)}`;
    stream.write(ERASE_LINE + line.slice(0, (stream.columns || 80) - 1));
  };
  const end = (): void => void (redraws && stream.write(ERASE_LINE));

  return {
    advance(job, done, total) {
      counts.set(job, { done, total });
      if (redraws) draw(job);
    },
    finish(job, results) {
      finished++;
      if (redraws && !results.some(isProblem)) return;
      end();
      stream.write(`[${finished}/${jobCount}] ${logSafe(oneLine(job))}: ${tally(results)}\n`);
      if (redraws) draw(job);
    },
    end,
  };
}
