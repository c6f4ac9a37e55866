// Names the parts of ZCode's protocol, alike for the bridge that uses them and the mutant that changes them.
import { bodiesOf, pathsIn } from "../transcript/fields.ts";
import type { Json, Message } from "../transcript/transcript.ts";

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
  return method === COMMAND ? `${method}:${params?.type}` : method;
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
 * What holds fields in a frame, the outermost first. A snapshot, its settings and an event's payload each have
 * one schema in ZCode, so each is one shape wherever it is sent.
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
