// How many scenarios run at once. Many only wait for a timer, so more start while the processor has time to spare.
import { availableParallelism, cpus } from "node:os";
import pLimit from "p-limit";

const CORES = availableParallelism();
const FEWEST = CORES * 3;
/** Each takes about 150 MB. */
const MOST = Math.max(FEWEST, Math.min(CORES * 10, 32));
const LOOK_MS = 200;
/** A look that comes later than this shows that the runner itself is behind, however idle the other cores are. */
const LATE_MS = 20;
const IDLE_CORES_TO_GROW = 0.1;
const PLACES_PER_IDLE_CORE = 4;
/** Places go slowly, since a lull soon follows each busy spell. */
const PLACES_LOST_PER_LOOK = 0.2;

const limit = pLimit(FEWEST);
let places = FEWEST;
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
    const isBehind = now.at - last.at > LOOK_MS + LATE_MS;
    last = now;
    const hasTime = !isBehind && idleCores > IDLE_CORES_TO_GROW;
    places += hasTime ? idleCores * PLACES_PER_IDLE_CORE : -PLACES_LOST_PER_LOOK;
    places = Math.min(MOST, Math.max(FEWEST, places));
    limit.concurrency = Math.ceil(places);
    if (limit.pendingCount > 0) return;
    clearInterval(timer);
    isWatching = false;
  }, LOOK_MS).unref();
}

/** Starts the work once it has a place. It may `leave` the place before it is done. */
export function inPlace<T>(work: (leave: () => void) => Promise<T>): Promise<T> {
  if (!isWatching) watchProcessor();
  return new Promise((resolve, reject) => {
    const start = (leave: () => void): void => void work(leave).then(resolve, reject).finally(leave);
    void limit(() => new Promise<void>(start));
  });
}

/** The work that still waits for a place never starts. */
export function dropWaitingWork(): void {
  limit.clearQueue();
}
