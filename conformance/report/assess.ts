// Reaches the verdict on a matrix: which results fail the run, whose fault they are, and what to do next.

import { ANY_BUILD, type Matrix, type Result } from "../model/matrix.ts";
import { abridged, listed, plural } from "../model/text.ts";
import { type Cause, causesOf, type Fall, trusted } from "./causes.ts";
import type { Change, Comparison, Pair } from "./compare.ts";
import {
  checkCount,
  groupBy,
  isProblem,
  knownFailures,
  lacking,
  type Outcome,
  outcomesOf,
  resultKey,
  SIDES,
  suiteOf,
  targetName,
} from "./outcomes.ts";
import { CHANGES, type Report, type SavedComparison, type Verdict } from "./verdict.ts";

const USERS: Record<string, string> = {
  acp: "editor users",
  mcp: "MCP users",
  zed: "users of the Zed gateway",
};

const STALE_SENTENCE = "What is listed as a known failure now passes";
const STALE_STEP = "Take it off the list, or narrow its entry. `zob-conformance expect` does both.";

/** A failure that is known, or that the baseline already holds, is accepted. A harness error never is. */
export function assess(judged: Matrix, comparison?: Comparison): Report {
  const matrix = comparison ? reattributed(judged, comparison) : judged;
  const outcomes = outcomesOf(matrix);
  const setbacks = fallsOf(outcomes, comparison);
  const falls = setbacks.filter(({ known }) => !known);
  const accepted = [...knownFailures(outcomes), ...setbacks.filter(({ known }) => known)];
  const stale = outcomes.filter(({ known, status }) => known && status === "pass");
  const staleCauses =
    stale.length > 0 ? [{ side: "list" as const, sentence: STALE_SENTENCE, falls: stale }] : [];
  const causes = causesAcross(falls, comparison);
  const emptiness = whyEmpty(matrix, comparison);
  const passed = falls.length === 0 && stale.length === 0 && !emptiness;
  const verdict: Verdict = {
    formatVersion: 1,
    passed,
    sentence: passed
      ? passSentence(outcomes, accepted, comparison)
      : `Failed: ${whyFailed(falls, comparison) ?? emptiness ?? `${plural(checkCount(stale), "listed check")} no longer failed`}.`,
    advice: comparison && adviceOf(passed, causes, comparison),
    causes: [...causes, ...staleCauses].map(({ side, sentence, falls }) => ({
      side,
      sentence,
      results: falls.map(({ check, target }) => ({ check: check.id, target })),
    })),
    affected: affectedBy(falls, outcomes),
    untested: untestedIn(outcomes, comparison),
    next: passed
      ? undefined
      : causes.length === 0 && stale.length > 0
        ? STALE_STEP
        : nextStep(causes, comparison),
    comparison: comparison && {
      pairs: comparison.pairs.map((pair) => describePair(pair, outcomes)),
      leftOut: comparison.leftOut,
    },
  };
  return { matrix, verdict };
}

function changesIn(comparison: Comparison | undefined): (Change & { target: string })[] {
  return (
    comparison?.pairs.flatMap(({ after, changes }) =>
      changes.map((change) => ({ ...change, target: after })),
    ) ?? []
  );
}

const isSetback = ({ kind }: Change): boolean => CHANGES[kind].setback !== undefined;

/** A check sees only where a failure shows. The baseline tells whose doing it is. */
function reattributed(matrix: Matrix, comparison: Comparison): Matrix {
  const changes = new Map(
    changesIn(comparison).map((change) => [resultKey(change.check.id, change.target), change]),
  );
  const pairs = new Map(comparison.pairs.map((pair) => [pair.after, pair]));
  const results = matrix.results.map((result): Result => {
    const { check, target, failure } = result;
    if (!failure) return result;
    const change = changes.get(resultKey(check, target));
    if (change?.kind === "regressed" && change.isZCodes) {
      return { ...result, status: "fail", failure: { ...failure, side: "zcode" } };
    }
    const known = change ? undefined : pairs.get(target)?.earlier.get(check);
    return known?.failure
      ? { ...result, status: known.status, failure: { ...failure, side: known.failure.side } }
      : result;
  });
  return { ...matrix, results };
}

