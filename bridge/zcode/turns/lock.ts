// Follows ZCode's prompt lock, of which every build tells without a subscription.
import type { LockChange, LockHolder, Revision } from "../client/session-client.ts";
import type { Draft } from "./draft.ts";
import { addEvidence, adopt, pollSoon } from "./lifecycle.ts";
import { isOpen, type Turn } from "./state.ts";

/** ZCode frees its lock only after a turn's last event and some storage work. */
const RELEASE_MS = 1_000;
/** After this time, a notice that is owed no longer counts. A lost one would otherwise count for ever. */
const NOTICE_MS = 30_000;

/**
 * ZCode frees the lock before it says so, and the notice bears the revision of the moment when it is
 * sent. So the notice of an earlier turn can come during a later one. A turn's end uses up a revision:
 * if every revision since the prompt's start had another reason, the notice is not about that prompt.
 */
export function revised(draft: Draft, { number, lock, isRewind }: Revision): void {
  const { state } = draft;
  const { unendedUpTo, owed } = state.lockNotices;
  const isPrompts = lock?.holder === "prompt";
  if (lock && lock.change !== "taken") {
    const isLate = number !== undefined && unendedUpTo !== undefined && number <= unendedUpTo;
    if (isPrompts) state.lockNotices = { ...state.lockNotices, owed: Math.max(0, owed - 1) };
    if (isLate) return;
    state.lock = { is: "free" };
    if (isPrompts && lock.change === "completed") suspectParking(draft);
    // Notices come in order, so while another is owed, this one tells how an earlier turn ended.
    if (!isPrompts || owed < 2) lockChanged(draft, lock.change, lock.holder);
    return;
  }
  const isNext = unendedUpTo !== undefined && number === unendedUpTo + 1;
  if (isPrompts || isRewind || isNext) state.lockNotices = { ...state.lockNotices, unendedUpTo: number };
  if (isPrompts) expectNotice(draft);
  // A cut in the history is all that ZCode says of a retry's start. Earlier notices were about the last turn.
  if (isRewind)
    for (const turn of state.turns) if (!turn.evidence.started) addEvidence(turn, { release: undefined });
  if (!lock) return;
  // Without pushed events, nothing else would announce a turn that the bridge did not ask for.
  if (isPrompts && state.source !== "pushed" && !state.turns.some(isOpen)) adopt(draft);
  state.lock = { is: "held" };
  lockChanged(draft, lock.change, lock.holder);
}

/** A turn of the user's has begun, and ZCode will send a notice of its end. */
export function expectNotice({ state, now }: Draft): void {
  const { unendedUpTo, owed, owedAt } = state.lockNotices;
  state.lockNotices = { unendedUpTo, owed: now - owedAt < NOTICE_MS ? owed + 1 : 1, owedAt: now };
}

/** Once no turn runs, the lock is awaited for a short time. After that, a refusal shows that it is held. */
export function advanceLock({ state, now }: Draft): void {
  const { lock, turns } = state;
  if (lock.is === "free") return;
  if (state.closedBy || (lock.is === "releasing" && now >= lock.until)) state.lock = { is: "free" };
  else if (turns.some(isOpen)) state.lock = lock.is === "held" ? lock : { is: "held" };
  else if (lock.is === "held") state.lock = { is: "releasing", until: now + RELEASE_MS };
}

function lockChanged(draft: Draft, change: LockChange, holder: LockHolder): void {
  const { state, now } = draft;
  for (const call of state.calls) {
    if (holder === "call") call.lockChange = change;
    if (change !== "taken" && call.phase.is === "working") call.phase = { ...call.phase, probeAt: now };
  }
  for (const turn of state.turns.filter(isOpen)) {
    // A steer's turn holds no lock. A call's lock says nothing about a new prompt, but a retry may be a goal.
    const isOthers = turn.origin === "steer" || (turn.origin === "prompt" && holder === "call");
    if (!isOthers) tellTurn(draft, turn, change);
  }
}

/** ZCode frees the lock before the turn starts when it has parked the prompt. */
function suspectParking({ state }: Draft): void {
  for (const turn of state.turns)
    if (turn.prompt && !turn.evidence.started && state.source === "pushed")
      addEvidence(turn, { mayBeParked: true });
}

function tellTurn(draft: Draft, turn: Turn, change: LockChange): void {
  const { started, input } = turn.evidence;
  // One build frees the lock before every turn's start. A command, though, may have no turn at all.
  const isEarly = change === "completed" && !started && draft.state.source === "pushed";
  const release = change === "taken" || (isEarly && input !== "command") ? undefined : change;
  addEvidence(turn, { release });
  if (release) pollSoon(draft, turn);
}
