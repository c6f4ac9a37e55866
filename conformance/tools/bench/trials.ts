import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installFakeZCode, type Script } from "../../../fake-zcode/index.ts";
import type { Client, Setting } from "./clients.ts";
import { processTree } from "./processes.ts";
import type { Role, Row } from "./rows.ts";

export interface Contender {
  name: string;
  role: Role;
  start(setting: Setting): Client;
}

/** The figures of each round, or why there are none. */
export type Measured = number[][] | Error;

const PUSHING_BUILD = "0.15.0";
const POLLED_BUILD: Row["build"] = "0.14.5";
const PHASE_SPREAD_MS = 500;
const TRIAL_LIMIT_MS = 600_000;

export function measureRow(
  row: Row,
  contenders: Contender[],
  rounds: number,
): Promise<Map<Contender, Measured>> {
  const entrants = contenders.filter(({ role }) => row.roles?.includes(role) ?? true);
  return inTurns(entrants, rounds, (contender, round) => {
    const phaseMs = Math.round(((round + 0.5) / rounds) * PHASE_SPREAD_MS);
    const script = { formatVersion: 1, ...row.script(phaseMs) } as const;
    return inTrialFolder(row.build ?? PUSHING_BUILD, script, (setting) =>
      trial(row, contender, setting, phaseMs),
    );
  });
}

/** Each round takes everyone in turn and starts with the next, so a change in load falls on all alike. */
export async function inTurns(
  entrants: Contender[],
  rounds: number,
  measure: (contender: Contender, round: number) => Promise<number[]>,
): Promise<Map<Contender, Measured>> {
  const measured = new Map<Contender, Measured>();
  for (let round = 0; round < rounds; round++) {
    const first = round % entrants.length;
    for (const contender of [...entrants.slice(first), ...entrants.slice(0, first)]) {
      const earlier = measured.get(contender) ?? [];
      if (earlier instanceof Error) continue;
      const outcome = await measure(contender, round).catch((error: Error) => error);
      measured.set(contender, outcome instanceof Error ? outcome : [...earlier, outcome]);
    }
  }
  return measured;
}

/** Lends a new HOME and workspace, with a fake ZCode installed. */
export async function inTrialFolder<T>(
  build: string,
  script: Script,
  use: (setting: Setting) => Promise<T>,
): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "zob-bench-"));
  const workspace = join(dir, "workspace");
  mkdirSync(workspace);
  const { env } = installFakeZCode({ dir, home: join(dir, "home"), build, script });
  // Everyone's ZCode runs on this Node. Nothing else is inherited: NODE_OPTIONS and the like skew start-up.
  const PATH = dirname(process.execPath) + delimiter + process.env.PATH;
  try {
    return await use({ env: { ...env, PATH, TMPDIR: dir }, workspace, pushes: build !== POLLED_BUILD });
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function trial(row: Row, contender: Contender, setting: Setting, phaseMs: number): Promise<number[]> {
  const launchedAt = performance.now();
  const client = contender.start(setting);
  const { connection } = client;
  const tooLong = async (): Promise<never> => {
    await sleep(TRIAL_LIMIT_MS, undefined, { ref: false });
    throw new Error(`no end within ${TRIAL_LIMIT_MS / 1000} s`);
  };
  try {
    return await Promise.race([row.measure(client, { phaseMs, launchedAt }), connection.gone, tooLong()]);
  } finally {
    const started = processTree(connection.child.pid);
    await connection.close();
    // What a contender leaves running would slow the next.
    for (const pid of started) killIfRunning(pid);
  }
}

function killIfRunning(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has gone, as it should have.
  }
}
