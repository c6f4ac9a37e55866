import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { Failure } from "../core/failure.ts";
import { TASK_ERRORS } from "../messages/task-errors.ts";

// The owner touches the lock every second, so one that is left alone for this long has lost its owner.
const STALE_MS = 5000;
const POLL_MS = 250;
const MAX_WAIT_SECONDS = 300;

/**
 * Takes the lock that all servers of one user share, and returns its release.
 * The lock only spares the provider's rate limit, so a review goes ahead where none can be made.
 */
export async function acquireLock(
  folder: string,
  { signal, onWait, warn }: { signal: AbortSignal; onWait(): void; warn(message: string): void },
): Promise<() => Promise<void>> {
  // Not zcode-open-bridge's name: it leaves a plain file there, and this lock is a folder.
  const path = join(folder, "zcode-mcp-review");
  const deadline = Date.now() + MAX_WAIT_SECONDS * 1000;
  const onCompromised = (): void => warn(`Lost the lock ${path}.lock, so two reviews may overlap.`);
  while (Date.now() < deadline) {
    try {
      await mkdir(folder, { recursive: true });
      const release = await lock(path, { realpath: false, stale: STALE_MS, update: 1000, onCompromised });
      // A lock that was lost, or cannot be removed, goes stale by itself.
      return () => release().catch(() => {});
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ELOCKED") {
        warn(`Cannot lock ${path}.lock (${code}), so reviews may overlap. Set ZCODE_BRIDGE_LOCK_DIR.`);
        return async () => {};
      }
    }
    onWait();
    await sleep(POLL_MS, undefined, { signal });
  }
  throw new Failure("busy", TASK_ERRORS.reviewLocked(`${path}.lock`, MAX_WAIT_SECONDS));
}
