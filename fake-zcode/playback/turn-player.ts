// Plays one recorded turn to a live client. It stops at each cue: an answer, a stop or further input of the
// recorded client. Meanwhile the fake runs the same turn, muted, and stops at the same questions. So when the
// client does something else at a cue, the fake can take the turn over.

import { EventEmitter, once } from "node:events";
import { Bindings } from "../traffic/bindings.ts";
import {
  askKey,
  asksUser,
  callName,
  endsTurn,
  eventsIn,
  type Frame,
  isRequest,
  isStop,
  plainAnswer,
  promptOf,
  releasesLock,
  startsTurn,
  stopRequests,
  type Traffic,
} from "../traffic/frames.ts";
import { LEFT_RECORDING } from "../traffic/recording.ts";
import { pairIds, summarise, wasRefused } from "../traffic/summary.ts";
import type { TrackStep, Turn } from "../traffic/tracks.ts";
import type { InnerFake } from "./inner-fake.ts";
import type { PlayedSession, Source } from "./played-session.ts";

/** How long the fake may take to come as far as the recording. */
const CATCH_UP_MS = 10_000;
/** The tools that the fake really runs, and so never without the client's leave. */
const WRITING_TOOL = /^(Write|Edit)$/;

/** What a turn is played through. */
interface Outlet {
  fake: InnerFake;
  /** Runs work in its place among the client's frames. */
  enqueue(work: () => Promise<void>): void;
  /** A recorded value with the live ids and paths. */
  map(frame: Frame): Frame;
  /** Sends a recorded frame. If it is a request, `onAnswer` hears the client's answer. */
  say(traffic: Traffic, onAnswer: (answer: Frame) => void): void;
  /** Sends a frame of the fake's. */
  relay(frame: Frame): void;
  reply(reply: Frame, request: Frame, source: Source): void;
  learnIds(pairs: [fakes: string, recorded: string][]): void;
  warn(text: string): void;
}

/** A question for the user, as the recording and the fake each ask it. */
interface Question {
  recorded: Frame;
  fakes?: Frame;
  isShown?: boolean;
  answer?: Frame;
}

const subjectOf = ({ method, params }: Frame): unknown => params?.toolName ?? method;
const verdictOf = ({ result }: Frame): string =>
  `the answer "${result?.decision ?? result?.action ?? "deny"}"`;
const isCue = ({ kind }: TrackStep): boolean => kind === "answer" || kind === "intervention";
const isAlike = (recorded: Frame, live: Frame): boolean =>
  recorded.method === live.method &&
  recorded.params?.type === live.params?.type &&
  new Bindings().match(promptOf(recorded), promptOf(live));

export class TurnPlayer {
  /** While it plays, the fake's frames about the session are muted. */
  isPlaying = true;
  readonly #turn: Turn;
  readonly #session: PlayedSession;
  readonly #outlet: Outlet;
  readonly #asks = new Map<unknown, Question>();
  /** The cues that the client has not given yet. */
  readonly #cues: Set<TrackStep>;
  /** For each recorded request that the client has made and is owed a reply to: its own, and the fake's reply. */
  readonly #owed = new Map<Frame | undefined, { live: Frame; fakes: Frame }>();
  readonly #fakeFrames: Frame[] = [];
  readonly #fakeAsks = new Set<unknown>();
  /** What the fake must still show before its turn is over. */
  readonly #awaited = new Set<"end" | "release">();
  readonly #changes = new EventEmitter();
  #cursor = 0;
  #wasStopped = false;

  constructor(turn: Turn, session: PlayedSession, outlet: Outlet) {
    this.#turn = turn;
    this.#session = session;
    this.#outlet = outlet;
    this.#cues = new Set(turn.steps.filter(isCue));
    for (const { kind, frame } of turn.steps) {
      if (kind === "say" && asksUser(frame)) this.#asks.set(askKey(frame), { recorded: frame });
    }
  }

