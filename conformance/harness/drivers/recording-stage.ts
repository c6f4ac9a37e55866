import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Json, Launch, Message, Party } from "../../model/transcript.ts";
import { processPeer, streamPeer } from "./peer.ts";
import type { Recorder } from "./recorder.ts";
import type { Silence } from "./silence.ts";
import { type LaunchOptions, type Peer, type Stage, Stopped } from "./stage.ts";

const POLL_MS = 10;
const SILENCE_POLL_MS = 100;
/** How long a bridge may take to end a ZCode that it has given up on. */
const ABANDON_MS = 5000;

/** The stage of one scenario. It owns every process and timer that the scenario starts. */
export class RecordingStage implements Stage {
  readonly home: string;
  readonly workspace: string;
  readonly env: Stage["env"];
  readonly commands: Stage["commands"];
  readonly methods: string[];
  model: Stage["model"] = {};
  readonly notes: Record<string, Json> = {};
  readonly secrets: string[] = [];
  leftOut?: string;
  /** The `when` of each turn that this ZCode cannot play. */
  unplayable: string[] = [];
  /** Set if a bridge gave up on a hang. Its error is not judged, since other plays stop before it comes. */
  framesToJudge?: number;
  readonly #recorder: Recorder;
  readonly #patienceMs: number;
  readonly #silence?: Silence;
  /** Until each has exited. */
  readonly #peers = new Map<Peer, Party>();
  readonly #timers = new Set<NodeJS.Timeout>();
  #isOver = false;

  constructor(
    recorder: Recorder,
    patienceMs: number,
    setting: Pick<Stage, "home" | "workspace" | "env" | "commands" | "methods">,
    silence?: Silence,
  ) {
    this.#silence = silence;
    this.#recorder = recorder;
    this.#patienceMs = patienceMs;
    this.home = setting.home;
    this.workspace = setting.workspace;
    this.env = setting.env;
    this.commands = setting.commands;
    this.methods = setting.methods;
  }

  get frames(): readonly Frame[] {
    return this.#recorder.frames;
  }

