import type { Writable } from "node:stream";

/** Call before a write. All that is written in this tick then leaves in one, which wakes its reader once. */
export function batchWrites(output: Writable): void {
  if (output.writableCorked) return;
  output.cork();
  process.nextTick(() => output.uncork());
}
