// Makes a healthy fake as slow and as uneven as a real ZCode can be.
import * as z from "zod";

/** Declared by hand, because the package's types may not depend on zod. */
export interface Latency {
  /** Before a process first calls its model. */
  firstModelCallMs?: number;
  /** Added to each Bash command. */
  commandMs?: number;
  /** The longest random pause before each model call, tool call and write to stdout. Most are far shorter. */
  jitterMs?: number;
}

const milliseconds = z.number().min(0).optional();

const latencySchema = z.strictObject({
  firstModelCallMs: milliseconds,
  commandMs: milliseconds,
  jitterMs: milliseconds,
});

export function parseLatency(json: string): Latency {
  try {
    return latencySchema.parse(JSON.parse(json));
  } catch {
    const keys = Object.keys(latencySchema.shape).join(", ");
    throw new Error(`FAKE_ZCODE_LATENCY must be a JSON object of milliseconds, with any of: ${keys}.`);
  }
}

/** Half of the pauses are under a hundredth of the longest, and one in ten is over two fifths of it. */
export function randomPauseMs({ jitterMs = 0 }: Latency): number {
  return jitterMs * Math.random() ** 8;
}
