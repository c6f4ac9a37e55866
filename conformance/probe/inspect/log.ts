// Reads any file of ZCode's traffic as a recording: one of ours, headless `stream-json`, or another client's log.
import {
  BUILDS,
  callName,
  type Frame,
  faultAt,
  isObject,
  isReply,
  isRequest,
  type JsonLine,
  jsonLines,
  type RecordedProcess,
  type Recording,
  readLines,
  recordingOf,
  saidByZCode,
  scrubber,
  secretsIn,
  sessionIn,
  type Tracks,
  tracksOf,
  versionIn,
} from "../../../fake-zcode/index.ts";
import { withJoinedDeltas } from "./deltas.ts";

export interface Log extends Recording {
  tracks: Tracks;
  /** The version of ZCode that the file names, if any. */
  version?: string;
  /** How many lines hold no frame. */
  otherLines: number;
}

/** Each turn is played through each bridge, and each request is sent to each build. */
const MAX_TURNS = 1000;
const MAX_REQUESTS = 100_000;

const REVERSE_REQUESTS = new Set(BUILDS.flatMap(({ reverseRequests }) => reverseRequests));
const KNOWN_METHODS = new Set(BUILDS.flatMap(({ methods }) => methods));
const OWN_NOTICE = /^(session\/event|state\.updated|(startup|computer-use|v4)\/.+)$/;
const INDENTED_JSON = /^\s*[{[]\r?\n/;
const APP_SERVER = ["app-server"];
const HEADLESS = ["--prompt", "", "--output-format", "stream-json"];

const isStreamLine = ({ type, sessionId, payload }: Frame): boolean =>
  typeof sessionId === "string" && (type === "result" || (typeof type === "string" && isObject(payload)));

const isEnvelope = (frame: Frame): boolean =>
  typeof frame.method === "string" || (isReply(frame) && ("result" in frame || isObject(frame.error)));

/** Logs disagree on which way `in` and `out` point, so the frames themselves say who sent them. */
function foreignProcesses(lines: Iterable<JsonLine>): Pick<Log, "processes" | "otherLines"> {
  const server: RecordedProcess = { args: APP_SERVER, entries: [] };
  const headless: RecordedProcess = { args: HEADLESS, entries: [] };
  const askedOfClient = new Set<unknown>();
  let otherLines = 0;
  for (const [value, line] of lines) {
    const frame: Frame = isObject(value.frame) ? value.frame : value;
    const { id, method = "" } = frame;
    if (isStreamLine(frame)) headless.entries.push({ zcode: frame, line });
    else if (!isEnvelope(frame)) otherLines++;
    else {
      const isServersId = /^server-/.test(String(id));
      const isAsk =
        isRequest(frame) && (isServersId || REVERSE_REQUESTS.has(method) || /^interaction\//.test(method));
      const isAnswer = isReply(frame) && (askedOfClient.delete(id) || isServersId);
      if (isAsk) askedOfClient.add(id);
      const isClients = "jsonrpc" in frame || isAnswer || (isRequest(frame) && !isAsk);
      server.entries.push(isClients ? { client: frame, line } : { zcode: frame, line });
    }
  }
  return { processes: [server, headless].filter(({ entries }) => entries.length > 0), otherLines };
}

/** Other protocols have ids and methods too, so a frame must be one that only ZCode sends. */
function holdsZCodeFrame(processes: RecordedProcess[], { dialogues }: Tracks): boolean {
  const isZCodes = (frame: Frame): boolean =>
    isStreamLine(frame) ||
    OWN_NOTICE.test(callName(frame)) ||
    REVERSE_REQUESTS.has(callName(frame)) ||
    sessionIn(frame) !== undefined;
  return (
    processes.some((process) => saidByZCode(process).some(isZCodes)) ||
    dialogues.some(({ exchanges }) =>
      exchanges.some(({ request, reply }) => reply && KNOWN_METHODS.has(request.method ?? "")),
    )
  );
}

/** The CLI inside the desktop App gives the App's version, which has never been 0.x. */
function versionInUserAgent(text: string): string | undefined {
  const named = /"ZCode\/(\d+\.\d+\.\d+)/.exec(text)?.[1];
  if (named === undefined || named.startsWith("0.")) return named;
  return BUILDS.find(({ app }) => app === named)?.version;
}

/** Keys are taken out first, so that nothing printed or reported can quote one. */
export function readLog(path: string): Log {
  const text = readLines(path);
  if (INDENTED_JSON.test(text)) {
    const remedy = "Give JSON Lines: run ZCode with --output-format stream-json, in place of --json.";
    throw faultAt(path, 1, "this is JSON spread over several lines", remedy);
  }
  const [first] = jsonLines(text, path);
  if (!first) throw new Error(`${path}:1: the file is empty.`);
  const header = { formatVersion: 1, build: "unknown", evidence: "captured", source: "a log" } as const;
  const lines = withJoinedDeltas(jsonLines(text, path));
  const read =
    "formatVersion" in first[0]
      ? { ...recordingOf(lines, path), otherLines: 0 }
      : { name: path, header, ...foreignProcesses(lines) };
  const processes = scrubber({ secrets: secretsIn(read.processes), paths: [], user: "" })(read.processes);
  const tracks = tracksOf(processes);
  if (!holdsZCodeFrame(processes, tracks)) {
    throw new Error(
      `${path}:${first[1]}: no line is a frame from ZCode. Give a recording, stream-json output, or JSON Lines of frames, bare or under "frame".`,
    );
  }
  if (tracks.turns.length > MAX_TURNS || tracks.exchanges.length > MAX_REQUESTS)
    throw new Error(
      `${path}: over the limit of ${MAX_TURNS} turns or ${MAX_REQUESTS} requests. Split the file.`,
    );
  const version = versionIn(read.header.build) ?? versionInUserAgent(text);
  return { ...read, processes, tracks, version };
}
