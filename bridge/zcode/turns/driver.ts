// Feeds `step` with inputs, and runs its effects. Every decision about a turn is made in `step`.
import { randomUUID } from "node:crypto";
import { OVER } from "../../wire/waiting.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent, TurnId } from "../conversation.ts";
import { isSuccess } from "./conclusion.ts";
import type { Effect, News } from "./effect.ts";
import type { Input, PromptCommand, Reply, SteerReceipt, UntimedInput } from "./input.ts";
import { perform, poll, type RequestContext } from "./perform.ts";
import { needsSnapshot } from "./polling.ts";
import {
  type CallKind,
  currentTurn,
  initialState,
  isOpen,
  isWanted,
  NEVER,
  openTurn,
  type State,
  type Turn,
} from "./state.ts";
import { step } from "./step.ts";

/** What the driver needs of its session. */
export interface DriverContext extends Omit<RequestContext, "dispatch" | "isOpen"> {
  /** 0 is no limit. */
  stallMs: number;
  emit(event: ConversationEvent): void;
  tell(news: News): void;
}

/** A turn, as a request that waits for the user sees it. */
export interface TurnHandle {
  readonly id: TurnId;
  /** Aborts once the turn is over or told to stop. */
  readonly signal: AbortSignal;
}

/** A prompt, call or steer whose caller waits. */
interface PendingJob {
  send(isEscaped: boolean): Promise<Reply>;
  settle(result: boolean | Error): void;
}

/** The reason with which the signal of a turn that succeeded aborts. */
const SUCCEEDED = new DOMException("The turn has succeeded.", "AbortError");

export class TurnDriver {
  state: State;
  private readonly client: SessionClient;
  private readonly context: DriverContext;
  private readonly requests: RequestContext;
  /** The input that is being handled, then those that its effects and events have caused. */
  private readonly inputs: Input[] = [];
  private readonly jobs = new Map<string, PendingJob>();
  /** Made at first need, since few turns ask anything. */
  private readonly controllers = new Map<TurnId, AbortController>();
  private readonly waiters = new Set<() => void>();
  private timer: NodeJS.Timeout | undefined;

  constructor(context: DriverContext, loaded: Snapshot) {
    this.context = context;
    this.client = context.client;
    this.state = initialState({ stallMs: context.stallMs, idPrefix: randomUUID() }, loaded);
    this.requests = {
      ...context,
      dispatch: (reply) => this.dispatch(reply),
      isOpen: (id) => openTurn(this.state, id) !== undefined,
    };
  }

  get isRunning(): boolean {
    return this.state.turns.length > 0;
  }

  dispatch(untimed: UntimedInput): void {
    const input = untimed as Input;
    input.at = performance.now();
    if (this.inputs.push(input) > 1) return;
    try {
      for (const next of this.inputs) {
        const { state, effects, events } = step(this.state, next);
        this.state = state;
        for (const effect of effects) this.run(effect);
        for (const event of events) this.context.emit(event);
      }
    } finally {
      this.inputs.length = 0;
    }
    if (this.waiters.size > 0) for (const check of this.waiters) check();
  }

  /**
   * Starts a turn by `send`, which gives the prompt's id in ZCode's queue if ZCode starts it from there.
   * Resolves once the turn has started or ended, or with false if the signal aborted while it waited.
   */
  prompt(
    prompt: Omit<PromptCommand, "type">,
    signal: AbortSignal,
    send: (isEscaped: boolean) => Promise<string | undefined>,
  ): Promise<boolean> {
    const { id } = prompt;
    return this.submit({ type: "prompt", ...prompt }, signal, (isEscaped) =>
      send(isEscaped).then(
        (itemId) => ({ type: "prompt-accepted", id, itemId }),
        (error) => ({ type: "prompt-refused", id, error }),
      ),
    );
  }

  /** Makes a call that changes the history, once a finished turn has freed the lock. Prompts wait for it. */
  async edit<T>(call: () => Promise<T>): Promise<T> {
    return (await this.work("edit", call, () => false)) as T;
  }

  /**
   * Makes a call that may leave ZCode working, and waits for that work. Rejects if the work fails, and
   * stops it if the signal aborts. Undefined if the signal aborted before the call was made.
   */
  async work<T>(
    kind: CallKind,
    call: () => Promise<T>,
    startsWork: (reply: T) => boolean,
    signal?: AbortSignal,
  ): Promise<T | undefined> {
    const id = randomUUID();
    let reply: T | undefined;
    await this.submit({ type: "call", id, kind }, signal, async () => {
      try {
        reply = await call();
        return { type: "call-answered", id, startsWork: startsWork(reply) };
      } catch (error) {
        return { type: "call-refused", id, error: error as Error };
      }
    });
    return reply;
  }

