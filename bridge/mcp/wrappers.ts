// Queue, lock and retry. Each takes a run and gives a run.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import { deferred, unlessAborted } from "../wire/waiting.ts";
import { acquireLock } from "./lock.ts";

const MAX_OPEN = 64;

/** Whoever waits for a run: told what it is doing, and able to stop it. */
export interface Caller {
  signal: AbortSignal;
  report(activity: string): void;
}

export type Run<T> = (caller: Caller) => Promise<T>;
export type Wrapper = <T>(run: Run<T>) => Run<T>;

/** Starts runs in the order that they came, so many at a time. A run throws at once if the queue is full. */
export function createQueue(noun: "review" | "task", atOnce: number): Wrapper {
  const limit = pLimit(atOnce);
  let open = 0;
  const inTurn = async <T>(run: Run<T>, caller: Caller): Promise<T> => {
    if (open > atOnce) caller.report(`Waiting for an earlier ${noun}`);
    const [admitted, over] = [deferred(), deferred()];
    void limit(() => {
      admitted.resolve();
      return over.promise;
    });
    try {
      await unlessAborted(caller.signal, admitted.promise);
      caller.signal.throwIfAborted();
      return await run(caller);
    } finally {
      open--;
      over.resolve();
    }
  };
  return (run) => (caller) => {
    if (open >= MAX_OPEN)
      throw new Failure("busy", `The limit of ${MAX_OPEN} open ${noun}s is reached. Wait for one to end.`);
    open++;
    return inTurn(run, caller);
  };
}

/** Holds the lock that all servers share. */
export function withLock<T>(run: Run<T>, folder: string, warn: (line: string) => void): Run<T> {
  return async (caller) => {
    const onWait = (): void => caller.report("Waiting for another server's review");
    const release = await acquireLock(folder, { signal: caller.signal, onWait, warn });
    return run(caller).finally(release);
  };
}

/** Undefined if waiting cannot help. ZCode has already retried faults of the network and the server. */
export function retryDelaySeconds(failure: Failure, retries: number): number | undefined {
  if (!failure.retryable || failure.kind === "transient") return undefined;
  const stated = failure.retryAfterSeconds;
  return stated === undefined ? Math.min(60, 2 ** retries + 1) : Math.min(300, Math.max(1, stated));
}

interface RetryRules {
  noun: "review" | "task";
  maxRetries: number;
  /** Asked after a failure: false once the run has done something that must not be done twice. */
  isRepeatable?(): boolean;
}

export function withRetries<T>(run: Run<T>, { noun, maxRetries, isRepeatable }: RetryRules): Run<T> {
  return async (caller) => {
    for (let retries = 0; ; retries++) {
      try {
        return await run(caller);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const seconds = retryDelaySeconds(error, retries);
        if (seconds === undefined || retries === maxRetries || isRepeatable?.() === false) {
          const tries = retries > 0 ? ` after ${retries + 1} attempts` : "";
          throw new Failure(error.kind, `The ${noun} failed${tries}: ${error.message}`, error);
        }
        caller.report(`Rate limited; retry ${retries + 1} of ${maxRetries} in ${seconds} s`);
        await sleep(seconds * 1000, undefined, { signal: caller.signal });
      }
    }
  };
}
