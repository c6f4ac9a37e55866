// The text with which every report opens. Each report only lays it out.

import type { Matrix } from "../model/matrix.ts";
import { abridged, listed, plural } from "../model/text.ts";
import { groupBy, SIDES, targetName } from "./results.ts";
import type { Report, ResultId, Verdict } from "./verdict.ts";

const MAX_BREAKING = 6;
const MAX_FLAKY = 4;

export interface Summary {
  headline: string;
  causes: { sentence: string; blame: string; results: ResultId[] }[];
  /** By label, in order. */
  facts: [string, string][];
}

export function pairTitle({ before, after }: { before?: string; after: string }): string {
  return before === after ? targetName(after) : `${before ?? "nothing"} → ${after}`;
}

/** The breaking changes of the protocol. One may be the cause even if no failure names it. */
function protocolChanges({ comparison }: Verdict): string | undefined {
  const drift = comparison?.pairs.flatMap((pair) => pair.drift) ?? [];
  const breaking = [...new Set(drift.filter((item) => item.breaking).map(({ text }) => text))];
  return abridged(breaking, MAX_BREAKING).join("; ") || undefined;
}

/** The checks that failed in only one of two runs, and what happened in that play. */
function flakyChecks({ results }: Matrix): string | undefined {
  const flakes = results.flatMap(({ check, flaky }) => (flaky ? { check, ...flaky } : []));
  const told = [...groupBy(flakes, ({ scenario }) => scenario)].map(([scenario, own]) => {
    const checks = listed(abridged([...new Set(own.map(({ check }) => check))], 3));
    const incident = own.find((flake) => flake.incident)?.incident;
    return `${checks} failed in one of two runs of ${scenario}${incident ? ` (${incident.sentence})` : ""}`;
  });
  return abridged(told, MAX_FLAKY).join("; ") || undefined;
}

export function summaryOf({ matrix, verdict }: Report): Summary {
  const facts = {
    Protocol: protocolChanges(verdict),
    Affected: verdict.affected,
    Flaky: flakyChecks(matrix),
    "Not tested": verdict.untested.join("; "),
    Next: verdict.next,
  };
  return {
    headline: [verdict.sentence, verdict.advice].filter(Boolean).join(" "),
    causes: verdict.causes.map(({ side, sentence, results }) => {
      const checks = plural(new Set(results.map(({ check }) => check)).size, "check");
      const targets = [...new Set(results.map(({ target }) => targetName(target)))];
      const where = matrix.targets.length > 1 ? ` on ${listed(abridged(targets, 4))}` : "";
      return {
        sentence: sentence.replace(/\.?$/, "."),
        blame: `At fault: ${SIDES[side]}. ${checks}${where}`,
        results,
      };
    }),
    facts: Object.entries(facts).flatMap(([label, text]): [string, string][] =>
      text ? [[label, text]] : [],
    ),
  };
}
