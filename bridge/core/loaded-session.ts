import { randomUUID } from "node:crypto";
import type { Backend } from "../zcode/backend.ts";
import type { Interaction } from "../zcode/interactions.ts";
import { Link, type LinkSink, type LockChange, promptText } from "../zcode/link.ts";
import { isBusy, isUnavailable } from "../zcode/sessions.ts";
import type { Snapshot } from "../zcode/snapshot.ts";
import type { Answer, Ask, PromptPart, Settings, TurnResult, ZCodeEvent } from "../zcode/vocabulary.ts";
import type { ToolCall } from "./events.ts";
import { Failure } from "./failure.ts";
import type { SettingsKeeper } from "./settings.ts";
import { Turn } from "./turn.ts";
import { type Stage, TurnView } from "./turn-view.ts";
import { Alarm, unlessAborted } from "./waiting.ts";

/** ZCode frees its lock only after a turn's last event and some storage work. */
const LOCK_RELEASE_MS = 1_000;
const LOCK_RETRY_MS = 250;
const LOCK_RETRIES = 240;
const PAST_TURNS_KEPT = 32;

export interface Owner {
  stage: Stage;
  settings: SettingsKeeper;
  stallMs: number;
  ask(ask: Ask, call: ToolCall, signal: AbortSignal): Promise<Answer | undefined>;
  failedUnasked(error: Error): void;
  resume(link: Link): Promise<Snapshot>;
}

/** A session while one ZCode process has it loaded: gives each event and request to its turn. */
export class LoadedSession implements LinkSink {
  readonly link: Link;
  /** ZCode stores a session once its first turn starts. */
  isStored: boolean;
  /** How the last work that held ZCode's lock ended. */
  lastRelease: LockChange | undefined;
  private readonly owner: Owner;
  private turns: Turn[] = [];
  private pastTurnIds: (string | undefined)[];
  /** By ZCode's request id: it repeats a request until one of the copies is answered. */
  private readonly answers = new Map<string, Promise<unknown>>();
  private readonly lockAlarm = new Alarm();
  private readonly unloaded = new AbortController();
  private chores: Promise<unknown> = Promise.resolve();
  private isLockTaken = false;
  private signsOfWork = 0;
  private lastMessageId: string | undefined;
  /** ZCode may have stored messages after the last one known. */
  private isHistoryStale = false;
  private contextSize: number | undefined;
  private title: string | undefined;

  constructor(backend: Backend, snapshot: Snapshot, owner: Owner) {
    this.link = new Link(backend, snapshot.sessionId, this);
    this.owner = owner;
    this.isStored = snapshot.messages.length > 0;
    this.lastMessageId = snapshot.messages.at(-1)?.id;
    this.contextSize = snapshot.context.size;
    this.title = snapshot.title;
    // A turn that outlived the session's close must not pass for the next prompt's.
    this.pastTurnIds = [snapshot.activeTurnId];
  }

  get isRunning(): boolean {
    return this.turns.length > 0;
  }

  /** ZCode has taken a turn on, and the bridge is still reading it. */
  get isFollowing(): boolean {
    return this.turns.some(({ accepted }) => accepted);
  }

  isWorking(): boolean {
    return this.turns.some((turn) => !turn.moot.signal.aborted);
  }

  /** The turn that is running now, once ZCode has started it: words sent sooner would miss it. */
  async steerableTurn(): Promise<Turn | undefined> {
    const turn = this.turns.find(({ moot }) => !moot.signal.aborted);
    if (turn && this.link.feed.source === "pushed") await turn.begun;
    return turn;
  }

  /** Resolves once ZCode has accepted the prompt, with undefined if it was cancelled before. */
  async send(
    parts: PromptPart[],
    cancelled: AbortSignal,
  ): Promise<{ reply: Promise<TurnResult | Error> } | undefined> {
    const prompt = { inputId: randomUUID(), isCommand: /^\/[\w:-]+(\s|$)/.test(promptText(parts)) };
    for (let retries = 0; ; ) {
      await unlessAborted(
        cancelled,
        this.chores.then(() => this.turnsOver()),
      );
      if (this.isLockTaken) await this.lockAlarm.sleep(LOCK_RELEASE_MS);
      if (cancelled.aborted) return undefined;
      if (this.isHistoryStale) {
        this.isHistoryStale = false;
        this.lastMessageId = await this.link.lastMessageId();
        continue;
      }
      const turn = this.open(prompt);
      const cancel = (): void => turn.cancel();
      cancelled.addEventListener("abort", cancel);
      try {
        await this.link.send(parts, prompt.inputId);
        turn.follow();
        return { reply: turn.reply };
      } catch (error) {
        cancelled.removeEventListener("abort", cancel);
        turn.end(error as Error);
        if (!isBusy(error) || retries++ === LOCK_RETRIES) throw error;
        await this.lockAlarm.sleep(LOCK_RETRY_MS);
      }
    }
  }

