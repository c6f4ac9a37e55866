// A small model of one ZCode session, for the property of `step`. It speaks in decoded inputs, on a
// simulated clock, and keeps what really happened so that the property can compare.
import type { DecodedEvent } from "../client/events.ts";
import type { FeedSource } from "../client/feed.ts";
import type { LockChange, LockHolder } from "../client/session-client.ts";
import type { Message, Snapshot } from "../client/snapshot.ts";
import type { Speech } from "../vocabulary.ts";
import type { Report, SteerReceipt } from "./input.ts";

/** Seeded chance, and a clock that jumps from one planned action to the next. */
export class World {
  now = 0;
  private seed: number;
  /** The next action is the last. */
  private readonly agenda: { at: number; act(): void }[] = [];

  constructor(seed: number) {
    this.seed = Math.imul(seed, 0x9e3779b1) | 1;
  }

  /** From 0 up to 1, by xorshift. */
  random(): number {
    this.seed ^= this.seed << 13;
    this.seed ^= this.seed >>> 17;
    this.seed ^= this.seed << 5;
    return (this.seed >>> 0) / 2 ** 32;
  }

  pick<T>(...choices: T[]): T {
    return choices[Math.floor(this.random() * choices.length)] as T;
  }

  /** Actions for the same moment keep their order. */
  after(ms: number, act: () => void): void {
    const at = this.now + Math.max(0, ms);
    this.agenda.splice(this.agenda.findLastIndex((other) => other.at > at) + 1, 0, { at, act });
  }

  /** False if something is still planned at the time limit. */
  run(limitMs: number): boolean {
    for (let next = this.agenda.pop(); next; next = this.agenda.pop()) {
      if (next.at > limitMs) return false;
      this.now = next.at;
      next.act();
    }
    return true;
  }
}

export interface Build {
  source: FeedSource;
  /** It steers by v4, and parks a prompt that meets a turn with no lock. Otherwise that prompt runs next. */
  hasQueue: boolean;
  /** Its queue starts nothing by itself from the outset, as when a goal is paused. */
  isQueueHeld: boolean;
  /** The share of pushed events that are lost. */
  loss: number;
  /** The time between freeing the lock and saying so. */
  noticeMs: number;
  /** What a stop ends: any turn, only one that has started, or none. */
  stops: "any" | "started" | "none";
}

/** One turn, as it really went. */
export interface Run {
  id: string;
  /** Undefined for a turn that ZCode began by itself. */
  inputId: string | undefined;
  isCompaction?: boolean;
  holdsLock: boolean;
  isAborted?: boolean;
  startedAt?: number;
  endedAt?: number;
  result?: "end_turn" | "cancelled" | "failed";
  text: string;
  /** The steers that it has read. */
  read: string[];
}

interface Item {
  itemId: string;
  inputId: string;
  kind: "steer" | "parked";
  /** The only turn that can read it, on a build with a queue. */
  reader?: Run;
}

export class ModelZCode {
  readonly runs: Run[] = [];
  queue: Item[] = [];
  isLoaded = true;
  private readonly world: World;
  private readonly build: Build;
  private readonly tell: (report: Report) => void;
  /** The first one runs, or is about to. */
  private readonly pending: Run[] = [];
  private readonly messages: Message[] = [];
  private readonly log: { event: DecodedEvent; zcodeId: string | undefined }[] = [];
  private polledUpTo = 0;
  private isLocked = false;
  private isQueueHeld: boolean;
  private hasLostEvent = false;
  private revision = 0;
  private lastError: Snapshot["lastError"];

  constructor(world: World, build: Build, tell: ModelZCode["tell"]) {
    this.world = world;
    this.build = build;
    this.isQueueHeld = build.isQueueHeld;
    this.tell = (report) => this.isLoaded && tell(report);
  }

  get lastMessageId(): string | undefined {
    return this.messages.at(-1)?.id;
  }

  get holdsLock(): boolean {
    return this.isLocked;
  }

  /** False if the lock is held. */
  send(inputId: string): boolean {
    if (this.isLocked) return false;
    this.takeLock("prompt");
    if (this.build.hasQueue && this.pending.length > 0) {
      this.world.after(0, () => {
        this.enqueue({ itemId: `pending_${inputId}_${this.revision}`, inputId, kind: "parked" });
        this.release("completed", "prompt");
      });
    } else {
      this.plan({ inputId, holdsLock: true });
    }
    return true;
  }

  compact(): boolean {
    if (this.isLocked) return false;
    this.takeLock("call");
    this.plan({ inputId: undefined, holdsLock: true, isCompaction: true });
    return true;
  }

