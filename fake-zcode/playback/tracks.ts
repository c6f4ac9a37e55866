// Cuts a recording into tracks that can be played apart: one for each turn, and one for each other request.
import {
  askKey,
  asksUser,
  endsTurn,
  eventsIn,
  intervenes,
  isReply,
  isRequest,
  isStop,
  type Json,
  promptOf,
  refusalIn,
  releasesLock,
  rowChangesIn,
  sessionIn,
  sessionOf,
  textOf,
} from "../replay/frames.ts";
import { isPoll } from "../replay/polls.ts";
import type { RecordedProcess } from "../replay/recording.ts";
import { type Summary, summarise } from "./summary.ts";

export type TrackStep = { line: number } & (
  | { kind: "say"; frame: Json }
  /** ZCode's reply to the request of the track, or to one that intervened. */
  | { kind: "reply" | "poll"; frame: Json; request: Json }
  /** The client's answer to a question for the user. */
  | { kind: "answer"; frame: Json; ask: Json }
  /** A stop or further input while the turn runs. */
  | { kind: "intervention"; frame: Json }
);

export interface Track {
  /** The index of its process in the recording. */
  process: number;
  line: number;
  /** Absent from what ZCode says at start-up, and from a turn that nobody is seen to start. */
  request?: Json;
  reply?: Json;
  sessionId?: string;
  /** The session's last turn before this track. */
  after?: Turn;
  /** How many prompts came before it, in any session. */
  promptsBefore: number;
  steps: TrackStep[];
}

export interface Turn extends Track {
  /** All that ZCode sent about it. */
  frames: Json[];
  summary: Summary;
  isOver: boolean;
  turnId?: string;
}

export interface Tracks {
  /** For each process, what it said before it was asked anything. */
  greetings: Track[];
  exchanges: Track[];
  turns: Turn[];
  /** The workspace of each session. */
  workspaces: Map<string | undefined, string>;
}

export const workspaceOf = ({ params }: Json): string | undefined =>
  textOf(params?.workspace?.workspacePath ?? params?.payload?.workspaceId);

/** Each line of a client that ZCode replied to, with that reply. One that it cannot read gets a reply of another id. */
export function repliesIn({ entries }: RecordedProcess): Map<Json, Json> {
  const replies = new Map<Json, Json>();
  const open = new Map<unknown, Json>();
  const unreadable: Json[] = [];
  for (const { client, zcode } of entries as Json[]) {
    if (client !== undefined && isRequest(client) && !("jsonrpc" in client)) open.set(client.id, client);
    else if (client !== undefined && (!isReply(client) || "jsonrpc" in client)) unreadable.push(client);
    if (zcode === undefined || !isReply(zcode)) continue;
    const request = open.get(zcode.id) ?? (zcode.error && unreadable.shift());
    if (request !== undefined) replies.set(request, zcode);
    open.delete(zcode.id);
  }
  return replies;
}

/** The id of a turn that this frame shows to have begun. */
function turnBegunIn(frame: Json): string | undefined {
  const header = rowChangesIn(frame).find(
    ({ op, row }) => op === "row.appended" && row?.kind === "turnHeader",
  );
  return header?.row.turnId ?? eventsIn(frame).find(({ type }) => type === "turn.started")?.turnId;
}

class Cutter {
  readonly #tracks: Tracks;
  readonly #process: number;
  readonly #lastTurns: Map<string | undefined, Turn>;
  readonly #replies: Map<Json, Json>;
  readonly #requests: Map<Json, Json>;
  /** How this process shows a turn's end. The prompt lock is the worst witness: one build frees it early. */
  readonly #witness: "events" | "rows" | "lock";
  readonly #greeting: Track;
  /** The track of each request of the client's, until its reply. */
  readonly #owners = new Map<Json, Track>();
  readonly #asks = new Map<unknown, { ask: Json; track: Track }>();
  readonly #answered = new Set<unknown>();
  /** For each session, the last turn of this process, and the last track of any kind. */
  readonly #turns = new Map<string | undefined, Turn>();
  readonly #latest = new Map<string | undefined, Track>();
  #lastTurn: Turn | undefined;
  #last: Track;

