// Groups the results that fail a run under a few causes. The evidence, strongest first, is what ZCode did in a
// failing scenario, what changed in its fingerprint, what it did at the model, the disk or the client, and
// which of ZCode's own checks failed.
// Sentences are only written here, never read.

import { sharedBlame } from "../model/blame.ts";
import { hasBridge, suiteOf } from "../model/check.ts";
import type { Incident, Side } from "../model/matrix.ts";
import { namesInPart } from "../model/parts.ts";
import { symptomsOf } from "../model/symptoms.ts";
import { abridged, clipped, listed } from "../model/text.ts";
import type { Drift } from "./drift.ts";
import { type CheckResult, groupBy, SIDES } from "./results.ts";

/** A result that fails the run. For a check that has no result, `status` is `skipped`. */
export interface BlockingResult extends CheckResult {
  side: Side;
}

export interface Cause {
  /** Equal for the same cause on two builds. */
  id: string;
  side: Side;
  sentence: string;
  /** Only where the cause is that scenarios stopped. Its sentence is written once they are all known. */
  stopReason?: string;
  results: BlockingResult[];
}

interface Candidate extends Cause {
  /** The methods, fields and tools that it concerns. */
  names: string[];
  incident?: Incident;
  drift?: Drift;
  isConduct?: boolean;
  /** Only where a check is its own cause. Results with the same key share the cause. */
  mergeKey?: string;
}

const MAX_VALUE_LENGTH = 120;

const idOf = (...parts: unknown[]): string => JSON.stringify(parts);

const largestFirst = (a: Cause, b: Cause): number => b.results.length - a.results.length;

/** Whether the check judges ZCode with no bridge in between. */
const isDirect = ({ check }: CheckResult): boolean => !hasBridge(check);

/** Whether the result says what was done wrong at an edge, and not only that a check failed. */
const hasConduct = ({ failure }: CheckResult): boolean => Boolean(failure?.conduct && !failure.incident);

const isFinishesCheck = ({ check }: CheckResult): boolean => check.id === `${suiteOf(check)}.finishes`;

/** Whether the result only says that its scenario stopped. */
const isStop = (result: CheckResult): boolean =>
  result.status === "fail" && (isFinishesCheck(result) || Boolean(result.failure?.unreached));

/** The causes of one column's blocking results. The cause that explains most comes first. */
export function causesOf(results: BlockingResult[], drift: Drift[]): Cause[] {
  const incidents = incidentCauses(results);
  const explained = new Set(incidents.flatMap((cause) => cause.results));
  const causes = [...incidents, ...driftCauses(reliableDrift(drift, results), incidents)];
  // Results that can explain others come first: those that say what was done, and then ZCode's own checks.
  // Among checks of one kind, a stopped scenario comes first.
  const rank = (result: BlockingResult): number =>
    hasConduct(result)
      ? -1
      : (isDirect(result) ? 0 : 3) + (isFinishesCheck(result) ? 0 : result.failure ? 1 : 2);
  for (const result of results.filter((one) => !explained.has(one)).sort((a, b) => rank(a) - rank(b))) {
    const own = ownCause(result);
    const deeper = result.side === "zcode" ? deeperCause(result, causes) : undefined;
    const known = deeper ?? causes.find(({ mergeKey }) => mergeKey === own.mergeKey);
    if (known) known.results.push(result);
    else causes.push(own);
  }
  return rootsFirst(causes.filter((cause) => cause.results.length > 0));
}

/** Whether a field that the bridges need is surely gone: the fingerprint says so, or no other is missing. */
const isLostNeed = ({ drift, results }: Candidate): boolean =>
  results.some(({ lacks }) =>
    drift ? lacks && drift.kind === "reshaped" && !drift.isDoubtful : lacks?.length === 1,
  );

function rootsFirst(causes: Candidate[]): Candidate[] {
  // A client sends ids and settings back to ZCode. If a refusal names a lost field, the loss is its cause.
  const roots = causes.filter(({ incident, results }) => {
    const error = incident?.kind === "refusal" ? incident.detail : undefined;
    const root = causes.find(
      (other) => isLostNeed(other) && other.names.some((name) => error?.includes(`.${name}`)),
    );
    root?.results.push(...results);
    return !root;
  });
  const rank = (cause: Candidate): number => {
    if (isLostNeed(cause)) return 0;
    // Wrong conduct comes before a refusal, which may only follow from what ZCode told its client earlier.
    if (cause.isConduct) return 1;
    // Other missing fields come last: ZCode may only have taken another path.
    return cause.results.every(({ lacks }) => lacks) ? 3 : 2;
  };
  return roots.sort((a, b) => rank(a) - rank(b) || (a.isConduct ? 0 : largestFirst(a, b)));
}

