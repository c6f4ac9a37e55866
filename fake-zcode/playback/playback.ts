// Plays a recording to any client. A request that the recording holds gets what ZCode said, with the live ids
// and paths. Any other gets the fake's answer.

import { homedir } from "node:os";
import { resolve } from "node:path";
import pLimit from "p-limit";
import { Journal } from "../replay/journal.ts";
import { launchedLike } from "../replay/replay.ts";
import type { Launch } from "../server/host.ts";
import { runProgram } from "../server/program.ts";
import { Bindings } from "../traffic/bindings.ts";
import {
  callName,
  endsTurn,
  eventsIn,
  type Frame,
  frameOf,
  INVALID_PARAMS,
  intervenes,
  isAnswer,
  isPoll,
  isRequest,
  isWellFormed,
  plainAnswer,
  promptOf,
  sessionIn,
  sessionOf,
  startsTurn,
  type Traffic,
  V4_FRAME,
  workspaceOf,
} from "../traffic/frames.ts";
import { lineOf, onTraffic } from "../traffic/lines.ts";
import type { Recording } from "../traffic/recording.ts";
import { type ExchangeTrack, type Track, type Tracks, type Turn, tracksOf } from "../traffic/tracks.ts";
import { InnerFake } from "./inner-fake.ts";
import { PlayedSession, type Source } from "./played-session.ts";
import { type Match, TrackFinder } from "./track-finder.ts";
import { TurnPlayer } from "./turn-player.ts";

/** What a later process must know to go on with a session. `after` is an index of a recorded turn. */
type Note =
  | { prompt: string }
  | { sessionId: string; recordedId?: string; after?: number | "left" }
  | { ids: [fakes: string, recorded: string][] };

class Playback {
  readonly fake: InnerFake;
  readonly #launch: Launch;
  readonly #path: string;
  readonly #tracks: Tracks;
  readonly #finder: TrackFinder;
  readonly #journal: Journal<Note>;
  /** From recorded values to live ones. */
  readonly #bindings = new Bindings();
  /** From the ids of the fake's muted turns to the recorded ids that the client heard, and back. */
  readonly #fromFake = new Bindings();
  readonly #toFake = new Bindings();
  readonly #sessions = new Map<string | undefined, PlayedSession>();
  /** The player of each session's last recorded turn. */
  readonly #players = new Map<PlayedSession | undefined, TurnPlayer | undefined>();
  readonly #openAsks = new Map<unknown, (answer: Frame) => void>();
  readonly #greeting: Track | undefined;
  /** The request that the fake is working on although the recording answers it. */
  #muted: Frame | undefined;
  /** The client's frames are served one at a time, in order. */
  readonly #queue = pLimit(1);