  constructor(tracks: Tracks, process: RecordedProcess, lastTurns: Map<string | undefined, Turn>) {
    this.#tracks = tracks;
    this.#lastTurns = lastTurns;
    this.#process = tracks.greetings.length;
    this.#replies = repliesIn(process);
    this.#requests = new Map([...this.#replies].map(([request, reply]) => [reply, request]));
    const said = process.entries.flatMap((entry): Json[] => ("zcode" in entry ? [entry.zcode] : []));
    const has = (find: (frame: Json) => Json[]): boolean =>
      said.some((frame) => !isReply(frame) && find(frame).length > 0);
    this.#witness = has(eventsIn) ? "events" : has(rowChangesIn) ? "rows" : "lock";
    this.#greeting = this.#last = { process: this.#process, line: 0, promptsBefore: 0, steps: [] };
    tracks.greetings.push(this.#greeting);
  }

  fromClient(frame: Json, line: number): void {
    const reply = this.#replies.get(frame);
    if (isReply(frame) && !reply) {
      this.#answer(frame, line);
      return;
    }
    const sessionId = sessionOf(frame) ?? (reply && sessionIn(reply));
    const workspace = workspaceOf(frame);
    if (workspace) this.#tracks.workspaces.set(sessionId, workspace);
    const turn = this.#turns.get(sessionId);
    let owner: Track;
    if (turn && isPoll(frame) && (!turn.isOver || this.#latest.get(sessionId) === turn)) owner = turn;
    else if (turn && !turn.isOver && intervenes(frame)) {
      owner = turn;
      turn.steps.push({ kind: "intervention", frame, line });
    } else {
      const track = { ...this.#begin(sessionId, line), request: frame, reply };
      owner = promptOf(frame) === undefined || refusalIn(reply) ? track : this.#addTurn(track);
      if (owner === track && reply) this.#tracks.exchanges.push(track);
      this.#last = owner;
      this.#latest.set(sessionId, owner);
    }
    if (reply) this.#owners.set(frame, owner);
  }

  fromZCode(frame: Json, line: number): void {
    const request = this.#requests.get(frame);
    if (request !== undefined) {
      const owner = this.#owners.get(request);
      this.#owners.delete(request);
      if (!owner) return;
      const kind = owner.request !== request && isPoll(request) ? "poll" : "reply";
      owner.steps.push({ kind, frame, request, line });
      if (kind === "poll") (owner as Turn).frames.push(frame);
    } else if (!isReply(frame)) {
      const turn = this.#turnOf(frame, line);
      const track = turn ?? this.#trackOf(frame);
      track.steps.push({ kind: "say", frame, line });
      if (isRequest(frame)) this.#asks.set(frame.id, { ask: frame, track });
      if (!turn) return;
      turn.frames.push(frame);
      turn.isOver ||= this.#ends(turn, frame);
    }
  }

  #answer(frame: Json, line: number): void {
    const { ask, track } = this.#asks.get(frame.id) ?? {};
    if (!track || !asksUser(ask) || this.#answered.has(askKey(ask))) return;
    this.#answered.add(askKey(ask));
    track.steps.push({ kind: "answer", frame, ask, line });
  }

  #begin(sessionId: string | undefined, line: number): Track {
    const last = this.#tracks.turns.at(-1);
    const promptsBefore = last ? last.promptsBefore + Number(last.request !== undefined) : 0;
    const after = sessionId === undefined ? undefined : this.#lastTurns.get(sessionId);
    return { process: this.#process, line, sessionId, after, promptsBefore, steps: [] };
  }

  #addTurn(track: Track): Turn {
    const turn: Turn = { ...track, frames: [], summary: summarise([]), isOver: false };
    this.#tracks.turns.push(turn);
    this.#turns.set(track.sessionId, turn);
    this.#latest.set(track.sessionId, turn);
    if (track.request) this.#lastTurns.set(track.sessionId, turn);
    this.#lastTurn = turn;
    return turn;
  }

  /** The turn that a frame belongs to, which may be one that begins with it. */
  #turnOf(frame: Json, line: number): Turn | undefined {
    const sessionId = sessionOf(frame);
    const [event] = eventsIn(frame);
    const isWitness = this.#witness === (event ? "events" : "rows");
    const begun = isWitness ? turnBegunIn(frame) : undefined;
    let turn = this.#turns.get(sessionId);
    const turnId = begun ?? (isWitness ? textOf(event?.turnId) : undefined);
    // An excerpt may lack a turn's start, or its end.
    const isContent = /^(turn|model|tool|permission)\./.test(event?.type);
    const isNext =
      turn?.turnId !== undefined && turn.turnId !== turnId && (begun || (isContent && turn.isOver));
    if (turnId !== undefined && (turn ? isNext : begun || isContent || this.#replies.size === 0)) {
      const earlier = turn;
      turn = this.#addTurn(this.#begin(sessionId, line));
      // A turn that ZCode starts by itself is played with the one before it.
      if (earlier?.request || earlier?.after) turn.steps = earlier.steps;
    }
    if (turn && (begun || isContent)) turn.turnId ??= turnId;
    const isOfTurn = releasesLock(frame) || event?.turnId !== undefined || rowChangesIn(frame).length > 0;
    if (turn && (!turn.isOver || isOfTurn || this.#latest.get(sessionId) === turn)) return turn;
    const isStray = !this.#latest.has(sessionId) || sessionId === undefined;
    return isStray && this.#lastTurn?.isOver === false && !this.#pending ? this.#lastTurn : undefined;
  }

  get #pending(): Track | undefined {
    for (const track of this.#owners.values()) if (!("summary" in track)) return track;
    return undefined;
  }

  #trackOf(frame: Json): Track {
    if (/^startup\//.test(frame.method)) return this.#greeting;
    const sessionId = sessionOf(frame);
    return (sessionId !== undefined && this.#latest.get(sessionId)) || this.#pending || this.#last;
  }

  #ends(turn: Turn, frame: Json): boolean {
    if (this.#witness === "lock") return releasesLock(frame);
    if (this.#witness === "events")
      return eventsIn(frame).some((event) => endsTurn(event) && event.turnId === turn.turnId);
    return rowChangesIn(frame).some(
      ({ row }) => row?.kind === "turnHeader" && row.turnId === turn.turnId && row.state !== "running",
    );
  }
}

export function tracksOf(processes: RecordedProcess[]): Tracks {
  const tracks: Tracks = { greetings: [], exchanges: [], turns: [], workspaces: new Map() };
  const lastTurns = new Map<string | undefined, Turn>();
  for (const process of processes) {
    const cutter = new Cutter(tracks, process, lastTurns);
    for (const entry of process.entries) {
      if ("client" in entry) cutter.fromClient(entry.client, entry.line);
      else if ("zcode" in entry) cutter.fromZCode(entry.zcode, entry.line);
    }
  }
  for (const turn of tracks.turns) {
    const wasStopped = turn.steps.some(({ kind, frame }) => kind === "intervention" && isStop(frame));
    const summary = summarise(turn.frames, wasStopped);
    turn.summary = { ...summary, prompt: (turn.request && promptOf(turn.request)) ?? summary.prompt };
  }
  return tracks;
}
