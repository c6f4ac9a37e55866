// Opens and ends turns.
import { ERRORS } from "../../messages/errors.ts";
import type { Outcome } from "../client/events.ts";
import { TurnFailed, ZCodeError } from "../errors.ts";
import type { TurnResult } from "../vocabulary.ts";
import { type Evidence, isSuccess } from "./conclusion.ts";
import { isEmpty, NOTHING } from "./delivered.ts";
import { cleanUp, type Draft, without } from "./draft.ts";
import { announceStart, emit } from "./output.ts";
import { isOpen, isWanted, type State, type Turn } from "./state.ts";

export const CANCELLED: TurnResult = { stopReason: "cancelled" };
const FIRST_POLL_MS = 50;
/** How many ids of past turns and dropped inputs are kept. */
const PAST_KEPT = 32;

/** Adds a turn in the phase `sent`. */
export function open(
  { state, now }: Draft,
  { id, origin }: Pick<Turn, "id" | "origin">,
  input: Evidence["input"],
  anchor: string | undefined,
): Turn {
  const turn: Turn = {
    id,
    origin,
    phase: { is: "sent" },
    prompt: undefined,
    evidence: { input, started: false, wasBusy: false, fromSnapshots: state.source === "snapshots" },
    landmarks: { anchor, prompted: input === "words", isCommand: input === "command" && origin === "prompt" },
    delivered: NOTHING,
    announced: "nothing",
    held: [],
    isMuted: false,
    heardAt: now,
    poll: { isInFlight: false, dueAt: now, pauseMs: FIRST_POLL_MS, answeredAt: now, readAt: now },
  };
  state.turns = [...state.turns, turn];
  return turn;
}

/** ZCode has taken the turn on. */
export function accept(draft: Draft, turn: Turn): void {
  const { now, state } = draft;
  const { reported, release } = turn.evidence;
  turn.phase = { is: "running" };
  turn.heardAt = now;
  turn.poll = { ...turn.poll, answeredAt: now, dueAt: reported || release ? now : now + FIRST_POLL_MS };
  announceStart(draft, turn);
  if (state.closedBy) end(draft, turn, interruption(state.closedBy));
}

/** Opens a turn that ZCode began by itself. */
export function adopt(draft: Draft): Turn {
  const { state } = draft;
  const calls = state.calls.filter(({ kind }) => kind !== "edit");
  state.past = { ...state.past, ownTurns: state.past.ownTurns + 1 };
  const id = `${state.options.idPrefix}-${state.past.ownTurns}`;
  const turn = open(
    draft,
    { id, origin: calls.length > 0 ? "call" : "zcode" },
    "none",
    state.anchor.messageId,
  );
  for (const call of calls) call.turns = [...call.turns, id];
  accept(draft, turn);
  return turn;
}

/** The turn has started, after all others that have. A prompt can be sent before, and start after, another. */
export function identify({ state }: Draft, turn: Turn, zcodeId: string | undefined): void {
  state.turns = [...without(state.turns, turn), turn];
  addEvidence(turn, { zcodeId, started: true, mayBeParked: false });
  turn.poll = { ...turn.poll, idleSince: undefined };
}

export function addEvidence(turn: Turn, facts: Partial<Evidence>): void {
  turn.evidence = { ...turn.evidence, ...facts };
}

/** Makes the turn's next poll due at once. */
export function pollSoon({ now }: Draft, turn: Turn): void {
  turn.poll = { ...turn.poll, dueAt: now };
}

/** ZCode no longer works on the turn. `flush` tells the client. */
export function end(draft: Draft, turn: Turn, reported: Outcome | Error): void {
  const { id, evidence } = turn;
  const outcome = isWanted(turn) ? explain(evidence, reported) : CANCELLED;
  if (evidence.isCompaction && isSuccess(outcome) && !evidence.sawCompaction)
    emit(draft, turn, { type: "compaction", turn: id, compaction: { id, status: "completed" } });
  if (!isSuccess(outcome) && !evidence.started && evidence.input !== "none")
    dropInput(draft, id, evidence.itemId);
  recordInPast(draft, turn, outcome);
  turn.phase = { is: "over", outcome };
}

/** Notes what a turn that ends, or is taken back, means for later ones. */
export function recordInPast({ state, effects }: Draft, turn: Turn, outcome: TurnResult | Error): void {
  const { origin, evidence, landmarks } = turn;
  const { past } = state;
  const succeeded = isSuccess(outcome);
  const isPrompt = origin === "prompt" || (origin === "retry" && turn.announced !== "nothing");
  state.past = {
    ...past,
    zcodeIds: [...past.zcodeIds.slice(-PAST_KEPT), evidence.zcodeId],
    hasRun: past.hasRun || evidence.started || !isEmpty(turn.delivered),
    isPromptLost: isPrompt ? !(evidence.started || landmarks.last || succeeded) : past.isPromptLost,
  };
  state.anchor = { ...state.anchor, messageId: landmarks.last ?? state.anchor.messageId };
  // The ends of two turns can be read in either order.
  const isAlone = !state.turns.some((other) => other !== turn && isOpen(other));
  if (!succeeded || !landmarks.last || !isAlone) markAnchorStale(state);
  effects.push({ type: "over", turn: turn.id, outcome });
}

/** Makes sure that an input never runs. ZCode would keep it in its queue for a later turn. */
export function dropInput(draft: Draft, id: string, itemId: string | undefined): void {
  const { state } = draft;
  state.past = { ...state.past, droppedInputs: [...state.past.droppedInputs.slice(-PAST_KEPT), id] };
  if (itemId) cleanUp(draft, { type: "withdraw", itemId });
}

/** ZCode may have stored messages after the anchor. */
export function markAnchorStale(state: State): void {
  const { is, messageId } = state.anchor;
  state.anchor = { is: is === "known" || is === "stale" ? "stale" : "outdated", messageId };
}

/** The error of a turn whose session was closed for this reason. */
export function interruption(reason: Error): Error {
  return reason instanceof ZCodeError && reason.kind === "not_found"
    ? new ZCodeError("crash", ERRORS.unloaded())
    : reason;
}

function explain({ needsDesktop, requestError }: Evidence, outcome: Outcome | Error): TurnResult | Error {
  if (outcome instanceof Error || "stopReason" in outcome) return outcome;
  if (needsDesktop) return new ZCodeError("auth", ERRORS.needsDesktop());
  return new TurnFailed({ retryAfterSeconds: requestError?.retryAfterSeconds, ...outcome.error });
}
