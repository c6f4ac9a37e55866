// Runs Bash commands for real. Only the environment turns this on, since anyone may have written a script.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Host } from "../host.ts";
import type { Turn } from "./running-turn.ts";

/** ZCode keeps this much of a command's output in its result. */
const OUTPUT_LIMIT_BYTES = 30_000;

export const runsCommands = (host: Host): boolean => host.launch.env.FAKE_ZCODE_RUN_COMMANDS === "1";

/** No process of the command outlives its shell, a stopped turn or the fake. */
export async function runCommand(
  { session, signal }: Turn,
  command: string,
): Promise<{ output: string; exitCode: number }> {
  // Both streams share one pipe, which keeps their lines in order.
  const shell = spawn("bash", ["-c", `exec 2>&1; ${command}`], {
    cwd: session.folder,
    env: session.host.launch.env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const killGroup = (): void => {
    try {
      if (shell.pid) process.kill(-shell.pid, "SIGKILL");
    } catch {
      // The group has already ended.
    }
  };
  let kept = Buffer.alloc(0);
  shell.stdout.on("data", (chunk: Buffer) => {
    kept = Buffer.concat([kept, chunk.subarray(0, OUTPUT_LIMIT_BYTES - kept.length)]);
  });
  shell.on("exit", killGroup);
  signal.addEventListener("abort", killGroup);
  try {
    const [code, killedBy] = await once(shell, "close", { signal });
    const exitCode = code ?? 128 + constants.signals[killedBy as NodeJS.Signals];
    return { output: kept.toString().trimEnd(), exitCode };
  } finally {
    signal.removeEventListener("abort", killGroup);
  }
}
