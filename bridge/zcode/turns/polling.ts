// Asks ZCode about a turn: often if events may not tell all, and otherwise only after a silence.
import type { Outcome } from "../client/events.ts";
import type { Message, Snapshot } from "../client/snapshot.ts";
import { hasKind, TurnFailed, Unloaded } from "../errors.ts";
import { conclude, mayYetStart, messagesOfTurn, type TurnMessages } from "./conclusion.ts";
import { catchUp } from "./delivered.ts";
import type { Draft } from "./draft.ts";
import { addEvidence, end, identify, markAnchorStale } from "./lifecycle.ts";
import { show } from "./output.ts";
import { retryEscaped, unpark } from "./prompts.ts";
import { isAccepted, isOpen, isWanted, NEVER, type State, type Turn } from "./state.ts";
import { awaitsSteerTurn, markSteers, steersStored } from "./steering.ts";
import { giveUp } from "./stopping.ts";

const FASTEST_POLL_MS = 100;
const SLOWEST_POLL_MS = 500;
/** Silence after which a snapshot is read, in case the turn's end was lost. */
const QUIET_MS = 5_000;
/** Silence after which an idle ZCode is not going to start a queued input by itself. */
const HELD_MS = 1_000;

/** The turn's events have told all that they can. */
export function needsSnapshot({ evidence: { fromSnapshots, release, reported } }: Turn): boolean {
  return fromSnapshots || release !== undefined || reported !== undefined;
}

export function pollDeadline(state: State, turn: Turn): number {
  if (turn.poll.isInFlight || !isAccepted(turn)) return NEVER;
  return state.source !== "pushed" || needsSnapshot(turn) ? turn.poll.dueAt : quietDeadline(state, turn);
}

export function pollIfDue({ state, now, effects }: Draft, turn: Turn): void {
  if (now < pollDeadline(state, turn)) return;
  const wantsSnapshot = needsSnapshot(turn) || now >= quietDeadline(state, turn);
  turn.poll = { ...turn.poll, isInFlight: true, dueAt: NEVER };
  effects.push({ type: "poll", turn: turn.id, anchor: turn.landmarks.anchor, wantsSnapshot });
}

/** While the bridge does not read from ZCode, it does not poll, and silence is no stall. */
export function postponePoll({ now }: Draft, turn: Turn): void {
  turn.heardAt = now;
  turn.poll = { ...turn.poll, dueAt: now + FASTEST_POLL_MS };
}

export function polled(draft: Draft, turn: Turn, error: Error | undefined): void {
  const { state, now, effects } = draft;
  const { poll, evidence } = turn;
  if (hasKind(error, "not_found")) {
    // ZCode unloaded the session before the turn's end was read. What it stored tells the rest.
    effects.push({ type: "reload", turn: turn.id, reason: new Unloaded("not_found", error.message) });
    return;
  }
  const pauseMs =
    turn.heardAt > poll.answeredAt ? FASTEST_POLL_MS : Math.min(2 * poll.pauseMs, SLOWEST_POLL_MS);
  // What happened during the poll may have made the next one due already.
  const dueAt = Math.min(poll.dueAt, now + pauseMs);
  turn.poll = {
    ...poll,
    isInFlight: false,
    dueAt,
    pauseMs,
    answeredAt: now,
    readAt: error ? now : poll.readAt,
  };
  if (!error) return;
  if (evidence.reported && !evidence.fromSnapshots) end(draft, turn, evidence.reported);
  else if (state.source !== "pushed" || evidence.fromSnapshots) giveUp(draft, turn, error);
}

/** Reads the turn's end from a session that was loaded again. Its settings are then only defaults. */
export function reloaded(draft: Draft, turn: Turn, snapshot: Snapshot): void {
  addEvidence(turn, { fromSnapshots: true });
  turn.poll = { ...turn.poll, hadMessages: true, idleSince: Number.NEGATIVE_INFINITY };
  reconcile(draft, turn, snapshot, false);
}

