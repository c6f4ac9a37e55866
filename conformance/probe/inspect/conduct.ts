// How the client of a log behaved towards ZCode, and on which builds the same traffic would break.
import {
  type Ask,
  type Dialogue,
  INVALID_PARAMS,
  isStop,
  METHOD_NOT_FOUND,
  PREFERENCES_REQUEST,
  type ReplyError,
  refusalIn,
  sessionOf,
} from "../../../fake-zcode/index.ts";
import type { CheckInfo } from "../../model/matrix.ts";
import { clipped } from "../../model/text.ts";
import { ZCODE_PROTOCOL } from "../../suites/common/bridge-checks.ts";
import type { Log } from "./log.ts";
import type { Rerun } from "./rerun.ts";

const RULES = {
  "requests-answered": ["must", "The client answers every request from ZCode."],
  envelope: ["must", "ZCode can read every line that the client sends."],
  "params-accepted": [
    "must",
    "ZCode accepts the params of each request. A refusal does not count for a probe with no params, or if the client then sends params that work.",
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

export interface Violation {
  check: `client.${keyof typeof RULES}`;
  text: string;
  line: number;
}

/** Marked so in ZCode's source. Every known build still serves them. */
const DEPRECATED = /^(session\/(send|stop|fork|cancelBackgroundTask|usage)|usage\/stats)$/;
const UNREADABLE = new Set<unknown>([-32700, -32600]);
const MAX_CAUSE = 160;

/** Older builds keep the cause of a -32602 in its data, as the JSON text of a list of issues. */
function causeOf({ code, message, data }: ReplyError): string {
  const issue = /"message": ?"((?:[^"\\]|\\.)*)"/.exec(data?.message ?? "")?.[1]?.replaceAll('\\"', '"');
  return clipped(
    `${code} ${message === "Invalid params" && issue ? `${message}: ${issue}` : message}`,
    MAX_CAUSE,
  );
}

/** A request needs no answer once its turn is stopped, or if the client was not heard from again in time. */
function unanswered({ asks, exchanges }: Dialogue): Violation[] {
  const settling = exchanges.filter(
    ({ request }) => isStop(request) || request.params?.type === "resolveInteraction",
  );
  const isSettled = ({ request, answer, line }: Ask): boolean =>
    answer !== undefined ||
    settling.some((later) => later.line > line && sessionOf(later.request) === sessionOf(request));
  return asks
    .filter((ask) => !isSettled(ask))
    .map(({ request, line }) => ({
      check: "client.requests-answered",
      text: `${request.method} was left unanswered`,
      line,
    }));
}

function refused({ exchanges }: Dialogue): Violation[] {
  const lastAccepted = new Map(
    exchanges.filter(({ reply }) => reply?.result).map(({ request, line }) => [request.method, line]),
  );
  return exchanges.flatMap(({ request: { method, params }, reply, line }): Violation | [] => {
    const error = reply?.error;
    if (error && UNREADABLE.has(error.code))
      return { check: "client.envelope", text: `ZCode could not read a line (${causeOf(error)})`, line };
    if (error?.code === METHOD_NOT_FOUND)
      return { check: "client.methods-exist", text: `${method} is missing`, line };
    const isProbe = JSON.stringify(params) === "{}";
    if (error?.code === INVALID_PARAMS && !isProbe && (lastAccepted.get(method) ?? 0) < line)
      return { check: "client.params-accepted", text: `${method} was refused (${causeOf(error)})`, line };
    return DEPRECATED.test(method ?? "")
      ? { check: "client.not-deprecated", text: `${method} is deprecated`, line }
      : [];
  });
}

/** Each violation once, at its first line. Undefined if the log does not hold the client's side. */
export function conductOf({ processes, tracks }: Log): Violation[] | undefined {
  const heard = tracks.dialogues.filter((_, index) =>
    processes[index]?.entries.some((entry) => "client" in entry),
  );
  if (heard.length === 0) return undefined;
  const violations = heard.flatMap((dialogue) => [...unanswered(dialogue), ...refused(dialogue)]);
  const firsts = new Map(violations.sort((a, b) => b.line - a.line).map((one) => [one.text, one]));
  return [...firsts.values()].sort((a, b) => a.line - b.line);
}

/** What would go wrong on the build of `other`, and did not in the log. */
export function breaksOn(log: Log, nearest: Rerun, other: Rerun): string[] {
  const answered = log.tracks.dialogues.flatMap(({ exchanges }) => exchanges.filter(({ reply }) => reply));
  const replies = new Map(answered.map(({ request, reply }) => [request, reply]));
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
