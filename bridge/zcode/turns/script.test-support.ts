// Plays a written order of inputs through `step`, for the table of races. Routine requests are answered
// at once, from what the row says that ZCode has stored.
import type { DecodedEvent, Outcome, TurnStart } from "../client/events.ts";
import type { FeedSource } from "../client/feed.ts";
import type { LockChange, LockHolder } from "../client/session-client.ts";
import type { Message, Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent } from "../conversation.ts";
import type { Effect } from "./effect.ts";
import type { UntimedInput } from "./input.ts";
import { freeze } from "./simulation.test-support.ts";
import { initialState, type State } from "./state.ts";
import { step } from "./step.ts";

/** An input, a wait in milliseconds, a change in ZCode, or the lines that `step` must have given since the last. */
export type Line = UntimedInput | number | Partial<Surroundings> | string | Line[];

export interface Surroundings {
  snapshot: Partial<Snapshot> | Error;
  isLocked: boolean;
  isPaused: boolean;
  othersWork: boolean;
  /** Whether a look into ZCode's queue finds and removes the prompt. */
  isParked: boolean;
}

/** Gives what `step` did and what the row expects, each cut at the row's strings. */
export function play(
  lines: Line[],
  activeTurnId?: string,
): { actual: string[]; expected: string[]; state: State } {
  const zcode: Surroundings = {
    snapshot: {},
    isLocked: false,
    isPaused: false,
    othersWork: false,
    isParked: true,
  };
  const [actual, expected, output] = [[], [], []] as [string[], string[], string[]];
  let state: State = initialState(
    { stallMs: 120_000, idPrefix: "own" },
    { messages: [], hasActiveGoal: false, activeTurnId },
  );
  let now = 0;

  const feed = (input: UntimedInput): void => {
    const { state: next, effects, events } = step(freeze(state), { ...input, at: now });
    state = next;
    output.push(...effects.flatMap(describeEffect), ...events.map(describeEvent));
    for (const reply of effects.flatMap((effect) => answer(effect, zcode))) feed(reply);
  };
  const wait = (ms: number): void => {
    const until = now + ms;
    while (state.timerAt <= until) {
      now = Math.max(now, state.timerAt);
      feed({ type: "timer", isPaused: zcode.isPaused, othersWork: zcode.othersWork });
    }
    now = until;
  };
  const run = (line: Line): void => {
    if (Array.isArray(line)) for (const each of line) run(each);
    else if (typeof line === "number") wait(line);
    else if (typeof line === "string") {
      wait(0);
      expected.push(line);
      actual.push(output.splice(0).join(", "));
    } else if ("type" in line) feed(line);
    else Object.assign(zcode, line);
  };
  run(lines);
  return { actual, expected, state };
}

function answer(effect: Effect, { snapshot, isLocked, isParked }: Surroundings): UntimedInput[] {
  const read =
    snapshot instanceof Error ? undefined : ({ messages: [], busy: false, ...snapshot } as Snapshot);
  switch (effect.type) {
    case "poll": {
      const { turn } = effect;
      if (!read) return [{ type: "polled", turn, error: snapshot as Error }];
      return [
        ...(effect.wantsSnapshot ? [{ type: "snapshot", turn, snapshot: read } as const] : []),
        { type: "polled", turn },
      ];
    }
    case "read-anchor":
      return [{ type: "anchor-read", messageId: read?.messages.at(-1)?.id }];
    case "probe-lock":
      return [{ type: "lock-probed", id: effect.id, isLocked }];
    case "stop":
      return [{ type: "stop-answered", canStop: true }];
    case "unpark":
      return [{ type: "unparked", turn: effect.turn, isRemoved: isParked }];
    case "withdraw":
      return [{ type: "withdrawn" }];
    case "restart":
      return [{ type: "closed", reason: effect.reason }];
    default:
      return [];
  }
}

function describeEffect(effect: Effect): string[] {
  if (effect.type === "send") return [`send ${effect.id}${effect.isEscaped ? " escaped" : ""}`];
  if (effect.type === "withdraw") return [`withdraw ${effect.itemId}`];
  if (effect.type === "settle") {
    const { id, result } = effect;
    // A prompt that has its turn is told of by that turn's events.
    if (result === true) return id === "call" ? ["call done"] : [];
    return [result ? `${id} rejects: ${result.message.slice(0, 18)}` : `${id} dropped`];
  }
  const named = ["stop", "unload", "restart", "unpark", "reload", "start-queued"];
  return named.includes(effect.type) ? [effect.type] : [];
}

function describeEvent(event: ConversationEvent): string {
  switch (event.type) {
    case "turn-started":
      return `${event.turn} starts`;
    case "content":
      return `${event.turn}: ${event.content.type === "tool" ? event.content.change.status : event.content.text}`;
    case "turn-ended": {
      const { turn, outcome, next } = event;
      if (outcome instanceof Error) return `${turn} fails: ${outcome.message.slice(0, 18)}`;
      return `${turn} ${outcome.stopReason}${next ? ` into ${next}` : ""}`;
    }
    case "notice":
      return event.kind;
    default:
      return event.type;
  }
}

// The words in which rows are written. A prompt `a` has the turn `turn-a` in ZCode, and the message `a`.

export const source = (name: FeedSource): Line => ({ type: "opened", source: name });
export const prompt = (id: string, words = "Go"): Line => ({ type: "prompt", id, words, commands: ["init"] });
export const accepted = (id: string): Line => ({ type: "prompt-accepted", id });
export const stop = (id: string): Line => ({ type: "stop", id });
export const GAP: Line = { type: "gap" };

export const event = (turn: string, decoded: DecodedEvent): Line => ({
  type: "event",
  event: decoded,
  zcodeId: `turn-${turn}`,
});

export function lock(change: LockChange, number?: number, holder: LockHolder = "prompt"): Line {
  return { type: "revision", number, lock: { change, holder } };
}

export function started(turn: string, more: Partial<TurnStart> = {}): Line {
  return event(turn, {
    type: "turn-started",
    inputId: turn,
    messageId: turn,
    unsolicited: false,
    isCompaction: false,
    ...more,
  });
}

export const startedByZCode = (turn: string): Line =>
  started(turn, { inputId: undefined, unsolicited: true });
export const text = (turn: string, words: string): Line =>
  event(turn, { type: "text", text: words, messageId: `${turn}-answer` });

export function ended(turn: string, outcome: Outcome = { stopReason: "end_turn" }, inputId?: string): Line {
  return event(turn, { type: "turn-ended", outcome, inputId, response: "" });
}

const message = (id: string, role: Message["role"], words: string, more?: Partial<Message>): Message => ({
  ...{ id, role, files: [], attachments: [], finished: true },
  content: words ? [{ type: "text", text: words, messageId: id }] : [],
  ...more,
});

/** The stored messages of a turn: its prompt, and an answer if it has one. */
export function history(turn: string, answer?: string, more?: Partial<Message>): Message[] {
  const first = turn.startsWith("z")
    ? message(turn, "user", "", { kind: "own-turn" })
    : message(turn, "user", turn);
  return answer === undefined ? [first] : [first, message(`${turn}-answer`, "assistant", answer, more)];
}

export const idle = (...turns: Message[][]): Line => ({ snapshot: { messages: turns.flat() } });
export const busy = (...turns: Message[][]): Line => ({ snapshot: { messages: turns.flat(), busy: true } });
