// Puts the frames of both sides of a bridge in one order, and knows which of their processes still run.
import { splitLines } from "../../../fake-zcode/index.ts";

import type { Exit, Frame, Launch, Party } from "../../model/transcript.ts";
import type { TapEvent } from "../tap/tap.ts";
import { type Line, parseLine } from "./lines.ts";
import { installTap, type Tap, type Tapped } from "./tap.ts";

interface TappedProcess {
  launch: Launch;
  child?: number;
  feed: Record<"stdin" | "stdout" | "stderr", (chunk?: Buffer) => void>;
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Signal 0 only asks whether the process is there. */
export function isRunning(pid: number): boolean {
  return signal(pid, 0);
}

export class Recorder {
  readonly frames: Frame[] = [];
  readonly launches: Launch[] = [];
  readonly tap?: Tap;
  /** The ids of the processes that the scenario started. Their frames are recorded by their peers. */
  readonly started = new Set<number | undefined>();
  readonly #began = performance.now();
  /** By the tap's process id, until ZCode's exit is logged. */
  readonly #tapped = new Map<number, TappedProcess>();

  constructor(folder: string, zcode?: Tapped) {
    if (zcode) this.tap = installTap(folder, zcode, (event, bytes) => this.#onTap(event, bytes));
  }

  /** Milliseconds since the scenario began. */
  get now(): number {
    return Math.round(performance.now() - this.#began);
  }

  noteExit(launch: Launch, exit: Exit, isAsked: boolean): void {
    launch.exit = exit;
    if (!isAsked) launch.quit = { afterFrames: this.frames.length };
  }

  record(from: Party, to: Party, link: number, line: Line): void {
    this.tap?.drain();
    this.#add(from, to, link, line);
  }

  /** A tap that was killed outright counts as gone: without the tap, that signal would have hit ZCode. */
  runningZCodes(): Launch[] {
    this.tap?.drain();
    return [...this.#tapped].filter(([tap]) => isRunning(tap)).map(([, { launch }]) => launch);
  }

  close(): void {
    this.tap?.drain();
    this.tap?.close();
    for (const [tap, { child }] of this.#tapped) {
      if (child) signal(child, "SIGKILL");
      signal(tap, "SIGKILL");
    }
  }

  #add(from: Party, to: Party, link: number, line: Line): void {
    this.frames.push({ from, to, link, at: this.now, ...line });
  }

  #onTap(event: TapEvent, bytes: Buffer): void {
    if (event.kind === "start") {
      if (this.started.has(event.tap)) return;
      const launch: Launch = { party: "zcode", args: event.args, env: event.env, stderr: "" };
      const link = this.launches.push(launch) - 1;
      const feed = {
        stdin: splitLines((line) => this.#add("bridge", "zcode", link, parseLine(line))),
        stdout: splitLines((line) => this.#add("zcode", "bridge", link, parseLine(line))),
        stderr: splitLines((line) => {
          launch.stderr += `${line}\n`;
        }),
      };
      this.#tapped.set(event.tap, { launch, child: event.child, feed });
      return;
    }
    const tapped = this.#tapped.get(event.tap);
    if (!tapped) return;
    if (event.kind === "exit") {
      for (const feed of Object.values(tapped.feed)) feed();
      this.noteExit(tapped.launch, { code: event.code, signal: event.signal }, event.asked);
      this.#tapped.delete(event.tap);
    } else {
      tapped.feed[event.kind](bytes);
    }
  }
}
