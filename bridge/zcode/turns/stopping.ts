// Ends a turn's work by ever stronger means: a stop, unloading the session, a restart of ZCode.
import { ERRORS } from "../../messages/errors.ts";
import { NOTICES } from "../../messages/notices.ts";
import { Unloaded, ZCodeError } from "../errors.ts";
import { cleanUp, type Draft } from "./draft.ts";
import type { Timer } from "./input.ts";
import { CANCELLED } from "./lifecycle.ts";
import { announceEnd } from "./output.ts";
import { isAccepted, isOpen, isWanted, NEVER, type State, type Turn } from "./state.ts";

/** How long a stop, and then an unload, may take. */
const PATIENCE_MS = 3_000;
/** How long a cancelled turn may run on, so that other sessions' turns can finish before a restart. */
const OTHERS_MS = 30_000;
const OTHERS_CHECK_MS = 100;

export function stop(draft: Draft, turn: Turn): void {
  // A turn whose end waits for a steer must not go on as that steer's turn.
  if (!isOpen(turn) && draft.state.steers.some((steer) => steer.turn === turn.id))
    turn.phase = { is: "over", outcome: CANCELLED };
  if (!isWanted(turn)) return;
  // The stop goes out first, or the refusal of an open request would let the model go on.
  if (isAccepted(turn)) sendStop(draft, turn);
  else turn.phase = { is: "recalled" };
  draft.effects.push({ type: "stopping", turn: turn.id });
}

export function sendStop(draft: Draft, turn: Turn): void {
  turn.phase = { is: "stopping", by: "stop", until: draft.now + PATIENCE_MS };
  cleanUp(draft, { type: "stop" });
}

/** Stops a goal that is between two of its turns. Stopping one of those turns stops it too. */
export function stopGoal(draft: Draft): void {
  const { hasActiveGoal, turns } = draft.state;
  if (hasActiveGoal && !turns.some(isAccepted)) cleanUp(draft, { type: "stop" });
}

/** Hides a turn's text, and stops the turn if that harms no other. */
export function dismiss(draft: Draft, turn: Turn): void {
  turn.isMuted = true;
  // A stop is for the whole session, and would also end a prompt that waits behind this turn.
  if (draft.state.turns.filter(isOpen).length === 1) stop(draft, turn);
}

/** Fails the turn for the client now, and stops ZCode's work on it. */
export function giveUp(draft: Draft, turn: Turn, error: Error): void {
  if (!isWanted(turn)) return;
  stop(draft, turn);
  announceEnd(draft, turn, error);
}

/** ZCode lacks or refused this means, so the next one is due at once. */
export function escalateNow({ state, now }: Draft, by: "stop" | "unload"): void {
  for (const turn of state.turns)
    if (turn.phase.is === "stopping" && turn.phase.by === by) turn.phase = { ...turn.phase, until: now };
}

/** When the turn counts as stalled, or needs stronger means to stop. */
export function stopDeadline(
  { options, openRequests }: State,
  { phase, heardAt }: Turn,
  now: number,
): number {
  if (phase.is === "stopping") return phase.by === "restart" ? now + OTHERS_CHECK_MS : phase.until;
  const isWatched = phase.is === "running" && options.stallMs > 0 && openRequests.length === 0;
  return isWatched ? heardAt + options.stallMs : NEVER;
}

export function stopIfDue(draft: Draft, turn: Turn, { isPaused, othersWork }: Timer): void {
  const { state, now, effects } = draft;
  const { phase } = turn;
  if (phase.is !== "stopping") {
    if (now < stopDeadline(state, turn, now)) return;
    const message = ERRORS.stalled(state.options.stallMs / 1000);
    giveUp(draft, turn, new ZCodeError("timeout", message));
  } else if (phase.by === "restart") {
    if (!othersWork || now >= phase.until) effects.push({ type: "restart", reason: restarted() });
  } else if (now < phase.until) {
    return;
  } else if (isPaused) {
    turn.phase = { ...phase, until: now + PATIENCE_MS };
  } else if (phase.by === "stop") {
    turn.phase = { is: "stopping", by: "unload", until: now + PATIENCE_MS };
    effects.push({ type: "unload", reason: restarted() });
  } else {
    turn.phase = { is: "stopping", by: "restart", until: now + OTHERS_MS };
    if (othersWork)
      draft.events.push({
        type: "notice",
        kind: "stop-ignored",
        severity: "warning",
        text: NOTICES.stopIgnored(OTHERS_MS / 1000),
      });
    else effects.push({ type: "restart", reason: restarted() });
  }
}

function restarted(): Error {
  return new Unloaded("crash", ERRORS.restartedToStop());
}
