// Cuts a recording into tracks that can be played apart: one for each turn, and one for each other request.

import { type Ask, type Dialogue, dialogueOf, type Exchange } from "./exchanges.ts";
import {
  asksUser,
  endsTurn,
  eventsIn,
  type Frame,
  frameOf,
  intervenes,
  isPoll,
  isReply,
  isStop,
  promptOf,
  refusalIn,
  releasesLock,
  rowChangesIn,
  sessionIn,
  sessionOf,
  startsTurn,
  type Traffic,
  textOf,
  workspaceOf,
} from "./frames.ts";
import { type RecordedProcess, saidByZCode } from "./recording.ts";
import { type Summary, summarise } from "./summary.ts";

export type TrackStep = { line: number; frame: Frame } & (
  | { kind: "say"; traffic: Traffic }
  /** ZCode's reply to the request of the track, or to one that intervened. */
  | { kind: "reply" | "poll"; request: Frame }
  /** The client's answer to a question for the user. */
  | { kind: "answer"; ask: Frame }
  /** A stop or further input while the turn runs. */
  | { kind: "intervention"; reply?: Frame }
);

export interface Track {
  /** The index of its process in the recording. */
  process: number;
  line: number;
  /** Absent from what ZCode says at start-up, and from a turn that nobody is seen to start. */
  request?: Frame;
  reply?: Frame;
  sessionId?: string;
  /** The session's last turn before this track. */
  after?: Turn;
  /** How many prompts came before it, in any session. */
  promptsBefore: number;
  steps: TrackStep[];
}

export interface Turn extends Track {
  /** All that ZCode sent about it. */
  frames: Frame[];
  summary: Summary;
  isOver: boolean;
  turnId?: string;
}

/** A request that starts no turn, with its reply. */
export type ExchangeTrack = Track & Required<Exchange>;

export interface Tracks {
  /** For each process, all its requests with their replies. */
  dialogues: Dialogue[];
  /** For each process, what it said before it was asked anything. */
  greetings: Track[];
  exchanges: ExchangeTrack[];
  turns: Turn[];
  /** The workspace of each session. */
  workspaces: Map<string | undefined, string>;
}

export const isTurn = (track: Track): track is Turn => "summary" in track;

/** The id of a turn that this frame shows to have begun. */
function turnBegunIn(frame: Frame): string | undefined {
  const header = rowChangesIn(frame).find(
    ({ op, row }) => op === "row.appended" && row?.kind === "turnHeader",
  );
  return header?.row?.turnId ?? eventsIn(frame).find(startsTurn)?.turnId;
}

class TrackCutter {
  readonly #tracks: Tracks;
  readonly #process: number;
  readonly #lastTurns: Map<string | undefined, Turn>;
  readonly #dialogue: Dialogue;
  /** Whether ZCode replied to any request. Headless output and some excerpts have no reply. */
  readonly #hasReplies: boolean;
  /** How this process shows a turn's end. The prompt lock is the worst witness: one build frees it early. */
  readonly #witness: "events" | "rows" | "lock";
  readonly #greeting: Track;
  /** The track of each request, until its reply. */
  readonly #owners = new Map<Exchange, Track>();
  readonly #askers = new Map<Ask | undefined, Track>();
  /** For each session, the last turn of this process, and the last track of any kind. */
  readonly #turns = new Map<string | undefined, Turn>();
  readonly #latest = new Map<string | undefined, Track>();
  #lastTurn: Turn | undefined;
  #last: Track;

