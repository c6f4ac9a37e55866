// Which server works on a task. Any number of servers may share the folder of tasks.
import { hostname } from "node:os";
import * as z from "zod";

/** A server rewrites the record of a running task at least this often. */
export const HEARTBEAT_MS = 10_000;

export const owner = z.object({ host: z.string(), pid: z.int().positive() });

export const THIS_SERVER = { host: hostname(), pid: process.pid };

/** A process id shows a kill at once. The heartbeat covers an id that was used again, and another machine. */
export function runsElsewhere(server: z.infer<typeof owner> | undefined, savedAt: number): boolean {
  if (!server || Date.now() - savedAt > 6 * HEARTBEAT_MS) return false;
  if (server.host !== THIS_SERVER.host) return true;
  try {
    return server.pid !== THIS_SERVER.pid && process.kill(server.pid, 0);
  } catch {
    return false;
  }
}
