import { expect, test } from "vitest";
import { jobsOf } from "../harness/scenario.ts";
import { SUITES } from "../suites/index.ts";
import { hermeticTarget } from "./real.ts";

// An install may skip one check in twenty. Half of that is left for the scenarios that it plays in part.
test("an installed ZCode can play a scenario of all but one check in forty", () => {
  const target = hermeticTarget("zcode.cjs", undefined, ["session/subscribe"]);
  const skipped = new Set(SUITES.flatMap(jobsOf).flatMap((job) => (target.skips(job) ? job.id : [])));
  const checks = SUITES.flatMap((suite) => suite.checks);
  const untested = checks
    .filter(({ scenarios }) => scenarios?.every((id) => skipped.has(id)))
    .map(({ id }) => id);
  expect(untested.length, untested.join(" ")).toBeLessThanOrEqual(checks.length / 40);
});
