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
import type { Report, Verdict } from "./verdict.ts";

/** A result, joined with its check. */
export interface CheckResult extends Omit<Result, "check"> {
  check: CheckInfo;
  /** Whether it fails the run. Only `markedResults` sets it. */
  blocks?: boolean;
}

export const SIDES: Record<Verdict["causes"][number]["side"], string> = {
  bridge: "the bridge",
  client: "the client",
  zcode: "ZCode",
  harness: "the harness",
  list: "the list of known failures",
};

/** How a set of results is shown. The symbols differ in shape, so none relies on colour. */
export const MARKS = {
  pass: { symbol: "✓", meaning: "passes" },
  partial: { symbol: "◐", meaning: "partly supported" },
  unsupported: { symbol: "–", meaning: "unsupported" },
  sparse: { symbol: "◔", meaning: "mostly not run" },
  skipped: { symbol: "○", meaning: "not run" },
  warning: { symbol: "!", meaning: "a check fails or is flaky, but the run does not fail for it" },
  fail: { symbol: "✗", meaning: "fails the run" },
  error: { symbol: "?", meaning: "error in the test harness" },
} as const;

export type Mark = keyof typeof MARKS;

export const EVIDENCE: Record<Evidence, string> = {
  live: "a real ZCode ran",
  captured: "a recording of a real ZCode was replayed",
  reconstructed: "a fake built from documentation and source; no real ZCode ran",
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
export function checkResults(matrix: Matrix): CheckResult[] {
  const byCheck = groupBy(matrix.results, (result) => result.check);
  return matrix.checks.flatMap(
    (check) => byCheck.get(check.id)?.map((result) => ({ ...result, check })) ?? [],
  );
}

export function resultKey(check: string, target: string): string {
  return JSON.stringify([check, target]);
}

/** The results, each marked if it fails the run. */
export function markedResults({ matrix, verdict }: Report): CheckResult[] {
  const blocking = new Set(
    verdict.causes.flatMap(({ results }) => results.map(({ check, target }) => resultKey(check, target))),
  );
  return checkResults(matrix).map((result) => ({
    ...result,
    blocks: blocking.has(resultKey(result.check.id, result.target)),
  }));
}

export function isProblem({ status }: Pick<Result, "status">): boolean {
  return status === "fail" || status === "error";
}

export function knownFailures(results: CheckResult[]): CheckResult[] {
  return results.filter((result) => result.known && isProblem(result));
}

export function checkCount(results: Pick<CheckResult, "check">[]): number {
  return new Set(results.map(({ check }) => check.id)).size;
}

export function markOf(results: CheckResult[]): Mark {
  const count = (status: Result["status"]): number => results.filter((one) => one.status === status).length;
  const blocking = results.filter(({ blocks }) => blocks);
  if (blocking.length > 0) return blocking.every(({ status }) => status === "error") ? "error" : "fail";
  if (results.some((result) => isProblem(result) || result.flaky)) return "warning";
  if (count("pass") === 0) return count("unsupported") > 0 ? "unsupported" : "skipped";
  if (count("skipped") > results.length / 2) return "sparse";
  return count("unsupported") > 0 ? "partial" : "pass";
}

/** "12 pass, 1 fail" */
export function tally(results: Pick<Result, "status">[]): string {
  const byStatus = groupBy(results, ({ status }) => status);
  const counts = STATUSES.filter((status) => byStatus.has(status)).map(
    (status) => `${byStatus.get(status)?.length} ${status}`,
  );
  return counts.join(", ") || "no results";
}

export interface FeatureRow {
  feature: string;
  results: CheckResult[];
  cells: { target: string; results: CheckResult[] }[];
}

/** A row has a cell for each build or, if its checks do not depend on ZCode, one cell. */
export function featureRows(report: Report): { byBuild: FeatureRow[]; once: FeatureRow[] } {
  const rows = (all: CheckResult[], targets: string[]): FeatureRow[] =>
    [...groupBy(all, ({ check }) => check.feature)].map(([feature, results]) => {
      const byTarget = groupBy(results, ({ target }) => target);
      const cells = targets.map((target) => ({ target, results: byTarget.get(target) ?? [] }));
      return { feature, results, cells };
    });
  const byKind = groupBy(markedResults(report), ({ target }) => target === ANY_BUILD);
  const builds = report.matrix.targets.map(({ id }) => id);
  return { byBuild: rows(byKind.get(false) ?? [], builds), once: rows(byKind.get(true) ?? [], [ANY_BUILD]) };
}

export function targetName(target: string): string {
  return target === ANY_BUILD ? "any build" : target;
}

/** Prefixes the title with the run's name, or else with the bridge's command without its folders. */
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
