// The tap at work. It logs all that passes between a bridge and ZCode, each chunk before it goes on.
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Exit, Launch } from "../../model/transcript.ts";
import { packet } from "./packets.ts";
import { type Child, startRemoteFake } from "./remote-fake.ts";

type Pipe = "stdin" | "stdout" | "stderr";

type Entry =
  | ({ kind: "start"; child?: number } & Pick<Launch, "args" | "env">)
  | { kind: Pipe }
  | ({ kind: "exit"; asked: boolean } & Exit);

export type TapEvent = { tap: number } & Entry;

/** How a thread that waits to play the fake is reached. */
export interface FakeService {
  socket: string;
  hasRelays: boolean;
}

/** The process that a bridge takes for ZCode: this one, or a relay. */
export interface TapProcess extends Pick<NodeJS.Process, "pid" | "env"> {
  args: string[];
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
  onSignal(listener: (signal: NodeJS.Signals) => void): void;
  /** Settles once a relay has gone, however it went. */
  gone?: Promise<unknown>;
}

export interface TapOptions {
  /** What `ZCODE_BIN` would name. */
  entry: string;
  /** Holds the log. */
  folder: string;
  /** Set if the entry would start the fake. */
  fake?: FakeService;
}

export const LOG_FILE = "tap.log";
/** With either of these, the fake needs a process id of its own. */
export const NEEDS_OWN_PROCESS: readonly string[] = ["FAKE_ZCODE_LOG", "FAKE_ZCODE_RECORDING"];
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A script runs on this Node, which in a tap is the one that the bridge chose. */
export function commandOf(entry: string): string[] {
  return /\.[cm]?js$/.test(entry) ? [process.execPath, entry] : [entry];
}

function startZCode({ entry, fake }: TapOptions, args: string[]): Child {
  if (fake && !NEEDS_OWN_PROCESS.some((name) => process.env[name])) return startRemoteFake(fake.socket, args);
  const [program = "", ...before] = commandOf(entry);
  const child = process.getBuiltinModule("node:child_process").spawn(program, [...before, ...args]);
  const exited = new Promise<Exit>((resolve) =>
    child.on("exit", (code, signal) => resolve({ code, signal })),
  );
  return Object.assign(child, { exited });
}

/** Joins the tap's streams and signals to its child's, and gives the child's exit once all is logged. */
export async function tapChild(tap: TapProcess, child: Child, folder: string): Promise<Exit> {
  let file: number | undefined = openSync(join(folder, LOG_FILE), "a");
  const log = (entry: Entry, body?: Buffer): void =>
    void (file !== undefined && writeSync(file, packet<TapEvent>({ tap: tap.pid, ...entry }, body)));
  const pipe = (kind: Pipe, from: Readable, to: Writable): Promise<unknown> => {
    from.on("data", (chunk) => log({ kind }, chunk)).pipe(to);
    to.on("error", (error) => from.on("error", () => {}).destroy(error));
    return new Promise((resolve) => from.on("close", resolve));
  };
  void tap.gone?.then(() => {
    if (file !== undefined) closeSync(file);
    file = undefined;
  });

  const own = Object.entries(tap.env).filter(([name]) => /^(ZCODE|ANTHROPIC)_/.test(name));
  log({ kind: "start", child: child.pid, args: tap.args, env: Object.fromEntries(own) as Launch["env"] });
  void pipe("stdin", tap.stdin, child.stdin);
  const output = [pipe("stdout", child.stdout, tap.stdout), pipe("stderr", child.stderr, tap.stderr)];
  let isSignalled = false;
  tap.onSignal((signal) => {
    isSignalled = true;
    child.kill(signal);
  });

  const exit = await child.exited;
  const asked = isSignalled || tap.stdin.readableEnded;
  await Promise.all(output);
  log({ kind: "exit", ...exit, asked });
  return exit;
}

export async function runTap(options: TapOptions): Promise<void> {
  const args = process.argv.slice(2);
  const child = startZCode(options, args);
  const { pid, env, stdin, stdout, stderr } = process;
  const onSignal: TapProcess["onSignal"] = (listener) => SIGNALS.map((name) => process.on(name, listener));
  const tap = { pid, args, env, stdin, stdout, stderr, onSignal };
  const { code, signal } = await tapChild(tap, child, options.folder);
  stdout.write("", () => {
    if (signal) process.removeAllListeners(signal).kill(pid, signal);
    else process.exit(code);
  });
}
