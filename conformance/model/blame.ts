// Decides whose fault a result is. Checks, the runner and the comparison only supply clues.
import type { Incident, Side } from "./matrix.ts";
import type { Party } from "./transcript.ts";

export interface Clues {
  /** False if the check judges ZCode directly. */
  hasBridge: boolean;
  /** The side that the check itself, or an earlier decision, named. */
  stated?: Side;
  /** Who sent the frame that the check objects to. */
  sender?: Party;
  /** What ZCode did, unscripted, before the failure. */
  incident?: Incident;
  /** The result is worse than in the baseline, and the comparison points to a change in ZCode. */
  zcodeChanged?: boolean;
}

/** The first rule that applies decides. */
export function blame({ hasBridge, stated, sender, incident, zcodeChanged }: Clues): Side {
  if (zcodeChanged) return "zcode";
  if (stated === "harness") return "harness";
  // A refusal may be the right answer to a bad request. Any other incident is ZCode's fault.
  if (!hasBridge || (incident && incident.kind !== "refusal")) return "zcode";
  return stated ?? (sender === "zcode" ? "zcode" : "bridge");
}

/** For results that share one cause: ZCode is at fault if it is for any of them. */
export function sharedBlame(sides: Side[]): Side {
  return sides.includes("zcode") ? "zcode" : (sides[0] ?? "bridge");
}
