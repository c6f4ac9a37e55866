// Words are for people: with every sentence reworded, all results, causes and profiles stay the same.
import { expect, test } from "vitest";
import { jobsOf } from "../harness/scenario.ts";
import { inProfile } from "../kit/profiles.ts";
import { PROFILES } from "../model/check.ts";
import { editionOf } from "../suites/edition.ts";
import { SUITES } from "../suites/index.ts";
import { assess } from "./assess.ts";
import { compare } from "./compare.ts";
import { readMatrix } from "./matrix-file.ts";
import { FAILURE } from "./sample.fixture.ts";

const STORED = readMatrix("reports/matrix.json");
const checksOf = (suites) => suites.flatMap(({ checks }) => checks);

/** Each keeps different texts different. The second adds the names that a search of the text would find. */
const REWORDINGS = {
  "no known word": (text) => Buffer.from(text).toString("hex"),
  "misleading names": (text) => `${text} See \`session/steer\`, \`v4/command\`, \`usage\` and ZCODE_BIN.`,
};

/** A run on one stored build, in which a seventh of the passing checks fail. */
function runOn(column, suites, reword, breaks) {
  const checks = checksOf(suites);
  const results = STORED.results
    .filter(({ target, check }) => target === column.id && checks.some(({ id }) => id === check))
    .map((result, index) => {
      if (!breaks || result.status !== "pass" || index % 7 !== 0)
        return { ...result, reason: result.reason && reword(result.reason) };
      const sentence = reword("ZCode refuses `session/send`");
      const incident = { kind: "refusal", method: "session/send", detail: "-32602: bad", sentence };
      const failure = { ...FAILURE, scenario: result.check, expected: reword(FAILURE.expected) };
      return { ...result, status: "fail", failure: index % 5 === 0 ? { ...failure, incident } : failure };
    });
  return { formatVersion: 1, seed: 1, edition: editionOf(suites), targets: [column], checks, results };
}

/** The verdict, less its sentences, on an upgrade from each stored build to the next, and on each way back. */
function verdicts(suites, reword = (text) => text) {
  const upgrades = STORED.targets.slice(1).map((column, index) => [STORED.targets[index], column]);
  return [...upgrades, ...upgrades.map((pair) => pair.toReversed())].map(([from, to]) => {
    const after = runOn(to, suites, reword, true);
    const { matrix, verdict } = assess(
      after,
      compare(
        runOn(from, SUITES, (text) => text, false),
        after,
      ),
    );
    return {
      results: matrix.results.map(({ check, status, failure }) => [check, status, failure?.side]),
      changes: verdict.comparison.pairs[0].changes.map(({ check, kind }) => [check, kind]),
      causes: verdict.causes.map(({ side, results }) => [side, results.map(({ check }) => check)]),
    };
  });
}

function profiles(suites) {
  return PROFILES.flatMap((profile) => suites.map((suite) => inProfile(suite, profile))).map((suite) =>
    [...suite.checks, ...jobsOf(suite)].map(({ id }) => id),
  );
}

test.each(Object.entries(REWORDINGS))("sentences with %s change no result, cause or profile", (_, reword) => {
  const reworded = SUITES.map((suite) => ({
    ...suite,
    checks: suite.checks.map((check) => ({
      ...check,
      sentence: reword(check.sentence),
      feature: reword(check.feature),
      source: reword(check.source),
    })),
  }));
  const original = verdicts(SUITES);
  expect(original.filter(({ causes }) => causes.length > 1)).toHaveLength(original.length);
  expect(verdicts(reworded, reword)).toEqual(original);
  expect(profiles(reworded)).toEqual(profiles(SUITES));
});
