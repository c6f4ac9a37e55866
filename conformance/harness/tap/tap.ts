// The tap at work. It logs all that passes between a bridge and ZCode, each chunk before it goes on.
import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Exit, Launch } from "../../model/transcript.ts";
import { type TapFault, withFaults } from "./faults.ts";
import { packet } from "./packets.ts";
import { type Child, startRemoteFake } from "./remote-fake.ts";

type Pipe = "stdin" | "stdout" | "stderr";

type Entry =
  | ({ kind: "start"; child?: number } & Pick<Launch, "args" | "env">)
  | { kind: Pipe }
  | ({ kind: "exit"; asked: boolean } & Exit);

export type TapEvent = { tap: number } & Entry;

export interface TapOptions {
  /** What `ZCODE_BIN` would name. */
  entry: string;
  /** Holds the log. */
  folder: string;
  /** The socket of a thread that plays the fake. Set if the entry would start the fake. */
  fakeSocket?: string;
  /** The script's faults, for a ZCode that does not play them itself. */
  faults?: TapFault[];
}

export const LOG_FILE = "tap.log";
/** With either of these, the fake needs a process id of its own. */
const NEEDS_OWN_PROCESS = ["FAKE_ZCODE_LOG", "FAKE_ZCODE_RECORDING"];
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A script runs on this Node, which in a tap is the one that the bridge chose. */
export function commandOf(entry: string): string[] {
  return /\.[cm]?js$/.test(entry) ? [process.execPath, entry] : [entry];
}

function startZCode({ entry, fakeSocket }: TapOptions, args: string[]): Child {
  if (fakeSocket && !NEEDS_OWN_PROCESS.some((name) => process.env[name]))
    return startRemoteFake(fakeSocket, args);
  const [program = "", ...before] = commandOf(entry);
  // Loaded only here, since a run on the fake starts hundreds of taps that do not need it.
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(program, [...before, ...args]);
  const exited = new Promise<Exit>((resolve) =>
    child.on("exit", (code, signal) => resolve({ code, signal })),
  );
  return Object.assign(child, { exited });
}

/** Starts ZCode, joins this process's streams and signals to it, and exits as it does. */
export async function runTap(options: TapOptions): Promise<void> {
  const { pid, stdin, stdout, stderr } = process;
  const file = openSync(join(options.folder, LOG_FILE), "a");
  const log = (entry: Entry, body?: Buffer): void =>
    void writeSync(file, packet<TapEvent>({ tap: pid, ...entry }, body));
  const pipe = (kind: Pipe, from: Readable, to: Writable): Promise<unknown> => {
    from.on("data", (chunk) => log({ kind }, chunk)).pipe(to);
    to.on("error", (error) => from.on("error", () => {}).destroy(error));
    return new Promise((resolve) => from.on("close", resolve));
  };

  const args = process.argv.slice(2);
  const started = startZCode(options, args);
  const child = options.faults?.length ? withFaults(started, options.faults) : started;
  const variables = Object.entries(process.env).filter(([name]) => /^(ZCODE|ANTHROPIC)_/.test(name));
  log({ kind: "start", child: child.pid, args, env: Object.fromEntries(variables) as Launch["env"] });
  void pipe("stdin", stdin, child.stdin);
  const output = [pipe("stdout", child.stdout, stdout), pipe("stderr", child.stderr, stderr)];
  let isSignalled = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      isSignalled = true;
      child.kill(signal);
    });
  }

  const { code, signal } = await child.exited;
  const asked = isSignalled || stdin.readableEnded;
  await Promise.all(output);
  log({ kind: "exit", code, signal, asked });
  stdout.write("", () => {
    if (signal) process.removeAllListeners(signal).kill(pid, signal);
    else process.exit(code);
  });
}
