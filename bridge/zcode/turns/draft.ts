// The working copy of one step. The other files change it in place, so the caller's state never changes.
import type { ConversationEvent } from "../conversation.ts";
import type { Effect } from "./effect.ts";
import type { State } from "./state.ts";

export interface Draft {
  /** The state, its turns, its calls and its steers are copies. All below them is shared, so replace it. */
  readonly state: State;
  readonly now: number;
  readonly events: ConversationEvent[];
  readonly effects: Effect[];
}

export function draftOf(state: State, now: number): Draft {
  const copy = { ...state };
  copy.turns = state.turns.map((turn) => ({ ...turn }));
  if (state.calls.length > 0) copy.calls = state.calls.map((call) => ({ ...call }));
  if (state.steers.length > 0) copy.steers = state.steers.map((steer) => ({ ...steer }));
  return { state: copy, now, events: [], effects: [] };
}

/** Sends a request that prompts must wait for. */
export function cleanUp(
  { state, effects }: Draft,
  request: Extract<Effect, { type: "stop" | "unpark" | "withdraw" }>,
): void {
  if (state.closedBy) return;
  state.cleanups++;
  effects.push(request);
}

export function without<T>(list: readonly T[], item: T): T[] {
  return list.filter((other) => other !== item);
}