/** If a scenario stopped early, drops the changes that only say that something was not seen. */
export function reliableDrift(drift: Drift[], results: CheckResult[]): Drift[] {
  const wasCutShort = results.some((result) => result.failure?.incident || isStop(result));
  return drift.filter(({ isDoubtful }) => !(isDoubtful && wasCutShort));
}

/** One cause for each incident. It also explains the other results of the scenarios that had the incident. */
function incidentCauses(results: BlockingResult[]): Candidate[] {
  const incidents = results.flatMap(({ failure }) => failure?.incident ?? []);
  // An incident with no method joins one of the same kind that has a method.
  const keyOf = ({ failure }: BlockingResult): string | undefined => {
    const { kind, method } = failure?.incident ?? {};
    return (
      kind && `${kind} ${method ?? incidents.find((other) => other.kind === kind && other.method)?.method}`
    );
  };
  // A direct client's request has nothing added by a bridge, so its incident is the clearer one.
  const clarity = (result: BlockingResult): number =>
    (result.failure?.incident?.method ? 2 : 0) + Number(isDirect(result));
  const inScenario = groupBy(results.filter(keyOf), ({ failure }) => failure?.scenario);
  const groups = groupBy(results, (result) => {
    const [neighbour] = (result.failure?.scenario && inScenario.get(result.failure.scenario)) || [];
    return keyOf(result) ?? (neighbour && keyOf(neighbour));
  });
  groups.delete(undefined);
  const causes = [...groups.values()].map((group): Candidate => {
    const witnesses = group.filter(keyOf).sort((a, b) => clarity(b) - clarity(a));
    const incident = witnesses[0]?.failure?.incident;
    return {
      id: idOf(incident?.kind, incident?.method, incident?.detail),
      side: sharedBlame(group.map(({ side }) => side)),
      sentence: incident?.sentence ?? "",
      names: incident?.method ? [incident.method] : [],
      incident,
      results: [...new Set([...witnesses, ...group])],
    };
  });
  return withoutEffects(causes.sort(largestFirst));
}

/** If incident A occurs only in scenarios that also have the larger incident B, treats B as the cause. */
function withoutEffects(largestToSmallest: Candidate[]): Candidate[] {
  const roots: Candidate[] = [];
  const scenariosOf = ({ results }: Cause): (string | undefined)[] =>
    results.flatMap(({ failure }) => (failure ? symptomsOf(failure).map(({ scenario }) => scenario) : []));
  for (const cause of largestToSmallest) {
    const root = roots.find((larger) => {
      const affected = new Set(scenariosOf(larger));
      return cause.results.every(({ failure }) => affected.has(failure?.scenario));
    });
    if (root) root.results.push(...cause.results);
    else roots.push(cause);
  }
  return roots;
}

/** One candidate for each change in the fingerprint that no incident explains. */
function driftCauses(drift: Drift[], incidents: Candidate[]): Candidate[] {
  const methods = incidents.flatMap(({ names }) => names);
  // An incident explains why its method seems removed, and why later events were not seen.
  const isExplained = ({ kind, names, subjects = names }: Drift): boolean =>
    kind === "unseen"
      ? incidents.length > 0
      : kind === "removed" && subjects.some((name) => methods.includes(name));
  return drift
    .filter((item) => item.names.length > 0 && !isExplained(item))
    .map((item) => ({
      id: idOf(item.kind, item.names, item.subjects),
      side: "zcode",
      sentence: item.sentence,
      names: item.names,
      drift: item,
      results: [],
    }));
}

