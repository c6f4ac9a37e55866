// What a frame is, read without a schema: a recording may come from any build and any client.
import type { Readable } from "node:stream";
import { isFrame, type Traffic } from "./recording.ts";

/** Parsed JSON of any shape. */
// biome-ignore lint/suspicious/noExplicitAny: nothing is known of a stranger's frame until it is read
export type Json = any;

export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const V4_FRAME = "v4/conversation/frame";
export const PREFERENCES_REQUEST = "session/requestRuntimePreferences";
const ENVELOPE_KEYS = new Set(["id", "method", "params", "trace"]);

export const isRequest = (traffic: Json): boolean => traffic.method !== undefined && traffic.id !== undefined;
export const isReply = (traffic: Json): boolean => traffic.method === undefined && traffic.id !== undefined;

/** Whether it is a request that ZCode replies to under its own id. */
export function isWellFormed(traffic: Json): boolean {
  const { id, method } = traffic;
  return (
    (typeof id === "string" || Number.isSafeInteger(id)) &&
    Boolean(textOf(method)) &&
    Object.keys(traffic).every((key) => ENVELOPE_KEYS.has(key))
  );
}

export const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isFrame) : []);
export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function parseTraffic(line: string): Traffic {
  try {
    const value: unknown = JSON.parse(line);
    return isFrame(value) ? value : line;
  } catch {
    return line;
  }
}

/** Not `readline`, which on newer Nodes also ends a line at U+2028, a character that JSON leaves bare. */
export function lineReader(listener: (traffic: Traffic) => void): { add(chunk: Buffer): void; end(): void } {
  const hear = (line: string): void => void (line.trim() !== "" && listener(parseTraffic(line)));
  const decoder = new TextDecoder();
  let open = "";
  return {
    add(chunk): void {
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = open + lines[0];
      open = lines.pop() ?? "";
      lines.forEach(hear);
    },
    end: () => hear(open),
  };
}

export function onTraffic(stream: Readable, listener: (traffic: Traffic) => void): void {
  const { add, end } = lineReader(listener);
  stream.on("data", add).prependListener("end", end);
}

export const lineOf = (traffic: Traffic): string =>
  `${isFrame(traffic) ? JSON.stringify(traffic) : traffic}\n`;

/** A request of ZCode's that a person answers. */
export const asksUser = ({ method }: Json): boolean =>
  method === "interaction/requestPermission" || method === "interaction/requestUserInput";

/** ZCode repeats an open request under new ids. All of them have this key. */
export const askKey = ({ id, params }: Json): unknown => params?.requestId ?? id;

export const isStop = ({ method, params }: Json): boolean =>
  method === "session/stop" || (method === "v4/command" && params?.type === "stop");

/** The text of a request that starts a turn in an idle session. */
export function promptOf({ method, params }: Json): string | undefined {
  if (method === "session/send") return textOf(params?.content);
  return method === "v4/command" ? textOf((params?.payload?.firstInput ?? params?.payload)?.text) : undefined;
}

/** A request that changes the course of a running turn. */
export const intervenes = (request: Json): boolean =>
  /^(session\/(stop|send|steer)|v4\/command)$/.test(request.method);

export const releasesLock = ({ method, params }: Json): boolean =>
  method === "state.updated" && /^prompt_(completed|failed|cancelled)$/.test(params?.reason);

export const endsTurn = ({ type }: Json): boolean => type === "turn.completed" || type === "turn.failed";

/** Why a request was refused: an error, or the same said by the acknowledgement of a v4 command. */
export function refusalIn(reply: Json): Json {
  const { status, reasonCode = "no reason", message = "" } = reply?.result ?? {};
  const isRefused = reply?.result?.commandId !== undefined && /^(rejected|stale|failed)$/.test(status);
  return isRefused ? { code: status, message: `${reasonCode} ${message}`.trim() } : reply?.error;
}

/** The session that a request, a notification or a `stream-json` line is about. */
export function sessionOf({ params, sessionId }: Json): string | undefined {
  return textOf(params?.sessionId ?? sessionId) ?? /^conversation\/(.+)/.exec(params?.topic)?.[1];
}

/** The session that a reply shows or has made. */
export function sessionIn({ result }: Json): string | undefined {
  return textOf(result?.session?.sessionId ?? result?.result?.sessionId);
}

/** The session events in a frame: pushed, polled, or a line of `stream-json`. */
export function eventsIn(frame: Json): Json[] {
  if (frame.method === "session/event") return listOf([frame.params]);
  return frame.type !== undefined && frame.payload !== undefined ? [frame] : listOf(frame.result?.events);
}

/** The v4 row operations in a frame. */
export function rowChangesIn({ method, params }: Json): Json[] {
  return method === V4_FRAME ? listOf(params?.frame?.payload?.deltas) : [];
}

/** The result that a client with no opinion gives to a request of ZCode's, or its refusal. */
export function plainAnswer({ id, method }: Json): Json {
  if (method === PREFERENCES_REQUEST)
    return { id, result: { nativeSearchEnhancementsEnabled: false, memoryEnabled: false } };
  return { id, error: { code: METHOD_NOT_FOUND, message: `Method not found: ${method}` } };
}
