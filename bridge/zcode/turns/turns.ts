import { randomUUID } from "node:crypto";
import { deferred } from "../../wire/waiting.ts";
import type { DecodedEvent, TurnStart } from "../client/events.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent, TurnCause } from "../conversation.ts";
import type { Evidence } from "./conclusion.ts";
import { Follower, type FollowerContext } from "./follower.ts";
import { TurnOrder } from "./turn-order.ts";

const PAST_TURNS_KEPT = 32;

/** A session's unfinished turns. It decides which of them each event belongs to. */
export class Turns {
  /** Oldest first. */
  all: Follower[] = [];
  /** The session has had a turn. */
  hasRun: boolean;
  /** ZCode starts turn after turn for it, and is at work between them too. */
  hasActiveGoal: boolean;
  /** ZCode may have stored messages after the anchor. */
  isAnchorStale = false;
  /** The latest prompt's turn never started, so the last turn in the history is an earlier one. */
  isPromptLost = false;
  /** For each call that waits for the turns that it starts: those turns. */
  readonly ofCalls = new Set<Follower[]>();
  private readonly context: FollowerContext;
  private readonly order: TurnOrder;
  /** The last stored message that is known. The next turn's messages come after it. */
  private anchor: string | undefined;
  /** ZCode's ids of the latest finished turns. */
  private pastIds: (string | undefined)[];
  /** The latest prompt, and whom to tell if ZCode queues it. */
  private sending: { id: string; queued(itemId: string): void } | undefined;
  /** The prompt that was last taken back. Its start has been announced. */
  private takenBackId: string | undefined;

  constructor(context: FollowerContext, loaded: Snapshot) {
    this.context = context;
    this.order = new TurnOrder(context.emit);
    this.hasRun = loaded.messages.length > 0;
    this.hasActiveGoal = loaded.hasActiveGoal;
    this.anchor = loaded.messages.at(-1)?.id;
    // A turn that outlived the session's close must not be taken for the next prompt's.
    this.pastIds = [loaded.activeTurnId];
  }

  get isRunning(): boolean {
    return this.all.length > 0;
  }

  /** The oldest turn that has not been told to stop. */
  get wanted(): Follower | undefined {
    return this.all.find(({ isWanted }) => isWanted);
  }

  /** The turn that ZCode is most likely working on. */
  get current(): Follower | undefined {
    return this.all.findLast(({ isStarted }) => isStarted) ?? this.all[0];
  }

  async awaitOver(): Promise<void> {
    while (this.isRunning) await Promise.all(this.all.map(({ over }) => over));
  }

  async readAnchor(): Promise<void> {
    this.isAnchorStale = false;
    this.anchor = await this.context.link.lastMessageId();
  }

  /** Opens a turn for a prompt that is about to be sent. Its id is the prompt's `inputId`. */
  expect(
    id: string,
    input: Evidence["input"],
    cause: TurnCause,
    cut?: { anchor: string | undefined },
  ): Follower {
    const origin = { id, cause, isSent: input !== "none" && !cut, input, anchor: this.anchor, ...cut };
    const pass = (event: ConversationEvent): void => this.order.pass(id, event);
    const emit: typeof pass =
      id === this.takenBackId ? (event) => event.type === "turn-started" || pass(event) : pass;
    const turn: Follower = new Follower({ ...this.context, emit }, origin, () => {
      this.order.end(id);
      this.all = this.all.filter((other) => other !== turn);
      this.pastIds = [...this.pastIds.slice(-PAST_TURNS_KEPT), turn.zcodeId];
      this.anchor = turn.lastMessageId ?? this.anchor;
      this.hasRun ||= turn.isStarted || !turn.delivered.isEmpty;
      if (input !== "none" && (turn.isAccepted || !cut))
        this.isPromptLost = !(turn.isStarted || turn.lastMessageId || turn.hasSucceeded);
      // The ends of two turns can be read in either order.
      this.isAnchorStale ||= !turn.hasSucceeded || !turn.lastMessageId || this.all.length > 0;
    });
    this.all = [...this.all, turn];
    return turn;
  }

  /** Call before the prompt is sent. Gives its id in ZCode's queue, or undefined once it has started or ended. */
  queuedAs({ id, startedOrOver }: Follower): Promise<string | undefined> {
    const { promise, resolve } = deferred<string>();
    this.sending = { id, queued: resolve };
    return Promise.race([promise, startedOrOver.then(() => undefined)]);
  }

  /** Drops a prompt's turn without announcing its end, so that the prompt can be sent again. */
  takeBack(turn: Follower, reason: Error): void {
    this.takenBackId = turn.id;
    turn.isAccepted = false;
    turn.end(reason);
  }

  /** Opens a turn that ZCode began by itself. */
  adopt(): Follower {
    const turn = this.expect(randomUUID(), "none", this.ofCalls.size > 0 ? "call" : "zcode");
    for (const turns of this.ofCalls) turns.push(turn);
    turn.accept();
    return turn;
  }

  route(event: DecodedEvent, zcodeId: string | undefined): void {
    if (event.type === "turn-started") this.start(event, zcodeId);
    else if (event.type === "goal") this.hasActiveGoal = event.isActive;
    else if (event.type === "queued") this.queued(event.inputId, event.itemId);
    else if (event.type === "request-failed") for (const turn of this.all) turn.hear(event);
    else this.ownerOf(zcodeId, event.type === "turn-ended" ? event.inputId : undefined)?.hear(event);
  }

  private queued(inputId: string | undefined, itemId: string): void {
    if (inputId === this.sending?.id) this.sending?.queued(itemId);
  }

  private start(event: TurnStart, zcodeId: string | undefined): void {
    const { inputId, messageId, unsolicited, isCompaction } = event;
    if (zcodeId && [...this.pastIds, ...this.all.map((turn) => turn.zcodeId)].includes(zcodeId)) return;
    const isFor = ({ id, input }: Follower): boolean =>
      input === "none" || (inputId ? inputId === id : !unsolicited && !(isCompaction && input === "words"));
    const expected = this.all.find((turn) => !turn.isStarted && isFor(turn));
    for (const turn of this.all) if (turn.isStarted) turn.overtake(messageId);
    const turn = expected ?? this.adopt();
    // A prompt's turn can be opened before, and start after, one that ZCode began by itself.
    this.all = [...this.all.filter((other) => other !== turn), turn];
    this.order.begin(turn.id);
    turn.start(zcodeId, event);
  }

  /** A turn whose start was lost is known by its first other event. */
  private ownerOf(zcodeId: string | undefined, inputId: string | undefined): Follower | undefined {
    const known = this.all.findLast((turn) => turn.isStarted && (!zcodeId || turn.zcodeId === zcodeId));
    if (known || (zcodeId && this.pastIds.includes(zcodeId))) return known;
    const expected = this.all.find(({ id, isStarted }) => !isStarted && (!inputId || inputId === id));
    if (expected) this.order.begin(expected.id);
    expected?.identify(zcodeId);
    return expected;
  }
}
