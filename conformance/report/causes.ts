// Folds the checks that fell under the few things that made them fall. The evidence, strongest first, is what
// ZCode did in a failing scenario, what drifted in its fingerprint, and which checks of ZCode alone failed.

import type { Failure } from "../model/matrix.ts";
import { symptomsOf } from "../model/symptoms.ts";
import { abridged, clipped, listed } from "../model/text.ts";
import type { Drift } from "./drift.ts";
import { groupBy, type Outcome, suiteOf } from "./outcomes.ts";

/** A result that fails the run. If the check has no result, `status` is `skipped`. */
export type Fall = Outcome;

export interface Cause {
  side: Failure["side"];
  sentence: string;
  falls: Fall[];
}

interface Candidate extends Cause {
  /** What a fall that it caused is likely to mention. */
  names: string[];
  drift?: Drift;
  /** Only if a check is its own cause: the same for all falls that say the same. */
  key?: string;
}

const MAX_VALUE = 120;

/** The causes of the falls on one column, the one that explains most first. */
export function causesOf(falls: Fall[], drift: Drift[]): Cause[] {
  const incidents = incidentCauses(falls);
  const explained = new Set(incidents.flatMap((cause) => cause.falls));
  const causes = [...incidents, ...driftCauses(trusted(drift, falls), incidents)];
  // ZCode's own checks come first since they find causes, and of each suite the check that tells of a stop.
  const rank = (fall: Fall): number =>
    (isDirect(fall) ? 0 : 3) + (reportsStop(fall) ? 0 : fall.failure ? 1 : 2);
  for (const fall of falls.filter((one) => !explained.has(one)).sort((a, b) => rank(a) - rank(b))) {
    const own = ownCause(fall, fall.failure?.side ?? (drift.length > 0 ? "zcode" : "bridge"));
    const deeper = own.side === "zcode" ? deeperCause(fall, causes) : undefined;
    const known = deeper ?? causes.find(({ key }) => key === own.key);
    if (known) known.falls.push(fall);
    else causes.push(own);
  }
  return rootsFirst(causes.filter((cause) => cause.falls.length > 0));
}

/** A field that the bridges need is surely gone: the fingerprint says so, or it alone is missing. */
const isLostNeed = ({ drift, falls }: Candidate): boolean =>
  falls.some(({ lacks }) =>
    drift ? lacks && drift.kind === "reshaped" && !drift.isDoubtful : lacks?.length === 1,
  );

function rootsFirst(causes: Candidate[]): Candidate[] {
  // A client sends ids and settings back, so the loss of one can lead to a refusal.
  const roots = causes.filter((cause) => {
    const isRefusal = cause.falls[0]?.failure?.incident?.kind === "refusal";
    const root = causes.find(
      (other) =>
        isRefusal && isLostNeed(other) && other.names.some((name) => cause.sentence.includes(`.${name}`)),
    );
    root?.falls.push(...cause.falls);
    return !root;
  });
  // Any other field may be missing only because ZCode did something else.
  const rank = (cause: Candidate): number =>
    isLostNeed(cause) ? 0 : cause.falls.every(({ lacks }) => lacks) ? 2 : 1;
  return roots.sort((a, b) => rank(a) - rank(b) || largestFirst(a, b));
}

/** What did not come after a scenario stopped is no change of the protocol. */
export function trusted(drift: Drift[], outcomes: Outcome[]): Drift[] {
  const wasCutShort = outcomes.some((outcome) => outcome.failure?.incident || isStop(outcome));
  return drift.filter(({ isDoubtful }) => !(isDoubtful && wasCutShort));
}

const largestFirst = (a: Cause, b: Cause): number => b.falls.length - a.falls.length;

/** Its check judges ZCode with no bridge between. */
const isDirect = ({ check }: Fall): boolean => suiteOf(check) === "zcode";

const reportsStop = ({ check }: Fall): boolean => /^\w+\.finishes$/.test(check.id);

/** It tells only that its scenario stopped. */
const isStop = (fall: Fall): boolean =>
  fall.status === "fail" && (reportsStop(fall) || Boolean(fall.failure?.unreached));

/** The falls that ZCode's own act explains, with the others of their scenarios. */
function incidentCauses(falls: Fall[]): Candidate[] {
  const incidents = falls.flatMap(({ failure }) => failure?.incident ?? []);
  // An incident that could not be put down to one method is taken for another of its kind that could.
  const keyOf = ({ failure }: Fall): string | undefined => {
    const { kind, method } = failure?.incident ?? {};
    return (
      kind && `${kind} ${method ?? incidents.find((other) => other.kind === kind && other.method)?.method}`
    );
  };
  const clarity = (fall: Fall): number => (fall.failure?.incident?.method ? 2 : 0) + Number(isDirect(fall));
  const inScenario = groupBy(falls.filter(keyOf), ({ failure }) => failure?.scenario);
  const groups = groupBy(falls, (fall) => {
    const [neighbour] = (fall.failure?.scenario && inScenario.get(fall.failure.scenario)) || [];
    return keyOf(fall) ?? (neighbour && keyOf(neighbour));
  });
  groups.delete(undefined);
  const causes = [...groups.values()].map((group): Candidate => {
    // A direct client's request has no bridge's additions, so its refusal is the clearer one.
    const witnesses = group.filter(keyOf).sort((a, b) => clarity(b) - clarity(a));
    const { sentence = "", method } = witnesses[0]?.failure?.incident ?? {};
    const side = group.some(({ failure }) => failure?.side === "zcode") ? "zcode" : "bridge";
    return { side, sentence, names: method ? [method] : [], falls: [...new Set([...witnesses, ...group])] };
  });
  return withoutEffects(causes.sort(largestFirst));
}