  constructor(path: string, launch: Launch, tracks: Tracks, finder: TrackFinder) {
    const home = launch.env.HOME || launch.env.USERPROFILE || homedir();
    this.#path = path;
    this.#launch = launch;
    this.#tracks = tracks;
    this.#finder = finder;
    this.#bindings.bind("<home>", home, true);
    this.#journal = new Journal(home, ["playback", resolve(path)]);
    for (const note of this.#journal.read()) this.#recall(note);
    this.#greeting = tracks.greetings.find(({ steps }) => steps.length > 0);
    for (const step of this.#greeting?.steps ?? [])
      if (step.kind === "say") this.#say(this.#bindings.apply(step.traffic), "recording");
    this.fake = new InnerFake({ ...launch, script: finder.script }, (traffic) => this.#hearFake(traffic));
  }

  receive(traffic: Traffic): void {
    const frame = frameOf(traffic);
    const onAnswer = isAnswer(frame) && this.#openAsks.get(frame.id);
    if (onAnswer) onAnswer(frame);
    else this.enqueue(() => this.#serve(traffic));
  }

  enqueue(work: () => Promise<void> | void): void {
    void this.#queue(work);
  }

  #recall(note: Note): void {
    if ("prompt" in note) this.#finder.count(note.prompt);
    else if ("ids" in note) {
      for (const [fakes, recorded] of note.ids) {
        this.#fromFake.bind(fakes, recorded, false);
        this.#toFake.bind(recorded, fakes, false);
      }
    } else {
      const { sessionId, recordedId, after } = note;
      const turn = typeof after === "number" ? this.#tracks.turns[after] : after;
      Object.assign(this.#session(sessionId) ?? {}, { recordedId, after: turn });
      if (recordedId) this.#bindings.bind(recordedId, sessionId);
    }
  }

  #note(note: Note): void {
    this.#journal.add(note);
    this.#recall(note);
  }

  #moveTo({ id }: PlayedSession, recordedId: string | undefined, place: PlayedSession["after"]): void {
    const after = typeof place === "object" ? this.#tracks.turns.indexOf(place) : place;
    this.#note({ sessionId: id, recordedId, after });
  }

  #session(id: string | undefined): PlayedSession | undefined {
    if (id !== undefined && !this.#sessions.has(id)) this.#sessions.set(id, new PlayedSession(id));
    return this.#sessions.get(id);
  }

  async #serve(traffic: Traffic): Promise<void> {
    const live = frameOf(traffic);
    if (!isWellFormed(live)) {
      const { request = {}, reply } = this.#finder.exchangeFor(traffic, undefined)?.track ?? {};
      return reply?.error && !isWellFormed(request) ? this.#write(reply) : this.fake.send(traffic);
    }
    const session = this.#session(sessionOf(live));
    const snapshot = isPoll(live) && session?.answerPoll(live);
    if (snapshot) return this.#reply(snapshot, live, "recording");
    const player = this.#players.get(session);
    if (player?.isPlaying) {
      const isTaken = intervenes(live) && (await player.intervene(live));
      return isTaken ? undefined : this.#forward(live);
    }
    const turn = session && this.#finder.turnFor(live);
    if (turn) return this.#playTurn(turn, live, session);
    const exchange = this.#finder.exchangeFor(live, session);
    return exchange ? this.#playExchange(exchange, live) : this.#forward(live);
  }

  #forward(live: Frame): void {
    this.fake.request(this.#toFake.apply(live), (reply) => {
      const prompt = promptOf(live);
      if (prompt !== undefined && !reply.error) this.#note({ prompt });
      this.#reply(reply, live, "fake");
    });
  }

  async #playExchange({ track, bindings, isExact }: Match<ExchangeTrack>, live: Frame): Promise<void> {
    this.#muted = live;
    const fakes = await this.fake.call(this.#toFake.apply(live));
    this.#muted = undefined;
    if (fakes.error && !isExact) return this.#reply(fakes, live, "fake");
    this.#finder.use(track);
    this.#bindings.adopt(bindings);
    const opened = sessionIn(track.reply);
    const session = this.#session(sessionOf(live) ?? sessionIn(fakes) ?? opened);
    if (session && opened && /^session\/(create|resume)$/.test(callName(live))) {
      session.isUnknownToFake = fakes.error !== undefined;
      this.#moveTo(session, opened, track.after);
    }
    for (const step of track.steps) {
      if (step.kind === "reply") this.#reply(this.#map(step.frame, track, session), live, "recording");
      else if (step.kind === "say") this.#say(this.#map(step.traffic, track, session), "recording");
    }
  }

  async #playTurn(
    { track, bindings, isExact }: Match<Turn>,
    live: Frame,
    session: PlayedSession,
  ): Promise<void> {
    const earlier = this.#players.get(session);
    const map = <Line extends Traffic>(line: Line): Line =>
      withInputId(this.#map(line, track, session), track, live);
    const player = new TurnPlayer(track, session, {
      fake: this.fake,
      enqueue: (work) => this.enqueue(work),
      map,
      say: (traffic, onAnswer) => this.#say(map(traffic), "recording", onAnswer),
      relay: (frame) => this.#relay(frame),
      reply: (reply, request, source) => this.#reply(reply, request, source),
      learnIds: (ids) => this.#note({ ids }),
      warn: (text) => this.#launch.stderr.write(`fake-zcode: ${this.#path}: ${text}\n`),
    });
    this.#players.set(session, player);
    const fakes = await player.promptFake(live);
    const isExcused = session.isUnknownToFake || (isExact && fakes.error?.code === INVALID_PARAMS);
    if (fakes.error && !isExcused) {
      this.#players.set(session, earlier);
      return this.#reply(fakes, live, "fake");
    }
    this.#bindings.adopt(bindings);
    if (session.after !== track.after || session.recordedId !== track.sessionId) session.jump();
    session.forgetPolls();
    this.#note({ prompt: promptOf(live) ?? "" });
    this.#moveTo(session, track.sessionId, track);
    await player.play();
  }

  /** A recorded value as the client should see it. One recorded session may stand for several live ones. */
  #map<Value>(value: Value, { sessionId }: Track, session: PlayedSession | undefined): Value {
    if (session && sessionId) this.#bindings.bind(sessionId, session.id);
    const workspace = this.#tracks.workspaces.get(sessionId) ?? "<workspace>";
    if (session?.workspace) this.#bindings.bind(workspace, session.workspace, true);
    return this.#bindings.apply(value);
  }

  #hearFake(traffic: Traffic): void {
    const frame = frameOf(traffic);
    const id = sessionOf(frame);
    // A frame that names no session of the client's belongs to whatever is being played.
    const owners = this.#sessions.has(id) ? [this.#sessions.get(id)] : [...this.#sessions.values()];
    const player = owners.map((session) => this.#players.get(session)).find((one) => one?.isPlaying);
    const isMuted = this.#muted && (!this.#sessions.has(id) || id === sessionOf(this.#muted));
    if (typeof traffic === "string") this.#write(traffic);
    else if (frame.method === undefined || frame.method === V4_FRAME) this.#relay(frame);
    else if (frame.method.startsWith("startup/")) this.#greeting || this.#relay(frame);
    else if (player) player.mute(frame);
    else if (!isMuted) this.#relay(frame);
    else if (isRequest(frame)) this.fake.send(plainAnswer(frame));
  }

  #relay(frame: Frame): void {
    const session = this.#sessions.get(sessionOf(frame));
    if (session && frame.method === "state.updated") {
      session.leaveRecording();
      this.#moveTo(session, session.recordedId, "left");
    }
    this.#say(this.#fromFake.apply(frame), "fake", (answer) => this.fake.send({ ...answer, id: frame.id }));
  }

  #say(traffic: Traffic, source: Source, onAnswer = (_: Frame): void => {}): void {
    const frame = frameOf(traffic);
    const session = this.#sessions.get(sessionOf(frame));
    if (session && frame.method === "session/event" && frame.params) {
      const params = session.add(frame.params, source);
      if (session.isSubscribed) this.#write({ ...frame, params });
    } else if (isRequest(frame)) {
      // The recording and the fake each count their requests from 1.
      const id = `server-${this.#openAsks.size + 1}`;
      this.#openAsks.set(id, onAnswer);
      this.#write({ ...frame, id });
    } else if (source === "fake" || frame.method !== V4_FRAME) this.#write(traffic);
  }

  #reply(reply: Frame, live: Frame, source: Source): void {
    const session = reply.error ? undefined : this.#session(sessionIn(reply) ?? sessionOf(live));
    const player = this.#players.get(session);
    if (source === "fake" && player?.isPlaying) player.learnIds(reply);
    const result = source === "fake" ? this.#fromFake.apply(reply.result) : reply.result;
    if (session) {
      session.workspace ??= workspaceOf(live);
      if (live.method === "session/subscribe") {
        session.isSubscribed = true;
        session.startAt(result?.eventSeq, source);
      }
      if (!player?.isPlaying) session.addPolled(eventsIn({ result }), source);
      if (player) session.renumber(result, live);
    }
    this.#write({ ...reply, result, id: live.id });
  }

  #write(traffic: Traffic): void {
    this.#launch.stdout.write(lineOf(traffic));
  }
}

