// A check is a pure judgement of a transcript, so scenarios, generated runs, replays and real runs share it.
import { isDeepStrictEqual } from "node:util";
import { lacking } from "../report/outcomes.ts";
import type { CheckInfo, Failure, Incident } from "./matrix.ts";
import type { Frame, Transcript } from "./transcript.ts";

/** The rows of the short feature-by-build table. */
export type Feature =
  | "Start-up and sign-in"
  | "Streaming"
  | "Tool calls and diffs"
  | "Permissions and questions"
  | "Plans and usage"
  | "Sub-agents"
  | "Cancel"
  | "Prompt content"
  | "Sessions and history"
  | "Modes and models"
  | "Provider errors"
  | "Crash recovery"
  | "Protocol hygiene"
  | "Steer"
  | "Fork, goal and compact"
  | "Rewind"
  | "Undo and retry"
  | "Commands"
  | "Workspace settings"
  | "Prompt enhance"
  | "MCP review"
  | "MCP tasks"
  | "MCP progress and cancel"
  | "MCP retries and lock"
  | "ZCode app-server"
  | "ZCode v4"
  | "ZCode headless"
  | "Zed gateway";

export interface Check extends CheckInfo {
  feature: Feature;
  /** The scenarios and properties that it judges. Without any it is an invariant of its whole suite. */
  scenarios?: string[];
  /** Of several verdicts the worst counts. An empty list means that the subject was never seen. */
  judge(transcript: Transcript): Verdict | Verdict[];
}

export type Verdict =
  | { status: "pass" }
  | { status: "unseen" }
  | { status: "unsupported"; reason: string; lacks?: string[] }
  | {
      status: "fail";
      expected: string;
      actual: string;
      side: Failure["side"];
      frame?: Frame;
      incident?: Incident;
    };

export const pass: Verdict = { status: "pass" };

/** The check never met its subject, which is not a pass. */
export const unseen: Verdict = { status: "unseen" };

/** The build or the bridge lacks the feature, and the bridge said so properly. */
export function unsupported(reason: string): Verdict {
  return { status: "unsupported", reason };
}

/** For a check of many parts, of which a build may lack any. To lack one more than the baseline is a loss. */
export function hasAllBut(lacks: string[]): Verdict {
  return lacks.length === 0 ? pass : { status: "unsupported", ...lacking(lacks) };
}

/** How a report shows the empty text. */
const EMPTY = '""';

function show(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "nothing");
}

/** Unless told otherwise, the fault is ZCode's if it sent the frame, and else the bridge's. */
export function fail(expected: unknown, actual: unknown, frame?: Frame, side?: Failure["side"]): Verdict {
  side ??= frame?.from === "zcode" ? "zcode" : "bridge";
  return { status: "fail", expected: show(expected) || EMPTY, actual: show(actual) || EMPTY, side, frame };
}

export function same(expected: unknown, actual: unknown, frame?: Frame, side?: Failure["side"]): Verdict {
  return isDeepStrictEqual(expected, actual) ? pass : fail(expected, actual, frame, side);
}

export function holds(
  condition: unknown,
  expected: string,
  actual: unknown,
  frame?: Frame,
  side?: Failure["side"],
): Verdict {
  return condition ? pass : fail(expected, actual, frame, side);
}

/** Passes if `actual`, as text or as JSON, holds `part`. */
export function mentions(part: string, actual: unknown, frame?: Frame, side?: Failure["side"]): Verdict {
  return holds(show(actual).includes(part), `a mention of "${part}"`, actual, frame, side);
}

const WORST_FIRST: Verdict["status"][] = ["fail", "pass", "unsupported"];

export function worst(verdicts: Verdict | Verdict[]): Verdict {
  const all = [verdicts].flat();
  return (
    WORST_FIRST.map((status) => all.find((verdict) => verdict.status === status)).find(Boolean) ?? unseen
  );
}

export function appliesTo(check: Check, scenario: string): boolean {
  return check.scenarios?.includes(scenario) ?? true;
}
