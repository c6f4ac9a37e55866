import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { InnerFake } from "../../../fake-zcode/playback/inner-fake.ts";
import type { Bindings } from "../../../fake-zcode/replay/bindings.ts";
import { askKey, asksUser, isRequest, type Json, plainAnswer } from "../../../fake-zcode/replay/frames.ts";
import { isFrame, type RecordedProcess } from "../../../fake-zcode/replay/recording.ts";
import type { Launch } from "../../../fake-zcode/server/host.ts";

/** Shortens the fake's waits in a turn to less than the silence that shows it to be at rest. */
const TIME_SCALE = 0.1;
/** Counted in timers and not by the clock, so that a busy machine does not pass for silence. */
const QUIET_TICKS = 15;
const TICK_MS = 10;
const WORKSPACE_KEY = /^(workspace(Path|Key|Id)|cwd)$/;
const ID_KEY = /(Id|Epoch)$/;

export type Setting = Pick<Launch, "build" | "script" | "env" | "cwd">;

/** An id that a log's author has shortened is not found inside other texts, so its v4 topic is bound too. */
export function bindId(ids: Bindings, recorded: string, live: string): void {
  ids.bind(recorded, live);
  ids.bind(`conversation/${recorded}`, `conversation/${live}`, false);
}

/** One process of the fake, and the log's client played against it. */
export class Client {
  readonly process: RecordedProcess;
  readonly fake: InnerFake;
  readonly #cwd: string;
  readonly #ids: Bindings;
  /** What the log's client answered to each kind of request that is not for the user. */
  readonly #answers: Map<unknown, Json>;
  readonly #seenAsks = new Set<unknown>();
  readonly #openAsks: Json[] = [];
  #requestCount = 0;

  constructor(setting: Setting, args: string[], ids: Bindings, answers: Map<unknown, Json>) {
    this.process = { args, entries: [] };
    this.#cwd = setting.cwd;
    this.#ids = ids;
    this.#answers = answers;
    const launch = { ...setting, args, timeScale: TIME_SCALE, stderr: new PassThrough().resume() };
    this.fake = new InnerFake(launch, (frame) => this.#hear(frame));
  }

  /** Resolves to the reply, or to nothing if the fake has ended. */
  async call(recorded: Json): Promise<Json> {
    const request = { ...this.#localise(recorded), id: ++this.#requestCount };
    this.#note({ client: request });
    const replied = new Promise((resolve) =>
      this.fake.request(request, (reply) => {
        this.#note({ zcode: { ...reply, id: request.id } });
        resolve(reply);
      }),
    );
    return Promise.race([replied, this.fake.program.exited.then(() => ({}))]);
  }

  /** Sends what is not a well-formed request. */
  async send(traffic: Json): Promise<void> {
    this.#note({ client: traffic });
    this.fake.send(traffic);
  }

  async settle(): Promise<void> {
    const { entries } = this.process;
    for (let quiet = 0, heard = entries.length; quiet < QUIET_TICKS; heard = entries.length) {
      await sleep(TICK_MS);
      quiet = entries.length === heard ? quiet + 1 : 0;
    }
  }

  /** The fake's next question for the user, once it has come to rest. */
  async nextAsk(): Promise<Json> {
    if (this.#openAsks.length === 0) await this.settle();
    return this.#openAsks.shift();
  }

  /** Binds the ids of a recorded value to those in the same places of the fake's. */
  learn(recorded: Json, fakes: Json): void {
    for (const [key, value] of isFrame(recorded) && isFrame(fakes) ? Object.entries(recorded) : []) {
      const other = fakes[key];
      if (typeof value !== "string" || typeof other !== "string") this.learn(value, other);
      else if (ID_KEY.test(key) && value !== "unknown" && !/^(model|provider)Id$/.test(key))
        bindId(this.#ids, value, other);
    }
  }

  async end(): Promise<void> {
    this.fake.program.kill("SIGKILL");
    await this.fake.program.exited;
  }

  /** A log may name any folder, and the fake is to touch none but its own. */
  #localise(request: Json): Json {
    const inWorkspace = (key: string, value: unknown): unknown =>
      WORKSPACE_KEY.test(key) && typeof value === "string" ? this.#cwd : value;
    return JSON.parse(JSON.stringify(this.#ids.apply(request), inWorkspace));
  }

  #note(entry: { client: Json } | { zcode: Json }): void {
    this.process.entries.push({ ...entry, line: this.process.entries.length + 1 });
  }

  #hear(frame: Json): void {
    if (isRequest(frame) && this.#seenAsks.has(askKey(frame)) && asksUser(frame)) return;
    this.#note({ zcode: frame });
    if (!isRequest(frame)) return;
    this.#seenAsks.add(askKey(frame));
    if (asksUser(frame)) this.#openAsks.push(frame);
    else void this.send({ ...(this.#answers.get(frame.method) ?? plainAnswer(frame)), id: frame.id });
  }
}
