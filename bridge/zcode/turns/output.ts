// What the client is told of turns. Each turn starts and ends once, and waits for the turns before it.
import type { ConversationEvent, TurnId } from "../conversation.ts";
import type { TurnResult } from "../vocabulary.ts";
import type { Delivery } from "./delivered.ts";
import { type Draft, without } from "./draft.ts";
import { isWanted, type Turn } from "./state.ts";

/** Records a delivery and passes it on. A turn that is muted or stopping still shows how its tools end. */
export function show(draft: Draft, turn: Turn, [delivered, output]: Delivery): void {
  turn.delivered = delivered;
  for (const content of output) {
    if (content.type !== "tool" && (turn.isMuted || !isWanted(turn))) continue;
    emit(draft, turn, content.type === "notice" ? content : { type: "content", turn: turn.id, content });
  }
}

/** Emits one of the turn's events, unless its end was announced. */
export function emit(draft: Draft, turn: Turn, event: ConversationEvent): void {
  announceStart(draft, turn);
  if (turn.announced !== "end") pass(draft, turn, event);
}

export function announceStart(draft: Draft, turn: Turn): void {
  if (turn.announced !== "nothing") return;
  turn.announced = "start";
  const cause = turn.origin === "call" || turn.origin === "zcode" ? turn.origin : "prompt";
  pass(draft, turn, { type: "turn-started", turn: turn.id, cause });
}

export function announceEnd(draft: Draft, turn: Turn, outcome: TurnResult | Error, next?: TurnId): void {
  if (turn.announced === "end") return;
  settlePrompt(draft, turn);
  emit(draft, turn, { type: "turn-ended", turn: turn.id, outcome, next });
  turn.announced = "end";
  for (const call of draft.state.calls)
    if (outcome instanceof Error && call.turns.includes(turn.id)) call.failure ??= outcome;
}

/** Tells the caller of `send` that the prompt has its turn, which will end with a `turn-ended`. */
export function settlePrompt({ effects }: Draft, turn: Turn): void {
  if (turn.prompt) effects.push({ type: "settle", id: turn.id, result: true });
  turn.prompt = undefined;
}

/** Releases the events that no longer wait, and announces the turns that are over. */
export function flush(draft: Draft): void {
  const { state } = draft;
  for (const turn of state.turns) {
    if (mustWait(draft, turn)) continue;
    if (turn.held.length > 0) {
      draft.events.push(...turn.held);
      turn.held = [];
    }
    if (turn.phase.is !== "over") continue;
    const steers = state.steers.filter((steer) => steer.turn === turn.id && steer.phase.is !== "recalled");
    // Only ZCode's answer to a steer tells whether another turn goes on from this one.
    if (steers.some(({ phase }) => phase.is === "sent")) continue;
    const next = steers.find(({ phase }) => phase.is === "started");
    if (next) {
      state.steers = without(state.steers, next);
      for (const steer of steers) steer.turn = next.id;
    }
    announceEnd(draft, turn, turn.phase.outcome, next?.id);
    state.turns = without(state.turns, turn);
  }
}

/**
 * A turn has no place in the order until it starts: ZCode may run one of its own first. So its start is
 * announced at once, which also lets a cancel reach it. A steer's turn always follows the turn before it.
 */
function mustWait({ state: { turns } }: Draft, turn: Turn): boolean {
  if (!turn.evidence.started && turn.origin !== "steer") return false;
  for (const other of turns) {
    if (other === turn) break;
    if (other.evidence.started || other.origin === "steer") return true;
  }
  return false;
}

function pass(draft: Draft, turn: Turn, event: ConversationEvent): void {
  if (turn.held.length === 0 && !mustWait(draft, turn)) draft.events.push(event);
  else turn.held = withEvent(turn.held, event);
}

/** Deltas of one message are joined, so that the list does not grow with each of them. */
function withEvent(held: readonly ConversationEvent[], event: ConversationEvent): ConversationEvent[] {
  const last = held.at(-1);
  if (last?.type !== "content" || event.type !== "content") return [...held, event];
  const [before, added] = [last.content, event.content];
  if (before.type === "tool" || added.type !== before.type || added.messageId !== before.messageId)
    return [...held, event];
  return held.with(-1, { ...last, content: { ...before, text: before.text + added.text } });
}
