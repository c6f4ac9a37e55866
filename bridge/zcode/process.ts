import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Set if the program could not be started at all. */
  error?: Error;
}

export interface ZCodeProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exited: Promise<Exit>;
  kill(signal: "SIGTERM" | "SIGKILL"): void;
}

// Builds before 0.16 outlive their stdin. This shell waits on a pipe that closes when the bridge
// dies, however it dies, and then ends ZCode's process group. Windows does the same with a job object.
const REAPER = 'read -r _; kill -s TERM -- "-$1" && sleep 2; kill -s KILL -- "-$1"';

/** Starts ZCode so that neither it nor its tools outlive the bridge. */
export function spawnZCode(command: string, args: string[], env: Record<string, string>): ZCodeProcess {
  const grouped = process.platform !== "win32";
  const child = spawn(command, args, { env, detached: grouped, windowsHide: true });
  const group = grouped ? child.pid : undefined;
  const reaper =
    group === undefined
      ? undefined
      : spawn("/bin/sh", ["-c", REAPER, "zcode-reaper", String(group)], {
          stdio: ["pipe", "ignore", "ignore"],
          env: { PATH: "/usr/bin:/bin" },
          detached: true,
        }).on("error", () => {});

  let running = true;
  const kill = (signal: NodeJS.Signals): void => {
    try {
      if (!running) return;
      if (group === undefined) child.kill(signal);
      else process.kill(-group, signal);
    } catch {
      // The group is empty already.
    }
  };
  // Tools that ZCode left behind hold its pipes open, which would hide its end.
  child.once("exit", () => {
    kill("SIGKILL");
    running = false;
    reaper?.kill("SIGKILL");
    setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 500).unref();
  });
  const exited = new Promise<Exit>((resolve) => {
    child.once("error", (error) => resolve({ code: null, signal: null, error }));
    child.once("close", (code, signal) => resolve({ code, signal }));
  });
  return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, kill };
}
