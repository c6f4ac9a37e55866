// Names the parts of ZCode's protocol. The bridge watcher, the mutants and the checks all use these names.
import { bodiesOf, pathsIn } from "./fields.ts";
import { exchanges, sent } from "./query.ts";
import type { Json, Message, Transcript } from "./transcript.ts";

/** A method that a bridge calls, a param that it sends, a field that it reads, or a tool that it is asked about. */
export interface Use {
  kind: "method" | "param" | "field" | "tool";
  /** The method, event, shape or tool. */
  subject: string;
  path?: string;
}

export const COMMAND = "v4/command";

/** The method, and for a v4 command its type too: `v4/command:stop`. */
export function callName({ method = "", params }: Message): string {
  return method === COMMAND && params?.type ? `${method}:${params.type}` : method;
}

/** Whether a result acknowledges a v4 command that was rejected or failed. A stale command does not count. */
export function isRejected(result: Json): boolean {
  return Boolean(result?.reasonCode) && /^(rejected|failed)$/.test(result.status);
}

/** A request's own params, and the keys of a v4 command's payload. */
export function paramsOf({ method, params }: Message): string[] {
  const payload = method === COMMAND ? pathsIn(params?.payload, 1) : [];
  return [...pathsIn(params, 1), ...payload.map((key) => `payload.${key}`)];
}

export function askedTool({ method, params }: Message): string | undefined {
  return /^interaction\/request(Permission|UserInput)$/.test(method ?? "") ? params?.toolName : undefined;
}

/**
 * The objects that hold fields in a frame, the outermost first. ZCode has one schema each for a snapshot, its
 * settings and an event's payload, so each is one shape wherever it is sent.
 */
export function shapesIn(frame: Message, request?: Message): { subject: string; value: Json }[] {
  const { method, params, result } = frame;
  const snapshot = [result, result?.snapshot].find((value) => value?.protocol);
  const settings = snapshot?.settings ?? (method === "state.updated" ? params?.patch : undefined);
  return [
    ...bodiesOf(frame, request?.method)
      .filter(({ value }) => value !== snapshot)
      .map(({ subject, value }) => ({ subject: subject.replace(/:.*/, ""), value })),
    ...[result?.events ?? []].flat().map((value) => ({ subject: "session/event", value })),
    { subject: "snapshot", value: snapshot },
    { subject: "settings", value: settings },
  ].filter(({ value }) => value);
}

/** By shape, the path of each field that ZCode sent to a direct client. */
export function fieldsSent(transcript: Transcript): Map<string, Set<string>> {
  const requests = new Map(
    exchanges(transcript, "client", "zcode").map(({ request, reply }) => [reply, request.message]),
  );
  const seen = new Map<string, Set<string>>();
  for (const frame of sent(transcript, "zcode", "client")) {
    for (const { subject, value } of shapesIn(frame.message, requests.get(frame))) {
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
export function refusedKeys({ error }: Message = {}): string[] {
  const lists = [...JSON.stringify(error ?? "").matchAll(UNRECOGNIZED)];
  return lists.flatMap(([, list = ""]) => list.match(/[\w$-]+/g) ?? []);
}
