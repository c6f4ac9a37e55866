// Finds in a transcript what ZCode did to bring a failure about, and the frames that prove it.
import { isDeepStrictEqual } from "node:util";
import { callName, METHOD_NOT_FOUND } from "../../../fake-zcode/index.ts";
import type { Incident } from "../../model/matrix.ts";
import { isRejected } from "../../model/protocol.ts";
import { type Exchange, exchanges } from "../../model/query.ts";
import type { Frame, Json, Launch, Transcript } from "../../model/transcript.ts";

const MAX_FRAMES = 10;
const ASKS = /request_?permission|requestUserInput|elicitation\/create/i;

export interface Evidence {
  incident?: Incident;
  /** In the order of the transcript. A process's exit is among them, as a frame of text. */
  frames: Frame[];
}

/** The part of a transcript that bears on a failure: one request of the client, up to its reply. */
interface Span {
  /** The client's request. Absent if the check named no frame and the scenario ran to its end. */
  call?: Exchange;
  frames: Frame[];
  /** The requests in any direction that were made within it. */
  calls: Exchange[];
  /** How many frames the transcript has up to its end. */
  end: number;
}

function allExchanges(transcript: Transcript): Exchange[] {
  const links = [
    ["client", "bridge"],
    ["client", "zcode"],
    ["bridge", "zcode"],
  ] as const;
  return links.flatMap(([a, b]) => [...exchanges(transcript, a, b), ...exchanges(transcript, b, a)]);
}

function spanOf(transcript: Transcript, offending: Frame | undefined): Span {
  const { frames, stopped } = transcript;
  const all = allExchanges(transcript);
  const clients = all.filter(({ request }) => request.from === "client");
  const place = offending ? frames.indexOf(offending) : frames.length;
  const earlier = new Set(frames.slice(0, place));
  const call = offending
    ? (clients.find(({ request, reply }) => request === offending || reply === offending) ??
      clients.findLast(({ request }) => earlier.has(request)))
    : stopped && (clients.find(({ reply }) => !reply) ?? clients.at(-1));
  const end = offending && call?.reply ? Math.max(place, frames.indexOf(call.reply)) + 1 : frames.length;
  const within = new Set(frames.slice(call ? frames.indexOf(call.request) : 0, end));
  return { call, frames: [...within], calls: all.filter(({ request }) => within.has(request)), end };
}

function exitOf({ exit }: Launch): string {
  return exit?.signal ? `dies of ${exit.signal}` : `exits with code ${exit?.code}`;
}

function errorText({ message, data }: Json): string {
  // Older builds say only "Invalid params", and name the param in the data.
  const isTerse = data && !data.stack && !/[:"']/.test(message);
  const text = isTerse ? `${message}: ${data.message ?? JSON.stringify(data)}` : String(message);
  return text.replace(/\s+/g, " ");
}

function failedTurn({ from, message }: Frame): Json {
  const events: Json[] = [message, message.params, message.result?.events].flat();
  return from === "zcode" ? events.find((event) => event?.type === "turn.failed") : undefined;
}

/** A v4 command is refused in a result. */
function errorOf(reply: Frame | undefined): Json {
  const { error, result } = reply?.message ?? {};
  return (
    error ??
    (isRejected(result) ? { code: result.reasonCode, message: result.message ?? result.status } : undefined)
  );
}

/** A bridge leaves out a method's params to learn whether it exists, and expects ZCode to refuse the call. */
function isProbe({ request: { from, message }, reply }: Exchange): boolean {
  const lacksParams = message.method !== "runtime/capabilities" && isDeepStrictEqual(message.params, {});
  return from === "bridge" && lacksParams && errorOf(reply)?.code !== METHOD_NOT_FOUND;
}

/** The requests that ZCode refused, less probes and those that it granted at a later try. */
function refusals({ calls }: Span): Exchange[] {
  const toZCode = calls.filter((call) => call.request.to === "zcode" && !isProbe(call));
  const last = new Map(toZCode.map((call) => [callName(call.request.message), call]));
  return [...last.values()].filter(({ reply }) => errorOf(reply));
}

function crash(transcript: Transcript, { end }: Span): Evidence | undefined {
  const link = transcript.launches.findIndex(
    ({ party, args, quit }) =>
      party === "zcode" && args.includes("app-server") && quit && quit.afterFrames <= end,
  );
  const launch = transcript.launches[link];
  if (!launch) return undefined;
  const heard = new Set(transcript.frames.slice(0, launch.quit?.afterFrames));
  const calls = allExchanges(transcript).filter(
    ({ request }) => request.to === "zcode" && request.link === link && heard.has(request),
  );
  const open = calls.filter(({ reply }) => !reply);
  const call = open[0] ?? calls.at(-1);
  const frames = call ? [call.request] : [];
  const exit = (when: string, method?: string): Evidence => ({
    incident: {
      kind: "exit",
      method,
      detail: String(launch.exit?.signal ?? launch.exit?.code),
      sentence: `ZCode ${exitOf(launch)} ${when}`,
    },
    frames,
  });
  if (!call) return exit("as it starts");
  const { message } = call.request;
  if (open.some(({ request }) => request.message.method !== message.method))
    return exit("with several calls open");
  return exit(`${call.reply ? "after" : "at"} \`${callName(message)}\``, message.method);
}

function silence({ stopped, launches }: Transcript, { calls }: Span): Evidence | undefined {
  const open = calls.filter(({ request, reply }) => !reply && !launches[request.link]?.quit);
  // ZCode may be waiting for an answer itself.
  if (!stopped || open.some(({ request }) => request.from === "zcode")) return undefined;
  const { request } = open.find((call) => call.request.to === "zcode") ?? {};
  // A request that was sent just now, such as a poll, has had no time.
  if (!request || request.at > (stopped.silentSince ?? -1)) return undefined;
  const { method } = request.message;
  return {
    incident: { kind: "silence", method, sentence: `ZCode never answers \`${callName(request.message)}\`` },
    frames: [request],
  };
}

function refusal({ stopped, methods }: Transcript, span: Span): Evidence | undefined {
  const answer = span.call?.reply;
  if (!stopped && !errorOf(answer) && !answer?.message.result?.isError) return undefined;
  // A bridge asks for methods that a build is known to lack, to learn just that.
  const { request, reply } =
    refusals(span).find(
      (call) =>
        call.reply?.message.error?.code !== METHOD_NOT_FOUND ||
        methods.includes(call.request.message.method ?? ""),
    ) ?? {};
  if (!request || !reply) return undefined;
  const { method } = request.message;
  const detail = `${errorOf(reply).code}: ${errorText(errorOf(reply))}`;
  const sentence = `ZCode refuses \`${callName(request.message)}\` with ${detail}`;
  return { incident: { kind: "refusal", method, detail, sentence }, frames: [request, reply] };
}

function badLine({ launches }: Transcript, offending: Frame | undefined): Evidence | undefined {
  if (offending?.text === undefined || !launches[offending.link]?.args.includes("app-server"))
    return undefined;
  const sentence = `ZCode writes a line that is not a frame: ${offending.text}`;
  return { incident: { kind: "bad-line", detail: offending.text, sentence }, frames: [] };
}

function turnFailure({ frames }: Span): Evidence | undefined {
  const frame = frames.find(failedTurn);
  if (!frame) return undefined;
  const detail = errorText(failedTurn(frame).payload?.error ?? {});
  const sentence = `ZCode fails the turn: ${detail}`;
  return { incident: { kind: "failed-turn", detail, sentence }, frames: [frame] };
}

/** What the script itself called for is no incident. */
function incidentIn(transcript: Transcript, span: Span, offending: Frame | undefined): Evidence | undefined {
  const { turns, faults } = transcript.script;
  const scripts = (kind: string): boolean =>
    turns.some(({ steps }) => steps.some(({ type }) => type === kind));
  if (faults || scripts("fault")) return undefined;
  return (
    crash(transcript, span) ??
    silence(transcript, span) ??
    refusal(transcript, span) ??
    badLine(transcript, offending) ??
    (scripts("error") ? undefined : turnFailure(span))
  );
}

function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return Object.values(value ?? {}).flatMap(stringsIn);
}

