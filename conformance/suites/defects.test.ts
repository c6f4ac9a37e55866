import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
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

  test("lists every feature file", async () => {
    const folder = new URL(`${suite.name}/`, import.meta.url);
    const files = readdirSync(folder).filter((name) => /(?<!\.test)\.ts$/.test(name));
    const modules = await Promise.all(files.map((name) => import(new URL(name, folder).href)));
    const defined = modules.flatMap(Object.values).flatMap((exported) => exported.checks ?? []);
    expect(suite.checks.map(({ id }) => id)).toEqual(expect.arrayContaining(defined.map(({ id }) => id)));
  });

  test("names each check once, and only scenarios that exist", () => {
    const ids = suite.checks.map(({ id }) => id);
    const jobs = [...suite.scenarios, ...suite.properties].map(({ id }) => id);
    expect(ids.filter((id, index) => ids.indexOf(id) !== index || !id.startsWith(`${suite.name}.`))).toEqual(
      [],
    );
    expect(
      suite.checks.flatMap(({ scenarios = [] }) => scenarios).filter((id) => !jobs.includes(id)),
    ).toEqual([]);
  });
});
