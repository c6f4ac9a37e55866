// Reads a transcript between a client and ZCode, for the checks and the fingerprint.

import { isDeepStrictEqual } from "node:util";
import { fail, type Judge, unsupported, type Verdict } from "../../../model/check.ts";
import { type Exchange, exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { CARRIED_ON, PROBE } from "./turns.ts";

interface Answered {
  params: Json;
  result: Json;
  reply: Frame;
}

/** Judges the last call of a method, or the last that has a certain param. */
export function onCall(
  method: string,
  judge: (call: Answered, transcript: Transcript) => Verdict | Verdict[],
  param?: string,
): Judge {
  return (transcript) => {
    const call = realCalls(transcript, method).findLast(
      ({ request }) => !param || request.message.params[param],
    );
    if (!call?.reply) return [];
    if (errorCode(call) === METHOD_NOT_FOUND) return unsupported(`it has no \`${method}\``);
    const { request, reply } = call;
    const { result, error } = reply.message;
    if (error) return fail("a result", error.message, reply);
    return judge({ params: request.message.params, result, reply }, transcript);
  };
}

interface Task {
  /** What ZCode asked the user during it. */
  asks: Frame[];
  /** The last `session/read` reply before the next prompt. */
  snapshot: Frame;
  /** The states of this task's calls of a tool. */
  states(tool: string): Json[];
}

/** Judges one prompt of a session that has several. */
export function onTask(
  prompt: string,
  judge: (task: Task, transcript: Transcript) => Verdict | Verdict[],
): Judge {
  return (transcript) => {
    const sends = realCalls(transcript, "session/send").map(({ request }) => request);
    const index = sends.findIndex(({ message }) => message.params.content === prompt);
    const [start, end] = [sends[index], sends[index + 1]].map(
      (send) => send && transcript.frames.indexOf(send),
    );
    const frames = start === undefined ? [] : transcript.frames.slice(start, end);
    const snapshot = realCalls(transcript, "session/read").findLast(
      ({ request }) => frames.includes(request) && !request.message.params.messageLimit,
    )?.reply;
    if (!snapshot) return [];
    const requests = frames.filter(({ message }) =>
      /^interaction\/request(Perm|User)/.test(message.method ?? ""),
    );
    const asks = [...new Map(requests.map((ask) => [ask.message.params?.toolCallId, ask])).values()];
    const states = (name: string): Json[] =>
      partsOf(snapshot, "assistant", "tool").flatMap(({ tool, state }) => (tool === name ? state : []));
    return judge({ asks, snapshot, states }, transcript);
  };
}

export const METHOD_NOT_FOUND = -32601;

export interface Turn {
  sessionId: string;
  send: Exchange;
  /** Pushed or polled; undefined where the build offers neither. */
  events?: Json[];
  /** What ZCode asked the user. */
  asks: Frame[];
  /** The last `session/read` reply. */
  snapshot: Frame;
  /** The client's last request of this method in the turn's session. */
  last(method: string): Exchange | undefined;
}

export function calls(transcript: Transcript, method?: string): Exchange[] {
  return exchanges(transcript, "client", "zcode", method);
}

/** The calls of a method, without the probes. */
export function realCalls(transcript: Transcript, method: string): Exchange[] {
  return calls(transcript, method).filter(({ request }) => !request.message.params?.conformanceProbe);
}

export function probes(transcript: Transcript): Exchange[] {
  return calls(transcript).filter(({ request }) => isDeepStrictEqual(request.message.params, PROBE));
}

export function errorCode(exchange: Exchange | undefined): number | undefined {
  return exchange?.reply?.message.error?.code;
}

/** Undefined unless the turn was played to its end. */
export function turnOf(transcript: Transcript, prompt: string): Turn | undefined {
  const send = calls(transcript, "session/send").find(
    ({ request }) => request.message.params.content === prompt,
  );
  const sessionId = send?.request.message.params.sessionId;
  const isOwn = ({ message }: Frame): boolean => message.params?.sessionId === sessionId;
  const last = (method: string): Exchange | undefined =>
    calls(transcript, method).findLast(({ request }) => isOwn(request));
  const snapshot = last("session/read")?.reply;
  if (!send || !snapshot) return undefined;
  const heard = sent(transcript, "zcode", "client").filter(isOwn);
  const events = last("session/subscribe")?.reply?.message.result
    ? heard.filter(({ message }) => message.method === "session/event").map(({ message }) => message.params)
    : last("session/events")?.reply?.message.result?.events;
  const asks = heard.filter(({ message }) =>
    /^interaction\/request(Permission|UserInput)$/.test(message.method ?? ""),
  );
  return { sessionId, send, events, asks, snapshot, last };
}

export function partsOf(snapshot: Frame | undefined, role: string, type: string): Json[] {
  return (snapshot?.message.result?.messages ?? [])
    .filter(({ info }: Json) => info?.role === role)
    .flatMap(({ parts }: Json) => parts ?? [])
    .filter((part: Json) => part.type === type);
}

export function said(snapshot: Frame | undefined, role = "assistant", type = "text"): string {
  return partsOf(snapshot, role, type)
    .map(({ text }) => text)
    .join("");
}

export function carriedOn(turn: Turn): boolean {
  return said(turn.snapshot).includes(CARRIED_ON);
}

/** A failure if the snapshot shows that the tool ran, and none of these requests asked about it. */
export function ranUnasked(tool: string, asks: Frame[], snapshot: Frame): Verdict[] {
  const hasRun = partsOf(snapshot, "assistant", "tool").some(
    (part) => part.tool === tool && part.state?.status === "completed",
  );
  // A request that names no tool is a different fault, so it counts as asking.
  if (!hasRun || asks.some(({ message }) => (message.params?.toolName ?? tool) === tool)) return [];
  const incident = {
    kind: "unasked",
    method: tool,
    sentence: `ZCode runs \`${tool}\` without asking`,
  } as const;
  return [
    {
      status: "fail",
      expected: `a request about ${tool}`,
      actual: "none",
      frame: snapshot,
      incident,
    },
  ];
}

export function payloads(events: Json[], type: string, kind?: string): Json[] {
  return events
    .filter((event) => event.type === type && (!kind || event.payload?.kind === kind))
    .map(({ payload }) => payload);
}

export function deltas(events: Json[], kind: string): string {
  return payloads(events, "model.streaming", kind)
    .map(({ delta }) => delta)
    .join("");
}
