// How the client of a log behaved towards ZCode, and on which builds the same traffic would break.
import { repliesIn } from "../../../fake-zcode/playback/tracks.ts";
import {
  askKey,
  INVALID_PARAMS,
  isReply,
  isRequest,
  isStop,
  type Json,
  METHOD_NOT_FOUND,
  PREFERENCES_REQUEST,
  refusalIn,
  sessionOf,
} from "../../../fake-zcode/replay/frames.ts";
import type { RecordedProcess } from "../../../fake-zcode/replay/recording.ts";
import type { CheckInfo } from "../../model/matrix.ts";
import { clipped } from "../../model/text.ts";
import { ZCODE_PROTOCOL } from "../../suites/shared/bridge-checks.ts";
import type { Log } from "./log.ts";
import type { Rerun } from "./rerun.ts";

const RULES = {
  "requests-answered": ["must", "Every request that ZCode makes of the client is answered."],
  envelope: ["must", "ZCode can read every line that the client sends."],
  "params-accepted": [
    "must",
    "No request is refused for its params, unless it had none, as a probe, or the client then finds ones that work.",
  ],
  "methods-exist": ["should", "The client calls no method that the build lacks."],
  "not-deprecated": ["should", "The client calls no method that ZCode's source marks as deprecated."],
} as const;

export const CONDUCT_CHECKS: CheckInfo[] = Object.entries(RULES).map(([name, [tier, sentence]]) => ({
  id: `client.${name}`,
  tier,
  feature: "Client conduct",
  sentence,
  source: ZCODE_PROTOCOL,
}));

export interface Lapse {
  check: `client.${keyof typeof RULES}`;
  text: string;
  line: number;
}

/** Marked so in ZCode's source. Every known build still serves them. */
const DEPRECATED = /^(session\/(send|stop|fork|cancelBackgroundTask|usage)|usage\/stats)$/;
const UNREADABLE = [-32700, -32600];
const MAX_CAUSE = 160;

/** Older builds keep the cause of a -32602 in its data, as the JSON text of a list of issues. */
function causeOf({ code, message, data }: Json): string {
  const issue = /"message": ?"((?:[^"\\]|\\.)*)"/.exec(data?.message)?.[1]?.replaceAll('\\"', '"');
  return clipped(
    `${code} ${message === "Invalid params" && issue ? `${message}: ${issue}` : message}`,
    MAX_CAUSE,
  );
}

/** A request needs no answer once its turn is stopped, or if the client was not heard from again in time. */
function unanswered({ entries }: RecordedProcess): Lapse[] {
  const keys = new Map<unknown, unknown>();
  const open = new Map<unknown, { frame: Json; line: number }>();
  for (const { client, zcode, line } of entries as Json[]) {
    if (zcode && isRequest(zcode)) {
      const key = `${zcode.method} ${askKey(zcode)}`;
      if (![...keys.values()].includes(key)) open.set(key, { frame: zcode, line });
      keys.set(zcode.id, key);
    } else if (client && isReply(client) && !("jsonrpc" in client)) open.delete(keys.get(client.id));
    else if (client && (isStop(client) || client.params?.type === "resolveInteraction")) {
      for (const [key, { frame }] of open) if (sessionOf(frame) === sessionOf(client)) open.delete(key);
    }
  }
  return [...open.values()].map(({ frame, line }) => ({
    check: "client.requests-answered",
    text: `${frame.method} was left unanswered`,
    line,
  }));
}

function refused(process: RecordedProcess): Lapse[] {
  const replies = repliesIn(process);
  const sent = process.entries.filter((entry): entry is Json => "client" in entry);
  const lastAccepted = new Map(
    sent.filter(({ client }) => replies.get(client)?.result).map(({ client, line }) => [client.method, line]),
  );
  return sent.flatMap(({ client, line }): Lapse | [] => {
    const { method } = client;
    const error = replies.get(client)?.error;
    if (UNREADABLE.includes(error?.code))
      return { check: "client.envelope", text: `ZCode could not read a line (${causeOf(error)})`, line };
    if (error?.code === METHOD_NOT_FOUND)
      return { check: "client.methods-exist", text: `${method} is missing`, line };
    const isProbe = JSON.stringify(client.params) === "{}";
    if (error?.code === INVALID_PARAMS && !isProbe && !(lastAccepted.get(method) > line))
      return { check: "client.params-accepted", text: `${method} was refused (${causeOf(error)})`, line };
    return DEPRECATED.test(method)
      ? { check: "client.not-deprecated", text: `${method} is deprecated`, line }
      : [];
  });
}

/** Each lapse once, at its first line. Undefined if the log does not hold the client's side. */
export function conductOf({ processes }: Log): Lapse[] | undefined {
  const heard = processes.filter(({ entries }) => entries.some((entry) => "client" in entry));
  if (heard.length === 0) return undefined;
  const lapses = heard.flatMap((process) => [...unanswered(process), ...refused(process)]);
  const firsts = new Map(lapses.sort((a, b) => b.line - a.line).map((lapse) => [lapse.text, lapse]));
  return [...firsts.values()].sort((a, b) => a.line - b.line);
}

/** What would go wrong on the build of `other`, and did not in the log. */
export function breaksOn(log: Log, nearest: Rerun, other: Rerun): string[] {
  const replies = new Map(log.processes.flatMap((process) => [...repliesIn(process)]));
  const requests = [...replies.keys()];
  const refusals = [...other.refusals].flatMap(([request, error]) => {
    // An error that the nearest build gives too comes from the rerun, as for a provider that the fake lacks.
    if (refusalIn(replies.get(request)) || nearest.refusals.get(request)?.code === error.code) return [];
    return `${request.method} ${error.code === METHOD_NOT_FOUND ? "is missing" : `is refused (${causeOf(error)})`}`;
  });
  const { quirks, reverseRequests } = other.build;
  const stops = requests.filter(isStop);
  const isStopLost =
    quirks.includes("stop-ignored") &&
    stops.length > 0 &&
    stops.every(({ method }) => method === "session/stop");
  const isUnprepared =
    reverseRequests.includes(PREFERENCES_REQUEST) &&
    !nearest.build.reverseRequests.includes(PREFERENCES_REQUEST) &&
    requests.some(({ method }) => method === "session/create");
  return [
    ...new Set(refusals),
    ...(isStopLost ? ["session/stop has no effect"] : []),
    ...(isUnprepared
      ? [`sessions wait for an answer to ${PREFERENCES_REQUEST}, which this log cannot show`]
      : []),
  ];
}
