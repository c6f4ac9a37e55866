import { NEEDS_DESKTOP } from "../zcode/backend.ts";
import type { Link, LockChange } from "../zcode/link.ts";
import { isUnavailable } from "../zcode/sessions.ts";
import type { Snapshot } from "../zcode/snapshot.ts";
import type { Content, Outcome, TurnError, TurnResult, ZCodeEvent } from "../zcode/vocabulary.ts";
import { Failure, turnFailure } from "./failure.ts";
import { halt } from "./halt.ts";
import { type Landmarks, messagesOfTurn, outcomeOf, usageOf } from "./turn-reading.ts";
import { type Stage, TurnView } from "./turn-view.ts";
import { Alarm, deferred, within } from "./waiting.ts";

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 500;
/** Silence after which a snapshot is read, in case the turn's end was lost. */
const QUIET_MS = 5_000;
/** How long stored messages may lag behind an idle status. */
const LAG_MS = 2_000;
/** How long a session may stay idle after it accepted a prompt. */
const START_MS = 30_000;
/** How long a cancel waits to learn the true end of the tools that are running. */
const TOOL_END_MS = 500;

export interface TurnSetting {
  link: Link;
  stage: Stage;
  /** 0 is no limit. */
  stallMs: number;
  /** The last message known from before this turn. */
  anchor: string | undefined;
  /** Absent from a turn that ZCode started by itself. */
  prompt?: { inputId: string; isCommand: boolean };
  sawContext(used: number, size?: number): void;
  sawSnapshot(snapshot: Snapshot): void;
  /** Loads the session again, with default settings. */
  reload(): Promise<Snapshot>;
  onEnd(): void;
}

/** Follows one turn to its end, by events while they are whole and by snapshots when they are not. */
export class Turn {
  id: string | undefined;
  accepted = false;
  started = false;
  ended = false;
  /** Otherwise it may have left messages that come after `lastMessageId`. */
  endedCleanly = false;
  lastMessageId: string | undefined;
  needsDesktop = false;
  /** The provider's answer to the last model request, if it refused. */
  refusal: TurnError | undefined;
  /** Requests that wait for the user, during which silence is no stall. */
  openAsks = 0;
  readonly view: TurnView;
  readonly prompt: TurnSetting["prompt"];
  /** Aborts once nobody wants the turn's output or questions any more. */
  readonly moot = new AbortController();
  private readonly setting: TurnSetting;
  private readonly replied = deferred<TurnResult | Error>();
  private readonly began = deferred();
  private readonly finished = deferred();
  private readonly alarm = new Alarm();
  private readonly landmarks: Landmarks;
  private hasReplied = false;
  private fromSnapshots: boolean;
  private sawContext = false;
  private wasBusy = false;
  private release: LockChange | undefined;
  private outcome: Outcome | undefined;
  private pulse: string | undefined;
  private idleSince: number | undefined;
  private lastSignOfLife = performance.now();
  private lastRead = 0;
  private stallTimer: NodeJS.Timeout | undefined;

  constructor(setting: TurnSetting) {
    this.setting = setting;
    this.prompt = setting.prompt;
    this.landmarks = { anchor: setting.anchor, prompted: setting.prompt?.isCommand === false };
    this.view = new TurnView(setting.stage, true);
    this.fromSnapshots = setting.link.feed.source === "snapshots";
  }

  /** What to tell the caller. After a cancel it comes sooner than `over`. */
  get reply(): Promise<TurnResult | Error> {
    return this.replied.promise;
  }

  /** ZCode's work on the turn has ended. */
  get over(): Promise<void> {
    return this.finished.promise;
  }

  /** ZCode is at work on the turn, or no longer is. */
  get begun(): Promise<void> {
    return this.began.promise;
  }

  /** Call once ZCode has taken the turn on. */
  follow(): void {
    this.accepted = true;
    if (this.ended) return;
    this.touch();
    if (this.moot.signal.aborted) void halt(this.setting.link, this.over);
    else if (this.setting.stallMs > 0) this.watchForStall();
    void this.watch();
  }

  touch(): void {
    this.lastSignOfLife = performance.now();
  }

  /** Call for the turn's first event, whichever that is. */
  recognise(id: string | undefined): void {
    this.id = id;
    this.started = true;
    this.began.resolve();
  }

  start(id: string | undefined, firstMessageId: string | undefined): void {
    this.landmarks.first = firstMessageId;
    this.recognise(id);
    // What was lost before the start was not this turn's.
    if (this.view.isEmpty) this.fromSnapshots = false;
    // A stop that came before the start may have found nothing to stop.
    if (this.moot.signal.aborted && this.accepted) this.setting.link.stop().catch(() => {});
  }

