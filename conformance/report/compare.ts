// What changed between a baseline and a later run, and which of it is a setback.

import { suiteOf } from "../model/check.ts";
import { ANY_BUILD, type CheckInfo, type Column, type Matrix, type Symptom } from "../model/matrix.ts";
import { isFlakyFailure, newSymptom } from "../model/symptoms.ts";
import { type Drift, driftBetween } from "./drift.ts";
import { type CheckResult, checkResults, groupBy, isProblem } from "./results.ts";
import type { ChangeKind } from "./verdict.ts";

export interface Change {
  kind: ChangeKind;
  check: CheckInfo;
  before?: CheckResult;
  after?: CheckResult;
  /** If it failed before too: the way in which it fails only now. */
  symptom?: Symptom;
  /** For a check of many parts: those that the build lacks only now. */
  lacks?: string[];
  /** ZCode may differ from the baseline's and the bridge does not, so a setback is ZCode's fault. */
  onlyZCodeDiffers: boolean;
}

export interface Pair {
  /** The ids of the two columns. */
  before?: string;
  after: string;
  /** The two ZCodes, as people would name them. */
  builds?: { before: string; after: string };
  /** The baseline's results, by check. */
  earlier: Map<string, CheckResult>;
  /** How many checks both runs judged. */
  shared: number;
  changes: Change[];
  drift: Drift[];
}

export interface Comparison {
  pairs: Pair[];
  /** Ids of the earlier matrix's columns that nothing was compared with. */
  leftOut: string[];
}

/** What two results have in common apart from their check. */
interface Circumstances {
  sameEdition: boolean;
  sameBuild: boolean;
  /** Both columns can play the same scenarios. A built-in fake can play more than an install. */
  sameScenarios: boolean;
  bridge: "bundled" | "same command" | "another";
  /** The run left the check out on request. */
  deselected: boolean;
}

/**
 * @param existing The checks of this release. One that the run left out on request does not count as
 * vanished.
 */
export function compare(before: Matrix, after: Matrix, existing = new Set<string>()): Comparison {
  const was = groupBy(checkResults(before), ({ target }) => target);
  const now = groupBy(checkResults(after), ({ target }) => target);
  const byCheck = (results: CheckResult[] = []): Map<string, CheckResult> =>
    new Map(results.map((result) => [result.check.id, result]));

  const pairOf = (partner: Column | undefined, column: Column): Pair => {
    const earlier = byCheck(partner && was.get(partner.id));
    const later = byCheck(now.get(column.id));
    const drift = partner ? driftBetween(partner, column) : [];
    const sameBuild = partner !== undefined && isSameBuild(partner, column, drift);
    const changes = [...new Map([...earlier, ...later]).values()].flatMap(({ check }): Change[] => {
      const results = { before: earlier.get(check.id), after: later.get(check.id) };
      const bridge = bridgeOf(before, after, check);
      const change = changeOf(check, results.before, results.after, {
        sameEdition: before.edition === after.edition,
        sameBuild,
        sameScenarios: isInstall(partner) === isInstall(column),
        bridge,
        deselected: existing.has(check.id),
      });
      // An install can change while its entry file stays the same. So can a user's bridge while its command
      // does.
      const mayDiffer = !sameBuild || (isInstall(column) && bridge === "bundled");
      const onlyZCodeDiffers = partner !== undefined && bridge !== "another" && mayDiffer;
      return change ? [{ ...change, check, ...results, onlyZCodeDiffers }] : [];
    });
    const shared = [...later].filter(
      ([id, result]) => wasJudged(result) && wasJudged(earlier.get(id)),
    ).length;
    const builds =
      partner && column.id !== ANY_BUILD
        ? { before: buildName(partner), after: buildName(column) }
        : undefined;
    return { before: partner?.id, after: column.id, builds, earlier, shared, changes, drift };
  };

  const partners = partnersOf(before.targets, after.targets);
  const anyBuild: Column = { id: ANY_BUILD, evidence: "reconstructed" };
  return {
    pairs: [
      ...after.targets.map((column, index) => pairOf(partners[index], column)),
      pairOf(anyBuild, anyBuild),
    ],
    leftOut: before.targets.filter((column) => !partners.includes(column)).map(({ id }) => id),
  };
}

