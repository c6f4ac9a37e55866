// Stands where ZCODE_BIN points, starts the real entry and logs all that passes, so that any bridge is judged
// from the outside. Every tap of a scenario appends to one file before it passes bytes on. Reading that file
// before noting a client's frame therefore puts every cause before its effect, with no clocks to compare.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Exit, Launch } from "../transcript/transcript.ts";
import { splitLines } from "./lines.ts";

export type TapEvent = { tap: number } & (
  | ({ kind: "start"; child?: number } & Pick<Launch, "args" | "env">)
  | { kind: "stdin" | "stdout" | "stderr"; base64: string }
  | ({ kind: "exit"; asked: boolean } & Exit)
);

export interface Tap {
  entry: string;
  /** Reports what was logged since the last call. */
  drain(): void;
  close(): void;
}

const SCRIPT_ENTRY = /\.[cm]?js$/;

export function commandOf(entry: string): string[] {
  return SCRIPT_ENTRY.test(entry) ? [process.execPath, entry] : [entry];
}

// A script entry runs on the Node that the bridge chose for the tap.
function tapSource(entry: string, log: string): string {
  return `#!${process.execPath}
const fs = require("node:fs");
const entry = ${JSON.stringify(entry)};
const log = fs.openSync(${JSON.stringify(log)}, "a");
const note = (event) => fs.writeSync(log, JSON.stringify({ tap: process.pid, ...event }) + "\\n");
const args = process.argv.slice(2);
const [program, ...before] = ${SCRIPT_ENTRY}.test(entry) ? [process.execPath, entry] : [entry];
const child = require("node:child_process").spawn(program, [...before, ...args]);
const env = Object.entries(process.env).filter(([name]) => /^(ZCODE|ANTHROPIC)_/.test(name));
note({ kind: "start", child: child.pid, args, env: Object.fromEntries(env) });
const pipes = { stdin: [process.stdin, child.stdin], stdout: [child.stdout, process.stdout], stderr: [child.stderr, process.stderr] };
for (const [kind, [from, to]] of Object.entries(pipes)) {
  from.on("data", (chunk) => note({ kind, base64: chunk.toString("base64") })).pipe(to);
  to.on("error", () => from.destroy());
}
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
let asked = false;
child.on("exit", () => (asked = child.killed || process.stdin.readableEnded));
child.on("close", (code, signal) => {
  note({ kind: "exit", code, signal, asked });
  process.stdout.write("", () => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    else process.exit(code);
  });
});
`;
}

export function installTap(folder: string, realEntry: string, onEvent: (event: TapEvent) => void): Tap {
  const entry = join(folder, "resources", "glm", "zcode.cjs");
  const log = join(folder, "tap.jsonl");
  mkdirSync(dirname(entry), { recursive: true });
  writeFileSync(entry, tapSource(realEntry, log), { mode: 0o755 });
  // Bridges look for the built-in provider table from the entry's place.
  for (const neighbour of ["../config", "provider"]) {
    const real = join(dirname(realpathSync(realEntry)), neighbour);
    if (existsSync(real)) symlinkSync(real, join(dirname(entry), neighbour), "junction");
  }
  const file = openSync(log, "a+");
  const buffer = Buffer.allocUnsafe(1 << 16);
  const feed = splitLines((line) => onEvent(JSON.parse(line)));
  let open = true;
  return {
    entry,
    drain() {
      while (open) {
        const size = readSync(file, buffer);
        if (size === 0) return;
        feed(buffer.subarray(0, size));
      }
    },
    close() {
      if (open) closeSync(file);
      open = false;
    },
  };
}
