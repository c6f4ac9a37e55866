import { deferred, OVER } from "../../wire/waiting.ts";
import type { DecodedEvent, Outcome, TurnEnd, TurnStart } from "../client/events.ts";
import type { Link, LockChange, LockHolder } from "../client/link.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent, TurnCause, TurnId } from "../conversation.ts";
import { hasKind, TurnFailed, Unloaded, ZCodeError } from "../errors.ts";
import type { Content, Notice, TurnResult } from "../vocabulary.ts";
import {
  conclude,
  type Evidence,
  isSuccess,
  type Landmarks,
  mayYetStart,
  messagesOfTurn,
} from "./conclusion.ts";
import { Delivered } from "./delivered.ts";
import type { Meter } from "./meter.ts";
import { type PolledTurn, Poller } from "./poller.ts";
import { StallTimer } from "./stall-timer.ts";
import { forceStop } from "./stop.ts";

const NEEDS_DESKTOP =
  "This provider signs each request through the ZCode desktop app (a login or a captcha), which a bridge cannot do. Add a provider with an API key in ZCode's settings and select one of its models.";

/** What a follower needs of its session. */
export interface FollowerContext {
  link: Link;
  /** 0 is no limit. */
  stallMs: number;
  emit(event: ConversationEvent): void;
  meter: Meter;
  /** Sees each snapshot that is read while the turn runs. */
  sawSnapshot(snapshot: Snapshot, turn: Follower): void;
  /** Sees the snapshot that shows the turn's end. */
  sawLastSnapshot(snapshot: Snapshot): void;
  stopping(): void;
  /** Any of the session's requests waits for the user, so silence is no stall. */
  isAwaitingUser(): boolean;
  /** Loads the session again, with default settings. */
  reload(): Promise<Snapshot>;
}

interface Origin extends Pick<Evidence, "input">, Pick<Landmarks, "anchor"> {
  id: TurnId;
  cause: TurnCause;
  /** It is a new prompt. One that is replayed may turn out to be a goal. */
  isSent: boolean;
}

/** Follows one turn to its end: by events while they are whole, and by snapshots when they are not. */
export class Follower implements PolledTurn {
  readonly id: TurnId;
  readonly input: Evidence["input"];
  readonly evidence: Evidence;
  readonly landmarks: Landmarks;
  readonly poller: Poller;
  readonly delivered = new Delivered((content) => this.pass(content));
  readonly stall = new StallTimer();
  zcodeId: string | undefined;
  lastMessageId: string | undefined;
  /** ZCode has taken the turn on. */
  isAccepted = false;
  /** The provider asked for what only the desktop app can give. */
  needsDesktop = false;
  /** Its model requests are for a summary, so their tokens say nothing of the context's fill. */
  isCompaction = false;
  /** Nobody wants its words. */
  isMuted = false;
  /** Its latest event was text or thought. */
  isInText = false;
  /** Its own requests that wait for the user. */
  openRequests = 0;
  /** Why it failed, once the end is announced. */
  failure: Error | undefined;
  private readonly cause: TurnCause;
  private readonly isSent: boolean;
  private readonly context: FollowerContext;
  private readonly onOver: () => void;
  private readonly starting = deferred();
  private readonly ending = deferred();
  private isAbandoned = false;
  /** Made at first need, since few turns ask anything. */
  private abandoned: AbortController | undefined;
  /** Set once ZCode's work on the turn has ended. */
  private outcome: TurnResult | Error | undefined;
  /** The last of the turn's two framing events that was emitted. */
  private announced: "turn-started" | "turn-ended" | undefined;
  /** The next turn began after its closing event, so a busy session says nothing of this one. */
  private isFollowed = false;
  private sawContext = false;
  private sawCompaction = false;
  private readonly lastRead: { progressMark?: string; idleSince?: number } = {};

  constructor(context: FollowerContext, { id, cause, isSent, input, anchor }: Origin, onOver: () => void) {
    this.context = context;
    this.id = id;
    this.cause = cause;
    this.isSent = isSent;
    this.input = input;
    this.onOver = onOver;
    this.landmarks = { anchor, prompted: input === "words", isCommand: input === "command" && isSent };
    const fromSnapshots = context.link.feed.source === "snapshots";
    this.evidence = { input, started: false, wasBusy: false, stopping: false, fromSnapshots };
    this.poller = new Poller(this, context.link, context.stallMs);
  }

  /** Aborts once the turn is over or told to stop. */
  get signal(): AbortSignal {
    if (this.isAbandoned) return AbortSignal.abort(OVER);
    this.abandoned ??= new AbortController();
    return this.abandoned.signal;
  }

  get isWanted(): boolean {
    return !this.isAbandoned;
  }

  get wasStopped(): boolean {
    return this.evidence.stopping;
  }

  get isStarted(): boolean {
    return this.evidence.started;
  }

  get isOver(): boolean {
    return this.outcome !== undefined;
  }

  get hasSucceeded(): boolean {
    return this.outcome !== undefined && isSuccess(this.outcome);
  }