/** The change in ZCode that most likely led to this result. */
function deeperCause(result: BlockingResult, causes: Candidate[]): Candidate | undefined {
  if (hasConduct(result)) return causes.find(({ drift }) => drift?.kind === "reshaped" && !drift.isDoubtful);
  const named = closest(
    causes.filter(({ mergeKey }) => !mergeKey),
    result,
  );
  if (named) return named;
  const withIncident = causes.find(({ results }) => results.some(({ failure }) => failure?.incident));
  if (result.lacks && withIncident) return withIncident;
  // A feature may seem gone only because its scenario stopped before it.
  const stopsScenarios = ({ results }: Cause): boolean => results.some(({ failure }) => failure?.unreached);
  if (!result.failure) return closest(causes, result) ?? causes.find(stopsScenarios);
  const reshaped = causes.filter(
    ({ drift }) => (drift?.kind === "reshaped" || drift?.kind === "unseen") && !drift.isDoubtful,
  );
  if (isDirect(result)) {
    const isOneChange = new Set(reshaped.map(({ names }) => names.join())).size === 1;
    return isOneChange ? reshaped[0] : undefined;
  }
  // A bridge's check shows only an effect, so prefer a change in ZCode that is known to break something.
  const harmful = causes.filter(
    ({ side, results }) =>
      side === "zcode" &&
      results.some(
        (other) => other.failure && (isDirect(other) || other.failure.incident || other.failure.conduct),
      ),
  );
  return closest(harmful, result) ?? harmful.find(({ isConduct }) => isConduct) ?? harmful[0] ?? reshaped[0];
}

/** What a result is about: the parts that it lacks, and its check's subjects. */
function subjectsOf({ check, lacks }: BlockingResult): string[] {
  return [...(lacks?.flatMap(namesInPart) ?? []), ...(check.subjects ?? [])];
}

/** How closely a result matches a candidate, from 0 to 3. Frames count least, because they hold many names. */
function affinity({ names, drift }: Candidate, result: BlockingResult): number {
  const { check, failure } = result;
  // A check that never ran says nothing about its subjects.
  const about = failure?.unreached ? [] : [check.id, ...subjectsOf(result)];
  const evidence = [...about, failure?.actual].join(" ");
  const isNamed = (name: string): boolean =>
    new RegExp(`(?<![\\w/])${name.replace(/[^\w\s]/g, "\\$&")}s?(?![\\w/])`, "i").test(evidence);
  if (names.some(isNamed)) return 3;
  if (drift?.isDoubtful) return 0;
  if (drift?.subjects?.some(isNamed)) return 2;
  return failure?.frames.some(({ text }) => names.some((name) => text.includes(`"${name}"`))) ? 1 : 0;
}

function closest(candidates: Candidate[], result: BlockingResult): Candidate | undefined {
  const scores = candidates.map((candidate) => affinity(candidate, result));
  const best = Math.max(...scores);
  return best > 0 ? candidates[scores.indexOf(best)] : undefined;
}

/** Names each scenario of a cause that is a stop, so that none is filed under another's name. */
export function withStoppedScenarios(cause: Cause): Cause {
  const { stopReason, results } = cause;
  if (stopReason === undefined) return cause;
  const stops = results.filter(isStop).flatMap(({ failure }) => (failure ? symptomsOf(failure) : []));
  const named = (isAlike: boolean): string => {
    const some = stops.filter(({ actual }) => (actual === stopReason) === isAlike);
    return listed(abridged([...new Set(some.flatMap(({ scenario }) => scenario ?? []))], 4));
  };
  const others = named(false) && `. ${named(false)} stopped too`;
  return {
    ...cause,
    sentence: `${named(true)} stopped: ${clipped(stopReason, 2 * MAX_VALUE_LENGTH)}${others}`,
  };
}

/** The result as its own cause, for when no deeper cause is found. */
function ownCause(result: BlockingResult): Candidate {
  const { check, side, status, reason, lacks, failure } = result;
  const cause = (mergeKey: string, details: unknown[], sentence: string): Candidate => ({
    id: idOf(mergeKey, ...details),
    side,
    sentence,
    names: subjectsOf(result),
    mergeKey,
    results: [result],
  });
  const claim = `"${check.sentence.replace(/\.$/, "") || check.id}"`;
  if (lacks)
    return cause(idOf(lacks), [], `ZCode now lacks ${listed(abridged(lacks, 3))}, which the bridges use`);
  if (!failure) {
    const state = reason ? `${status}: ${reason}` : "absent";
    return cause(idOf(status, reason), [check.id], `${claim} is now ${state}`);
  }
  const { expected, actual, unreached, conduct } = failure;
  if (isStop(result)) {
    return { ...cause(idOf("stop", suiteOf(check), actual), [], ""), stopReason: actual };
  }
  if (side === "harness" && !unreached) return cause(idOf(side, actual), [], actual);
  const values = [expected, actual].map((value) => clipped(value, MAX_VALUE_LENGTH));
  const subject = SIDES[side].replace(/^./, (first) => first.toUpperCase());
  const did = conduct ?? `breaks the rule ${claim}`;
  const sentence = `${subject} ${did}: expected ${values[0]}, got ${values[1]}`;
  return { ...cause(check.id, values, sentence), isConduct: conduct !== undefined };
}
