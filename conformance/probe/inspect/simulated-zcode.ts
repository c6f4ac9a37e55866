// One process of the fake, run here on a virtual clock, so that what it sends never depends on the machine's load.

import { PassThrough } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";
import { createClock } from "@sinonjs/fake-timers";
import {
  askKey,
  asksUser,
  type Entry,
  type Frame,
  frameOf,
  isRequest,
  type Launch,
  lineOf,
  onTraffic,
  plainAnswer,
  type RecordedProcess,
  runProgram,
  type Traffic,
} from "../../../fake-zcode/index.ts";
import { RpcClient } from "../../harness/drivers/rpc.ts";

/** In virtual time. It covers ZCode's waits within a turn, but none of its time-outs. */
const SETTLE_MS = 1500;
/** In virtual time. It is longer than ZCode ever waits for its client before it replies. */
const REPLY_MS = 200_000;
/** Between two timers, the fake never lets this many turns of the event loop pass without output. */
const QUIET_TICKS = 4;

export type Setting = Pick<Launch, "build" | "script" | "env" | "cwd">;

export class SimulatedZCode {
  /** All the traffic so far. */
  readonly process: RecordedProcess;
  readonly #program: ReturnType<typeof runProgram>;
  readonly #stdin = new PassThrough();
  readonly #clock = createClock();
  readonly #rpc = new RpcClient<Frame>((request) => this.send(request));
  readonly #answers: Map<unknown, Frame>;
  readonly #seenAsks = new Set<unknown>();
  readonly #openAsks: Frame[] = [];

  /** @param answers By method, the answer to each request of the fake's that is not for the user. */
  constructor(setting: Setting, args: string[], answers = new Map<unknown, Frame>()) {
    this.process = { args, entries: [] };
    this.#answers = answers;
    const streams = { stdin: this.#stdin, stdout: new PassThrough(), stderr: new PassThrough().resume() };
    onTraffic(streams.stdout, (traffic) => this.#receive(frameOf(traffic)));
    this.#program = runProgram({ ...setting, ...streams, args, clock: this.#clock });
  }

  send(traffic: Traffic): void {
    this.#record({ client: traffic });
    this.#stdin.write(lineOf(traffic));
  }

  /** Resolves to the reply, or to an empty frame if there is none. */
  async call(request: Frame): Promise<Frame> {
    let reply: Frame | undefined;
    void this.#rpc.request(request).then((frame) => (reply = frame));
    await this.#advance(REPLY_MS, () => reply !== undefined);
    return reply ?? {};
  }

  /** Lets the fake do all that it can do without its client. */
  settle(): Promise<void> {
    return this.#advance(SETTLE_MS, () => false);
  }

  /** The fake's next question for the user, once it has settled. */
  async nextAsk(): Promise<Frame | undefined> {
    if (this.#openAsks.length === 0) await this.settle();
    return this.#openAsks.shift();
  }

  async end(): Promise<RecordedProcess> {
    await this.settle();
    this.#program.kill("SIGKILL");
    await this.#program.exited;
    return this.process;
  }

  /** Fires the fake's timers one by one, each after the work of the last is done. */
  async #advance(ms: number, isDone: () => boolean): Promise<void> {
    const { entries } = this.process;
    const end = this.#clock.now + ms;
    const limit = this.#clock.setTimeout(() => {}, ms);
    for (let quiet = 0; !isDone() && this.#clock.now < end; ) {
      const heard = entries.length;
      await nextTick();
      quiet = entries.length === heard ? quiet + 1 : 0;
      if (quiet < QUIET_TICKS || isDone()) continue;
      this.#clock.next();
      quiet = 0;
    }
    this.#clock.clearTimeout(limit);
  }

  #record(entry: Entry): void {
    this.process.entries.push({ ...entry, line: this.process.entries.length + 1 });
  }

  #receive(frame: Frame): void {
    if (asksUser(frame) && this.#seenAsks.has(askKey(frame))) return;
    this.#record({ zcode: frame });
    this.#rpc.receive(frame);
    if (asksUser(frame)) {
      this.#seenAsks.add(askKey(frame));
      this.#openAsks.push(frame);
    } else if (isRequest(frame))
      this.send({ ...(this.#answers.get(frame.method) ?? plainAnswer(frame)), id: frame.id });
  }
}
