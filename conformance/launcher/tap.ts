// The tap's own process. It logs all that passes between a bridge and ZCode, each chunk before it goes on.
import { openSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { PassThrough, type Readable, type Writable } from "node:stream";
import type { Exit, Launch } from "../transcript/transcript.ts";

type Pipe = "stdin" | "stdout" | "stderr";

type Entry =
  | ({ kind: "start"; child?: number } & Pick<Launch, "args" | "env">)
  | { kind: Pipe; base64: string }
  | ({ kind: "exit"; asked: boolean } & Exit);

export type TapEvent = { tap: number } & Entry;

export interface TapOptions {
  /** What `ZCODE_BIN` would name. */
  entry: string;
  log: string;
  /** It is the fake, which uses only Node's standard streams, and so can run in the tap's process. */
  isFake?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A script runs on this Node, which in a tap is the one that the bridge chose. */
export function commandOf(entry: string): string[] {
  return /\.[cm]?js$/.test(entry) ? [process.execPath, entry] : [entry];
}

class Log {
  readonly #file: number;

  constructor(path: string) {
    this.#file = openSync(path, "a");
  }

  add(entry: Entry): void {
    writeSync(this.#file, `${JSON.stringify({ tap: process.pid, ...entry })}\n`);
  }

  addStart(child?: number): void {
    const own = Object.entries(process.env).filter(([name]) => /^(ZCODE|ANTHROPIC)_/.test(name));
    const env = Object.fromEntries(own) as Launch["env"];
    this.add({ kind: "start", child, args: process.argv.slice(2), env });
  }

  addChunk(kind: Pipe, chunk: string | Uint8Array): void {
    this.add({ kind, base64: Buffer.from(chunk).toString("base64") });
  }

  pipe(kind: Pipe, from: Readable, to: Writable): void {
    from.on("data", (chunk) => this.addChunk(kind, chunk)).pipe(to);
    to.on("error", () => from.destroy());
  }
}

function dieOf(signal: string): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}

function runAsChild(entry: string, log: Log): void {
  const [program = "", ...args] = [...commandOf(entry), ...process.argv.slice(2)];
  const child = process.getBuiltinModule("node:child_process").spawn(program, args);
  log.addStart(child.pid);
  log.pipe("stdin", process.stdin, child.stdin);
  log.pipe("stdout", child.stdout, process.stdout);
  log.pipe("stderr", child.stderr, process.stderr);
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  let asked = false;
  child.on("exit", () => {
    asked = child.killed || process.stdin.readableEnded;
  });
  child.on("close", (code, signal) => {
    log.add({ kind: "exit", code, signal, asked });
    process.stdout.write("", () => (signal ? dieOf(signal) : process.exit(code)));
  });
}

function runHere(entry: string, log: Log): void {
  log.addStart();
  // Input is logged as it arrives, also while the fake does not read it.
  const { stdin } = process;
  const copy = new PassThrough();
  log.pipe("stdin", stdin, copy);
  Object.defineProperty(process, "stdin", { value: copy });
  for (const kind of ["stdout", "stderr"] as const) {
    const write = process[kind].write.bind(process[kind]);
    process[kind].write = (chunk: string | Uint8Array, ...rest: never[]): boolean => {
      log.addChunk(kind, chunk);
      return write(chunk, ...rest);
    };
  }
  let isSignalled = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      isSignalled = true;
      if (process.listenerCount(signal) > 1) return;
      log.add({ kind: "exit", code: null, signal, asked: true });
      dieOf(signal);
    });
  }
  process.on("uncaughtExceptionMonitor", (error) => log.addChunk("stderr", `${error.stack}\n`));
  process.on("exit", (code) =>
    log.add({ kind: "exit", code, signal: null, asked: isSignalled || stdin.readableEnded }),
  );
  createRequire(entry)(entry);
}

export function runTap({ entry, log, isFake }: TapOptions): void {
  (isFake ? runHere : runAsChild)(entry, new Log(log));
}
