import pLimit, { type LimitFunction } from "p-limit";

/** Runs the jobs of each key one at a time, in order. It keeps nothing for a key that has no job. */
export class KeyedQueue {
  private readonly queues = new Map<string, LimitFunction>();

  /** Whether a job of this key runs or waits. */
  has(key: string): boolean {
    return this.queues.has(key);
  }

  run<T>(key: string, job: () => T | Promise<T>): Promise<T> {
    const queue = this.queues.get(key) ?? pLimit(1);
    this.queues.set(key, queue);
    return queue(async () => {
      try {
        return await job();
      } finally {
        if (queue.pendingCount === 0) this.queues.delete(key);
      }
    });
  }

  /** Resolves once the key's jobs so far have ended. */
  async drained(key: string): Promise<void> {
    if (this.has(key)) await this.run(key, () => {});
  }
}
