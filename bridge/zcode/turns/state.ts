// All that is known of a session's turns and its prompt lock. Only `step` makes a new state.
// Every time is in milliseconds, on the clock that stamps the inputs.
import type { FeedSource } from "../client/feed.ts";
import type { LockChange } from "../client/session-client.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent, TurnCause, TurnId } from "../conversation.ts";
import type { TurnResult } from "../vocabulary.ts";
import type { Evidence, Landmarks } from "./conclusion.ts";
import type { Delivered } from "./delivered.ts";

/** The time of something that is not planned. */
export const NEVER = Number.POSITIVE_INFINITY;

export interface Options {
  /** How long a turn may show no sign of life. 0 is no limit. */
  readonly stallMs: number;
  /** Makes the ids of ZCode's own turns unique among sessions. */
  readonly idPrefix: string;
}

export interface State {
  readonly options: Options;
  source: FeedSource;
  /** Why the session is no longer loaded. */
  closedBy: Error | undefined;
  /** Prompts and calls that are not sent yet, in the order in which they came. */
  waiting: readonly (Prompt | WaitingCall)[];
  /** The turns whose end the client has not been told. Those that have started are in ZCode's order. */
  turns: readonly Turn[];
  /** The calls that were sent. Prompts wait for them, or a call's turn could be taken for a prompt's. */
  calls: readonly Call[];
  steers: readonly Steer[];
  /** How many stops and removals from ZCode's queue are unanswered. Prompts wait, or one could hit them. */
  cleanups: number;
  lock: Lock;
  lockNotices: LockNotices;
  anchor: Anchor;
  past: Past;
  /** ZCode starts turn after turn for a goal, and works between them too. */
  hasActiveGoal: boolean;
  /** For each of ZCode's requests that waits for the user: its turn, or undefined for background work. */
  openRequests: readonly (TurnId | undefined)[];
  /** When the driver's timer fires. */
  timerAt: number;
}

/** The user's words, until ZCode has started a turn for them. */
export interface Prompt {
  readonly is: "prompt";
  /** Also the id of its turn, and its `inputId` in ZCode. */
  readonly id: TurnId;
  readonly words: string;
  readonly reading: "words" | "command" | "compaction";
  /** Set for a retry: the last message that stays when ZCode cuts the history. */
  readonly cut?: { anchor: string | undefined };
  /** Set if it begins with a slash and names no listed command. */
  readonly slash?: "plain" | "escaped";
  /** How often ZCode was busy, and when to try again. */
  readonly refusals: number;
  readonly notBefore: number;
  /** An earlier attempt has told the client of the turn's start. */
  readonly wasAnnounced: boolean;
}

export type Phase =
  /** The prompt is on its way, and ZCode has not answered. */
  | { is: "sent" }
  /** The same, but it is cancelled. The stop follows ZCode's answer. */
  | { is: "recalled" }
  /** ZCode has accepted the turn. `evidence.started` says whether an event of it was seen. */
  | { is: "running" }
  /** If the turn is not over by `until`, the next stronger means is used. */
  | { is: "stopping"; by: "stop" | "unload" | "restart"; until: number }
  /** ZCode's work has ended. The client is told when the turns before it have ended. */
  | { is: "over"; outcome: TurnResult | Error };

export interface Turn {
  readonly id: TurnId;
  /** What began it. ZCode itself begins the turns of a `call`. */
  readonly origin: TurnCause | "retry" | "steer";
  phase: Phase;
  /** Set until ZCode's start event, since the prompt may have to be sent again. */
  prompt: Prompt | undefined;
  evidence: Evidence;
  landmarks: Landmarks;
  delivered: Delivered;
  /** Which of its two framing events the client was given last. */
  announced: "nothing" | "start" | "end";
  /** Events that wait for an earlier turn's end. */
  held: readonly ConversationEvent[];
  /** Its text is not shown, because it only reports work that the user has stopped. */
  isMuted: boolean;
  /** Its last sign of life. */
  heardAt: number;
  poll: Poll;
}

/** When ZCode is asked about a turn, and what the last answers were. */
export interface Poll {
  readonly isInFlight: boolean;
  /** The earliest time of the next poll, and the pause that led to it. */
  readonly dueAt: number;
  readonly pauseMs: number;
  readonly answeredAt: number;
  /** When a snapshot was last read. */
  readonly readAt: number;
  readonly progressMark?: string;
  /** The last snapshot had a message of the turn. */
  readonly hadMessages?: boolean;
  /** Since when snapshots show that ZCode does not work on the turn. */
  readonly idleSince?: number;
}