  cancel(): void {
    for (const turn of this.turns) turn.cancel();
  }

  async turnsOver(): Promise<void> {
    while (this.turns.length > 0) await Promise.all(this.turns.map((turn) => turn.over));
  }

  async abandonedTurnsOver(): Promise<void> {
    await Promise.all(this.turns.filter((turn) => turn.moot.signal.aborted).map((turn) => turn.over));
  }

  /** Waits until a finished turn has let go of ZCode's lock. A running one is left be. */
  async settled(): Promise<void> {
    if (this.isLockTaken && !this.isRunning) await this.lockAlarm.sleep(LOCK_RELEASE_MS);
  }

  /** Runs a call that may leave ZCode working, and waits for that work. It may begin late. */
  async outlast<T>(
    call: () => Promise<T>,
    startsWithinMs: (reply: T) => number,
    signal: AbortSignal,
  ): Promise<T> {
    const signsBefore = this.signsOfWork;
    this.lastRelease = undefined;
    const reply = await call();
    const deadline = performance.now() + startsWithinMs(reply);
    while (this.link.isOpen && !signal.aborted) {
      await unlessAborted(signal, this.turnsOver());
      const isLocked = await this.link.isLocked();
      if (isLocked) this.signsOfWork++;
      const hasBegun = this.signsOfWork > signsBefore || performance.now() >= deadline;
      if (!isLocked && !this.isRunning && hasBegun) break;
      await this.lockAlarm.sleep(LOCK_RETRY_MS);
    }
    return reply;
  }

  /** Runs work that changes history outside a prompt. Prompts wait, or its turn could pass for theirs. */
  async chore<T>(work: () => Promise<T>): Promise<T> {
    await this.settled();
    this.isHistoryStale = true;
    const done = work().finally(() => {
      this.isHistoryStale = true;
    });
    this.chores = Promise.allSettled([this.chores, done]).then(() => {});
    return done;
  }

  event(event: ZCodeEvent | undefined, turnId: string | undefined): void {
    for (const turn of this.turns) turn.touch();
    if (!event) return;
    if (event.type === "title") this.retitle(event.title);
    else if (event.type === "mode") this.owner.settings.modeChanged(event.mode);
    else if (event.type === "turn-started") this.started(event, turnId);
    else if (event.type === "turn-ended") this.turnOf(turnId, event.inputId)?.finish(event);
    else if (event.type === "context") this.turnOf(turnId)?.responded(event.used, event.size);
    else if (event.type === "request-failed") for (const turn of this.turns) turn.refusal = event.error;
    else this.turnOf(turnId)?.show(event);
  }

  gap(): void {
    for (const turn of this.turns) turn.loseEvents();
  }

  lock(change: LockChange): void {
    this.isLockTaken = change === "taken";
    this.lastRelease = change;
    if (this.isLockTaken) this.signsOfWork++;
    if (this.isLockTaken) this.lockAlarm.reset();
    else this.lockAlarm.ring();
    for (const turn of this.turns) turn.lockChanged(change);
  }

  turnBegan(): void {
    // Without pushed events, nothing else would make the bridge look.
    if (!this.isRunning && this.link.feed.source !== "pushed") this.openUnasked();
  }

  settings(settings: Settings): void {
    this.owner.settings.reported(settings);
  }

  asked(interaction: Interaction): Promise<unknown> {
    const answer = this.answers.get(interaction.id) ?? this.forward(interaction);
    this.answers.set(interaction.id, answer);
    return answer;
  }

  needsDesktop(): void {
    for (const turn of this.turns) turn.needsDesktop = true;
  }