  show(content: Content): void {
    if (this.fromSnapshots || this.hasReplied) return;
    if (content.type !== "tool") this.lastMessageId = content.messageId ?? this.lastMessageId;
    if (content.type === "tool" || !this.moot.signal.aborted) this.view.show(content);
  }

  /** A model request succeeded, and left the context this full. */
  responded(used: number, size?: number): void {
    this.refusal = undefined;
    this.context(used, size);
  }

  loseEvents(): void {
    this.fromSnapshots = true;
    this.alarm.ring();
  }

  /** A session runs one turn at a time, so when the next one starts, this one's end was lost. */
  overtake(nextMessageId: string | undefined): void {
    this.landmarks.next ??= nextMessageId;
    this.loseEvents();
  }

  lockChanged(change: LockChange): void {
    // One build lets go of the lock before the turn has even started.
    const isEarly = change === "completed" && !this.started && this.setting.link.feed.source === "pushed";
    this.release = change === "taken" || (isEarly && !this.prompt?.isCommand) ? undefined : change;
    if (this.release) this.alarm.ring();
  }

  finish({ outcome, response, modelRequests = 1 }: Extract<ZCodeEvent, { type: "turn-ended" }>): void {
    this.outcome = outcome;
    if (isSuccess(outcome)) {
      // A command's answer, for one, is not streamed.
      if (this.prompt && !this.view.hasText) this.show({ type: "text", text: response });
      const { usage } = outcome;
      // The usage is a sum, so it is the context's fill only if there was one request.
      if (usage && modelRequests === 1 && !this.sawContext)
        this.context(usage.inputTokens + usage.outputTokens);
      this.fromSnapshots ||= this.view.hasOpenCalls;
    }
    const lacksContext = isSuccess(outcome) && modelRequests > 1 && !this.sawContext;
    if (!this.hasReplied && (this.fromSnapshots || lacksContext)) this.alarm.ring();
    else this.end(outcome);
  }

  cancel(): void {
    if (!this.abandon()) return;
    const reply = (): void => this.answer({ stopReason: "cancelled" });
    if (this.view.hasOpenCalls) void within(TOOL_END_MS, this.over).then(reply);
    else reply();
  }