/** Takes from a snapshot what events did not tell, the turn's end included. */
export function reconcile(draft: Draft, turn: Turn, snapshot: Snapshot, hasSettings = true): void {
  const { state, now } = draft;
  const { busy, progressMark, lastError } = snapshot;
  if (progressMark !== (turn.poll.progressMark ?? progressMark)) turn.heardAt = now;
  turn.poll = { ...turn.poll, readAt: now, progressMark };
  if (busy) addEvidence(turn, { wasBusy: true });
  // The event that says that the prompt is parked may have been lost.
  if (turn.evidence.mayBeParked) unpark(draft, turn);
  // Another turn may have read the steer. That turn's own snapshot tells.
  if (awaitsSteerTurn(turn) && state.turns.some((other) => isOpen(other) && other.evidence.started)) {
    turn.poll = { ...turn.poll, idleSince: undefined };
    return;
  }

  const { messages, overtaken } = findTurn(draft, turn, snapshot);
  if (!busy && messages.length === 0) startIfHeld(draft, turn);
  const idleForMs = idleTime(draft, turn, !busy || overtaken || isFollowed(state, turn), messages);
  const { evidence } = turn;
  const outcome =
    idleForMs === undefined
      ? undefined
      : conclude(evidence, { messages, lastError, idleForMs, wasStopped: !isWanted(turn) });
  // A compaction says nothing, and has no first message by which to tell it from a later turn.
  if ((evidence.fromSnapshots || (outcome && !evidence.reported)) && !evidence.isCompaction) {
    show(draft, turn, catchUp(turn.delivered, messages));
    steersStored(draft, turn, messages);
  }
  if (!outcome || (messages.length === 0 && staysOpen(draft, turn, outcome))) return;
  draft.effects.push({ type: "last-snapshot", snapshot, hasSettings, hasContext: isWanted(turn) });
  turn.landmarks = { ...turn.landmarks, last: messages.at(-1)?.id };
  end(draft, turn, outcome);
  if (overtaken) markAnchorStale(state);
}

/**
 * Starts a turn whose input waits in the queue of an idle session. ZCode holds its queue while a goal is
 * paused, and for good after a stop or a failure that left an input unread. An active goal goes first.
 */
function startIfHeld({ state, now, effects }: Draft, turn: Turn): void {
  const { itemId, started } = turn.evidence;
  if (itemId && !started && isWanted(turn) && !state.hasActiveGoal && now - turn.heardAt >= HELD_MS)
    effects.push({ type: "start-queued", itemId });
}

/** Finds the turn's messages in a snapshot, and the turn's id in ZCode if its start event was lost. */
function findTurn(draft: Draft, turn: Turn, { messages, activeTurnId }: Snapshot): TurnMessages {
  const { state } = draft;
  if (activeTurnId && activeTurnId === turn.evidence.zcodeId)
    turn.landmarks = { ...turn.landmarks, latest: messages.findLast(({ kind }) => kind !== "marker")?.id };
  const found = messagesOfTurn(markSteers(state, turn, messages), turn.landmarks);
  // The prompt's words are stored and no later turn follows them, so the running turn is its own.
  const isLatest = turn.landmarks.prompted && found.messages.length > 0 && !found.overtaken;
  if (activeTurnId && isLatest && !turn.evidence.started && state.source === "pushed")
    identify(draft, turn, activeTurnId);
  return found;
}

/** For how long snapshots have shown that ZCode does not work on the turn. Undefined if it does. */
function idleTime({ now }: Draft, turn: Turn, isIdle: boolean, messages: Message[]): number | undefined {
  // The idle time before the turn's start does not count. The status can lag behind its first message.
  const hadMessages = messages.length > 0;
  const earlier = hadMessages && !turn.poll.hadMessages ? undefined : turn.poll.idleSince;
  const idleSince = isIdle ? (earlier ?? now) : undefined;
  turn.poll = { ...turn.poll, hadMessages, idleSince };
  return idleSince === undefined ? undefined : now - idleSince;
}

/** Handles a turn that seems to have ended with no message. False if it simply ends. */
function staysOpen(draft: Draft, turn: Turn, outcome: Outcome): boolean {
  // The prompt may be parked. The answer to `unpark` tells.
  if (turn.prompt && draft.state.cleanups > 0) return true;
  if (!("error" in outcome)) return false;
  const error = new TurnFailed(outcome.error);
  if (retryEscaped(draft, turn, error)) return true;
  if (!isWanted(turn) || !mayYetStart(turn.evidence, [])) return false;
  // The turn may still start, so it must be stopped.
  giveUp(draft, turn, error);
  return true;
}

/** The turn's end was heard and a later turn has started, so a busy session says nothing about this one. */
function isFollowed({ turns }: State, turn: Turn): boolean {
  const { reported, fromSnapshots } = turn.evidence;
  return (
    reported !== undefined && !fromSnapshots && turns.findLast(({ evidence }) => evidence.started) !== turn
  );
}

function quietDeadline({ options, openRequests }: State, { id, heardAt, poll }: Turn): number {
  if (openRequests.includes(id)) return NEVER;
  return Math.max(heardAt, poll.readAt) + Math.min(QUIET_MS, options.stallMs / 4 || QUIET_MS);
}
