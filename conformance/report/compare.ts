import { driftBetween } from "./drift.ts";
import { ANY_BUILD, type CheckInfo, type Column, type Matrix, type Status } from "./matrix.ts";
import { groupBy, isProblem, type Outcome, outcomesOf, targetName } from "./outcomes.ts";
import { plural } from "./text.ts";

/** In the order of a report. A setback fails the gate. */
export const CHANGES = {
  regressed: { heading: "Regressed", setback: "regressed" },
  lost: { heading: "Lost features", setback: "lost support" },
  vanished: { heading: "Vanished", setback: "vanished" },
  recovered: { heading: "Recovered", setback: undefined },
  added: { heading: "New", setback: undefined },
} as const;

export interface Change {
  kind: keyof typeof CHANGES;
  check: CheckInfo;
  before?: Outcome;
  after?: Outcome;
}

export interface Comparison {
  pairs: { title: string; changes: Change[]; drift: string[] }[];
  /** Ids of the earlier matrix's columns that nothing was compared with. */
  leftOut: string[];
}

/**
 * @param deselected Checks that still exist, so that a run which left them out on request has not lost them.
 */
export function compare(before: Matrix, after: Matrix, deselected = new Set<string>()): Comparison {
  const was = groupBy(outcomesOf(before), ({ target }) => target);
  const now = groupBy(outcomesOf(after), ({ target }) => target);
  const changes = (from: string | undefined, to: string): Change[] =>
    changesBetween(was.get(from ?? "") ?? [], now.get(to) ?? []).filter(
      (change) => change.after || !deselected.has(change.check.id),
    );
  const partners = partnersOf(before.targets, after.targets);
  const pairs = after.targets.map((column, index) => {
    const partner = partners[index];
    return {
      title: partner?.id === column.id ? column.id : `${partner?.id ?? "nothing"} → ${column.id}`,
      changes: changes(partner?.id, column.id),
      drift: partner ? driftBetween(partner, column) : [],
    };
  });
  return {
    pairs: [...pairs, { title: targetName(ANY_BUILD), changes: changes(ANY_BUILD, ANY_BUILD), drift: [] }],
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

function changesBetween(was: Outcome[], now: Outcome[]): Change[] {
  const earlier = new Map(was.map((outcome) => [outcome.check.id, outcome]));
  const later = new Map(now.map((outcome) => [outcome.check.id, outcome]));
  return [...new Map([...earlier, ...later]).values()].flatMap(({ check }) => {
    const before = earlier.get(check.id);
    const after = later.get(check.id);
    const kind = kindOf(before?.status ?? "skipped", after?.status ?? "skipped");
    // A `should` check that the baseline never had cannot have got worse.
    const isNewAdvice = !before && check.tier === "should";
    return kind ? [{ kind: isNewAdvice ? "added" : kind, check, before, after }] : [];
  });
}

function kindOf(was: Status, now: Status): Change["kind"] | undefined {
  if (was === now) return undefined;
  if (isProblem({ status: now })) return "regressed";
  if (now === "skipped") return "vanished";
  if (was === "pass") return "lost";
  return isProblem({ status: was }) ? "recovered" : "added";
}

/** "2 checks regressed, 1 check vanished", or nothing if the gate holds. */
export function setbacksOf({ pairs }: Comparison): string | undefined {
  const byKind = groupBy(
    pairs.flatMap(({ changes }) => changes),
    ({ kind }): string => kind,
  );
  const phrases = Object.entries(CHANGES).flatMap(([kind, { setback }]) => {
    const checks = new Set(byKind.get(kind)?.map(({ check }) => check.id));
    return setback && checks.size > 0 ? `${plural(checks.size, "check")} ${setback}` : [];
  });
  return phrases.join(", ") || undefined;
}
