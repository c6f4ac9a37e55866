import { setMaxListeners } from "node:events";
import { homedir } from "node:os";
import type { Readable, Writable } from "node:stream";
import type { Build, Quirk } from "../builds/index.ts";
import type { ProcessFaults, Script } from "../script/script.ts";
import { type Latency, randomPauseMs } from "./latency.ts";
import { Output } from "./output.ts";

/** Starts and cancels timers. A virtual clock lets its owner decide when time passes. */
interface Clock {
  setTimeout(action: () => void, ms: number): unknown;
  clearTimeout(timer: unknown): void;
}

export interface Launch {
  build: Build;
  script?: Script;
  timeScale?: number;
  latency?: Latency;
  /** The real one, unless given. */
  clock?: Clock;
  args: string[];
  env: Record<string, string | undefined>;
  cwd: string;
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** ZCode's own waits in milliseconds, before the time scale. */
const WAITS = {
  preferences: 15_000,
  replyLanguage: 2000,
  runtimeHeaders: 180_000,
  firstReannouncement: 1000,
  lastReannouncement: 10_000,
  unansweredQuestion: 300_000,
  idleUnload: 600_000,
  goalVerification: 10_000,
  desktopFlush: 30,
  remoteFlush: 150,
  // No source gives a figure for the rest.
  compaction: 1000,
  lateCompactLock: 100,
  snapshotLag: 20,
  lockRelease: 5,
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const INTERNAL_ERROR_EXIT = 70;

/** The process as the fake sees it. Nothing else touches globals or starts timers, so it can run in-process. */
export class Host {
  readonly launch: Launch;
  readonly build: Build;
  readonly faults: ProcessFaults;
  readonly home: string;
  readonly output: Output;
  readonly exited: Promise<Exit>;
  /** What runs between a signal and the exit. */
  atExit?: () => Promise<void>;
  readonly #life = new AbortController();
  readonly #timers = new Set<unknown>();
  readonly #clock: Clock;
  #hasCalledModel = false;

  constructor(launch: Launch) {
    this.launch = launch;
    this.#clock = launch.clock ?? globalThis;
    this.build = launch.build;
    this.faults = launch.script?.faults ?? {};
    this.home = launch.env.HOME || launch.env.USERPROFILE || homedir();
    this.output = new Output(launch.stdout, this.faults.chunkBytes, () => this.lag("write"));
    setMaxListeners(0, this.signal);
    this.exited = new Promise((resolve) =>
      this.signal.addEventListener("abort", () => resolve(this.signal.reason)),
    );
  }

  /** Aborts when the process ends. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  has(quirk: Quirk): boolean {
    return this.build.quirks.includes(quirk);
  }

  ms(wait: keyof typeof WAITS): number {
    return WAITS[wait] * (this.launch.timeScale ?? 1);
  }

  /** Returns the function that cancels the timer. */
  after(ms: number, action: () => void): () => void {
    if (this.signal.aborted) return () => {};
    const cancel = (): void => {
      this.#clock.clearTimeout(timer);
      this.#timers.delete(timer);
    };
    const fire = (): void => {
      cancel();
      action();
    };
    const timer = this.#clock.setTimeout(fire, Math.min(ms, LONGEST_TIMER_MS));
    this.#timers.add(timer);
    return cancel;
  }

  /** Rejects when `signal` aborts. If the process ends first, it never settles. */
  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        cancel();
        reject(signal?.reason);
      };
      const cancel = this.after(ms, () => {
        signal?.removeEventListener("abort", abort);
        resolve();
      });
      signal?.addEventListener("abort", abort, { once: true });
    });
  }

  /** The pause that the launch's latency puts before some work, if any. */
  lag(work: "model" | "command" | "tool" | "write", signal?: AbortSignal): Promise<void> | undefined {
    const { latency = {} } = this.launch;
    const { firstModelCallMs = 0, commandMs = 0 } = latency;
    const fixedMs = {
      model: this.#hasCalledModel ? 0 : firstModelCallMs,
      command: commandMs,
      tool: 0,
      write: 0,
    };
    this.#hasCalledModel ||= work === "model";
    const ms = Math.floor(fixedMs[work] + randomPauseMs(latency));
    return ms > 0 ? this.sleep(ms, signal) : undefined;
  }

  /** Lets work go on unawaited. If it throws, the fake itself is at fault, and says so. */
  detach(work: Promise<unknown>): void {
    work.catch((error: Error) => {
      this.warn(`fake-zcode: internal error: ${error.stack}`);
      this.end({ code: INTERNAL_ERROR_EXIT, signal: null });
    });
  }

  warn(text: string): void {
    if (!this.signal.aborted) this.launch.stderr.write(`${text}\n`);
  }

  /** Exits once what has been written is out, and writes nothing more. */
  async exit(code: number): Promise<void> {
    await this.output.finish();
    this.end({ code, signal: null });
  }

  end(exit: Exit): void {
    this.output.close();
    for (const timer of this.#timers) this.#clock.clearTimeout(timer);
    this.#life.abort(exit);
  }
}
