// How many scenarios run at once. Many only wait for a timer, so more start while the processor has time to spare.
import { availableParallelism, cpus } from "node:os";
import pLimit from "p-limit";

const CORES = availableParallelism();
const FEWEST = CORES * 3;
/** Each scenario takes about 150 MB. */
const MOST = Math.max(FEWEST, Math.min(CORES * 10, 32));
const SAMPLE_MS = 200;
/** If a sample is this late, the runner's own thread is busy, however idle the other cores are. */
const LATE_MS = 20;
const IDLE_CORES_TO_GROW = 0.1;
const SLOTS_PER_IDLE_CORE = 4;
/** Reduce concurrency slowly, because CPU peaks are short. */
const SLOTS_LOST_PER_SAMPLE = 0.2;

const limit = pLimit(FEWEST);
let slots = FEWEST;
let isWatching = false;

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0);
}

function watchProcessor(): void {
  const otherCores = cpus().length - CORES;
  let last = { at: performance.now(), idleMs: idleMs() };
  isWatching = true;
  const timer = setInterval(() => {
    const now = { at: performance.now(), idleMs: idleMs() };
    const idleCores = (now.idleMs - last.idleMs) / (now.at - last.at) - otherCores;
    const isBehind = now.at - last.at > SAMPLE_MS + LATE_MS;
    last = now;
    const hasTime = !isBehind && idleCores > IDLE_CORES_TO_GROW;
    slots += hasTime ? idleCores * SLOTS_PER_IDLE_CORE : -SLOTS_LOST_PER_SAMPLE;
    slots = Math.min(MOST, Math.max(FEWEST, slots));
    limit.concurrency = Math.ceil(slots);
    if (limit.pendingCount > 0) return;
    clearInterval(timer);
    isWatching = false;
  }, SAMPLE_MS).unref();
}

/** Starts the work when a slot is free. The work may `release` its slot before it is done. */
export function withSlot<T>(work: (release: () => void) => Promise<T>): Promise<T> {
  if (!isWatching) watchProcessor();
  return new Promise((resolve, reject) => {
    const start = (release: () => void): void => void work(release).then(resolve, reject).finally(release);
    void limit(() => new Promise<void>(start));
  });
}

/** Drops the work that still waits for a slot. */
export function dropWaitingWork(): void {
  limit.clearQueue();
}