  lost(reason: Error): void {
    const failure = isUnavailable(reason)
      ? new Failure("crash", "ZCode unloaded the session in the middle of a turn.")
      : reason;
    for (const turn of this.turns) turn.end(failure);
    this.unloaded.abort();
    this.isLockTaken = false;
    this.lockAlarm.ring();
  }

  private async forward({ ask, tool, encode }: Interaction): Promise<unknown> {
    // What the model said before it asked comes first.
    const [oldest] = this.turns;
    await oldest?.catchUp().catch(() => {});
    // The turn that asked may have been cut short meanwhile.
    const cutShort = oldest?.endedCleanly ? undefined : oldest;
    const turn = this.turns.findLast(({ started }) => started) ?? this.turns[0] ?? cutShort;
    const { signal } = turn?.moot ?? this.unloaded;
    if (signal.aborted) return encode(undefined);
    // A background subagent asks outside any turn, and ZCode never says how its call ended.
    const view = turn?.view ?? new TurnView(this.owner.stage, true);
    if (turn) turn.openAsks++;
    const answer = await unlessAborted(signal, this.owner.ask(ask, view.hold(tool), signal));
    const reply = encode(answer);
    if (turn) {
      turn.openAsks--;
      turn.touch();
    } else {
      const isRefused = reply.decision === "deny" || reply.action === "decline";
      view.show({ type: "tool", change: { id: tool.id, status: isRefused ? "failed" : "completed" } });
    }
    return reply;
  }

  private started(
    { inputId, messageId, unsolicited }: Extract<ZCodeEvent, { type: "turn-started" }>,
    id: string | undefined,
  ): void {
    if (id !== undefined && (this.pastTurnIds.includes(id) || this.turns.some((turn) => turn.id === id)))
      return;
    const waiting = this.turns.find(
      ({ started, prompt }) => !started && (!prompt || (inputId ? inputId === prompt.inputId : !unsolicited)),
    );
    for (const turn of this.turns) if (turn.started) turn.overtake(messageId);
    const turn = waiting ?? this.openUnasked();
    // A prompt's turn can be opened before, and start after, one that ZCode began by itself.
    this.turns = [...this.turns.filter((other) => other !== turn), turn];
    turn.start(id, messageId);
    this.signsOfWork++;
  }

  /** A turn whose start was lost is known by its first other event. */
  private turnOf(id: string | undefined, inputId?: string): Turn | undefined {
    const known = this.turns.findLast((turn) => turn.started && (id === undefined || turn.id === id));
    if (known || (id !== undefined && this.pastTurnIds.includes(id))) return known;
    const waiting = this.turns.find(
      ({ started, prompt }) => !started && (!inputId || inputId === prompt?.inputId),
    );
    waiting?.recognise(id);
    return waiting;
  }

  private openUnasked(): Turn {
    const turn = this.open(undefined);
    turn.follow();
    void turn.reply.then((reply) => reply instanceof Error && this.owner.failedUnasked(reply));
    return turn;
  }

  private open(prompt: Turn["prompt"]): Turn {
    const { stage, stallMs, settings } = this.owner;
    const turn: Turn = new Turn({
      link: this.link,
      stage,
      stallMs,
      anchor: this.lastMessageId,
      prompt,
      sawContext: (used, size = this.contextSize) => {
        this.contextSize = size;
        if (size) stage.emit({ type: "context", used, size });
      },
      sawSnapshot: (snapshot) => {
        settings.reported(snapshot.settings);
        if (snapshot.title) this.retitle(snapshot.title);
      },
      reload: () => this.owner.resume(this.link),
      onEnd: () => {
        this.turns = this.turns.filter((other) => other !== turn);
        this.pastTurnIds = [...this.pastTurnIds.slice(-PAST_TURNS_KEPT), turn.id];
        this.lastMessageId = turn.lastMessageId ?? this.lastMessageId;
        this.isStored ||= turn.started || !turn.view.isEmpty;
        this.isHistoryStale ||= !turn.endedCleanly || !turn.lastMessageId;
        if (!this.isRunning) this.answers.clear();
      },
    });
    this.turns = [...this.turns, turn];
    return turn;
  }

  private retitle(title: string): void {
    if (title !== this.title) this.owner.stage.emit({ type: "title", title });
    this.title = title;
  }
}
