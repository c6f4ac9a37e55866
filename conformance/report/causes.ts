// Folds the checks that fell under the few things that made them fall. The evidence, strongest first, is what
// ZCode did in a failing scenario, what drifted in its fingerprint, and which checks of ZCode alone failed.
import type { Drift } from "./drift.ts";
import type { CheckInfo, Failure } from "./matrix.ts";
import { groupBy, type Outcome, suiteOf } from "./outcomes.ts";
import { clipped } from "./text.ts";

/** A result that fails the run. If the check has no result, `status` is `skipped`. */
export type Fall = Outcome;

export interface Cause {
  side: Failure["side"];
  sentence: string;
  falls: Fall[];
}

interface Candidate extends Cause {
  names: string[];
  drift?: Drift;
}

const MAX_VALUE = 120;

function whyOf({ status, reason, failure }: Fall): string {
  if (!failure) return `is now ${reason ? `${status}: ${reason}` : "absent"}`;
  return `expected ${clipped(failure.expected, MAX_VALUE)}, got ${clipped(failure.actual, MAX_VALUE)}`;
}

/** A check as its own cause, for want of a deeper one. */
function ownSentence(fall: Fall): string {
  const { check, failure } = fall;
  if ((failure?.unreached && fall.status === "fail") || isStop(check)) {
    return `${failure?.scenario} stopped: ${clipped(failure?.actual ?? "", 2 * MAX_VALUE)}`;
  }
  return `"${check.sentence.replace(/\.$/, "") || check.id}" ${failure ? "does not hold: " : ""}${whyOf(fall)}`;
}

function isStop({ id }: CheckInfo): boolean {
  return /^\w+\.finishes$/.test(id);
}

/** How surely a fall's own words name a candidate. Its frames count for less, as they hold much else. */
function affinity({ names, drift }: Candidate, { check, reason, failure }: Fall): number {
  const words = [check.id, check.sentence, reason, failure?.expected, failure?.actual].join(" ");
  const frames = failure?.frames.map(({ text }) => text).join(" ") ?? "";
  const isIn = (text: string, name: string): boolean =>
    new RegExp(`(?<![\\w/])${name.replace(/[^\w\s]/g, "\\$&")}s?(?![\\w/])`, "i").test(text);
  if (names.some((name) => isIn(words, name))) return 3;
  if (drift?.subjects?.some((subject) => isIn(words, subject))) return 2;
  return names.some((name) => frames.includes(`"${name}"`)) ? 1 : 0;
}

function closest(candidates: Candidate[], fall: Fall): Candidate | undefined {
  const scores = candidates.map((candidate) => affinity(candidate, fall));
  const best = Math.max(...scores);
  return best > 0 ? candidates[scores.indexOf(best)] : undefined;
}

const codeSpans = (sentence: string): string[] => sentence.match(/(?<=`)[^`\s]+(?=`)/g) ?? [];

/** The falls that ZCode's own act explains, with the others of their scenarios. */
function byIncident(falls: Fall[]): Candidate[] {
  const keyOf = ({ failure }: Fall): string | undefined =>
    failure?.incident && `${failure.incident.kind} ${failure.incident.method}`;
  const explained = falls.filter(keyOf);
  const inScenario = groupBy(explained, ({ failure }) => failure?.scenario);
  const groups = groupBy(falls, (fall) => {
    const [neighbour] = (fall.failure?.scenario && inScenario.get(fall.failure.scenario)) || [];
    return keyOf(fall) ?? (neighbour && keyOf(neighbour));
  });
  groups.delete(undefined);
  return [...groups.values()].map((group) => {
    // A direct client's request has no bridge's additions, so its refusal is the clearer one.
    const witnesses = group.filter(keyOf);
    const witness = witnesses.find(({ check }) => suiteOf(check) === "zcode") ?? witnesses[0];
    const { sentence = "", method } = witness?.failure?.incident ?? {};
    const isZCodes = group.some(({ failure }) => failure?.side === "zcode");
    return {
      side: isZCodes ? "zcode" : "bridge",
      sentence,
      names: method ? [method] : [],
      falls: [...new Set([...witnesses, ...group])],
    };
  });
}

/** The causes of the falls on one column, the one that explains most first. */
export function causesOf(falls: Fall[], drift: Drift[]): Cause[] {
  const incidents = byIncident(falls);
  const explained = new Set(incidents.flatMap((cause) => cause.falls));
  const drifts = drift
    // An incident says more of its method than the fingerprint does.
    .filter(
      ({ names, subjects, kind }) =>
        names.length > 0 &&
        !(
          kind === "removed" &&
          incidents.some((cause) => (subjects ?? names).some((name) => cause.names.includes(name)))
        ),
    )
    .map(
      (item): Candidate => ({
        side: "zcode",
        sentence: item.sentence,
        names: item.names,
        drift: item,
        falls: [],
      }),
    );
  const reshaped = drifts.filter((cause) => cause.drift?.kind === "reshaped");
  const own = new Map<string, Candidate>();

  const ownCause = (fall: Fall, side: Cause["side"]): Candidate => {
    const isCutShort = isStop(fall.check) || (fall.failure?.unreached && fall.status === "fail");
    const key = isCutShort
      ? `stop ${suiteOf(fall.check)}`
      : fall.failure
        ? fall.check.id
        : `${fall.status} ${fall.reason}`;
    const cause = own.get(key) ?? {
      side,
      sentence: ownSentence(fall),
      names: codeSpans(fall.check.sentence),
      falls: [],
    };
    own.set(key, cause);
    return cause;
  };

  const causeOf = (fall: Fall): Candidate => {
    const side = fall.failure?.side ?? (drift.length > 0 ? "zcode" : "bridge");
    if (side !== "zcode" || fall.status === "skipped")
      return ownCause(fall, fall.status === "skipped" ? "harness" : side);
    const named = closest([...incidents, ...drifts], fall);
    if (named) return named;
    if (!fall.failure) return closest([...own.values()], fall) ?? ownCause(fall, side);
    const isOneChange = new Set(reshaped.map(({ names }) => names.join())).size === 1;
    if (suiteOf(fall.check) === "zcode") return (isOneChange && reshaped[0]) || ownCause(fall, side);
    // A bridge's check only shows the effect, so any change of ZCode's that is known to do harm is likelier.
    const harmful = [...incidents, ...drifts, ...own.values()].filter(
      (cause) =>
        cause.side === "zcode" &&
        cause.falls.some(({ check, failure }) => failure && (suiteOf(check) === "zcode" || failure.incident)),
    );
    return closest(harmful, fall) ?? harmful[0] ?? reshaped[0] ?? ownCause(fall, side);
  };

  // ZCode's own checks come first since they found causes, and of each suite the check that tells of a stop.
  const rank = ({ check }: Fall): number => (suiteOf(check) === "zcode" ? 0 : 2) + (isStop(check) ? 0 : 1);
  const rest = falls.filter((fall) => !explained.has(fall)).sort((a, b) => rank(a) - rank(b));
  for (const fall of rest) causeOf(fall).falls.push(fall);
  return [...incidents, ...drifts, ...own.values()]
    .filter((cause) => cause.falls.length > 0)
    .sort((a, b) => b.falls.length - a.falls.length)
    .map(({ side, sentence, falls }) => ({ side, sentence, falls }));
}
