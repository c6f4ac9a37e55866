import { resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILDS, resolveBuild } from "../../fake-zcode/index.ts";
import { judge } from "../harness/runner/judge.ts";
import { play } from "../harness/runner/play.ts";
import { bridgeCommands } from "../harness/runner/run.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { SUITES } from "../suites/index.ts";
import { ACP_DEFECTS } from "./acp.ts";
import { MCP_DEFECTS } from "./mcp.ts";
import { ZCODE_DEFECTS } from "./zcode.ts";
import { ZED_DEFECTS } from "./zed.ts";

const DEFECTS = { acp: ACP_DEFECTS, mcp: MCP_DEFECTS, zcode: ZCODE_DEFECTS, zed: ZED_DEFECTS };

const commands = bridgeCommands({ programs: resolve("dist") });

describe.each(SUITES)("the $name suite", (suite) => {
  const defects = DEFECTS[suite.name] ?? [];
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

  const failing = (transcript) =>
    judge(suite.checks, transcript)
      .filter(({ status, lacks }) => status === "fail" || lacks)
      .map(({ check }) => check);

  async function trippedBy(defect) {
    const good = await goodTranscript(defect);
    const damaged = structuredClone(good);
    defect.damage(damaged);
    const already = failing(good);
    return failing(damaged).filter((check) => !already.includes(check));
  }

  test.concurrent.for(defects)("catches a defect: $name", async (defect, { expect }) => {
    expect(await trippedBy(defect)).not.toEqual([]);
  });

  test("has no check that cannot fail", async () => {
    const tripped = (await Promise.all(defects.map(trippedBy))).flat();
    expect(suite.checks.map(({ id }) => id).filter((id) => !tripped.includes(id))).toEqual([]);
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
