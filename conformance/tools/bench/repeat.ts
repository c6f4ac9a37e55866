// What a failure's repeat command costs, beside the suite in which it failed.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { jobsOf } from "../../harness/scenario.ts";
import { ACP_SUITE } from "../../suites/acp/index.ts";
import { median } from "./rows.ts";
import { type Contender, inTurns, type Measured } from "./trials.ts";

const BIN = fileURLToPath(new URL("../../../dist/zob-conformance.js", import.meta.url));
const BUILD = "0.18.0";

export const REPEAT_ROW = {
  name: "repeat",
  figures: [
    "The median repeat, beside the `acp` suite on every build, s",
    "The slowest repeat, beside the same, s",
    "The median repeat, beside the `acp` suite on one build, s",
    "The slowest repeat, beside the same, s",
  ],
  rounds: 1,
  run: measureRepeats,
};

async function seconds(...options: string[]): Promise<number> {
  const out = mkdtempSync(join(tmpdir(), "bench-"));
  const start = performance.now();
  try {
    await promisify(execFile)(process.execPath, [BIN, "--suite", "acp", ...options, "--out", out]).catch(
      (error) => {
        // A run that fails has still reached its verdict.
        if (error.code !== 1) throw error;
      },
    );
    return (performance.now() - start) / 1000;
  } finally {
    rmSync(out, { recursive: true });
  }
}

async function suites(): Promise<number[]> {
  const [all, one] = [await seconds(), await seconds("--against", BUILD)];
  return [all, all, one, one];
}

/** Each scenario in turn, as if an invariant had failed in it. */
async function repeats(): Promise<number[]> {
  const times: number[] = [];
  for (const job of jobsOf(ACP_SUITE).filter((one) => !("live" in one)))
    times.push(await seconds("--against", BUILD, "--only", "acp.finishes", "--scenario", job.id));
  const pair = [median(times), Math.max(...times)];
  return [...pair, ...pair];
}

/** The floor is the whole suite. */
function measureRepeats(contenders: Contender[], rounds: number): Promise<Map<Contender, Measured>> {
  const entrants = contenders.filter(({ role }) => role !== "peer");
  return inTurns(entrants, rounds, ({ role }) => (role === "floor" ? suites() : repeats()));
}
