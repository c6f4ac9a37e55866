import { resolve } from "node:path";
import fc from "fast-check";
import { describe, test } from "vitest";
import { BUILDS, resolveBuild } from "../../fake-zcode/index.ts";
import { judge } from "../harness/runner/judge.ts";
import { play } from "../harness/runner/play.ts";
import { bridgeCommands } from "../harness/runner/run.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { SUITES } from "./index.ts";

const commands = bridgeCommands({ programs: resolve("dist") });

describe.each(SUITES)("the $name suite", (suite) => {
  const defects = suite.checks.flatMap((check) =>
    check.defects.map((defect) => ({ scenario: check.scenarios?.[0], ...defect, check })),
  );
  const transcripts = new Map();

  function goodTranscript({ scenario: id, build = BUILDS.at(-1).id }) {
    const key = `${id} ${build}`;
    if (!transcripts.has(key)) {
      const job = [...suite.scenarios, ...suite.properties].find((candidate) => candidate.id === id);
      const scenario = job.cases ? { id, ...fc.sample(job.cases, { seed: 1, numRuns: 1 })[0] } : job;
      transcripts.set(
        key,
        play(scenario, suite.perBuild ? fakeTarget(resolveBuild(build)) : undefined, commands),
      );
    }
    return transcripts.get(key);
  }

  /** What the check finds wrong. A check of many parts names those that are missing. */
  const complaints = (check, transcript) =>
    judge([check], transcript).flatMap(({ status, lacks = [] }) => (status === "fail" ? status : lacks));

  test.concurrent.for(defects)("$check.id catches a defect: $name", async (defect, { expect }) => {
    expect(defect.scenario, "the defect of an invariant must name its scenario").toBeDefined();
    const good = await goodTranscript(defect);
    const damaged = structuredClone(good);
    defect.damage(damaged);
    const before = complaints(defect.check, good);
    expect(before).not.toContain("fail");
    expect(complaints(defect.check, damaged).filter((one) => !before.includes(one))).not.toEqual([]);
  });
});