  /**
   * Adds words to the running turn by `send`, which gets their id and a check that they are still wanted.
   * Undefined if the turn ended or was stopped before they could be sent.
   */
  async steer<T extends { receipt?: SteerReceipt }>(
    words: string,
    send: (id: string, isStillWanted: () => boolean) => Promise<T>,
  ): Promise<T | undefined> {
    const id = randomUUID();
    const isStillWanted = (): boolean =>
      this.state.steers.some((each) => each.id === id && each.phase.is === "sent");
    let answer: Promise<T> | undefined;
    await this.submit({ type: "steer", id, words }, undefined, async () => {
      answer = send(id, isStillWanted);
      return { type: "steer-answered", id, receipt: (await answer.catch(() => undefined))?.receipt };
    });
    return answer;
  }

  /** Resolves once ZCode has answered the stop, or the turn is over. */
  stop(id: TurnId): Promise<void> {
    this.dispatch({ type: "stop", id });
    return this.until((state) => {
      const phase = openTurn(state, id)?.phase;
      return !phase || (phase.is === "stopping" && state.cleanups === 0);
    });
  }

  /** The turn that has made a request. What the model said before it asked is passed on first. */
  async askingTurn(): Promise<TurnHandle | undefined> {
    const oldest = this.state.turns.find(isOpen);
    const before = oldest && this.handleOf(oldest.id);
    if (oldest) await this.catchUp(oldest).catch(() => {});
    const current = currentTurn(this.state);
    if (current) return this.handleOf(current.id);
    // A request of a turn that was cut short meanwhile must be refused. Any other is of background work.
    return before?.signal.reason === SUCCEEDED ? undefined : before;
  }

  private async catchUp(turn: Turn): Promise<void> {
    const wantsSnapshot = needsSnapshot(turn);
    await poll(this.requests, { turn: turn.id, anchor: turn.landmarks.anchor, wantsSnapshot });
    // The polled events may have shown that only a snapshot tells the rest.
    const polled = openTurn(this.state, turn.id);
    if (!wantsSnapshot && polled && needsSnapshot(polled)) await this.catchUp(polled);
  }

  /** Resolves once the state meets the condition. */
  until(condition: (state: State) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!condition(this.state)) return;
        this.waiters.delete(check);
        resolve();
      };
      this.waiters.add(check);
      check();
    });
  }

  awaitOver(): Promise<void> {
    return this.until(({ turns }) => turns.length === 0);
  }

  /** Waits until a finished turn has freed the lock. It does not wait for a running turn. */
  awaitRelease(): Promise<void> {
    return this.until(({ lock }) => lock.is !== "releasing");
  }

  private submit(
    command: UntimedInput & { id: string },
    signal: AbortSignal | undefined,
    send: PendingJob["send"],
  ): Promise<boolean> {
    if (signal?.aborted) return Promise.resolve(false);
    const { id } = command;
    return new Promise((resolve, reject) => {
      const stop = (): void => this.dispatch({ type: "stop", id });
      const settle = (result: boolean | Error): void => {
        this.jobs.delete(id);
        signal?.removeEventListener("abort", stop);
        if (result instanceof Error) reject(result);
        else resolve(result);
      };
      this.jobs.set(id, { send, settle });
      signal?.addEventListener("abort", stop);
      this.dispatch(command);
    });
  }

  private handleOf(id: TurnId): TurnHandle {
    const turn = openTurn(this.state, id);
    if (!turn || !isWanted(turn)) return { id, signal: AbortSignal.abort(OVER) };
    const controller = this.controllers.get(id) ?? new AbortController();
    this.controllers.set(id, controller);
    return { id, signal: controller.signal };
  }

  private run(effect: Effect): void {
    switch (effect.type) {
      case "timer":
        this.setTimer(effect.at);
        break;
      case "send":
        void this.jobs
          .get(effect.id)
          ?.send(effect.isEscaped === true)
          .then((reply) => this.dispatch(reply));
        break;
      case "settle":
        this.jobs.get(effect.id)?.settle(effect.result);
        break;
      case "stopping":
      case "over":
        this.context.tell(effect);
        this.controllers
          .get(effect.turn)
          ?.abort(effect.type === "over" && isSuccess(effect.outcome) ? SUCCEEDED : OVER);
        this.controllers.delete(effect.turn);
        break;
      case "responded":
      case "last-snapshot":
        this.context.tell(effect);
        break;
      default:
        void perform(this.requests, effect);
    }
  }

  private setTimer(at: number): void {
    clearTimeout(this.timer);
    if (at === NEVER) return;
    const fire = (): void => {
      const { paused, listeners } = this.client.backend;
      const othersWork = [...listeners.values()].some((listener) => listener.isWorking());
      clearTimeout(this.timer);
      this.dispatch({ type: "timer", isPaused: paused, othersWork });
    };
    const waitMs = at - performance.now();
    // What is due now still waits for the other frames of the present read, which may make it needless.
    if (waitMs > 0) this.timer = setTimeout(fire, Math.ceil(waitMs));
    else queueMicrotask(fire);
  }
}