/** The frames that a reader would look for, the most telling first. */
function telling(span: Span, expected: string): Frame[] {
  const { call, calls, frames } = span;
  const both = ({ request, reply }: Exchange): Frame[] => (reply ? [request, reply] : [request]);
  const isPartOfExpected = (text: string): boolean => text.length > 3 && expected.includes(text);
  const quotesExpected = ({ from, message: { params, result } }: Frame): boolean =>
    from === "zcode" && stringsIn(params ?? result).some((text) => /\W/.test(text) && isPartOfExpected(text));
  const unreadable = frames.filter(({ text }) => text !== undefined).slice(0, 2);
  const quotes = frames.filter(quotesExpected);
  // Whether a bridge polled in between depends on timing, so a reply is shown only if nothing was pushed.
  const pushed = quotes.filter(({ message }) => message.method);
  const quoting = (pushed.length > 0 ? pushed : quotes).slice(0, 2);
  // With no request to go by, a refusal or a question may belong to any other part of the scenario.
  if (!call) return [...quoting, ...unreadable];
  return [
    ...both(call),
    ...frames.filter(failedTurn).slice(0, 1),
    ...unreadable,
    ...calls
      .filter(({ request }) => ASKS.test(request.message.method ?? ""))
      .flatMap(both)
      .slice(0, 4),
    ...refusals(span).flatMap(both),
    ...quoting,
  ];
}

/** Each exit that nobody asked for, as a frame and its place among the others. */
function exits({ launches }: Transcript, { end }: Span): [Frame, number][] {
  return launches.flatMap((launch, link): [Frame, number][] => {
    const { party, quit, exit, args } = launch;
    const endsByItself = party === "zcode" && !args.includes("app-server") && exit?.signal === null;
    if (!quit || quit.afterFrames > end || endsByItself) return [];
    const lastWords = launch.stderr.trim().split("\n").at(-1);
    const text = `(${exitOf(launch)}${lastWords ? `; stderr: ${lastWords}` : ""})`;
    return [[{ from: party, to: "client", link, at: 0, message: {}, text }, quit.afterFrames - 0.5]];
  });
}

export function evidenceFor(transcript: Transcript, expected: string, offending?: Frame): Evidence {
  const span = spanOf(transcript, offending);
  const { incident, frames = [] } = incidentIn(transcript, span, offending) ?? {};
  const chosen = new Set([...(offending ? [offending] : []), ...frames, ...telling(span, expected)]);
  const placed = [...chosen]
    .slice(0, MAX_FRAMES)
    .map((frame): [Frame, number] => [frame, transcript.frames.indexOf(frame)]);
  const inOrder = [...placed, ...exits(transcript, span).slice(-2)].sort(([, a], [, b]) => a - b);
  return { incident, frames: inOrder.map(([frame]) => frame) };
}
