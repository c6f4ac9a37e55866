// Snapshots do not say where a turn begins, or how it ended. These pure functions work it out.

import { ERRORS } from "../../messages/errors.ts";
import { type Outcome, outcomeOf } from "../client/events.ts";
import type { LockChange } from "../client/session-client.ts";
import type { Message } from "../client/snapshot.ts";
import { addUsage, promptText, type TurnError, type TurnResult, type Usage } from "../vocabulary.ts";

/** How long stored messages may lag behind an idle status. */
const LAG_MS = 2_000;
/** How long a session may stay idle after it accepted a prompt. */
const START_MS = 30_000;

/** What is known of a turn, apart from the latest snapshot. */
export interface Evidence {
  /** What began it: the user's words, a slash command, or ZCode itself. */
  input: "words" | "command" | "none";
  /** The words of the prompt or steer that it runs for. */
  words?: string;
  /** The words of the steers that it is known to have read. */
  readSteers?: readonly string[];
  /** It makes a summary of the conversation, and says nothing. */
  isCompaction?: boolean;
  /** An event of the turn was seen. */
  started: boolean;
  /** Its start event was seen. Without that, it is a guess that the events are this turn's. */
  sawStart?: boolean;
  zcodeId?: string;
  /** Its input waits in ZCode's queue under this id, and ZCode starts it from there. */
  itemId?: string;
  /** ZCode freed the lock before the turn started, as it does for a prompt that it will never start. */
  mayBeParked?: boolean;
  /** A snapshot showed the session busy. */
  wasBusy: boolean;
  /** An event told how full the context is. */
  sawContext?: boolean;
  sawCompaction?: boolean;
  /** Its events are absent or incomplete, so its content comes from snapshots. */
  fromSnapshots: boolean;
  /** How ZCode freed its prompt lock. */
  release?: Exclude<LockChange, "taken">;
  /** What its closing event said. */
  reported?: Outcome;
  /** The provider's answer to the last model request, if it refused. */
  requestError?: TurnError;
  /** The provider asked for what only the desktop app can give. */
  needsDesktop?: boolean;
}

/** What a snapshot shows of a turn that no longer runs. */
export interface IdleReading {
  messages: Message[];
  lastError?: TurnError;
  idleForMs: number;
  /** The turn was told to stop. */
  wasStopped?: boolean;
}

/** How the turn ended. Undefined if it may not have. */
export function conclude(
  turn: Evidence,
  { messages, lastError, idleForMs, wasStopped }: IdleReading,
): Outcome | undefined {
  const { release, reported, fromSnapshots, started } = turn;
  const stored = storedOutcome(messages);
  const mayLag = idleForMs < LAG_MS;
  const cause = lastError ?? turn.requestError;
  const failure = (message: string): Outcome => outcomeOf(cause ?? { message });

  if (reported) return fromSnapshots && isSuccess(reported) && !stored && mayLag ? undefined : reported;
  if (release === "cancelled" || (release && wasStopped)) return { stopReason: "cancelled" };
  if (stored && (release !== "failed" || "error" in stored)) return stored;
  if (release === "failed") {
    const mayYetTellCause = !cause && started && mayLag;
    return mayYetTellCause ? undefined : failure(ERRORS.failedSilently());
  }
  if (mayYetStart(turn, messages)) {
    return idleForMs < START_MS ? undefined : failure(ERRORS.neverStarted());
  }
  if (mayLag || !(release || fromSnapshots || (started && lastError))) return undefined;
  const last = messages.at(-1);
  return turn.input !== "words" || (release && last?.role === "assistant" && last.finished)
    ? { stopReason: "end_turn", usage: usageOf(messages) }
    : failure(ERRORS.noReply());
}

/** Nothing shows that the turn has run, or that ZCode has freed its lock. */
export function mayYetStart({ release, started, wasBusy, input }: Evidence, messages: Message[]): boolean {
  // Words are always stored, so without them it was another turn that kept the session busy.
  return !release && !started && messages.length === 0 && (!wasBusy || input === "words");
}

export function isSuccess(outcome: Outcome | Error): outcome is TurnResult {
  return "stopReason" in outcome && outcome.stopReason === "end_turn";
}

function isUsersOwn({ role, kind, content, files }: Message): boolean {
  return role === "user" && kind !== "steer" && content.length + files.length > 0;
}

