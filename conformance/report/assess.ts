// Reaches the verdict on a matrix: which results fail the run, whose fault they are, and what to do next.

import { blame } from "../model/blame.ts";
import { hasBridge, suiteOf } from "../model/check.ts";
import { ANY_BUILD, type Incident, type Matrix, type Result } from "../model/matrix.ts";
import { lacking } from "../model/parts.ts";
import { abridged, listed, plural } from "../model/text.ts";
import { isUsedByBridges } from "../suites/zcode/common/needs.ts";
import { type BlockingResult, type Cause, causesOf, reliableDrift, withStoppedScenarios } from "./causes.ts";
import type { Change, Comparison, Pair } from "./compare.ts";
import {
  type CheckResult,
  checkCount,
  checkResults,
  groupBy,
  isProblem,
  knownFailures,
  resultKey,
  SIDES,
  targetName,
} from "./results.ts";
import { CHANGES, type Report, type SavedComparison, type Verdict } from "./verdict.ts";

const USERS: Record<string, string> = {
  acp: "editor users",
  mcp: "MCP users",
  zed: "users of the Zed gateway",
};

const STALE_SENTENCE = "A check that is listed as a known failure now passes";
const STALE_STEP = "Remove it from the list, or narrow its entry. `zob-conformance expect` does both.";