  get startedOrOver(): Promise<void> {
    return this.starting.promise;
  }

  /** Resolves once ZCode's work on the turn has ended. */
  get over(): Promise<void> {
    return this.ending.promise;
  }

  /** Call once ZCode has taken the turn on. */
  accept(): void {
    const { stallMs } = this.context;
    this.isAccepted = true;
    this.announceStart();
    if (this.outcome) {
      this.announceEnd(this.outcome);
      return;
    }
    this.stall.touch();
    if (!this.isWanted) this.forceStop();
    else if (stallMs > 0) this.watchForStall();
    void this.poller.run();
  }

  /** Call for the turn's first event, whichever that is. */
  identify(zcodeId: string | undefined): void {
    this.zcodeId = zcodeId;
    this.evidence.started = true;
    this.lastRead.idleSince = undefined;
    this.starting.resolve();
  }

  start(zcodeId: string | undefined, { messageId, isCompaction }: TurnStart): void {
    this.landmarks.first = messageId;
    this.isCompaction ||= isCompaction;
    this.identify(zcodeId);
    // What was lost before the start was not this turn's.
    if (this.delivered.isEmpty) this.evidence.fromSnapshots = false;
    // A stop that came before the start may have found nothing to stop.
    if (!this.isWanted && this.isAccepted) this.context.link.stop().catch(() => {});
  }

  hear(event: DecodedEvent): void {
    this.isInText = event.type === "text" || event.type === "thought";
    switch (event.type) {
      case "text":
      case "thought":
      case "tool":
        this.stream(event);
        break;
      case "responded":
        this.evidence.requestError = undefined;
        this.measure(event.used, event.size);
        break;
      case "notice":
        this.pass(event);
        break;
      case "compaction":
        this.sawCompaction = true;
        this.emit({ ...event, turn: this.id });
        break;
      case "discarded":
        this.delivered.discard(event.messageId ?? this.lastMessageId, event.callIds);
        break;
      case "request-failed":
        this.evidence.requestError = event.error;
        break;
      case "turn-ended":
        this.finish(event);
    }
  }

  /** Emits one of the turn's events, unless its end was announced. */
  emit(event: ConversationEvent): void {
    this.announceStart();
    if (this.announced !== "turn-ended") this.context.emit(event);
  }

  loseEvents(): void {
    this.evidence.fromSnapshots = true;
    this.poller.wake();
  }

  /** A session runs one turn at a time, so when the next one starts, this one's end was heard or lost. */
  overtake(nextMessageId: string | undefined): void {
    this.landmarks.next ??= nextMessageId;
    if (this.evidence.reported && !this.evidence.fromSnapshots) this.isFollowed = true;
    else this.evidence.fromSnapshots = true;
    this.poller.wake();
  }

  lockChanged(change: LockChange, holder: LockHolder): void {
    if (holder === "call" && this.isSent) return;
    // One build lets go of the lock before the turn has even started.
    const isEarly = change === "completed" && !this.isStarted && this.context.link.feed.source === "pushed";
    this.evidence.release = change === "taken" || (isEarly && this.input !== "command") ? undefined : change;
    if (this.evidence.release) this.poller.wake();
  }

  stop(): void {
    if (!this.isWanted) return;
    this.evidence.stopping = true;
    // The stop goes out first, or the refusal of an open request would let the model go on.
    if (this.isAccepted) this.forceStop();
    this.context.stopping();
    this.abandon();
  }

  /** Call once ZCode no longer works on the turn. */
  end(outcome: Outcome | Error): void {
    if (this.outcome) return;
    this.outcome = this.isWanted ? this.explain(outcome) : { stopReason: "cancelled" };
    this.stall.stop();
    if (this.isCompaction && this.hasSucceeded && !this.sawCompaction)
      this.emit({ type: "compaction", turn: this.id, compaction: { id: this.id, status: "completed" } });
    // The caller learns of a prompt that ZCode refused from `send`, and may send it again.
    // A short turn can end in the very read that accepts it.
    if (this.isAccepted || this.evidence.reported) this.announceEnd(this.outcome);
    this.abandon();
    this.poller.wake();
    this.onOver();
    this.starting.resolve();
    this.ending.resolve();
  }