  steer(inputId: string): SteerReceipt | undefined {
    const [run] = this.pending;
    const { hasQueue } = this.build;
    if (!hasQueue && (run?.startedAt === undefined || run.isAborted || run.isCompaction)) return undefined;
    if (!run) {
      this.plan({ inputId, holdsLock: false });
      return { itemId: undefined, mayStartTurn: true };
    }
    const itemId = `queue_${inputId}`;
    this.enqueue({ itemId, inputId, kind: "steer", reader: run.startedAt === undefined ? undefined : run });
    return { itemId, mayStartTurn: hasQueue };
  }

  /** Background work has ended, and ZCode reports it in a turn that holds no lock. */
  reportTask(): void {
    if (this.isLoaded) this.plan({ inputId: undefined, holdsLock: false });
  }

  changeSetting(): void {
    this.tell({ type: "revision", number: ++this.revision });
  }

  stop(): void {
    const { stops } = this.build;
    for (const run of this.pending) {
      const isReached =
        stops === "any" ? run === this.pending[0] || run.holdsLock : run.startedAt !== undefined;
      if (stops !== "none" && isReached) run.isAborted = true;
    }
  }

  unload(): void {
    this.isLoaded = false;
    this.queue = [];
    for (const run of this.pending) run.isAborted = true;
  }

  /** Removes an item from the queue, found by its own id or else by its input's. */
  remove(itemId: string | undefined, inputId?: string): boolean {
    const before = this.queue.length;
    this.queue = this.queue.filter((item) => (itemId ? item.itemId !== itemId : item.inputId !== inputId));
    return this.queue.length < before;
  }

  /** Starts a queued item, and aborts the turn that is in its way. */
  startQueued(itemId: string): void {
    const item = this.queue.find((each) => each.itemId === itemId);
    if (!item) return;
    if (this.pending[0]?.startedAt !== undefined) this.pending[0].isAborted = true;
    this.remove(itemId);
    this.plan({ inputId: item.inputId, holdsLock: false });
  }

  /** The events since the last poll. */
  poll(): Report[] {
    const events = this.log.slice(this.polledUpTo);
    this.polledUpTo = this.log.length;
    return events.map((entry) => ({ type: "event", ...entry }));
  }

  read(anchor: string | undefined): Snapshot {
    const run = this.pending[0]?.startedAt === undefined ? undefined : this.pending[0];
    const from = Math.min(
      this.messages.findIndex(({ id }) => id === anchor),
      this.messages.length - 8,
    );
    return {
      messages: this.messages.slice(Math.max(0, from)),
      busy: run !== undefined,
      activeTurnId: run?.id,
      progressMark: String(this.log.length),
      lastError: this.lastError,
    } as Snapshot;
  }

  private plan(input: Pick<Run, "inputId" | "holdsLock" | "isCompaction">): void {
    const run: Run = { ...input, id: `turn${this.runs.length}`, text: "", read: [] };
    this.runs.push(run);
    if (this.pending.push(run) === 1) this.prepare(run);
  }

  private prepare(run: Run): void {
    const { world } = this;
    world.after(world.pick(0, 0, 1, 20, 300, 3000), () => {
      // A turn that fails or is stopped here leaves no event and no message.
      if (run.isAborted || (run.holdsLock && world.random() < 0.05)) this.finish(run, "failed");
      else this.begin(run);
    });
  }

  private begin(run: Run): void {
    const { inputId, isCompaction = false } = run;
    run.startedAt = this.world.now;
    this.lastError = undefined;
    const messageId = isCompaction ? undefined : `input-${run.id}`;
    const unsolicited = !inputId && !isCompaction;
    this.emit(run, { type: "turn-started", inputId, messageId, unsolicited, isCompaction });
    if (isCompaction) this.world.after(300, () => this.end(run, run.isAborted ? "cancelled" : "end_turn"));
    // The user's hooks run after the start event, and before the input is stored.
    else
      this.world.after(this.world.pick(0, 0, 0, 20, 3000), () => {
        if (run.isAborted) return this.end(run, "cancelled");
        this.storeInput(inputId, { id: messageId });
        this.respond(run, this.store({ role: "assistant", finished: false }));
      });
  }

  /** Goes on with one model response: a further delta, or its end. */
  private respond(run: Run, messageId: string, said = ""): void {
    const { world } = this;
    // Builds with a queue store the text only when the response ends.
    const content: Speech[] = said ? [{ type: "text", text: said, messageId }] : [];
    world.after(world.random() < 0.01 ? 7000 : world.pick(0, 0, 1, 10, 60), () => {
      if (run.isAborted) {
        this.update(messageId, { isCancelled: true, content });
        this.end(run, "cancelled");
      } else if (!said || world.random() < 0.75) {
        const text = `${run.id}.${run.text.length} `;
        const speech: Speech = { type: "text", text, messageId };
        run.text += text;
        if (!this.build.hasQueue) this.update(messageId, { content: [{ ...speech, text: said + text }] });
        this.emit(run, speech);
        this.respond(run, messageId, said + text);
      } else if (world.random() < 0.1) {
        this.lastError = { message: "Refused" };
        this.update(messageId, { error: this.lastError, content });
        this.end(run, "failed");
      } else {
        this.update(messageId, { finished: true, content });
        this.goOn(run, messageId);
      }
    });
  }

