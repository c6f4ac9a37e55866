import { constants } from "node:os";
import { runCommandLine } from "./command-line.ts";
import { type Exit, Host, type Launch } from "./host.ts";

/** The signals that ZCode handles, by exiting with 128 plus their number. */
export const HANDLED_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs the whole fake on the given streams, as a process would. */
export function runProgram(launch: Launch): { exited: Promise<Exit>; kill(signal: NodeJS.Signals): void } {
  const host = new Host(launch);
  launch.stdout.on("error", () => host.end({ code: 1, signal: null }));
  launch.stderr.on("error", () => {});
  host.detach(runCommandLine(host).then((code) => host.exit(code)));
  return {
    exited: host.exited,
    kill(signal): void {
      const exit = (): void => host.end({ code: 128 + constants.signals[signal], signal: null });
      if (!HANDLED_SIGNALS.includes(signal)) host.end({ code: null, signal });
      else if (host.faults.refuseExit) return;
      else if (host.atExit) host.detach(host.atExit().then(exit));
      else exit();
    },
  };
}