/** The results that fail the run. */
function fallsOf(outcomes: Outcome[], comparison: Comparison | undefined): Fall[] {
  const isBinding = ({ check, failure }: Outcome): boolean =>
    check.tier === "must" || Boolean(failure?.unreached);
  if (!comparison) return outcomes.filter((outcome) => isProblem(outcome) && isBinding(outcome));
  const changes = new Map(
    changesIn(comparison).map((change) => [resultKey(change.check.id, change.target), change]),
  );
  const present = outcomes.flatMap((outcome): Fall[] => {
    const change = changes.get(resultKey(outcome.check.id, outcome.target));
    if (!change) return outcome.status === "error" && outcome.check.tier === "must" ? [outcome] : [];
    if (!isSetback(change)) return [];
    const { failure } = outcome;
    // What ZCode did in the baseline too is not why this got worse.
    const earlier = comparison.pairs.find(({ after }) => after === outcome.target)?.earlier.values() ?? [];
    const isOld =
      failure?.incident &&
      [...earlier].some((old) => old.failure?.incident?.sentence === failure.incident?.sentence);
    return [
      {
        ...outcome,
        ...(change.lacks && lacking(change.lacks)),
        failure: failure && { ...failure, ...change.symptom, ...(isOld && { incident: undefined }) },
      },
    ];
  });
  const absent = [...changes.values()].filter((change) => isSetback(change) && !change.after);
  return [...present, ...absent.map(({ check, target }): Fall => ({ check, target, status: "skipped" }))];
}

/** One fault usually shows on many builds, and is one cause. */
function causesAcross(falls: Fall[], comparison: Comparison | undefined): Cause[] {
  const causes = [...groupBy(falls, ({ target }) => target)].flatMap(([target, own]) =>
    causesOf(own, comparison?.pairs.find(({ after }) => after === target)?.drift ?? []),
  );
  return [...groupBy(causes, ({ sentence }) => sentence).values()].map((alike) => ({
    ...alike[0],
    falls: alike.flatMap((cause) => cause.falls),
  }));
}

/** A suite that needs no ZCode must not vouch for builds on which nothing was judged or compared. */
function whyEmpty({ results, shard }: Matrix, comparison: Comparison | undefined): string | undefined {
  const onBuilds = results.filter(({ target }) => target !== ANY_BUILD);
  const decisive = onBuilds.length > 0 ? onBuilds : results;
  const judged = new Set(
    decisive.filter(({ status }) => status !== "skipped" && status !== "error").map(({ target }) => target),
  );
  if (judged.size === 0)
    return shard && results.length === 0 ? "this shard is empty" : "nothing could be judged";
  const pairs = comparison?.pairs.filter(({ after }) => judged.has(after));
  const isApart =
    pairs?.every(({ shared }) => shared === 0) || pairs?.some(({ before, shared }) => before && shared === 0);
  return isApart ? "the baseline shares no check with this run" : undefined;
}

function whyFailed(falls: Fall[], comparison: Comparison | undefined): string | undefined {
  const unlisted = changesIn(comparison).filter(({ after }) => !after?.known);
  const byKind = groupBy(unlisted, ({ kind }): string => kind);
  const setbacks = Object.entries(CHANGES).flatMap(([kind, { setback }]) => {
    const count = checkCount(byKind.get(kind) ?? []);
    return setback && count > 0 ? `${plural(count, "check")} ${setback}` : [];
  });
  if (setbacks.length > 0) return `against the baseline, ${setbacks.join(", ")}`;
  const must = falls.filter(({ check }) => check.tier === "must");
  const failures = must.filter(({ status }) => status === "fail");
  if (failures.length > 0) return `${plural(checkCount(failures), "must check")} did not hold`;
  if (must.length > 0) return `the harness broke on ${plural(checkCount(must), "must check")}`;
  return falls.length > 0 ? `${plural(checkCount(falls), "check")} could not run` : undefined;
}

function passSentence(outcomes: Outcome[], accepted: Outcome[], comparison: Comparison | undefined): string {
  const problems = checkCount(outcomes.filter((outcome) => isProblem(outcome) && !outcome.known));
  const held = comparison ? "nothing regressed against the baseline" : "no must check failed";
  const known = accepted.length > 0 ? `, apart from ${plural(checkCount(accepted), "known failure")}` : "";
  const rest = plural(problems, comparison ? "check" : "should check");
  return `Passed: ${held}${known}${problems > 0 ? `, but ${rest} did not hold` : ""}.`;
}

function adviceOf(passed: boolean, causes: Cause[], { pairs }: Comparison): string | undefined {
  if (causes.some(({ side }) => side === "zcode")) return "Do not upgrade yet.";
  const isOtherBuild = pairs.some(({ drift }) => drift.some(({ kind }) => kind === "identity"));
  if (!isOtherBuild) return undefined;
  return passed ? "Safe to upgrade, as far as it was tested." : "This run cannot say whether to upgrade.";
}