/** Accepts a failure that is listed as known or is in the baseline. Never accepts a harness error. */
export function assess(judged: Matrix, comparison?: Comparison): Report {
  const matrix = comparison ? withBaselineBlame(judged, comparison) : judged;
  const results = checkResults(matrix);
  const setbacks = blockingResults(results, comparison);
  const blocking = setbacks.filter(({ known }) => !known);
  const accepted = [...knownFailures(results), ...setbacks.filter(({ known }) => known)];
  const stale = results.filter(({ known, status, flaky }) => known && status === "pass" && !flaky);
  const flaky = results.filter((result) => result.flaky);
  const staleCauses =
    stale.length > 0 ? [{ side: "list" as const, sentence: STALE_SENTENCE, results: stale }] : [];
  const causes = causesAcross(blocking, comparison);
  const emptiness = whyEmpty(matrix, comparison);
  const passed = blocking.length === 0 && stale.length === 0 && !emptiness;
  const verdict: Verdict = {
    formatVersion: 1,
    passed,
    sentence: passed
      ? passSentence(results, accepted, comparison)
      : `Failed: ${whyFailed(blocking, comparison) ?? emptiness ?? `${plural(checkCount(stale), "listed check")} no longer failed`}.`,
    advice: comparison && adviceOf(passed, causes, comparison),
    causes: [...causes, ...staleCauses].map(({ side, sentence, results }) => ({
      side,
      sentence,
      results: results.map(({ check, target }) => ({ check: check.id, target })),
    })),
    affected: affectedBy(blocking, results),
    flaky: flaky.length > 0 ? flaky.map(({ check, target }) => ({ check: check.id, target })) : undefined,
    untested: untestedIn(results, comparison),
    next: passed
      ? undefined
      : causes.length === 0 && stale.length > 0
        ? STALE_STEP
        : nextStep(causes, comparison),
    comparison: comparison && {
      pairs: comparison.pairs.map((pair) => describePair(pair, results)),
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

function changesByResult(comparison: Comparison | undefined): Map<string, Change & { target: string }> {
  return new Map(changesIn(comparison).map((change) => [resultKey(change.check.id, change.target), change]));
}

/** Decides the blame again with what the baseline shows. An unchanged failure keeps the baseline's side. */
function withBaselineBlame(matrix: Matrix, comparison: Comparison): Matrix {
  const changes = changesByResult(comparison);
  const pairs = new Map(comparison.pairs.map((pair) => [pair.after, pair]));
  const results = matrix.results.map((result): Result => {
    const { check, target, failure } = result;
    if (!failure) return result;
    const change = changes.get(resultKey(check, target));
    const zcodeChanged = change?.kind === "regressed" && change.onlyZCodeDiffers;
    const unchanged = change ? undefined : pairs.get(target)?.earlier.get(check);
    const earlier = unchanged?.failure
      ? { status: unchanged.status, failure: unchanged.failure }
      : { ...result, failure };
    const side = blame({ hasBridge: hasBridge({ id: check }), stated: earlier.failure.side, zcodeChanged });
    return { ...result, status: zcodeChanged ? "fail" : earlier.status, failure: { ...failure, side } };
  });
  return { ...matrix, results };
}

function isSameIncident(before: Incident | undefined, after: Incident): boolean {
  // A matrix of release 0.2.0 or earlier has no details.
  return (
    before?.kind === after.kind &&
    before.method === after.method &&
    (before.detail ?? after.detail) === after.detail
  );
}

/** The results that fail the run. */
function blockingResults(all: CheckResult[], comparison: Comparison | undefined): BlockingResult[] {
  const blocking = comparison
    ? setbacksIn(all, comparison)
    : all.filter(
        (result) => isProblem(result) && (result.check.tier === "must" || result.failure?.unreached),
      );
  return blocking.map((result) => {
    const { check, target, failure } = result;
    // A feature that is lost or has vanished has no failure, so the fingerprint is the only clue.
    const zcodeChanged = Boolean(pairFor(target, comparison)?.drift.length);
    return { ...result, side: failure?.side ?? blame({ hasBridge: hasBridge(check), zcodeChanged }) };
  });
}

function pairFor(target: string, comparison: Comparison | undefined): Pair | undefined {
  return comparison?.pairs.find(({ after }) => after === target);
}

/** The results that are worse than in the baseline, each with only what is new about it. */
function setbacksIn(all: CheckResult[], comparison: Comparison): CheckResult[] {
  const changes = changesByResult(comparison);
  const present = all.flatMap((result): CheckResult[] => {
    const change = changes.get(resultKey(result.check.id, result.target));
    if (!change) return result.status === "error" && result.check.tier === "must" ? [result] : [];
    if (!isSetback(change)) return [];
    const { failure } = result;
    // An incident that the baseline also had did not cause this setback.
    const earlier = [...(pairFor(result.target, comparison)?.earlier.values() ?? [])];
    const incident = failure?.incident;
    const isOld = incident && earlier.some((old) => isSameIncident(old.failure?.incident, incident));
    return [
      {
        ...result,
        ...(change.lacks && lacking(change.lacks)),
        failure: failure && { ...failure, ...change.symptom, ...(isOld && { incident: undefined }) },
      },
    ];
  });
  const absent = [...changes.values()].filter((change) => isSetback(change) && !change.after);
  return [
    ...present,
    ...absent.map(({ check, target }): CheckResult => ({ check, target, status: "skipped" })),
  ];
}

/** Finds the causes on each build, and joins those that are the same on several. */
function causesAcross(blocking: BlockingResult[], comparison: Comparison | undefined): Cause[] {
  const causes = [...groupBy(blocking, ({ target }) => target)].flatMap(([target, own]) =>
    causesOf(own, pairFor(target, comparison)?.drift ?? []),
  );
  return [...groupBy(causes, ({ id }) => id).values()].map((alike) =>
    withStoppedScenarios({ ...alike[0], results: alike.flatMap((cause) => cause.results) }),
  );
}

/** Why the run shows nothing, if so. Results that need no ZCode do not count if builds were run too. */
function whyEmpty({ results, shard }: Matrix, comparison: Comparison | undefined): string | undefined {
  const onBuilds = results.filter(({ target }) => target !== ANY_BUILD);
  const decisive = onBuilds.length > 0 ? onBuilds : results;
  const judged = new Set(
    decisive.filter(({ status }) => status !== "skipped" && status !== "error").map(({ target }) => target),
  );
  if (judged.size === 0)
    return shard && results.length === 0 ? "this shard is empty" : "nothing could be tested";
  const pairs = comparison?.pairs.filter(({ after }) => judged.has(after));
  const isApart =
    pairs?.every(({ shared }) => shared === 0) || pairs?.some(({ before, shared }) => before && shared === 0);
  return isApart ? "the baseline shares no check with this run" : undefined;
}

function whyFailed(blocking: BlockingResult[], comparison: Comparison | undefined): string | undefined {
  const unlisted = changesIn(comparison).filter(({ after }) => !after?.known);
  const byKind = groupBy(unlisted, ({ kind }): string => kind);
  const setbacks = Object.entries(CHANGES).flatMap(([kind, { setback }]) => {
    const count = checkCount(byKind.get(kind) ?? []);
    return setback && count > 0 ? `${plural(count, "check")} ${setback}` : [];
  });
  if (setbacks.length > 0) return `against the baseline, ${setbacks.join(", ")}`;
  const must = blocking.filter(({ check }) => check.tier === "must");
  const failures = must.filter(({ status }) => status === "fail");
  if (failures.length > 0) return `${plural(checkCount(failures), "must check")} failed`;
  if (must.length > 0) return `the test harness had an error in ${plural(checkCount(must), "must check")}`;
  return blocking.length > 0 ? `${plural(checkCount(blocking), "check")} could not run` : undefined;
}

function passSentence(
  results: CheckResult[],
  accepted: CheckResult[],
  comparison: Comparison | undefined,
): string {
  const problems = checkCount(results.filter((result) => isProblem(result) && !result.known));
  const held = comparison ? "nothing regressed against the baseline" : "no must check failed";
  const known = accepted.length > 0 ? `, apart from ${plural(checkCount(accepted), "known failure")}` : "";
  const rest = plural(problems, comparison ? "check" : "should check");
  return `Passed: ${held}${known}${problems > 0 ? `, but ${rest} failed` : ""}.`;
}

function adviceOf(passed: boolean, causes: Cause[], { pairs }: Comparison): string | undefined {
  if (causes.some(({ side }) => side === "zcode")) return "Do not upgrade yet.";
  const isOtherBuild = pairs.some(({ drift }) => drift.some(({ kind }) => kind === "identity"));
  if (!isOtherBuild) return undefined;
  return passed ? "Safe to upgrade, as far as it was tested." : "This run cannot say whether to upgrade.";
}

function affectedBy(blocking: BlockingResult[], results: CheckResult[]): string | undefined {
  const suitesOf = (some: CheckResult[]): Set<string> =>
    new Set(some.filter(({ status }) => status !== "skipped").map(({ check }) => suiteOf(check)));
  const [hit, run] = [suitesOf(blocking), suitesOf(results)];
  const users = Object.entries(USERS).flatMap(([suite, who]) => (hit.has(suite) ? who : []));
  const unknown = ["acp", "mcp"].flatMap((suite) => (run.has(suite) ? [] : (USERS[suite] ?? [])));
  if (!hit.has("zcode")) return listed(users) || undefined;
  if (users.length > 0) return listed([...users, "direct clients of ZCode"]);
  // A bridge's checks may pass only because none of them reaches the use.
  const used = [...new Set(blocking.flatMap(({ check }) => check.subjects ?? []))].filter(isUsedByBridges);
  if (used.length > 0) {
    const names = listed(
      abridged(
        used.map((name) => `\`${name}\``),
        3,
      ),
    );
    return `direct clients of ZCode, and editor or MCP users, since the bridges use ${names}`;
  }
  if (blocking.some(({ lacks }) => lacks))
    return "direct clients of ZCode, and perhaps editor and MCP users, since the bridges use something that was removed";
  if (unknown.length > 0)
    return `direct clients of ZCode, and perhaps ${listed(unknown)}, whose checks were not run`;
  return "direct clients of ZCode, and no user of the bridges as far as their checks show";
}

/** Names each feature with a check that could not run here. An invariant that had nothing to judge did run. */
function untestedFeatures(results: CheckResult[], skipped: CheckResult[]): string[] {
  const featureOf = ({ check }: CheckResult): string => check.feature;
  const all = groupBy(results, featureOf);
  const notRun = skipped.filter(({ unseen }) => !unseen);
  return [...groupBy(notRun, featureOf)].map(
    ([feature, own]) =>
      `${feature} (${checkCount(own)} of ${plural(checkCount(all.get(feature) ?? []), "check")})`,
  );
}

function untestedIn(results: CheckResult[], comparison: Comparison | undefined): string[] {
  const judged = new Set(results.filter(({ status }) => status !== "skipped").map(({ check }) => check));
  const skipped = results.filter(({ check }) => !judged.has(check));
  const reasons = [...groupBy(skipped, ({ reason }) => reason ?? "no reason given")]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason]) => reason);
  const unreached = results.filter(({ failure }) => failure?.unreached);
  const changes = changesIn(comparison);
  const leftOut = changes.filter(({ kind, after }) => kind === "untested" && !after);
  const unmatched = changes.filter(({ kind, before }) => kind === "added" && !before);
  const columns = comparison?.leftOut.map(targetName) ?? [];
  const counted: [Pick<CheckResult, "check">[], string][] = [
    [unreached, "that could not run"],
    [skipped, `skipped (${abridged(reasons, 3).join("; ")})`],
    [leftOut, "of the baseline left out"],
    [changes.filter(({ kind }) => kind === "revised"), "not compared (changed in this release)"],
    [unmatched, "not compared (not in the baseline)"],
  ];
  return [
    ...untestedFeatures(results, skipped),
    ...counted.flatMap(([some, what]) =>
      some.length > 0 ? `${plural(checkCount(some), "check")} ${what}` : [],
    ),
    ...(columns.length > 0 ? [`the baseline's ${listed(abridged(columns, 3))}`] : []),
  ];
}

function nextStep([cause]: Cause[], comparison: Comparison | undefined): string {
  if (!cause)
    return "Choose suites, checks and shards so that at least one check runs. With a baseline, that check must be in the baseline too.";
  const command = cause.results.find(({ failure }) => failure?.command)?.failure?.command;
  const repeat = command ? ` Repeat it with \`${command}\`` : "";
  if (comparison && cause.side === "zcode") {
    return "Stay on the earlier build, and report the cause with matrix.html. To accept the change, list it in --expected, or make this run's matrix.json the baseline.";
  }
  const steps = {
    bridge: "Fix the bridge.",
    client: "Fix the client.",
    zcode: "Try another build of ZCode.",
    harness: "Check the set-up of this run.",
  };
  return `${steps[cause.side]}${repeat}`;
}

function describePair(
  { before, after, builds, changes, drift }: Pair,
  results: CheckResult[],
): SavedComparison["pairs"][number] {
  const current = new Map(
    results.filter(({ target }) => target === after).map((result) => [result.check.id, result]),
  );
  const sure = new Set(reliableDrift(drift, [...current.values()]));
  return {
    before,
    after,
    builds,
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