/** Where the recorded client gave its prompt no id, ZCode had none to repeat. The live client looks for its own. */
function withInputId<Line extends Traffic>(line: Line, turn: Turn, live: Frame): Line {
  const inputId = live.params?.inputId;
  if (inputId === undefined || turn.request?.params?.inputId !== undefined) return line;
  for (const event of eventsIn(frameOf(line))) {
    if ((startsTurn(event) || endsTurn(event)) && event.payload && event.turnId === turn.turnId)
      event.payload.inputId = inputId;
  }
  return line;
}

/** A run without an app-server has no client to wait for. Returns its exit code, if it was recorded. */
function playHeadless({ processes }: Recording, { args, stdout, stderr }: Launch): number | undefined {
  const [found] = launchedLike(processes, args);
  for (const entry of found?.bindings.apply(found.process.entries) ?? []) {
    if ("zcode" in entry) stdout.write(lineOf(entry.zcode));
    else if ("stderr" in entry) stderr.write(`${entry.stderr}\n`);
    else if ("exit" in entry) return entry.exit;
  }
  return found && 0;
}

/** Runs as `runProgram` does, but plays the recording wherever that holds the answer. */
export function runPlayback(recording: Recording, launch: Launch): ReturnType<typeof runProgram> {
  const tracks = tracksOf(recording.processes.filter(({ args }) => args.includes("app-server")));
  const finder = new TrackFinder(tracks, launch.script);
  const flushed = <Exit>(exit: Exit): Promise<Exit> =>
    new Promise((done) => launch.stdout.write("", () => done(exit)));
  if (!launch.args.includes("app-server")) {
    const code = playHeadless(recording, launch);
    if (code === undefined) return runProgram({ ...launch, script: finder.script });
    return { exited: flushed({ code, signal: null }), kill: () => {} };
  }
  const playback = new Playback(recording.name, launch, tracks, finder);
  const { exited, kill } = playback.fake.program;
  launch.stdout.on("error", () => kill("SIGKILL"));
  onTraffic(launch.stdin, (traffic) => playback.receive(traffic));
  launch.stdin.on("end", () => playback.enqueue(() => playback.fake.end()));
  return { exited: exited.then((exit) => (exit.code === 0 ? flushed(exit) : exit)), kill };
}
