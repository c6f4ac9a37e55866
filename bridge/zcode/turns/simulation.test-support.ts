// Plays a random user against `step` and the model of ZCode, and notes all that `step` gives out.
import type { ConversationEvent } from "../conversation.ts";
import { ZCodeError } from "../errors.ts";
import type { Effect } from "./effect.ts";
import type { Input, UntimedInput } from "./input.ts";
import { type Build, ModelZCode, World } from "./model.test-support.ts";
import { initialState, NEVER, openTurn, type State } from "./state.ts";
import type { Step } from "./step.ts";

const BUSY = new ZCodeError("busy", "A prompt is already running.");
const ACTIONS = 12;
const LIMIT_MS = 600_000;
/** More inputs than this in one run mean that `step` goes round in circles. */
const MAX_INPUTS = 20_000;

/** A prompt, steer or call of the user's. */
export interface Job {
  kind: "prompt" | "steer" | "call";
  /** When the user first cancelled after giving it. */
  stoppedAt?: number;
  sendsAfterStop: number;
  results: (boolean | Error)[];
}

/** Makes a change of the value throw. What is frozen already is not visited again. */
export function freeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || value instanceof Error || Object.isFrozen(value))
    return value;
  for (const key in value) freeze(value[key]);
  return Object.freeze(value);
}

export class Simulation {
  readonly build: Build;
  readonly zcode: ModelZCode;
  readonly jobs = new Map<string, Job>();
  readonly events: ConversationEvent[] = [];
  readonly inputs: Input[] = [];
  state: State;
  /** Everything came to rest within the time limit. */
  readonly cameToRest: boolean;
  private readonly world: World;
  private readonly step: (state: State, input: Input) => Step;
  private readonly lagMs: number;
  private timers = 0;

  constructor(seed: number, step: Simulation["step"]) {
    const world = new World(seed);
    const source = world.pick("pushed", "pushed", "pushed", "pushed", "events", "snapshots");
    this.world = world;
    this.step = step;
    this.lagMs = world.pick(0, 1, 7, 30);
    this.build = {
      source,
      hasQueue: source === "pushed" && world.random() < 0.7,
      isQueueHeld: world.random() < 0.2,
      loss: world.pick(0, 0, 0.02, 0.1),
      noticeMs: world.pick(0, 0, 300, 1500, 4000),
      stops: world.random() < 0.05 ? "none" : world.pick("any", "started"),
    };
    this.zcode = new ModelZCode(world, this.build, (report) =>
      world.after(this.lagMs, () => this.feed(report)),
    );
    this.state = initialState({ stallMs: 120_000, idPrefix: "own" }, { messages: [], hasActiveGoal: false });
    this.feed({ type: "opened", source });
    this.actLater(ACTIONS);
    this.cameToRest = world.run(LIMIT_MS);
  }

  private actLater(left: number): void {
    if (left === 0) return;
    this.world.after(this.world.pick(0, 5, 40, 150, 400, 2000), () => {
      this.act(`input${this.jobs.size}`);
      this.actLater(left - 1);
    });
  }

  private act(id: string): void {
    const { world, zcode, build } = this;
    const roll = world.random();
    const give = (kind: Job["kind"], command: UntimedInput): void => {
      this.jobs.set(id, { kind, sendsAfterStop: 0, results: [] });
      this.feed(command);
    };
    if (roll < 0.35) give("prompt", { type: "prompt", id, words: id });
    else if (roll < 0.6) build.source === "pushed" && give("steer", { type: "steer", id, words: id });
    else if (roll < 0.72) this.cancel();
    else if (roll < 0.85) zcode.reportTask();
    else if (roll < 0.95) zcode.changeSetting();
    else if (roll < 0.99) give("call", { type: "call", id, kind: "compaction" });
    else this.close(new ZCodeError("crash", "ZCode exited."));
    // A cancel that follows closely meets the job on its way.
    if (this.jobs.has(id) && world.random() < 0.15)
      world.after(world.pick(0, this.lagMs, 3 * this.lagMs), () => this.cancel());
  }

  /** As the core does, it stops each job that waits and each turn that it knows. */
  private cancel(): void {
    const running = new Set<string>();
    for (const event of this.events) {
      if (event.type === "turn-started") running.add(event.turn);
      if (event.type === "turn-ended") running.delete(event.turn);
      if (event.type === "turn-ended" && event.next) running.add(event.next);
    }
    // The last job goes first, since the end of one lets the next one start.
    for (const [id, job] of [...this.jobs].reverse()) {
      if (job.kind !== "steer" && job.results.length === 0) this.feed({ type: "stop", id });
    }
    for (const id of running) this.feed({ type: "stop", id });
    for (const job of this.jobs.values()) job.stoppedAt ??= this.world.now;
  }

