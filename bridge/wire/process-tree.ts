// Starts a program so that neither it nor anything that it starts outlives the bridge.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Set if the program could not be started at all. */
  error?: Error;
}

export interface ProcessTree {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exited: Promise<Exit>;
  kill(signal: "SIGTERM" | "SIGKILL"): void;
}

// ZCode before 0.16 outlives its stdin, and children outlive a program that is killed. So a reaper waits on a pipe
// that closes when the bridge dies, however it dies, and then ends the program with all that it started.
const REAPER = 'read -r _; kill -s TERM -- "-$1" && sleep 2; kill -s KILL -- "-$1"';
// A shell would open a console window. A policy may forbid taskkill, and then at least the program must end.
const WINDOWS_REAPER = `process.stdin.resume().on("close", () => {
  const [, pid] = process.argv;
  const taskkill = process.env.SystemRoot + "/System32/taskkill.exe";
  const options = { stdio: "ignore", windowsHide: true };
  if (child_process.spawnSync(taskkill, ["/t", "/f", "/pid", pid], options).status !== 0) process.kill(pid);
});`;
const IS_WINDOWS = process.platform === "win32";

function spawnReaper(pid: number): ChildProcess {
  const { program, args, env } = IS_WINDOWS
    ? { program: process.execPath, args: ["-e", WINDOWS_REAPER], env: { ELECTRON_RUN_AS_NODE: "1" } }
    : { program: "/bin/sh", args: ["-c", REAPER, "zcode-reaper"], env: { PATH: "/usr/bin:/bin" } };
  return spawn(program, [...args, String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    env,
    detached: true,
    windowsHide: true,
  }).on("error", () => {});
}

export function spawnTree(
  command: string,
  args: string[],
  options: Pick<SpawnOptions, "cwd" | "env" | "shell">,
): ProcessTree {
  // Detached, it leads a process group. On Windows it then outlives the bridge until the reaper has found its children.
  const child = spawn(command, args, { ...options, detached: true, windowsHide: true });
  const { pid } = child;
  const reaper = pid === undefined ? undefined : spawnReaper(pid);

  let running = true;
  const kill = (signal: NodeJS.Signals): void => {
    if (!running || pid === undefined) return;
    try {
      if (!IS_WINDOWS) process.kill(-pid, signal);
      // Windows has no signal that asks. The end of its input has done that.
      else if (signal === "SIGKILL") reaper?.stdin?.destroy();
    } catch {
      // The group is empty already.
    }
  };
  // Children that it left behind hold its pipes open, which would hide its end.
  child.once("exit", () => {
    reaper?.kill("SIGKILL");
    kill("SIGKILL");
    running = false;
    setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 500).unref();
  });
  const exited = new Promise<Exit>((resolve) => {
    child.once("error", (error) => resolve({ code: null, signal: null, error }));
    child.once("close", (code, signal) => resolve({ code, signal }));
  });
  return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, kill };
}