/** An `edit` changes the history and is done with its reply. The others leave ZCode working. */
export type CallKind = "edit" | "goal" | "compaction";

export interface WaitingCall {
  readonly is: "call";
  readonly id: string;
  readonly kind: CallKind;
}

export interface Call {
  readonly id: string;
  readonly kind: CallKind;
  phase:
    | { is: "sent" }
    | { is: "recalled" }
    /** If no work has shown by `startBy`, there is none. At `probeAt`, ZCode is asked about its lock. */
    | { is: "working"; startBy: number; probeAt: number };
  /** The turns that it has started, and the first failure among them. */
  turns: readonly TurnId[];
  failure?: Error;
  /** The last notice about its lock. */
  lockChange?: LockChange;
}

/** Words for a running turn. If that turn ends before it reads them, ZCode starts another for them. */
export interface Steer {
  /** Also its `inputId` in ZCode, and the id of the turn that it may become. */
  readonly id: TurnId;
  readonly words: string;
  turn: TurnId;
  phase:
    | { is: "waiting" }
    | { is: "sent" }
    | { is: "recalled" }
    | { is: "queued"; itemId: string | undefined; mayStartTurn: boolean }
    /** It has a turn of its own. */
    | { is: "started" };
}

/** ZCode frees its lock some time after a turn's last event. It is awaited `until` then at most. */
export type Lock = { is: "free" } | { is: "held" } | { is: "releasing"; until: number };

/** What tells a late notice about the lock from one about the present turn. */
export interface LockNotices {
  /** No turn has ended between the latest prompt's start and this revision of the session. */
  readonly unendedUpTo: number | undefined;
  /** How many turns of the user's have begun with no notice of their end so far. */
  readonly owed: number;
  /** When the last of them began. */
  readonly owedAt: number;
}

/** The last stored message that is known. The next turn's messages come after it. */
export interface Anchor {
  /** `stale`: ZCode may have stored more. `outdated`: it may have done so during the read. */
  readonly is: "known" | "stale" | "reading" | "outdated";
  readonly messageId: string | undefined;
}

/** What finished turns leave behind. */
export interface Past {
  /** ZCode's ids of the latest turns. Their late events are ignored. */
  readonly zcodeIds: readonly (string | undefined)[];
  /** Events were lost, so a turn may run that the bridge does not know. */
  readonly hasGap: boolean;
  /** The words of the latest steers. Only they tell a steer's stored message from a prompt's. */
  readonly steerWords: readonly string[];
  /** The latest inputs that were given up before they started. A turn that starts for one is stopped. */
  readonly droppedInputs: readonly string[];
  /** How many turns ZCode has begun by itself. */
  readonly ownTurns: number;
  readonly hasRun: boolean;
  /** The latest prompt's turn never started, so the last turn in the history is an earlier one. */
  readonly isPromptLost: boolean;
}

export function initialState(
  options: Options,
  loaded: Pick<Snapshot, "messages" | "hasActiveGoal" | "activeTurnId">,
): State {
  return {
    options,
    source: "pushed",
    closedBy: undefined,
    waiting: [],
    turns: [],
    calls: [],
    steers: [],
    cleanups: 0,
    lock: { is: "free" },
    lockNotices: { unendedUpTo: undefined, owed: 0, owedAt: 0 },
    anchor: { is: "known", messageId: loaded.messages.at(-1)?.id },
    past: {
      // A turn that outlived the session's close must not be taken for the next prompt's.
      zcodeIds: [loaded.activeTurnId],
      hasGap: false,
      steerWords: [],
      droppedInputs: [],
      ownTurns: 0,
      hasRun: loaded.messages.length > 0,
      isPromptLost: false,
    },
    hasActiveGoal: loaded.hasActiveGoal,
    openRequests: [],
    timerAt: NEVER,
  };
}

/** ZCode may still work on it. */
export function isOpen({ phase }: Turn): boolean {
  return phase.is !== "over";
}

/** It is open, and was not told to stop. */
export function isWanted({ phase }: Turn): boolean {
  return phase.is === "sent" || phase.is === "running";
}

/** It is open, and ZCode has accepted it. */
export function isAccepted({ phase }: Turn): boolean {
  return phase.is === "running" || phase.is === "stopping";
}

export function openTurn({ turns }: State, id: TurnId | undefined): Turn | undefined {
  return turns.find((turn) => turn.id === id && isOpen(turn));
}

/** The turn that ZCode is most likely working on. */
export function currentTurn({ turns }: State): Turn | undefined {
  return turns.findLast((turn) => isOpen(turn) && turn.evidence.started) ?? turns.find(isOpen);
}
