// A check is a pure judgement of a transcript, so scenarios, generated runs, replays and real runs share it.

import { isDeepStrictEqual } from "node:util";
import type { Defect } from "./defect.ts";
import type { CheckInfo, Incident, Side } from "./matrix.ts";
import { lacking } from "./parts.ts";
import type { Frame, Transcript } from "./transcript.ts";

/** How much a bridge is held to. Each profile includes the ones before it. */
export const PROFILES = ["spec", "robust", "open-bridge"] as const;
export type Profile = (typeof PROFILES)[number];

/** Of several verdicts the worst counts. An empty list means that the transcript had nothing to judge. */
export type Judge = (transcript: Transcript) => Verdict | Verdict[];

export interface Check extends CheckInfo {
  /** The first profile that includes this check. Without one, every profile does. */
  profile?: Profile;
  /** The scenarios and properties that it judges. Without any it is an invariant of its whole suite. */
  scenarios?: string[];
  /** The invariant holds in any scenario, so it also judges those that a user loaded. */
  judgesLoaded?: boolean;
  /** It guards the user's files, consent or keys. One failure counts, even if a second play passes. */
  safety?: boolean;
  judge: Judge;
  /** Proof that it can fail. Only a check that a user loaded has none. */
  defects?: Defect[];
}

export type Verdict =
  | { status: "pass" }
  | { status: "unseen" }
  | { status: "unsupported"; reason: string; lacks?: string[] }
  | {
      status: "fail";
      expected: string;
      actual: string;
      /** What happened, as a sentence whose subject is left out: "sends the model no earlier turn". */
      conduct?: string;
      /** Set only if the check knows who is at fault. Otherwise `blame` decides. */
      side?: Side;
      frame?: Frame;
      incident?: Incident;
    };

export const pass: Verdict = { status: "pass" };

/** The transcript had nothing for the check to judge. This is not a pass. */
export const unseen: Verdict = { status: "unseen" };

/** The build or the bridge lacks the feature, and the bridge said so properly. */
export function unsupported(reason: string): Verdict {
  return { status: "unsupported", reason };
}

/**
 * For a check of many parts. A build may lack any of them, but lacking more than the baseline is a
 * regression.
 */
export function hasAllBut(lacks: string[]): Verdict {
  return lacks.length === 0 ? pass : { status: "unsupported", ...lacking(lacks) };
}

/** How a report shows the empty text. */
const EMPTY = '""';

function show(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "nothing");
}

export function fail(expected: unknown, actual: unknown, frame?: Frame, side?: Side): Verdict {
  return { status: "fail", expected: show(expected) || EMPTY, actual: show(actual) || EMPTY, side, frame };
}

export function same(expected: unknown, actual: unknown, frame?: Frame, side?: Side): Verdict {
  return isDeepStrictEqual(expected, actual) ? pass : fail(expected, actual, frame, side);
}

export function holds(
  condition: unknown,
  expected: string,
  actual: unknown,
  frame?: Frame,
  side?: Side,
): Verdict {
  return condition ? pass : fail(expected, actual, frame, side);
}

/** Passes if `actual`, as text or as JSON, holds `part`. */
export function mentions(part: string, actual: unknown, frame?: Frame, side?: Side): Verdict {
  return holds(show(actual).includes(part), `a mention of "${part}"`, actual, frame, side);
}

const WORST_FIRST: Verdict["status"][] = ["fail", "pass", "unsupported"];

export function worst(verdicts: Verdict | Verdict[]): Verdict {
  const all = [verdicts].flat();
  return (
    WORST_FIRST.map((status) => all.find((verdict) => verdict.status === status)).find(Boolean) ?? unseen
  );
}

export function suiteOf({ id }: Pick<CheckInfo, "id">): string {
  return id.replace(/\..*/s, "");
}

/** The checks of the `zcode` suite talk to ZCode directly. */
export function hasBridge(check: Pick<CheckInfo, "id">): boolean {
  return suiteOf(check) !== "zcode";
}

export function appliesTo(check: Check, scenario: string): boolean {
  return check.scenarios?.includes(scenario) ?? true;
}