function callsTools({ content }: Message): boolean {
  return content.some(({ type }) => type === "tool");
}

/** The model answered without calling a tool, or failed. If the session is idle, that was the turn's end. */
function isFinalAnswer(message: Message): boolean {
  const { role, kind, finished, error } = message;
  return role === "assistant" && !kind && (error !== undefined || (finished && !callsTools(message)));
}

export interface TurnMessages {
  messages: Message[];
  /** A later turn has begun, so this one is over whatever the session's status says. */
  overtaken: boolean;
}

export interface Landmarks {
  /** The last message known from before the turn. */
  anchor: string | undefined;
  /** The message that began it, if an event named it. */
  first?: string;
  /** The last message of a snapshot in which ZCode named this turn as the running one. */
  latest?: string;
  /** Its last message that is known. */
  last?: string;
  /** The message that began the next turn. */
  next?: string;
  /** It began with the user's own words. */
  prompted: boolean;
  /** It began with a steer, whose message has exactly this text. The anchor may not be stored yet. */
  steerWords?: string;
  /** It began with a command that was sent, so no turn that ZCode began by itself is this one. */
  isCommand?: boolean;
}

/**
 * Whether a turn begins with this message. A finished answer does not show that, since a turn goes on
 * after a compaction or a Stop hook. New input does, unless it came between tool calls and joined the turn.
 */
function beginsTurn(message: Message, lastResponse: Message | undefined, prompted: boolean): boolean {
  if (!lastResponse || lastResponse.kind || (callsTools(lastResponse) && !lastResponse.error)) return false;
  // The user's own words steer a turn of theirs.
  return message.kind === "own-turn" || (!prompted && isUsersOwn(message));
}

/** The places after the first at which a turn begins. */
function turnStarts(messages: Message[], { next, prompted }: Landmarks): number[] {
  let lastResponse: Message | undefined;
  return messages.flatMap((message, index) => {
    const begins = index > 0 && (message.id === next || beginsTurn(message, lastResponse, prompted));
    if (begins) lastResponse = undefined;
    if (message.role === "assistant") lastResponse = message;
    return begins ? [index] : [];
  });
}

function startOf(all: Message[], landmarks: Landmarks): number {
  const { anchor, first, prompted, steerWords, isCommand } = landmarks;
  const named = all.findIndex(({ id }) => id === first);
  if (named !== -1) return named;
  const after = all.findIndex(({ id }) => id === anchor) + 1;
  const isInput = (message: Message): boolean =>
    isUsersOwn(message) && (steerWords === undefined || promptText(message.content) === steerWords);
  const sent = all.findIndex((message, index) => index >= after && isInput(message));
  if (prompted) return sent;
  // The user's hooks run before ZCode stores a turn's first message, and a stop can end the turn there.
  if (first !== undefined) return -1;
  // An anchor that is gone means that history was rewound or compacted, and what is left is old.
  if (anchor !== undefined && after === 0) return -1;
  const latest = turnStarts(all, { ...landmarks, next: undefined }).findLast((index) => index >= after);
  if (latest === undefined) return after;
  return isCommand ? sent : latest;
}

export function messagesOfTurn(stored: Message[], landmarks: Landmarks): TurnMessages {
  const start = startOf(stored, landmarks);
  const messages = (start === -1 ? [] : stored.slice(start)).filter(({ kind }) => kind !== "marker");
  const surelyOwn = messages.findLastIndex(({ id }) => id === landmarks.latest || id === landmarks.last);
  const end = turnStarts(messages, landmarks).find((index) => index > surelyOwn);
  if (end === undefined) return { messages, overtaken: false };
  // Hidden reminders come before the message that begins a turn, and belong to that turn.
  const last = messages.slice(0, end).findLastIndex((each) => each.role === "assistant" || isUsersOwn(each));
  return { messages: messages.slice(0, last + 1), overtaken: true };
}

/** Undefined unless the messages themselves show an end. */
function storedOutcome(messages: Message[]): Outcome | undefined {
  const last = messages.at(-1);
  if (last?.isCancelled) return { stopReason: "cancelled" };
  if (!last || !isFinalAnswer(last)) return undefined;
  return last.error ? outcomeOf(last.error) : { stopReason: "end_turn", usage: usageOf(messages) };
}

function usageOf(messages: Message[]): Usage | undefined {
  return messages.map(({ usage }) => usage).reduce(addUsage, undefined);
}