/** An incident that shows only where a wider one struck too is taken for its effect. */
function withoutEffects(largestToSmallest: Candidate[]): Candidate[] {
  const roots: Candidate[] = [];
  const scenariosOf = ({ falls }: Cause): (string | undefined)[] =>
    falls.flatMap(({ failure }) => (failure ? symptomsOf(failure).map(({ scenario }) => scenario) : []));
  for (const cause of largestToSmallest) {
    const root = roots.find((wider) => {
      const struck = new Set(scenariosOf(wider));
      return cause.falls.every(({ failure }) => struck.has(failure?.scenario));
    });
    if (root) root.falls.push(...cause.falls);
    else roots.push(cause);
  }
  return roots;
}

function driftCauses(drift: Drift[], incidents: Candidate[]): Candidate[] {
  const methods = incidents.flatMap(({ names }) => names);
  // An incident says more of its method than the fingerprint does, and explains what never came after it.
  const isTold = ({ kind, names, subjects = names }: Drift): boolean =>
    kind === "unseen"
      ? incidents.length > 0
      : kind === "removed" && subjects.some((name) => methods.includes(name));
  return drift
    .filter((item) => item.names.length > 0 && !isTold(item))
    .map((item) => ({ side: "zcode", sentence: item.sentence, names: item.names, drift: item, falls: [] }));
}

/** The change of ZCode's that most likely made a check fall. */
function deeperCause(fall: Fall, causes: Candidate[]): Candidate | undefined {
  const named = closest(
    causes.filter(({ key }) => !key),
    fall,
  );
  if (named) return named;
  const struck = causes.find(({ falls }) => falls.some(({ failure }) => failure?.incident));
  if (fall.lacks && struck) return struck;
  // A feature that seems gone may only have been out of reach.
  const stopsScenarios = ({ falls }: Cause): boolean => falls.some(({ failure }) => failure?.unreached);
  if (!fall.failure) return closest(causes, fall) ?? causes.find(stopsScenarios);
  const reshaped = causes.filter(
    ({ drift }) => (drift?.kind === "reshaped" || drift?.kind === "unseen") && !drift.isDoubtful,
  );
  if (isDirect(fall)) {
    const isOneChange = new Set(reshaped.map(({ names }) => names.join())).size === 1;
    return isOneChange ? reshaped[0] : undefined;
  }
  // A bridge's check only shows the effect, so any change of ZCode's that is known to do harm is likelier.
  const harmful = causes.filter(
    ({ side, falls }) =>
      side === "zcode" && falls.some((other) => other.failure && (isDirect(other) || other.failure.incident)),
  );
  return closest(harmful, fall) ?? harmful[0] ?? reshaped[0];
}

/** How surely a fall's own words name a candidate. Its frames count for less, as they hold much else. */
function affinity({ names, drift }: Candidate, { check, reason, failure }: Fall): number {
  const claim = failure?.unreached ? [] : [check.id, check.sentence];
  const words = [...claim, reason, failure?.expected, failure?.actual].join(" ");
  const isNamed = (name: string): boolean =>
    new RegExp(`(?<![\\w/])${name.replace(/[^\w\s]/g, "\\$&")}s?(?![\\w/])`, "i").test(words);
  if (names.some(isNamed)) return 3;
  if (drift?.isDoubtful) return 0;
  if (drift?.subjects?.some(isNamed)) return 2;
  return failure?.frames.some(({ text }) => names.some((name) => text.includes(`"${name}"`))) ? 1 : 0;
}

function closest(candidates: Candidate[], fall: Fall): Candidate | undefined {
  const scores = candidates.map((candidate) => affinity(candidate, fall));
  const best = Math.max(...scores);
  return best > 0 ? candidates[scores.indexOf(best)] : undefined;
}

const spansIn = (text: string): string[] => text.match(/(?<=`)[^`\s]+(?=`)/g) ?? [];

/** A check as its own cause, for want of a deeper one. */
function ownCause(fall: Fall, side: Cause["side"]): Candidate {
  const { check, status, reason, lacks, failure } = fall;
  const base = { side, names: spansIn(check.sentence), falls: [fall] };
  const claim = `"${check.sentence.replace(/\.$/, "") || check.id}"`;
  if (lacks) {
    const sentence = `ZCode now lacks ${listed(abridged(lacks, 3))}, which the bridges use`;
    return { ...base, key: sentence, sentence, names: spansIn(lacks.join()) };
  }
  if (!failure) {
    return {
      ...base,
      key: `${status} ${reason}`,
      sentence: `${claim} is now ${reason ? `${status}: ${reason}` : "absent"}`,
    };
  }
  const { scenario, expected, actual, unreached } = failure;
  if (isStop(fall)) {
    return {
      ...base,
      key: `stop ${suiteOf(check)}`,
      sentence: `${scenario} stopped: ${clipped(actual, 2 * MAX_VALUE)}`,
    };
  }
  if (side === "harness" && !unreached) return { ...base, key: actual, sentence: actual };
  const why = `expected ${clipped(expected, MAX_VALUE)}, got ${clipped(actual, MAX_VALUE)}`;
  return { ...base, key: check.id, sentence: `${claim} does not hold: ${why}` };
}
