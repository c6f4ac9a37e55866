// The threads that play the fake. There are few, since each has to compile the fake for itself.
import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { MessageChannel, Worker } from "node:worker_threads";
import { FAKE_THREAD_BUNDLE } from "./bundles.ts";
import type { Order } from "./fake-thread.ts";

const CORES_PER_THREAD = 3;
const THREADS = Math.ceil(availableParallelism() / CORES_PER_THREAD);

export interface ServedFake {
  /** Where a tap connects to start a fake. */
  socket: string;
  /** Ends every fake of the scenario. Rejects if the thread has crashed. */
  stop(): Promise<void>;
}

interface Thread {
  worker: Worker;
  crashed: AbortSignal;
}

const threads: Thread[] = [];
let served = 0;

function startThread(): Thread {
  const worker = new Worker(FAKE_THREAD_BUNDLE, { execArgv: [] });
  const crash = new AbortController();
  setMaxListeners(0, crash.signal);
  worker.on("error", (error) => crash.abort(error)).unref();
  return { worker, crashed: crash.signal };
}

function nextThread(): Thread {
  const index = served++ % THREADS;
  if (!threads[index] || threads[index].crashed.aborted) threads[index] = startThread();
  return threads[index];
}

/**
 * Has a thread play the fake for one scenario's taps.
 * @param variables What the fake's entry file would set.
 */
export async function serveFake(folder: string, variables: Record<string, string>): Promise<ServedFake> {
  const { worker, crashed } = nextThread();
  const { port1, port2 } = new MessageChannel();
  const answer = (): Promise<unknown[]> =>
    once(port1, "message", { signal: crashed }).catch(() => Promise.reject(crashed.reason));
  const socket = process.platform === "win32" ? `\\\\.\\pipe\\zob-${randomUUID()}` : join(folder, "fake");
  worker.postMessage({ socket, variables, port: port2 } satisfies Order, [port2]);
  await answer();
  return {
    socket,
    async stop(): Promise<void> {
      port1.postMessage("stop");
      await answer().finally(() => port1.close());
    },
  };
}
