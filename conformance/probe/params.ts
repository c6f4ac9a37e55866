// Finds out which params a ZCode takes. Every call carries a key that no method takes, so none of them runs.
import * as z from "zod";
import { BUILDS, METHODS } from "../../fake-zcode/index.ts";
import type { AppServer } from "../harness/drivers/zcode.ts";
import { refusedKeys } from "../model/protocol.ts";
import type { Message } from "../model/transcript.ts";
import { paramsWith } from "../suites/zcode/common/needs.ts";
import { PROBE } from "../suites/zcode/common/turns.ts";

function keysOf(shape: z.ZodRawShape): string[] {
  return Object.entries(shape).flatMap(([key, schema]) => {
    const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
    const nested = inner instanceof z.ZodObject ? Object.keys(inner.shape) : [];
    return [key, ...nested.map((name) => `${key}.${name}`)];
  });
}

let known: Map<string, string[]> | undefined;

/** By method, the params that any known build takes, and the keys one level inside them. */
function knownParams(): Map<string, string[]> {
  const ends = BUILDS.filter((_, index) => index === 0 || index === BUILDS.length - 1);
  known ??= new Map(
    Object.entries(METHODS)
      .map(([method, answer]): [string, string[]] => {
        const keys = ends.flatMap((build) => keysOf(answer?.shapeOn?.(build) ?? {}));
        return [method, [...new Set(keys)].sort()];
      })
      .filter(([, keys]) => keys.length > 0)
      .sort(),
  );
  return known;
}

/** Whether the reply complains of the probe's key and of no other. Wrong values do not matter. */
function refusesOnlyTheProbe(reply: Message): boolean {
  const keys = refusedKeys(reply);
  return keys.length > 0 && keys.every((key) => key in PROBE);
}

/** Halves the list until each refusal is pinned to one key, so it does not matter how ZCode words one. */
async function accepted(server: AppServer, method: string, paths: string[]): Promise<string[]> {
  if (refusesOnlyTheProbe(await server.call(method, paramsWith(paths)))) return paths;
  if (paths.length === 1) return [];
  const halves = [paths.slice(0, paths.length >> 1), paths.slice(paths.length >> 1)];
  return (await Promise.all(halves.map((half) => accepted(server, method, half)))).flat();
}

/** By method, the known params that it takes. A method that is absent, or is not strict, is left out. */
export async function probeParams(server: AppServer): Promise<Record<string, string[]>> {
  const params: Record<string, string[]> = {};
  // One method at a time, so that a crash can be put down to it.
  for (const [method, paths] of knownParams()) {
    if (refusesOnlyTheProbe(await server.call(method, PROBE)))
      params[method] = await accepted(server, method, paths);
  }
  return params;
}