  /** After a response, the turn calls a tool, reads the steers that wait, or ends. */
  private goOn(run: Run, messageId: string): void {
    const callsTool = this.world.random() < 0.25;
    if (callsTool) {
      const change = {
        id: `call_${messageId}`,
        name: "Read",
        input: { path: "a" },
        status: "completed",
      } as const;
      const content = this.messages.find(({ id }) => id === messageId)?.content ?? [];
      this.update(messageId, { content: [...content, { type: "tool", change }] });
      this.emit(run, { type: "tool", change: { ...change, status: "in_progress" } });
      this.emit(run, { type: "tool", change });
    }
    const isRead = ({ kind, reader }: Item): boolean =>
      kind === "steer" && (reader === run || !this.build.hasQueue);
    const inputIds = this.queue.filter(isRead).map(({ inputId }) => inputId);
    this.queue = this.queue.filter((item) => !isRead(item));
    for (const inputId of inputIds) this.storeInput(inputId);
    run.read.push(...inputIds);
    if (inputIds.length > 0) this.emit(run, { type: "drained", inputIds });
    if (callsTool || inputIds.length > 0)
      this.respond(run, this.store({ role: "assistant", finished: false }));
    // A steer that comes in this last moment is not read any more.
    else if (this.build.hasQueue) this.world.after(this.world.pick(0, 30), () => this.end(run, "end_turn"));
    else this.end(run, "end_turn");
  }

  private end(run: Run, result: Required<Run>["result"]): void {
    const outcome = result === "failed" ? { error: { message: "Refused" } } : { stopReason: result };
    this.emit(run, { type: "turn-ended", outcome, inputId: run.inputId, response: run.text });
    this.finish(run, result);
  }

  private finish(run: Run, result: Required<Run>["result"]): void {
    run.result = result;
    run.endedAt = this.world.now;
    this.pending.shift();
    const change = result === "end_turn" ? "completed" : "failed";
    if (run.holdsLock) this.world.after(5, () => this.release(change, run.isCompaction ? "call" : "prompt"));
    else if (run.inputId) this.announce(change, "prompt");
    if (this.pending[0]) this.prepare(this.pending[0]);
    const steer = this.queue.find(({ kind }) => kind === "steer");
    if (!steer || !this.build.hasQueue) return;
    // After a stop or a failure the queue is held, and stays so when it is emptied.
    this.isQueueHeld ||= result !== "end_turn";
    if (!this.isQueueHeld && this.pending.length === 0) this.startQueued(steer.itemId);
  }

  private enqueue(item: Item): void {
    if (this.isLoaded) this.queue.push(item);
    this.emit(this.pending[0], { type: "queued", inputId: item.inputId, itemId: item.itemId });
  }

  private takeLock(holder: LockHolder): void {
    this.isLocked = true;
    this.tell({ type: "revision", number: ++this.revision, lock: { change: "taken", holder } });
  }

  private release(change: LockChange, holder: LockHolder): void {
    this.isLocked = false;
    this.announce(change, holder);
  }

  /** The revision starts at once, but the notice bears the one of the moment when it is sent. */
  private announce(change: LockChange, holder: LockHolder): void {
    this.revision++;
    const notify = (): void =>
      this.tell({ type: "revision", number: this.revision, lock: { change, holder } });
    this.world.after(this.build.noticeMs, notify);
  }

  /** The feed notices a loss by the number of the next event that arrives. */
  private emit(run: Run | undefined, event: DecodedEvent): void {
    this.log.push({ event, zcodeId: run?.id });
    if (this.build.source !== "pushed") return;
    const isLost = this.world.random() < this.build.loss;
    if (!isLost && this.hasLostEvent) this.tell({ type: "gap" });
    if (!isLost) this.tell({ type: "event", event, zcodeId: run?.id });
    this.hasLostEvent = isLost;
  }

  /** The words of an input are its id. With no id, it is ZCode's hidden prompt. */
  private storeInput(inputId: string | undefined, more?: Partial<Message>): string {
    const content: Speech[] = inputId ? [{ type: "text", text: inputId }] : [];
    return this.store({
      role: "user",
      finished: true,
      content,
      kind: inputId ? undefined : "own-turn",
      ...more,
    });
  }

  private store(message: Pick<Message, "role" | "finished"> & Partial<Message>): string {
    const id = `message${this.messages.length}`;
    this.messages.push({ id, content: [], files: [], attachments: [], ...message });
    return id;
  }

  private update(messageId: string, changes: Partial<Message>): void {
    const index = this.messages.findLastIndex(({ id }) => id === messageId);
    this.messages[index] = { ...(this.messages[index] as Message), ...changes };
  }
}
