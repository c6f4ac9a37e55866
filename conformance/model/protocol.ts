// Names the parts of ZCode's protocol. The bridge watcher, the mutants and the checks all use these names.
import { asksUser, type Frame, listOf, type Result, textOf, V4_COMMAND } from "../../fake-zcode/index.ts";
import { bodiesOf, framesToClient, pathsIn } from "./fields.ts";
import type { Transcript } from "./transcript.ts";

/** A method that a bridge calls, a param that it sends, a field that it reads, or a tool that it is asked about. */
export interface Use {
  kind: "method" | "param" | "field" | "tool";
  /** The method, event, shape or tool. */
  subject: string;
  path?: string;
}

/** Whether a result acknowledges a v4 command that was rejected or failed. A stale command does not count. */
export function isRejected(result: Result | undefined): boolean {
  return Boolean(result?.reasonCode) && /^(rejected|failed)$/.test(result?.status ?? "");
}

/** A request's own params, and the keys of a v4 command's payload. */
export function paramsOf({ method, params }: Frame): string[] {
  const payload = method === V4_COMMAND ? pathsIn(params?.payload, 1) : [];
  return [...pathsIn(params, 1), ...payload.map((key) => `payload.${key}`)];
}

export function askedTool(frame: Frame): string | undefined {
  return asksUser(frame) ? textOf(frame.params?.toolName) : undefined;
}

/**
 * The objects that hold fields in a frame, the outermost first. ZCode has one schema each for a snapshot, its
 * settings and an event's payload, so each is one shape wherever it is sent.
 */
export function shapesIn(frame: Frame, request?: Frame): { subject: string; value: unknown }[] {
  const { method, params, result } = frame;
  const snapshot = [result, result?.snapshot].find((value) => value?.protocol);
  const settings = snapshot?.settings ?? (method === "state.updated" ? params?.patch : undefined);
  return [
    ...bodiesOf(frame, request?.method)
      .filter(({ value }) => value !== snapshot)
      .map(({ subject, value }) => ({ subject: subject.replace(/:.*/, ""), value })),
    ...listOf(result?.events).map((value) => ({ subject: "session/event", value })),
    { subject: "snapshot", value: snapshot },
    { subject: "settings", value: settings },
  ].filter(({ value }) => value);
}

/** By shape, the path of each field that ZCode sent to a direct client. */
export function fieldsSent(transcript: Transcript): Map<string, Set<string>> {
  const seen = new Map<string, Set<string>>();
  for (const { frame, request } of framesToClient(transcript)) {
    for (const { subject, value } of shapesIn(frame, request)) {
      const paths = seen.get(subject) ?? new Set();
      for (const path of pathsIn(value)) paths.add(path);
      seen.set(subject, paths);
    }
  }
  return seen;
}

/** The error text of zod 3 and 4, in an error's message or in the JSON of its data. */
const UNRECOGNIZED = /Unrecognized keys?(?:\(s\) in object)?: ((?:\\*["'][\w$-]+\\*["'](?:, )?)+)/g;

/** The keys that a reply calls unknown. */
export function refusedKeys({ error }: Frame = {}): string[] {
  const lists = [...JSON.stringify(error ?? "").matchAll(UNRECOGNIZED)];
  return lists.flatMap(([, list = ""]) => list.match(/[\w$-]+/g) ?? []);
}