  /** Starts the fake's turn, and resolves to its reply to the prompt. */
  async promptFake(live: Frame): Promise<Frame> {
    const { fake } = this.#outlet;
    const params = { sessionId: this.#session.id, deliveryKind: "desktop-continuous" };
    if (!(await fake.call({ method: "session/subscribe", params })).error) this.#awaited.add("end");
    if (live.method === "session/send") this.#awaited.add("release");
    const fakes = await fake.call(live);
    if (fakes.error) this.#awaited.clear();
    this.#owed.set(this.#turn.request, { live, fakes });
    return fakes;
  }

  /** Plays up to the next cue, or to the end. */
  async play(): Promise<void> {
    const { steps, request, reply } = this.#turn;
    if (!reply) this.#reply(request);
    if (this.#wasStopped && this.#isFakeOver) this.#cues.clear();
    // Before the client hears of the end, so that it finds the fake idle and the turn stored.
    if (this.isPlaying && this.#cues.size === 0) await this.#finishFake();
    for (let step = steps[this.#cursor]; step && this.isPlaying; step = steps[++this.#cursor]) {
      if (this.#cues.has(step)) return;
      this.#take(step);
    }
    this.#end();
  }

  /** Takes a frame of the fake's that the client is not to hear. */
  mute(frame: Frame): void {
    this.#fakeFrames.push(frame);
    for (const event of eventsIn(frame)) this.#session.hide(event);
    if (eventsIn(frame).some(endsTurn)) this.#awaited.delete("end");
    if (releasesLock(frame)) this.#awaited.delete("release");
    if (isRequest(frame) && !this.#fakeAsks.has(askKey(frame))) this.#pair(frame);
    this.#changes.emit("change");
    if (this.#wasStopped && this.#isFakeOver) this.#outlet.enqueue(() => this.play());
  }

  /** Takes a stop or further input. Resolves to false if the fake is to answer it. */
  async intervene(live: Frame): Promise<boolean> {
    const [next] = this.#cues;
    const isDue = next?.kind === "intervention";
    const cue = isDue && [...this.#cues].find(({ frame }) => isAlike(frame, live));
    // One way to stop stands for another. The fake knows whether it works on this build.
    const isAwaitedStop = isStop(live) && (this.#wasStopped || (isDue && isStop(next.frame)));
    this.#wasStopped ||= isAwaitedStop;
    // The recording runs ahead of the fake, which a stop before its turn's start would miss.
    if (isAwaitedStop && this.#awaited.has("end"))
      await this.#until(() => this.#fakeFrames.flatMap(eventsIn).some(startsTurn));
    if (!cue) {
      if (!isAwaitedStop) await this.#handOver(callName(live));
      return false;
    }
    this.#cues.delete(cue);
    this.#owed.set(cue.frame, { live, fakes: await this.#outlet.fake.call(live) });
    await this.play();
    return true;
  }

  /** Learns which of the fake's ids stand for which recorded ones. */
  learnIds(...moreFrames: Frame[]): void {
    this.#outlet.learnIds(pairIds(summarise([...this.#fakeFrames, ...moreFrames]), this.#turn.summary));
  }

  get #isFakeOver(): boolean {
    return this.#awaited.size === 0;
  }

  #take(step: TrackStep): void {
    const { frame } = step;
    if (step.kind === "say") {
      const ask = asksUser(frame) ? this.#asks.get(askKey(frame)) : undefined;
      // A question is repeated only while it is open.
      if (ask?.answer) return;
      if (ask) ask.isShown = true;
      this.#outlet.say(
        step.traffic,
        (answer) => ask && this.#outlet.enqueue(() => this.#hearAnswer(ask, answer)),
      );
    } else if (step.kind === "poll") this.#session.notePoll(step.request, this.#outlet.map(frame));
    else if (step.kind === "reply") this.#reply(step.request, frame);
    else this.#session.forgetPolls();
  }

  #reply(request: Frame | undefined, recorded?: Frame): void {
    const owed = this.#owed.get(request);
    if (!owed) return;
    this.#owed.delete(request);
    const { live, fakes } = owed;
    if (recorded && live.method === request?.method)
      this.#outlet.reply(this.#outlet.map(recorded), live, "recording");
    else this.#outlet.reply(fakes, live, "fake");
  }

  async #hearAnswer(ask: Question, answer: Frame): Promise<void> {
    if (ask.answer) return;
    const cues = [...this.#cues];
    const cue = cues.find((step) => step.kind === "answer" && askKey(step.ask) === askKey(ask.recorded));
    const isAsRecorded = cue && cues[0]?.kind === "answer" && verdictOf(cue.frame) === verdictOf(answer);
    if (this.isPlaying && !isAsRecorded && !this.#wasStopped) await this.#handOver(verdictOf(answer));
    if (cue) this.#cues.delete(cue);
    ask.answer = answer;
    this.#answerFake(ask);
    await this.play();
  }

  /** Finds the recorded question that the fake is asking. Any other request is answered for the client. */
  #pair(frame: Frame): void {
    const { fake } = this.#outlet;
    this.#fakeAsks.add(askKey(frame));
    const ask = [...this.#asks.values()].find(
      ({ recorded, fakes }) => !fakes && subjectOf(recorded) === subjectOf(frame),
    );
    if (ask) this.#answerFake(Object.assign(ask, { fakes: frame }));
    else if (frame.method === "interaction/requestPermission") {
      const toolName = String(frame.params?.toolName);
      const isAllowed = !WRITING_TOOL.test(toolName) && !wasRefused(this.#turn.summary, toolName);
      fake.send({ id: frame.id, result: { decision: isAllowed ? "allow" : "deny" } });
    } else fake.send(plainAnswer(frame));
  }

  /** A question that is still open when no cue is left is refused. */
  #answerFake({ fakes, answer }: Question): void {
    const given = answer ?? (this.#cues.size === 0 && fakes && plainAnswer(fakes));
    if (fakes && given) this.#outlet.fake.send({ ...given, id: fakes.id });
  }

  async #until(condition: () => boolean): Promise<void> {
    const signal = AbortSignal.timeout(CATCH_UP_MS);
    while (!condition() && !signal.aborted) await once(this.#changes, "change", { signal }).catch(() => {});
  }

  /** Learns the fake's ids. Where it pushes no events, what it has done must be asked for. */
  async #readFake(): Promise<void> {
    const { fake } = this.#outlet;
    const params = { sessionId: this.#session.id };
    if (this.#fakeFrames.some((frame) => eventsIn(frame).length > 0)) return this.learnIds();
    const events = eventsIn(await fake.call({ method: "session/events", params }));
    for (const event of events) this.#session.hide(event);
    const own = events.slice(events.findLastIndex(startsTurn));
    this.learnIds(
      own.length > 0 ? { result: { events: own } } : await fake.call({ method: "session/read", params }),
    );
  }

  async #finishFake(): Promise<void> {
    const { fake } = this.#outlet;
    for (const ask of this.#asks.values()) if (!ask.answer) this.#answerFake(ask);
    if (this.#turn.summary.outcome !== "cancelled") await this.#until(() => this.#isFakeOver);
    if (!this.#isFakeOver) {
      for (const stop of stopRequests(this.#session.id)) await fake.call(stop);
      await this.#until(() => this.#isFakeOver);
    }
    await this.#readFake();
  }

  /** Lets the fake go on with the turn. If it has none left, the rest of the recording is played. */
  async #handOver(actual: string): Promise<void> {
    const [cue] = this.#cues;
    const expected = cue?.kind === "answer" ? verdictOf(cue.frame) : cue && callName(cue.frame);
    this.#outlet.warn(`${LEFT_RECORDING} at line ${cue?.line}. Expected ${expected}, got ${actual}.`);
    const asks = [...this.#asks.values()];
    await this.#until(() => this.#isFakeOver || asks.every((ask) => !ask.isShown || ask.answer || ask.fakes));
    if (this.#isFakeOver) {
      this.#cues.clear();
      return this.play();
    }
    await this.#readFake();
    this.#session.leaveRecording();
    this.#end();
    for (const { isShown, fakes } of asks) if (fakes && !isShown) this.#outlet.relay(fakes);
  }

  #end(): void {
    for (const request of this.#owed.keys()) this.#reply(request);
    this.isPlaying = false;
  }
}