  constructor(tracks: Tracks, process: RecordedProcess, lastTurns: Map<string | undefined, Turn>) {
    this.#tracks = tracks;
    this.#lastTurns = lastTurns;
    this.#process = tracks.greetings.length;
    this.#dialogue = dialogueOf(process);
    this.#hasReplies = this.#dialogue.exchanges.some(({ reply }) => reply);
    tracks.dialogues.push(this.#dialogue);
    const said = saidByZCode(process);
    const has = (find: (frame: Frame) => unknown[]): boolean =>
      said.some((frame) => !isReply(frame) && find(frame).length > 0);
    this.#witness = has(eventsIn) ? "events" : has(rowChangesIn) ? "rows" : "lock";
    this.#greeting = this.#last = { process: this.#process, line: 0, promptsBefore: 0, steps: [] };
    tracks.greetings.push(this.#greeting);
  }

  fromClient(line: number): void {
    const exchange = this.#dialogue.exchangeAt.get(line);
    if (!exchange) {
      this.#answer(line);
      return;
    }
    const { request: frame, reply } = exchange;
    const sessionId = sessionOf(frame) ?? (reply && sessionIn(reply));
    const workspace = workspaceOf(frame);
    if (workspace) this.#tracks.workspaces.set(sessionId, workspace);
    const turn = this.#turns.get(sessionId);
    let owner: Track;
    if (turn && isPoll(frame) && (!turn.isOver || this.#latest.get(sessionId) === turn)) owner = turn;
    else if (turn && !turn.isOver && intervenes(frame)) {
      owner = turn;
      turn.steps.push({ kind: "intervention", frame, reply, line });
    } else {
      const track = { ...this.#begin(sessionId, line), ...exchange };
      owner = promptOf(frame) === undefined || refusalIn(reply) ? track : this.#addTurn(track);
      if (owner === track && reply) this.#tracks.exchanges.push(Object.assign(track, { reply }));
      this.#last = owner;
      this.#latest.set(sessionId, owner);
    }
    if (reply) this.#owners.set(exchange, owner);
  }

  fromZCode(traffic: Traffic, line: number): void {
    const frame = frameOf(traffic);
    const exchange = this.#dialogue.exchangeAt.get(line);
    if (exchange) {
      const { request } = exchange;
      const owner = this.#owners.get(exchange);
      this.#owners.delete(exchange);
      if (!owner) return;
      const kind = owner.request !== request && isPoll(request) ? "poll" : "reply";
      owner.steps.push({ kind, frame, request, line });
      if (kind !== "poll" || !isTurn(owner)) return;
      owner.frames.push(frame);
      // Where nothing is pushed, only a poll names the turn. It may bring earlier turns too.
      if (this.#witness === "lock")
        owner.turnId = eventsIn(frame).findLast(startsTurn)?.turnId ?? owner.turnId;
    } else if (!isReply(frame)) {
      const turn = this.#turnOf(frame, line);
      const track = turn ?? this.#trackOf(frame);
      track.steps.push({ kind: "say", frame, traffic, line });
      if (asksUser(frame)) this.#askers.set(this.#dialogue.askAt.get(line), track);
      if (!turn) return;
      turn.frames.push(frame);
      turn.isOver ||= this.#ends(turn, frame);
    }
  }

  #answer(line: number): void {
    const ask = this.#dialogue.askAt.get(line);
    if (ask?.answer)
      this.#askers.get(ask)?.steps.push({ kind: "answer", frame: ask.answer, ask: ask.request, line });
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
  #turnOf(frame: Frame, line: number): Turn | undefined {
    const sessionId = sessionOf(frame);
    const [event] = eventsIn(frame);
    const isWitness = this.#witness === (event ? "events" : "rows");
    const begun = isWitness ? turnBegunIn(frame) : undefined;
    let turn = this.#turns.get(sessionId);
    const turnId = begun ?? (isWitness ? textOf(event?.turnId) : undefined);
    // An excerpt may lack a turn's start, or its end.
    const isContent = /^(turn|model|tool|permission)\./.test(event?.type ?? "");
    const isNext =
      turn?.turnId !== undefined && turn.turnId !== turnId && (begun || (isContent && turn.isOver));
    if (turnId !== undefined && (turn ? isNext : begun || isContent || !this.#hasReplies)) {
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
    for (const track of this.#owners.values()) if (!isTurn(track)) return track;
    return undefined;
  }

  #trackOf(frame: Frame): Track {
    if (/^startup\//.test(frame.method ?? "")) return this.#greeting;
    const sessionId = sessionOf(frame);
    return (sessionId !== undefined && this.#latest.get(sessionId)) || this.#pending || this.#last;
  }

  #ends(turn: Turn, frame: Frame): boolean {
    if (this.#witness === "lock") return releasesLock(frame);
    if (this.#witness === "events")
      return eventsIn(frame).some((event) => endsTurn(event) && event.turnId === turn.turnId);
    return rowChangesIn(frame).some(
      ({ row }) => row?.kind === "turnHeader" && row.turnId === turn.turnId && row.state !== "running",
    );
  }
}

export function tracksOf(processes: RecordedProcess[]): Tracks {
  const tracks: Tracks = { dialogues: [], greetings: [], exchanges: [], turns: [], workspaces: new Map() };
  const lastTurns = new Map<string | undefined, Turn>();
  for (const process of processes) {
    const cutter = new TrackCutter(tracks, process, lastTurns);
    for (const entry of process.entries) {
      if ("client" in entry) cutter.fromClient(entry.line);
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
