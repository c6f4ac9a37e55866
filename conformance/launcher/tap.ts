// The tap's own process. It logs all that passes between a bridge and ZCode, each chunk before it goes on.
import { openSync, writeSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Exit, Launch } from "../transcript/transcript.ts";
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
  log: string;
  /** Where a thread waits to play the fake that the entry would start. */
  fakeAddress?: string;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A script runs on this Node, which in a tap is the one that the bridge chose. */
export function commandOf(entry: string): string[] {
  return /\.[cm]?js$/.test(entry) ? [process.execPath, entry] : [entry];
}

function startZCode({ entry, fakeAddress }: TapOptions, args: string[]): Child {
  // With either of these, the fake needs a process id of its own.
  const { FAKE_ZCODE_LOG, FAKE_ZCODE_RECORDING } = process.env;
  if (fakeAddress && !FAKE_ZCODE_LOG && !FAKE_ZCODE_RECORDING) return startRemoteFake(fakeAddress, args);
  const [program = "", ...before] = commandOf(entry);
  const child = process.getBuiltinModule("node:child_process").spawn(program, [...before, ...args]);
  const exited = new Promise<Exit>((resolve) =>
    child.on("exit", (code, signal) => resolve({ code, signal })),
  );
  return Object.assign(child, { exited });
}

export async function runTap(options: TapOptions): Promise<void> {
  const file = openSync(options.log, "a");
  const log = (entry: Entry, body?: Buffer): void =>
    void writeSync(file, packet<TapEvent>({ tap: process.pid, ...entry }, body));
  const pipe = (kind: Pipe, from: Readable, to: Writable): Promise<unknown> => {
    from.on("data", (chunk) => log({ kind }, chunk)).pipe(to);
    to.on("error", () => from.destroy());
    return new Promise((resolve) => from.on("close", resolve));
  };

  const args = process.argv.slice(2);
  const child = startZCode(options, args);
  const own = Object.entries(process.env).filter(([name]) => /^(ZCODE|ANTHROPIC)_/.test(name));
  log({ kind: "start", child: child.pid, args, env: Object.fromEntries(own) as Launch["env"] });
  void pipe("stdin", process.stdin, child.stdin);
  const output = [pipe("stdout", child.stdout, process.stdout), pipe("stderr", child.stderr, process.stderr)];
  let isSignalled = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      isSignalled = true;
      child.kill(signal);
    });
  }

  const { code, signal } = await child.exited;
  const asked = isSignalled || process.stdin.readableEnded;
  await Promise.all(output);
  log({ kind: "exit", code, signal, asked });
  process.stdout.write("", () => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    else process.exit(code);
  });
}