  launch(command: string[], { party = "bridge", cwd = this.workspace, env }: LaunchOptions = {}): Peer {
    // A branch of a scenario that has stopped may still be running.
    if (this.#isOver) throw new Stopped("the scenario is over");
    const args = party === "zcode" ? command.slice(this.commands.zcode.length) : command;
    const options = {
      cwd,
      env: { ...this.env, ...(party === "bridge" && this.commands.setting?.env), ...env },
    };
    return this.#keep(party, processPeer(this.#recorder, { party, args, stderr: "" }, command, options));
  }

  attach(input: Writable, output: Readable): Peer {
    const launch: Launch = { party: "bridge", args: [], stderr: "" };
    return this.#keep("bridge", streamPeer(this.#recorder, launch, input, output));
  }

  record(from: Party, to: Party, message: Message, link = 0): void {
    this.#recorder.record(from, to, link, { message });
  }

  note(name: string, value: Json): void {
    this.notes[name] = value;
  }

  canPlay(prompt: string): boolean {
    const isUnplayable = this.unplayable.includes(prompt);
    if (isUnplayable) this.leftOut = "needs a turn that only the fake can play";
    return !isUnplayable;
  }

  plant(secret: string): void {
    this.secrets.push(secret);
  }

  wait<T>(what: string, promise: Promise<T>, { isSlow = false } = {}): Promise<T> {
    if (this.#isOver) return promise;
    const since = this.#recorder.now;
    const timers: NodeJS.Timeout[] = [];
    const outcome = new Promise<T>((resolve, reject) => {
      const expire = (reason: string): void => {
        this.note("waitRanOut", true);
        reject(Object.assign(new Stopped(reason), { silentSince: (since + this.#recorder.now) / 2 }));
      };
      // The words are the same whichever scenario waits a hang out, so that equal runs give equal reports.
      const hang = `no ${what}, and nothing more happens`;
      const timeOut = (): void =>
        expire(this.#silence?.confirm() ? hang : `no ${what} in ${this.#patienceMs / 1000} s`);
      const listen = (): unknown => this.#mayGiveUp(what, since) && expire(hang);
      timers.push(setTimeout(timeOut, this.#patienceMs));
      if (this.#silence && !isSlow) timers.push(setInterval(listen, SILENCE_POLL_MS));
      const end = async (value: T): Promise<void> => {
        if (!(await this.#wasAbandoned(what))) return resolve(value);
        this.framesToJudge = this.#silence?.framesInSilence;
        timeOut();
      };
      promise.then(this.#silence ? end : resolve, reject);
    });
    for (const timer of timers) this.#timers.add(timer);
    return outcome.finally(() => {
      timers.forEach(clearTimeout);
      this.#silence?.acquit(what);
    });
  }

  async frame(what: string, matches: (frame: Frame) => boolean): Promise<Frame> {
    const { frames, tap } = this.#recorder;
    let isWanted = true;
    const search = async (): Promise<Frame> => {
      for (let next = 0; isWanted && !this.#isOver; await sleep(POLL_MS)) {
        tap?.drain();
        const frame = frames.slice(next).find(matches);
        if (frame) return frame;
        next = frames.length;
      }
      // Nobody waits for it any more.
      return new Promise(() => {});
    };
    try {
      return await this.wait(what, search());
    } finally {
      isWanted = false;
    }
  }

  /** Ends the bridges' input, and names the processes that have not exited in time. */
  async leave(): Promise<string[]> {
    const bridges = (): Peer[] =>
      [...this.#peers].flatMap(([peer, party]) => (party === "bridge" ? peer : []));
    const running = (): string[] => [
      ...bridges().map(() => "the bridge"),
      ...this.#recorder.runningZCodes().map(({ args }) => ["zcode", ...args.slice(0, 1)].join(" ")),
    ];
    for (const peer of bridges()) peer.end();
    const since = this.#recorder.now;
    // Where no other scenario can confirm it, a bridge that never exits costs this wait in each one.
    const deadline = since + this.#patienceMs / (this.#silence ? 1 : 3);
    while (running().length > 0 && !this.#mayGiveUp("exit", since)) {
      if (this.#recorder.now > deadline) {
        this.#silence?.confirm();
        break;
      }
      await sleep(POLL_MS);
    }
    return running();
  }

  /** Kills whatever still runs. */
  async clear(): Promise<void> {
    this.#isOver = true;
    for (const timer of this.#timers) clearTimeout(timer);
    const peers = [...this.#peers.keys()];
    for (const peer of peers) peer.kill("SIGKILL");
    await Promise.all(peers.map((peer) => peer.exited));
    this.#recorder.close();
  }

  /**
   * Whether the wait for `what` ended because the bridge's own time-out ran out, and it ended a silent ZCode.
   * That is a hang. Taken for a pause, it would cost that time-out in every prompt of every scenario.
   */
  async #wasAbandoned(what: string): Promise<boolean> {
    const recorder = this.#recorder;
    for (const deadline = recorder.now + ABANDON_MS; recorder.now < deadline; await sleep(POLL_MS)) {
      const debtors = this.#silence?.debtors(what, recorder) ?? [];
      if (debtors.length === 0 || this.#isOver) return false;
      const running = recorder.runningZCodes();
      // A ZCode may have answered just before its exit, in the frames that were read only now.
      if (this.#silence?.debtors(what, recorder).some((one) => !one.quit && !running.includes(one)))
        return true;
    }
    return false;
  }

  #mayGiveUp(what: string, since: number): boolean {
    this.#recorder.tap?.drain();
    return this.#silence?.mayGiveUp(what, this.#recorder, since) ?? false;
  }

  #keep(party: Party, peer: Peer): Peer {
    this.#peers.set(peer, party);
    void peer.exited.then(() => this.#peers.delete(peer));
    return peer;
  }
}