function affectedBy(falls: Fall[], outcomes: Outcome[]): string | undefined {
  const suitesOf = (some: Outcome[]): Set<string> =>
    new Set(some.filter(({ status }) => status !== "skipped").map(({ check }) => suiteOf(check)));
  const [hit, run] = [suitesOf(falls), suitesOf(outcomes)];
  const users = Object.entries(USERS).flatMap(([suite, who]) => (hit.has(suite) ? who : []));
  const unknown = ["acp", "mcp"].flatMap((suite) => (run.has(suite) ? [] : (USERS[suite] ?? [])));
  if (!hit.has("zcode")) return listed(users) || undefined;
  if (users.length > 0) return listed([...users, "direct clients of ZCode"]);
  if (falls.some(({ lacks }) => lacks))
    return "direct clients of ZCode, and perhaps editor and MCP users, since the bridges use what is gone";
  if (unknown.length > 0)
    return `direct clients of ZCode, and perhaps ${listed(unknown)}, whose checks were not run`;
  return "only direct clients of ZCode, since the bridges cope";
}

function untestedIn(outcomes: Outcome[], comparison: Comparison | undefined): string[] {
  const judged = new Set(outcomes.filter(({ status }) => status !== "skipped").map(({ check }) => check));
  const skipped = outcomes.filter(({ check }) => !judged.has(check));
  const reasons = [...groupBy(skipped, ({ reason }) => reason ?? "no reason given")]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason]) => reason);
  const unreached = outcomes.filter(({ failure }) => failure?.unreached);
  const changes = changesIn(comparison);
  const leftOut = changes.filter(({ kind, after }) => kind === "untested" && !after);
  const unmatched = changes.filter(({ kind, before }) => kind === "added" && !before);
  const columns = comparison?.leftOut.map(targetName) ?? [];
  const counted: [Pick<Outcome, "check">[], string][] = [
    [unreached, "that could not run"],
    [skipped, `skipped (${abridged(reasons, 3).join("; ")})`],
    [leftOut, "of the baseline left out"],
    [changes.filter(({ kind }) => kind === "revised"), "not compared, which this release judges differently"],
    [unmatched, "not compared, which the baseline lacks"],
  ];
  return [
    ...counted.flatMap(([some, what]) =>
      some.length > 0 ? `${plural(checkCount(some), "check")} ${what}` : [],
    ),
    ...(columns.length > 0 ? [`the baseline's ${listed(abridged(columns, 3))}`] : []),
  ];
}

function nextStep([cause]: Cause[], comparison: Comparison | undefined): string {
  if (!cause)
    return "Choose suites, checks and shards so that something is judged, and is in the baseline if there is one.";
  const command = cause.falls.find(({ failure }) => failure?.command)?.failure?.command;
  const repeat = command ? ` Repeat it with \`${command}\`` : "";
  if (comparison && cause.side === "zcode") {
    return "Stay on the earlier build, and report the cause with matrix.html. To accept the change, list it in --expected, or make this run's matrix.json the baseline.";
  }
  const steps = {
    bridge: "Mend the bridge.",
    client: "Mend the client.",
    zcode: "Try another build of ZCode.",
    harness: "Look at the set-up of this run.",
  };
  return `${steps[cause.side]}${repeat}`;
}

function describePair(
  { before, after, changes, drift }: Pair,
  outcomes: Outcome[],
): SavedComparison["pairs"][number] {
  const current = new Map(
    outcomes.filter(({ target }) => target === after).map((outcome) => [outcome.check.id, outcome]),
  );
  const sure = new Set(trusted(drift, [...current.values()]));
  return {
    before,
    after,
    changes: changes.map(({ kind, check, before, symptom, lacks }) => {
      const { status, reason, failure } = { ...current.get(check.id), ...(lacks && lacking(lacks)) };
      const { expected, actual } = symptom ?? failure ?? {};
      const where = symptom?.scenario ? ` in ${symptom.scenario}` : "";
      const why = failure
        ? `${SIDES[failure.side]} is at fault${where}: expected ${expected}, got ${actual}`
        : reason;
      return { kind, check: check.id, feature: check.feature, before: before?.status, after: status, why };
    }),
    drift: drift.map((item) => ({ text: item.text, breaking: item.names.length > 0 && sure.has(item) })),
  };
}
