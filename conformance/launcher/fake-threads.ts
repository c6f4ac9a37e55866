// Lends out the threads that play the fake. No two scenarios have the same one at once.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { LAUNCHER } from "./command.ts";
import type { Order } from "./fake-thread.ts";

export interface LentThread {
  /** Where its scenario's taps connect. */
  address: string;
  /** Ends every fake that it still plays. Rejects if the thread has crashed. */
  giveBack(): Promise<void>;
}

interface Thread {
  worker: Worker;
  crash?: Error;
}

/** The one that was used last goes first, as its code is the best compiled. */
const idle: Thread[] = [];

function startThread(): Thread {
  const thread: Thread = { worker: new Worker(join(LAUNCHER, "../fake-thread.cjs"), { execArgv: [] }) };
  thread.worker.unref();
  thread.worker.on("error", (error) => {
    thread.crash = error;
  });
  return thread;
}

async function ask({ worker, crash }: Thread, order: Order): Promise<void> {
  if (crash) throw crash;
  worker.postMessage(order);
  await once(worker, "message");
}

/** @param variables What the fake's entry file would set. */
export async function borrowThread(folder: string, variables: Record<string, string>): Promise<LentThread> {
  const thread = idle.pop() ?? startThread();
  const address = process.platform === "win32" ? `\\\\.\\pipe\\zob-${randomUUID()}` : join(folder, "fake");
  await ask(thread, { kind: "serve", address, variables });
  return {
    address,
    async giveBack(): Promise<void> {
      await ask(thread, { kind: "stop" });
      idle.push(thread);
    },
  };
}