  private close(reason: Error): void {
    this.zcode.unload();
    this.feed({ type: "closed", reason });
  }

  private feed(untimed: UntimedInput): void {
    const isReport = ["event", "gap", "revision", "closed"].includes(untimed.type);
    if (isReport && this.state.closedBy) return;
    const input = { ...untimed, at: this.world.now };
    if (this.inputs.push(input) > MAX_INPUTS) throw new Error("step does not come to rest");
    const { state, events, effects } = this.step(this.state, input);
    this.state = state;
    this.events.push(...events);
    for (const effect of effects) this.run(effect);
  }

  /** Sends a request. `serve` runs in ZCode, and gives the inputs of its reply. */
  private request(serve: () => UntimedInput[], ifClosed: (error: Error) => UntimedInput[]): void {
    const { world, zcode, lagMs } = this;
    world.after(lagMs, () => {
      const replies = zcode.isLoaded ? serve() : undefined;
      world.after(lagMs, () => {
        const error = this.state.closedBy;
        for (const reply of error || !replies ? ifClosed(error ?? new Error("Unloaded")) : replies)
          this.feed(reply);
      });
    });
  }

  /** A request whose failure is told by the same input as its success. */
  private ask(serve: () => UntimedInput, otherwise: UntimedInput): void {
    this.request(
      () => [serve()],
      () => [otherwise],
    );
  }

  private run(effect: Effect): void {
    const { zcode, world } = this;
    switch (effect.type) {
      case "timer": {
        const timer = ++this.timers;
        const fire = (): unknown =>
          timer === this.timers && this.feed({ type: "timer", isPaused: false, othersWork: false });
        if (effect.at !== NEVER) world.after(effect.at - world.now, fire);
        break;
      }
      case "settle":
        this.jobs.get(effect.id)?.results.push(effect.result);
        break;
      case "send":
        this.send(effect.id);
        break;
      case "poll":
        this.poll(effect);
        break;
      case "read-anchor":
        this.request(
          () => [{ type: "anchor-read", messageId: zcode.lastMessageId }],
          (error) => [{ type: "anchor-failed", error }],
        );
        break;
      case "probe-lock": {
        const reply = { type: "lock-probed", id: effect.id, isLocked: false } as const;
        this.ask(() => ({ ...reply, isLocked: zcode.holdsLock }), reply);
        break;
      }
      case "stop":
        this.ask(
          () => {
            zcode.stop();
            return { type: "stop-answered", canStop: true };
          },
          { type: "stop-answered", canStop: false },
        );
        break;
      case "unload":
      case "restart":
        world.after(this.lagMs, () => this.close(effect.reason));
        break;
      case "unpark": {
        const reply = { type: "unparked", turn: effect.turn, isRemoved: false } as const;
        this.ask(() => ({ ...reply, isRemoved: zcode.remove(effect.itemId, effect.turn) }), reply);
        break;
      }
      case "start-queued":
        world.after(this.lagMs, () => zcode.startQueued(effect.itemId));
        break;
      case "withdraw":
        this.ask(
          () => {
            zcode.remove(effect.itemId);
            return { type: "withdrawn" };
          },
          { type: "withdrawn" },
        );
    }
  }

  private send(id: string): void {
    const { zcode } = this;
    const job = this.jobs.get(id) as Job;
    if (job.stoppedAt !== undefined) job.sendsAfterStop++;
    if (job.kind === "steer") {
      const reply = { type: "steer-answered", id, receipt: undefined } as const;
      this.ask(() => ({ ...reply, receipt: zcode.steer(id) }), reply);
    } else if (job.kind === "prompt") {
      this.request(
        () => [
          zcode.send(id) ? { type: "prompt-accepted", id } : { type: "prompt-refused", id, error: BUSY },
        ],
        (error) => [{ type: "prompt-refused", id, error }],
      );
    } else {
      this.request(
        () => [
          zcode.compact()
            ? { type: "call-answered", id, startsWork: true }
            : { type: "call-refused", id, error: BUSY },
        ],
        (error) => [{ type: "call-refused", id, error }],
      );
    }
  }

  private poll({ turn, anchor, wantsSnapshot }: Extract<Effect, { type: "poll" }>): void {
    const { zcode } = this;
    this.request(
      () => [
        ...(this.build.source === "events" ? zcode.poll() : []),
        ...(wantsSnapshot && openTurn(this.state, turn)
          ? [{ type: "snapshot", turn, snapshot: zcode.read(anchor) } as const]
          : []),
        { type: "polled", turn },
      ],
      (error) => [{ type: "polled", turn, error }],
    );
  }
}
