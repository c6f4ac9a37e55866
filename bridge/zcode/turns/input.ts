// What `step` is told.
import type { DecodedEvent } from "../client/events.ts";
import type { FeedSource } from "../client/feed.ts";
import type { Revision } from "../client/session-client.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { ConversationEvent, TurnId } from "../conversation.ts";
import type { Content, Notice } from "../vocabulary.ts";
import type { CallKind, Prompt } from "./state.ts";

export type UntimedInput = Command | Report | Reply | Timer;
export type Input = UntimedInput & { at: number };

/** What the bridge wants. */
export type Command =
  | PromptCommand
  | { type: "call"; id: string; kind: CallKind }
  | { type: "steer"; id: TurnId; words: string }
  /** Cancels the prompt, turn or call with that id. */
  | { type: "stop"; id: string }
  /** Stops a goal that is between two of its turns. */
  | { type: "stop-goal" }
  /** The turn only reports work that the user has stopped. */
  | { type: "dismiss"; turn: TurnId }
  /** Shows something of the bridge's own as a part of the turn. */
  | { type: "show"; turn: TurnId; content: Content | Notice }
  | { type: "ask"; event: Extract<ConversationEvent, { type: "ask" }> }
  | { type: "answered"; turn: TurnId | undefined };

export interface PromptCommand extends Pick<Prompt, "id" | "cut"> {
  type: "prompt";
  words: string;
  /** The names of the commands that ZCode lists. */
  commands?: readonly string[];
}

/** What ZCode says unasked. */
export type Report =
  | { type: "opened"; source: FeedSource }
  /** With no `event`, it is only a sign of life. */
  | { type: "event"; event?: DecodedEvent; zcodeId?: string }
  /** Events are missing before the next one. */
  | { type: "gap" }
  | ({ type: "revision" } & Revision)
  /** The provider asked for what only the desktop app can give. */
  | { type: "needs-desktop" }
  | { type: "closed"; reason: Error };

/** What became of an effect. */
export type Reply =
  /** `itemId` is set if the prompt waits in a queue from which ZCode starts it. */
  | { type: "prompt-accepted"; id: TurnId; itemId?: string }
  | { type: "prompt-refused"; id: TurnId; error: Error }
  | { type: "call-answered"; id: string; startsWork: boolean }
  | { type: "call-refused"; id: string; error: Error }
  | { type: "steer-answered"; id: TurnId; receipt: SteerReceipt | undefined }
  /** The steer was taken out of ZCode's queue, to be replaced by another. */
  | { type: "steer-removed"; id: TurnId }
  | { type: "snapshot"; turn: TurnId; snapshot: Snapshot }
  | { type: "polled"; turn: TurnId; error?: Error }
  | { type: "reloaded"; turn: TurnId; snapshot: Snapshot; reason: Error }
  | { type: "anchor-read"; messageId: string | undefined }
  | { type: "anchor-failed"; error: Error }
  | { type: "lock-probed"; id: string; isLocked: boolean }
  | { type: "stop-answered"; canStop: boolean }
  | { type: "unload-refused" }
  | { type: "unparked"; turn: TurnId; isRemoved: boolean }
  | { type: "withdrawn" };

/** ZCode has taken a steer's words. */
export interface SteerReceipt {
  /** Their id in ZCode's queue, if they wait there. */
  itemId: string | undefined;
  /** They get a turn of their own, unless a running turn reads them. */
  mayStartTurn: boolean;
}

/** The time that the last `timer` effect named has come. */
export interface Timer {
  type: "timer";
  /** The client does not read, so the bridge does not read either. Silence then proves nothing. */
  isPaused: boolean;
  /** A session of this ZCode process has a turn that is still wanted. */
  othersWork: boolean;
}
