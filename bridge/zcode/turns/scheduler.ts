import { setTimeout as sleep } from "node:timers/promises";
import { Alarm, unlessAborted } from "../../wire/waiting.ts";
import type { Link, LockChange, LockHolder } from "../client/link.ts";
import { hasKind, Unloaded, ZCodeError } from "../errors.ts";
import { type PromptPart, promptText } from "../vocabulary.ts";
import type { Follower } from "./follower.ts";
import type { Turns } from "./turns.ts";

/** ZCode frees its lock only after a turn's last event and some storage work. */
const LOCK_RELEASE_MS = 1_000;
const LOCK_RETRY_MS = 250;
const LOCK_RETRIES = 240;
/** ZCode may answer a goal or a compaction first, and take the lock a moment later. */
const LATE_START_MS = 2_000;

/** Starts a session's work when ZCode's prompt lock allows it, and so that each turn has a clear cause. */
export class Scheduler {
  /** By a call. The end of a prompt can be read after the next call was sent. */
  private lastLockChange: LockChange | undefined;
  private readonly link: Link;
  private readonly turns: Turns;
  private readonly released = new Alarm();
  private isLocked = false;
  private isStopping = false;
  /** Settles when the calls that prompts wait for are done. */
  private calls: Promise<unknown> = Promise.resolve();

  constructor(link: Link, turns: Turns) {
    this.link = link;
    this.turns = turns;
  }

  lockChanged(change: LockChange, holder: LockHolder): void {
    if (holder === "call") this.lastLockChange = change;
    if (change !== "taken") {
      this.release();
      return;
    }
    this.isLocked = true;
    this.released.reset();
  }

  release(): void {
    this.isLocked = false;
    this.released.ring();
  }

  /** Resolves once the prompt's turn has started or ended, or with false if the signal aborted while it waited. */
  send(id: string, parts: PromptPart[], signal: AbortSignal): Promise<boolean> {
    return this.start(id, promptText(parts), signal, () => this.link.send(parts, id));
  }

  /** As `send`, by any call that starts a turn with these words. `cut` names where it cuts the history. */
  async start(
    id: string,
    words: string,
    signal: AbortSignal,
    call: () => Promise<unknown>,
    cut?: { anchor: string | undefined },
  ): Promise<boolean> {
    const { turns } = this;
    const input = /^\/[\w:-]+(\s|$)/.test(words) ? "command" : "words";
    for (let retries = 0; ; ) {
      await unlessAborted(
        signal,
        this.calls.then(() => turns.awaitOver()).then(() => this.calls),
      );
      if (this.isLocked) await this.released.sleep(LOCK_RELEASE_MS);
      if (signal.aborted) return false;
      if (turns.isAnchorStale) {
        await turns.readAnchor();
        continue;
      }
      const turn = turns.expect(id, input, "prompt", cut);
      turn.isCompaction = /^\/compact(\s|$)/.test(words);
      const queuedAs = turns.queuedAs(turn);
      try {
        await call();
        turn.accept();
        await this.refuseIfParked(turn, await queuedAs);
        return true;
      } catch (error) {
        turn.end(error as Error);
        if (!hasKind(error, "busy") || retries++ === LOCK_RETRIES) throw error;
        await this.released.sleep(LOCK_RETRY_MS);
      }
    }
  }

  /**
   * ZCode's own turns hold no lock, and a prompt that meets one is accepted, queued and never started.
   * This takes such a prompt back, and rejects as the lock would have.
   */
  private async refuseIfParked(turn: Follower, itemId: string | undefined): Promise<void> {
    if (!itemId || !(await this.link.inputs.unpark(turn.id, itemId))) return;
    const busy = new ZCodeError("busy", "ZCode is still working. Wait for it, or stop it.");
    this.turns.takeBack(turn, busy);
    // The lock is released at once, and so cannot pace the next attempt.
    await sleep(LOCK_RETRY_MS);
    throw busy;
  }

  /** Waits until a finished turn has let go of the lock. It does not wait for a running turn. */
  async awaitRelease(): Promise<void> {
    if (this.isLocked && !this.turns.isRunning) await this.released.sleep(LOCK_RELEASE_MS);
  }

  /** Runs work that changes history. Prompts wait for it, or its turn could be taken for theirs. */
  async betweenPrompts<T>(work: () => Promise<T>): Promise<T> {
    await this.awaitRelease();
    this.turns.isAnchorStale = true;
    const done = work().finally(() => {
      this.turns.isAnchorStale = true;
    });
    this.holdPrompts(done);
    return done;
  }

  holdPrompts(until: Promise<unknown>): void {
    this.calls = Promise.allSettled([this.calls, until]).then(() => {});
  }

  /**
   * Makes a call that may leave ZCode working, and waits for that work, which may start late.
   * Rejects if the work fails, and stops it if the signal aborts.
   */
  async runToIdle<T>(
    call: () => Promise<T>,
    startsWork: (reply: T) => boolean,
    signal: AbortSignal,
  ): Promise<T> {
    const started: Follower[] = [];
    const reply = await this.betweenPrompts(async () => {
      const { ofCalls } = this.turns;
      ofCalls.add(started);
      const answer = await this.callAndWait(call, startsWork, started, signal).finally(() =>
        ofCalls.delete(started),
      );
      if (!signal.aborted) return answer;
      if (started.some((turn) => this.turns.all.includes(turn))) for (const turn of started) turn.stop();
      else this.stopBetweenTurns();
      return answer;
    });
    const failure = started.find((turn) => turn.failure)?.failure;
    // The call has had its effect, so it must not be repeated.
    if (failure) throw failure instanceof Unloaded ? new ZCodeError("crash", failure.message) : failure;
    if (started.length === 0 && this.lastLockChange === "failed" && !signal.aborted) {
      throw new ZCodeError("unknown", "ZCode could not do it, and gave no reason.");
    }
    return reply;
  }

  /** Stops a goal that is between two of its turns. Stopping one of those turns stops it too. */
  stopGoal(): void {
    const { all, hasActiveGoal } = this.turns;
    if (hasActiveGoal && !all.some(({ isAccepted }) => isAccepted)) this.stopBetweenTurns();
  }

  /** Prompts wait for the stop, or it could end one of them. */
  private stopBetweenTurns(): void {
    if (this.isStopping || !this.link.isOpen) return;
    this.isStopping = true;
    this.holdPrompts(
      this.link.stop().finally(() => {
        this.isStopping = false;
      }),
    );
  }

  private async callAndWait<T>(
    call: () => Promise<T>,
    startsWork: (reply: T) => boolean,
    started: Follower[],
    signal: AbortSignal,
  ): Promise<T> {
    const { link, turns } = this;
    let wasLocked = false;
    this.lastLockChange = undefined;
    const reply = await call();
    const deadline = performance.now() + (startsWork(reply) ? LATE_START_MS : 0);
    while (link.isOpen && !signal.aborted) {
      await unlessAborted(signal, turns.awaitOver());
      const isLocked = await link.isLocked();
      wasLocked ||= isLocked;
      const hasStarted =
        wasLocked || started.length > 0 || this.lastLockChange || performance.now() >= deadline;
      if (!isLocked && !turns.isRunning && hasStarted) break;
      await this.released.sleep(LOCK_RETRY_MS);
    }
    return reply;
  }

  /** Opens a turn for work that a call has begun, on a build that pushes no event to announce it. */
  followCall(): void {
    if (this.link.feed.source === "pushed" || this.turns.isRunning) return;
    const turn = this.turns.adopt();
    if (this.lastLockChange) turn.lockChanged(this.lastLockChange, "call");
  }
}