  /** For when ZCode is no longer working on the turn. */
  end(outcome: Outcome | Error): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.stallTimer);
    this.endedCleanly = !this.moot.signal.aborted && isSuccess(outcome);
    if (this.moot.signal.aborted) this.answer({ stopReason: "cancelled" });
    else if (outcome instanceof Error || "stopReason" in outcome) this.answer(outcome);
    else
      this.answer(
        this.needsDesktop
          ? new Failure("auth", NEEDS_DESKTOP)
          : turnFailure({ retryAfterSeconds: this.refusal?.retryAfterSeconds, ...outcome.error }),
      );
    this.moot.abort();
    this.alarm.ring();
    this.setting.onEnd();
    this.began.resolve();
    this.finished.resolve();
  }

  /** Brings the view up to date, where events are not pushed. */
  async catchUp(): Promise<void> {
    const { link, anchor, stallMs } = this.setting;
    const isPolled = link.feed.source === "events";
    if (isPolled) await link.feed.poll();
    const quietFor = performance.now() - Math.max(this.lastSignOfLife, this.lastRead);
    const isQuiet = this.openAsks === 0 && quietFor >= quietMs(stallMs);
    if (this.ended || !(this.fromSnapshots || this.release || this.outcome || isQuiet)) return;
    const snapshot = await link.read(anchor);
    this.lastRead = performance.now();
    // Events are the better witness, so hear those that came before the snapshot.
    if (isPolled) await link.feed.poll();
    if (!this.ended) this.reconcile(snapshot);
  }

  private context(used: number, size?: number): void {
    this.sawContext = true;
    if (!this.hasReplied) this.setting.sawContext(used, size);
  }

  private async watch(): Promise<void> {
    const { link, stallMs } = this.setting;
    for (let pause = FIRST_POLL_MS; !this.ended; ) {
      const isPolling = link.feed.source !== "pushed" || this.fromSnapshots || this.release !== undefined;
      const before = this.lastSignOfLife;
      await this.alarm.sleep(Math.min(isPolling ? pause : QUIET_MS, quietMs(stallMs)));
      try {
        if (!this.ended && !link.backend.paused) await this.catchUp();
      } catch (error) {
        if (isUnavailable(error)) await this.finishFromStorage(error as Error);
        else if (this.outcome && !this.fromSnapshots) this.end(this.outcome);
        else if (link.feed.source !== "pushed" || this.fromSnapshots) this.giveUp(error as Error);
      }
      pause = this.lastSignOfLife === before ? Math.min(pause * 2, SLOWEST_POLL_MS) : 2 * FIRST_POLL_MS;
    }
  }

  /** ZCode unloaded the session before the turn's end was read. What it stored tells the rest. */
  private async finishFromStorage(unloaded: Error): Promise<void> {
    const snapshot = await this.setting.reload().catch(() => undefined);
    this.fromSnapshots = true;
    this.idleSince = Number.NEGATIVE_INFINITY;
    if (snapshot && !this.ended) this.reconcile(snapshot, false);
    this.setting.link.drop(unloaded);
  }

  private reconcile(snapshot: Snapshot, hasOwnSettings = true): void {
    if (this.pulse !== undefined && snapshot.pulse !== this.pulse) this.touch();
    this.pulse = snapshot.pulse;
    const { messages, overtaken } = messagesOfTurn(snapshot.messages, this.landmarks);
    this.wasBusy ||= snapshot.busy;
    const isIdle = !snapshot.busy || overtaken;
    this.idleSince = isIdle ? (this.idleSince ?? performance.now()) : undefined;
    const outcome = isIdle ? this.conclude(snapshot, messages) : undefined;
    if ((this.fromSnapshots || (outcome && !this.outcome)) && !this.hasReplied) this.view.catchUp(messages);
    if (!outcome) return;
    const { used, size } = snapshot.context;
    if (used) this.context(used, size);
    if (hasOwnSettings) this.setting.sawSnapshot(snapshot);
    this.lastMessageId = messages.at(-1)?.id;
    this.end(outcome);
  }

  /** How the turn of an idle session ended. Undefined if it may not have. */
  private conclude(snapshot: Snapshot, messages: Snapshot["messages"]): Outcome | undefined {
    const idleFor = performance.now() - (this.idleSince ?? 0);
    const stored = outcomeOf(messages);
    const failure = (message: string): Outcome => ({
      error: snapshot.lastError ?? this.refusal ?? { message },
    });
    if (this.outcome) {
      const awaitsMessages = this.fromSnapshots && isSuccess(this.outcome) && !stored;
      return awaitsMessages && idleFor < LAG_MS ? undefined : this.outcome;
    }
    if (this.release === "cancelled" || (this.release && this.moot.signal.aborted))
      return { stopReason: "cancelled" };
    if (stored && (this.release !== "failed" || "error" in stored)) return stored;
    if (this.release === "failed") return failure("The turn failed, and ZCode gave no reason.");
    if (!this.release && !this.wasBusy && !this.started && messages.length === 0) {
      return idleFor < START_MS
        ? undefined
        : failure("ZCode accepted the prompt but never started the turn.");
    }
    const hasFailed = this.started && snapshot.lastError !== undefined;
    if (idleFor < LAG_MS || !(this.release || this.fromSnapshots || hasFailed)) return undefined;
    const last = messages.at(-1);
    const mayBeSilent = this.prompt?.isCommand !== false;
    return mayBeSilent || (this.release && last?.role === "assistant" && last.finished)
      ? { stopReason: "end_turn", usage: usageOf(messages) }
      : failure("The turn ended without an answer, and ZCode gave no reason.");
  }

  private watchForStall(): void {
    const { stallMs, link } = this.setting;
    if (this.openAsks > 0 || link.backend.paused) this.touch();
    const left = stallMs - (performance.now() - this.lastSignOfLife);
    if (left > 0) {
      this.stallTimer = setTimeout(() => this.watchForStall(), left);
      return;
    }
    const message = `ZCode showed no sign of life for ${stallMs / 1000} s, so the turn was stopped. ZCODE_BRIDGE_STALL_TIMEOUT sets that limit.`;
    this.giveUp(new Failure("timeout", message));
  }

  private giveUp(error: Error): void {
    if (this.abandon()) this.answer(error);
  }

  private abandon(): boolean {
    if (this.moot.signal.aborted) return false;
    // The stop goes out first, or the refusal of an open request would let the model go on.
    if (this.accepted) void halt(this.setting.link, this.over);
    this.moot.abort();
    return true;
  }

  private answer(reply: TurnResult | Error): void {
    if (this.hasReplied) return;
    const wasCancelled = "stopReason" in reply && reply.stopReason === "cancelled";
    this.view.failOpenCalls(wasCancelled ? "Cancelled." : "The turn ended before this tool did.");
    this.hasReplied = true;
    if (this.prompt) this.setting.stage.holdForReply();
    this.replied.resolve(reply);
  }
}

function isSuccess(outcome: Outcome | Error): outcome is TurnResult {
  return "stopReason" in outcome && outcome.stopReason === "end_turn";
}

function quietMs(stallMs: number): number {
  return Math.min(QUIET_MS, stallMs / 4 || QUIET_MS);
}
