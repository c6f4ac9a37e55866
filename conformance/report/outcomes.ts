// The views of a matrix that every report shares.
import { win32 } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import {
  ANY_BUILD,
  type CheckInfo,
  type Evidence,
  type Matrix,
  type Result,
  STATUSES,
} from "../model/matrix.ts";
import { abridged, listed } from "../model/text.ts";
import type { Report, Verdict } from "./verdict.ts";

/** A result, joined with its check. */
export interface Outcome extends Omit<Result, "check"> {
  check: CheckInfo;
  /** It fails the run. Only a verdict can tell. */
  blocks?: boolean;
}

export const SIDES: Record<Verdict["causes"][number]["side"], string> = {
  bridge: "the bridge",
  client: "the client",
  zcode: "ZCode",
  harness: "the harness",
  list: "the list of known failures",
};

/** How a set of outcomes is shown. The symbols differ in shape, so none relies on colour. */
export const MARKS = {
  pass: { symbol: "✓", meaning: "passes" },
  partial: { symbol: "◐", meaning: "partly supported" },
  unsupported: { symbol: "–", meaning: "unsupported" },
  sparse: { symbol: "◔", meaning: "mostly not run" },
  skipped: { symbol: "○", meaning: "not run" },
  warning: { symbol: "!", meaning: "a check fails, but not the run" },
  fail: { symbol: "✗", meaning: "fails the run" },
  error: { symbol: "?", meaning: "the harness broke" },
} as const;

export type Mark = keyof typeof MARKS;

export const EVIDENCE: Record<Evidence, string> = {
  live: "a real ZCode ran",
  captured: "a recording of a real ZCode was replayed",
  reconstructed: "a stand-in built from documentation and source; no real ZCode ran",
};

export function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** In the order of the checks. */
export function outcomesOf(matrix: Matrix): Outcome[] {
  const byCheck = groupBy(matrix.results, (result) => result.check);
  return matrix.checks.flatMap(
    (check) => byCheck.get(check.id)?.map((result) => ({ ...result, check })) ?? [],
  );
}

export function resultKey(check: string, target: string): string {
  return JSON.stringify([check, target]);
}

/** The outcomes, each marked if it fails the run. */
export function standingsOf({ matrix, verdict }: Report): Outcome[] {
  const blocking = new Set(
    verdict.causes.flatMap(({ results }) => results.map(({ check, target }) => resultKey(check, target))),
  );
  return outcomesOf(matrix).map((outcome) => ({
    ...outcome,
    blocks: blocking.has(resultKey(outcome.check.id, outcome.target)),
  }));
}

export function suiteOf({ id }: Pick<CheckInfo, "id">): string {
  return id.replace(/\..*/s, "");
}

export function isProblem({ status }: Pick<Result, "status">): boolean {
  return status === "fail" || status === "error";
}

export function knownFailures(outcomes: Outcome[]): Outcome[] {
  return outcomes.filter((outcome) => outcome.known && isProblem(outcome));
}

export function checkCount(outcomes: Pick<Outcome, "check">[]): number {
  return new Set(outcomes.map(({ check }) => check.id)).size;
}

export function markOf(outcomes: Outcome[]): Mark {
  const count = (status: Result["status"]): number => outcomes.filter((one) => one.status === status).length;
  const blocking = outcomes.filter(({ blocks }) => blocks);
  if (blocking.length > 0) return blocking.every(({ status }) => status === "error") ? "error" : "fail";
  if (outcomes.some(isProblem)) return "warning";
  if (count("pass") === 0) return count("unsupported") > 0 ? "unsupported" : "skipped";
  if (count("skipped") > outcomes.length / 2) return "sparse";
  return count("unsupported") > 0 ? "partial" : "pass";
}

/** "12 pass, 1 fail" */
export function tally(outcomes: Pick<Result, "status">[]): string {
  const byStatus = groupBy(outcomes, ({ status }) => status);
  const counts = STATUSES.filter((status) => byStatus.has(status)).map(
    (status) => `${byStatus.get(status)?.length} ${status}`,
  );
  return counts.join(", ") || "no results";
}

export interface FeatureRow {
  feature: string;
  outcomes: Outcome[];
  cells: { target: string; outcomes: Outcome[] }[];
}

/** A row has a cell for each build or, if its checks do not depend on ZCode, one cell. */
export function featureRows(report: Report): { byBuild: FeatureRow[]; once: FeatureRow[] } {
  const rows = (all: Outcome[], targets: string[]): FeatureRow[] =>
    [...groupBy(all, ({ check }) => check.feature)].map(([feature, outcomes]) => {
      const byTarget = groupBy(outcomes, ({ target }) => target);
      const cells = targets.map((target) => ({ target, outcomes: byTarget.get(target) ?? [] }));
      return { feature, outcomes, cells };
    });
  const byKind = groupBy(standingsOf(report), ({ target }) => target === ANY_BUILD);
  const builds = report.matrix.targets.map(({ id }) => id);
  return { byBuild: rows(byKind.get(false) ?? [], builds), once: rows(byKind.get(true) ?? [], [ANY_BUILD]) };
}

export function targetName(target: string): string {
  return target === ANY_BUILD ? "any build" : target;
}

/** Without a name, another's bridge goes by its command, less the folders. */
export function titleOf({ name, bridges }: Matrix, title: string): string {
  const commands = Object.values(bridges ?? {}).filter(Boolean);
  const words = commands.map((command) => parseArgsStringToArgv(command).map((word) => win32.basename(word)));
  const subject = name ?? words.map((line) => line.join(" ")).join(", ");
  return subject ? `${subject}: ${title}` : title;
}

/** What a reader needs to know of the run itself, as sentences. */
export function runFacts({ seed, bridges, shard, profile, scenarios }: Matrix): string[] {
  return [
    `Seed ${seed}.`,
    ...(profile ? [`Profile \`${profile}\`.`] : []),
    ...(scenarios ? [`Only the scenarios \`${scenarios.join(" ")}\`.`] : []),
    ...(shard ? [`Shard ${shard.index} of ${shard.count}.`] : []),
    ...(bridges?.acp ? [`ACP bridge: \`${bridges.acp}\`.`] : []),
    ...(bridges?.mcp ? [`MCP bridge: \`${bridges.mcp}\`.`] : []),
  ];
}

/** The parts that a build lacks, and the same in words. */
export function lacking(lacks: string[]): { reason: string; lacks: string[] } {
  return { reason: `it lacks ${listed(abridged(lacks, 3))}`, lacks };
}
