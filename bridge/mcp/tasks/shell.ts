// Runs a task's `setup` or `check` in the system's shell, and ends all that it started.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { spawnTree } from "../../wire/process-tree.ts";

const MAX_OUTPUT_MIB = 8;
/** Every process of a run inherits this variable, also one that leaves the process group. */
const RUN_VARIABLE = "ZCODE_BRIDGE_RUN";

export interface ShellResult {
  /** As a shell gives it: 128 plus the number of a signal that ended the command. */
  exitCode: number;
  /** Both streams, in the order in which they came. */
  output: string;
}

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runShell(
  command: string,
  { cwd, env, timeoutMs, signal }: ShellOptions,
): Promise<ShellResult> {
  signal.throwIfAborted();
  const runId = randomUUID();
  const child = spawnTree(command, [], { cwd, env: { ...env, [RUN_VARIABLE]: runId }, shell: true });
  child.stdin.end();
  const chunks: Buffer[] = [];
  let size = 0;
  const notes = new Set<string>();
  const collect = (chunk: Buffer): void => {
    chunks.push(chunk);
    for (size += chunk.length; size > MAX_OUTPUT_MIB * 2 ** 20; size -= chunks.shift()?.length ?? 0)
      notes.add(`[Only the last ${MAX_OUTPUT_MIB} MiB of the output are kept.]`);
  };
  child.stdout.on("data", collect);
  child.stderr.on("data", collect);
  const stop = (): void => child.kill("SIGKILL");
  const timer = setTimeout(() => {
    notes.add(`[Stopped after ${timeoutMs / 1000} s, the limit of ZCODE_BRIDGE_CHECK_TIMEOUT.]`);
    stop();
  }, timeoutMs);
  signal.addEventListener("abort", stop);
  const exit = await child.exited;
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  killStrays(runId);
  signal.throwIfAborted();
  if (exit.error) throw exit.error;
  const output = [stripVTControlCharacters(Buffer.concat(chunks).toString()).trimEnd(), ...notes];
  const exitCode = exit.code ?? 128 + constants.signals[exit.signal as NodeJS.Signals];
  return { exitCode, output: output.filter(Boolean).join("\n") };
}

/** Ends the run's processes that have left its group, such as a daemon. Only Linux shows their environments. */
function killStrays(runId: string): void {
  if (process.platform !== "linux") return;
  for (const pid of readdirSync("/proc").map(Number).filter(Boolean)) {
    try {
      if (readFileSync(`/proc/${pid}/environ`).includes(`${RUN_VARIABLE}=${runId}`))
        process.kill(pid, "SIGKILL");
    } catch {
      // It has ended, or it is another user's.
    }
  }
}
