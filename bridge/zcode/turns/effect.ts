// What `step` asks the driver to do. A comment names the inputs that answer an effect.
import type { Snapshot } from "../client/snapshot.ts";
import type { TurnId } from "../conversation.ts";
import type { TurnResult } from "../vocabulary.ts";

export type Effect = Job | Request | News | { type: "timer"; at: number };

/** Moves on a prompt, call or steer, for which a caller waits. */
export type Job =
  /** Answered by `prompt-accepted` or `prompt-refused`, and likewise for a call or a steer. */
  | { type: "send"; id: string; isEscaped?: boolean }
  /** The caller's answer: whether ZCode has taken the job, or why it failed. */
  | { type: "settle"; id: string; result: boolean | Error };

/** A request to ZCode. */
export type Request =
  /** Reads events that are not pushed. `snapshot` if it was wanted, then `polled`. */
  | { type: "poll"; turn: TurnId; anchor: string | undefined; wantsSnapshot: boolean }
  /** Loads the session again to read its history. `reloaded` if that works, then `closed`. */
  | { type: "reload"; turn: TurnId; reason: Error }
  /** `anchor-read` or `anchor-failed`. */
  | { type: "read-anchor" }
  /** `lock-probed`. */
  | { type: "probe-lock"; id: string }
  /** `stop-answered`. */
  | { type: "stop" }
  /** `closed` or `unload-refused`. */
  | { type: "unload"; reason: Error }
  /** `closed`. */
  | { type: "restart"; reason: Error }
  /** Removes a prompt from ZCode's queue. With no `itemId`, it first looks for one. `unparked`. */
  | { type: "unpark"; turn: TurnId; itemId?: string }
  /** Removes an item from ZCode's queue. `withdrawn`. */
  | { type: "withdraw"; itemId: string }
  /** Starts an item of ZCode's queue. Only the start of its turn answers this. */
  | { type: "start-queued"; itemId: string };

/** For the other parts of the session. */
export type News =
  | { type: "stopping"; turn: TurnId }
  | { type: "over"; turn: TurnId; outcome: TurnResult | Error }
  /** A model's response left the context this full. */
  | { type: "responded"; used: number; size: number | undefined }
  /** This snapshot shows a turn's end. */
  | { type: "last-snapshot"; snapshot: Snapshot; hasSettings: boolean; hasContext: boolean };
