// Follows a call that changes the history or leaves ZCode working, such as a goal or a compaction.
import { ERRORS } from "../../messages/errors.ts";
import { Unloaded, ZCodeError } from "../errors.ts";
import { cleanUp, type Draft, without } from "./draft.ts";
import { addEvidence, adopt, markAnchorStale } from "./lifecycle.ts";
import { type Call, isOpen, NEVER, type State, type WaitingCall } from "./state.ts";
import { stop } from "./stopping.ts";

/** ZCode may answer a goal or a compaction first, and take the lock a moment later. */
const LATE_START_MS = 2_000;
const PROBE_MS = 250;

export function sendCall({ state, effects }: Draft, { id, kind }: WaitingCall): void {
  state.calls = [...state.calls, { id, kind, phase: { is: "sent" }, turns: [] }];
  markAnchorStale(state);
  effects.push({ type: "send", id });
}

export function callAnswered(draft: Draft, call: Call, startsWork: boolean): void {
  const { state, now } = draft;
  if (call.kind === "edit") {
    finishCall(draft, call);
    return;
  }
  // Without pushed events, nothing else would announce a goal's turn.
  if (call.kind === "goal" && startsWork && state.source !== "pushed" && !state.turns.some(isOpen)) {
    const turn = adopt(draft);
    if (call.lockChange !== "taken") addEvidence(turn, { release: call.lockChange });
  }
  const isRecalled = call.phase.is === "recalled";
  call.phase = { is: "working", startBy: now + (startsWork ? LATE_START_MS : 0), probeAt: now };
  if (isRecalled) stopCall(draft, call);
}

export function stopCall(draft: Draft, call: Call): void {
  if (call.phase.is !== "working") {
    call.phase = { is: "recalled" };
    return;
  }
  const turns = draft.state.turns.filter((turn) => isOpen(turn) && call.turns.includes(turn.id));
  for (const turn of turns) stop(draft, turn);
  if (turns.length === 0) cleanUp(draft, { type: "stop" });
  finishCall(draft, call);
}

/** The session turns idle long before the lock is free, so the work is done only when the lock is. */
export function lockProbed(draft: Draft, call: Call, isLocked: boolean): void {
  const { state, now } = draft;
  const { phase, turns, lockChange } = call;
  if (phase.is !== "working") return;
  const hasStarted = turns.length > 0 || lockChange !== undefined || now >= phase.startBy;
  if (isLocked || state.turns.length > 0 || !hasStarted) {
    // A release that was announced during the probe has set `probeAt` already.
    const probeAt = Math.min(phase.probeAt, now + PROBE_MS);
    call.phase = { is: "working", startBy: isLocked ? now : phase.startBy, probeAt };
    return;
  }
  if (turns.length === 0 && lockChange === "failed")
    call.failure = new ZCodeError("unknown", ERRORS.callFailed());
  finishCall(draft, call);
}

export function probeDeadline({ turns }: State, { phase }: Call): number {
  return phase.is === "working" && turns.length === 0 ? phase.probeAt : NEVER;
}

export function advanceCalls(draft: Draft): void {
  const { state, now, effects } = draft;
  for (const call of state.calls) {
    if (call.phase.is !== "working") continue;
    if (state.closedBy) {
      finishCall(draft, call);
    } else if (now >= probeDeadline(state, call)) {
      call.phase = { ...call.phase, probeAt: NEVER };
      effects.push({ type: "probe-lock", id: call.id });
    }
  }
}

export function finishCall({ state, effects }: Draft, call: Call, refusal?: Error): void {
  const { id, failure } = call;
  state.calls = without(state.calls, call);
  markAnchorStale(state);
  // The call has had its effect, so the core must not repeat it, as it would after `Unloaded`.
  const error = failure instanceof Unloaded ? new ZCodeError("crash", failure.message) : failure;
  effects.push({ type: "settle", id, result: refusal ?? error ?? true });
}