/** For each later column, the earlier one with its id, else the only one, else its nearest known build. */
export function partnersOf(before: Column[], after: Column[]): (Column | undefined)[] {
  const named = (id: string | undefined): Column | undefined => before.find((column) => column.id === id);
  const only = before.length === 1 ? before[0] : undefined;
  const partners = after.map(({ id, fingerprint }) => named(id) ?? only ?? named(fingerprint?.nearestBuild));
  if (before.length > 0 && after.length > 0 && !partners.some(Boolean)) {
    const ids = (columns: Column[]): string => columns.map(({ id }) => id).join(", ");
    throw new Error(
      `No column to compare: one matrix has ${ids(before)} and the other ${ids(after)}. Compare runs of the same targets, or of one target each.`,
    );
  }
  return partners;
}

/** An install's id is always `real`, and its version may outlast a change, so it goes by its bytes too. */
function buildName({ id, fingerprint: { version, sha256 } = {} }: Column): string {
  return sha256 ? `ZCode ${version ?? "of unknown version"} (SHA-256 ${sha256.slice(0, 8)})` : id;
}

function wasJudged(result: CheckResult | undefined): boolean {
  return result !== undefined && result.status !== "skipped";
}

/** Whether the column is an installed ZCode, or a recording of one. */
function isInstall(column: Column | undefined): boolean {
  return column?.fingerprint?.sha256 !== undefined;
}

function isSameBuild(before: Column, after: Column, drift: Drift[]): boolean {
  const { sha256, version } = before.fingerprint ?? {};
  const now = after.fingerprint ?? {};
  if (sha256 !== now.sha256 || version !== now.version) return false;
  if (!sha256) return before.id === after.id && after.id !== "real";
  // The entry file may be a launcher, which stays the same when ZCode does not.
  return drift.every(({ kind }) => !["removed", "unseen", "reshaped"].includes(kind));
}

function bridgeOf(before: Matrix, after: Matrix, check: CheckInfo): Circumstances["bridge"] {
  const suite = suiteOf(check);
  if (suite !== "acp" && suite !== "mcp") return "bundled";
  if (before.bridges?.[suite] !== after.bridges?.[suite]) return "another";
  return after.bridges?.[suite] === undefined ? "bundled" : "same command";
}

function changeOf(
  check: CheckInfo,
  before: CheckResult | undefined,
  after: CheckResult | undefined,
  { sameEdition, sameBuild, sameScenarios, bridge, deselected }: Circumstances,
): Pick<Change, "kind" | "symptom" | "lacks"> | undefined {
  if (!after || !wasJudged(after)) {
    if (!wasJudged(before)) return undefined;
    if (!after && !deselected && !sameEdition) return { kind: "revised" };
    const isExcused = after ? after.unseen || !sameScenarios || !sameEdition : deselected;
    return { kind: isExcused ? "untested" : "vanished" };
  }
  if (isProblem(after) && [before, after].some((one) => one && isFlakyFailure(one)))
    return { kind: "regressed" };
  // Only the checks have changed, so a different result is not a regression.
  const isRevision = !sameEdition && sameBuild && bridge !== "another";
  if (!before || !wasJudged(before)) {
    // A `should` check that the baseline never had cannot have got worse.
    const isNewAdvice = !before && check.tier === "should";
    return { kind: !isProblem(after) || isNewAdvice || isRevision ? "added" : "regressed" };
  }
  if (isProblem(before) && isProblem(after) && before.status !== "error") {
    const symptom = before.failure && after.failure && newSymptom(before.failure, after.failure);
    // An earlier release may have stored only one symptom of each check.
    const isKnown =
      !sameEdition && before.failure && after.failure && !newSymptom(after.failure, before.failure);
    if (isKnown || !(symptom || (after.status === "error" && !after.failure?.unreached))) return undefined;
    return { kind: isRevision ? "revised" : "regressed", symptom };
  }
  const lacks = after.lacks?.filter((part) => !before.lacks?.includes(part));
  if (before.status === after.status) {
    // Another release may check parts that the baseline did not.
    return lacks?.length ? { kind: sameEdition ? "lost" : "revised", lacks } : undefined;
  }
  if (isProblem(after) || before.status === "pass") {
    if (isRevision && bridge === "bundled" && !after.failure?.incident) return { kind: "revised" };
    return { kind: isProblem(after) ? "regressed" : "lost", lacks };
  }
  return { kind: isProblem(before) ? "recovered" : "added" };
}

/** Whether the later matrix could replace the baseline with no result lost. A retired check is no loss. */
export function coversBaseline({ pairs, leftOut }: Comparison): boolean {
  return (
    leftOut.length === 0 && pairs.every(({ changes }) => changes.every(({ kind }) => kind !== "untested"))
  );
}
