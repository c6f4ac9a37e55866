// A run plays a `buildIndependent` scenario on one build and shows the result for all. This proves that it may.
import { resolve } from "node:path";
import { test } from "vitest";
import { BUILDS } from "../../fake-zcode/index.ts";
import { judgeRun, transferable } from "../harness/runner/judge.ts";
import { play } from "../harness/runner/play.ts";
import { bridgeCommands } from "../harness/runner/run.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { SUITES } from "./index.ts";

const commands = bridgeCommands({ programs: resolve("dist") });
const cases = SUITES.flatMap(({ scenarios, checks }) =>
  scenarios.filter(({ buildIndependent }) => buildIndependent).map((scenario) => ({ scenario, checks })),
);

test.concurrent.for(cases)(
  "$scenario.id gives the same results on every build",
  { timeout: 600_000 },
  async ({ scenario, checks }, { expect }) => {
    const findingsOn = async (build) =>
      transferable(checks, judgeRun(checks, await play(scenario, fakeTarget(build), commands)));
    const newest = await findingsOn(BUILDS.at(-1));
    expect(newest).not.toEqual([]);
    for (const build of BUILDS.slice(0, -1)) expect.soft(await findingsOn(build), build.id).toEqual(newest);
  },
);