  /** Takes from a snapshot what events did not tell, the turn's end included. */
  reconcile(snapshot: Snapshot, hasOwnSettings = true): void {
    const { evidence, lastRead } = this;
    const { busy, progressMark, lastError } = snapshot;
    if (progressMark !== (lastRead.progressMark ?? progressMark)) this.stall.touch();
    lastRead.progressMark = progressMark;
    evidence.wasBusy ||= busy;
    this.context.sawSnapshot(snapshot, this);
    if (this.zcodeId && snapshot.activeTurnId === this.zcodeId) {
      this.landmarks.latest = snapshot.messages.findLast(({ kind }) => kind !== "marker")?.id;
    }
    const { messages, overtaken } = messagesOfTurn(snapshot.messages, this.landmarks);
    const now = performance.now();
    lastRead.idleSince = !busy || overtaken || this.isFollowed ? (lastRead.idleSince ?? now) : undefined;
    const outcome =
      lastRead.idleSince === undefined
        ? undefined
        : conclude(evidence, { messages, lastError, idleForMs: now - lastRead.idleSince });
    // A compaction says nothing, and has no first message by which to tell it from a later turn.
    const lacksContent = evidence.fromSnapshots || (outcome && !evidence.reported);
    if (lacksContent && !this.isCompaction) this.delivered.catchUp(messages);
    if (!outcome) return;
    if ("error" in outcome && this.isWanted && mayYetStart(evidence, messages)) {
      this.giveUp(new TurnFailed(outcome.error));
      return;
    }
    if (hasOwnSettings) this.context.sawLastSnapshot(snapshot);
    if (this.isWanted) this.context.meter.read(snapshot.context);
    this.lastMessageId = messages.at(-1)?.id;
    this.end(outcome);
  }

  async readFailed(error: Error): Promise<void> {
    const { reported, fromSnapshots } = this.evidence;
    if (hasKind(error, "not_found")) await this.finishFromStorage(error);
    else if (reported && !fromSnapshots) this.end(reported);
    else if (this.context.link.feed.source !== "pushed" || fromSnapshots) this.giveUp(error);
  }

  private abandon(): void {
    this.isAbandoned = true;
    this.abandoned?.abort(OVER);
  }

  private forceStop(): void {
    void forceStop(this.context.link, this.over, this.context.emit);
  }

  private stream(content: Content): void {
    if (this.evidence.fromSnapshots) return;
    if (content.type !== "tool") this.lastMessageId = content.messageId ?? this.lastMessageId;
    this.delivered.add(content);
  }

  private pass(content: Content | Notice): void {
    if ((this.isMuted || !this.isWanted) && content.type !== "tool") return;
    this.emit(content.type === "notice" ? content : { type: "content", turn: this.id, content });
  }

  private measure(used: number, size?: number): void {
    if (this.isCompaction) return;
    this.sawContext = true;
    if (this.isWanted) this.context.meter.responded(used, size);
  }

  private finish({ outcome, response, modelRequests = 1 }: TurnEnd): void {
    const { evidence, delivered } = this;
    evidence.reported = outcome;
    if (isSuccess(outcome)) {
      // A command's answer, for one, is not streamed.
      if (this.input !== "none" && !delivered.hasText) this.stream({ type: "text", text: response });
      const { usage } = outcome;
      // The usage is a sum, so it is the context's fill only if there was one request.
      if (usage && modelRequests === 1 && !this.sawContext)
        this.measure(usage.inputTokens + usage.outputTokens);
      evidence.fromSnapshots ||= delivered.hasOpenCalls;
    }
    const lacksContext = isSuccess(outcome) && (modelRequests > 1 || this.isCompaction) && !this.sawContext;
    const needsSnapshot = this.isWanted
      ? evidence.fromSnapshots || lacksContext
      : evidence.fromSnapshots && delivered.hasOpenCalls;
    if (needsSnapshot) this.poller.wake();
    else this.end(outcome);
  }

  /** ZCode unloaded the session before the turn's end was read. What it stored tells the rest. */
  private async finishFromStorage({ message }: Error): Promise<void> {
    const { link, reload } = this.context;
    if (!link.isOpen) return;
    const snapshot = await reload().catch(() => undefined);
    this.evidence.fromSnapshots = true;
    this.lastRead.idleSince = Number.NEGATIVE_INFINITY;
    if (snapshot && !this.outcome) this.reconcile(snapshot, false);
    link.drop(new Unloaded("not_found", message));
  }

  private watchForStall(): void {
    const { link, stallMs } = this.context;
    const message = `ZCode showed no sign of life for ${stallMs / 1000} s, so the turn was stopped. ZCODE_BRIDGE_STALL_TIMEOUT sets that limit.`;
    this.stall.start(
      stallMs,
      () => this.context.isAwaitingUser() || link.backend.paused,
      () => this.giveUp(new ZCodeError("timeout", message)),
    );
  }

  /** Fails the turn now, and stops ZCode's work on it. */
  private giveUp(error: Error): void {
    if (!this.isWanted) return;
    this.stop();
    this.announceEnd(error);
  }

  private explain(outcome: Outcome | Error): TurnResult | Error {
    if (outcome instanceof Error || "stopReason" in outcome) return outcome;
    if (this.needsDesktop) return new ZCodeError("auth", NEEDS_DESKTOP);
    return new TurnFailed({
      retryAfterSeconds: this.evidence.requestError?.retryAfterSeconds,
      ...outcome.error,
    });
  }

  private announceStart(): void {
    if (this.announced) return;
    this.announced = "turn-started";
    this.context.emit({ type: "turn-started", turn: this.id, cause: this.cause });
  }

  private announceEnd(outcome: TurnResult | Error): void {
    if (outcome instanceof Error) this.failure ??= outcome;
    this.emit({ type: "turn-ended", turn: this.id, outcome });
    this.announced = "turn-ended";
  }
}
