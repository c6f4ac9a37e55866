// What the bridges use of ZCode's protocol. `npm run mutate` writes needs.json from watching them work.

import type { AppServer } from "../../../harness/drivers/zcode.ts";
import type { Json } from "../../../model/transcript.ts";
import needs from "./needs.json" with { type: "json" };
import { PROBE } from "./turns.ts";

/** Space-separated paths, by method, event or shape. */
export type Paths = Record<string, string>;

export interface Needs {
  /** A v4 command is named with its type, as `v4/command:stop`. */
  methods: string[];
  params: Paths;
  /** Each field is under one scenario in which ZCode sends it. */
  fields: Record<string, Paths>;
}

export const NEEDS: Needs = needs;

export function pairsOf(paths: Paths = {}): { subject: string; path: string }[] {
  return Object.entries(paths).flatMap(([subject, list]) =>
    list.split(" ").map((path) => ({ subject, path })),
  );
}

const USED_NAMES = new Set([
  ...NEEDS.methods.flatMap((method) => [method, ...method.split(":")]),
  ...[NEEDS.params, ...Object.values(NEEDS.fields)]
    .flatMap(pairsOf)
    .flatMap(({ subject, path }) => [subject, ...subject.split(":"), path, ...path.split(".")]),
]);

/** Whether the bridges call this method, send this param, or read this event or field. */
export const isUsedByBridges = (name: string): boolean => USED_NAMES.has(name);

/** Params that have these paths, and a key that no method takes, so that the call cannot run. */
export function paramsWith(paths: string[]): Json {
  const params: Json = { ...PROBE };
  for (const [key = "", nested] of paths.map((path) => path.split(".")))
    params[key] = nested ? { ...params[key], [nested]: true } : true;
  return params;
}

/** A call that has this param and cannot run. A subject such as `v4/command:stop` names a command's type too. */
export function probeOf(subject: string, path: string): { method: string; params: Json } {
  const [method = "", type] = subject.split(":");
  return { method, params: { ...(type && { type }), ...paramsWith([path]) } };
}

/** Probes one param at a time, so that a crash can be traced to one call. */
export async function probeNeededParams(server: AppServer): Promise<void> {
  for (const { subject, path } of pairsOf(NEEDS.params)) {
    const { method, params } = probeOf(subject, path);
    await server.call(method, params);
  }
}
