// The suites' properties in virtual time, which allows far more runs and far longer waits.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILDS } from "../../../fake-zcode/index.ts";
import { REAL_CLIENTS } from "../acp/common/client-scenarios.ts";
import { editorCases, interleavings } from "../acp/generated/interleavings.ts";
import { ANY_CALLS, hostCases } from "../mcp/generated/any-calls.ts";
import { failuresInProcess } from "./in-process.test-support.ts";

const SEED = Number(process.env.ZOB_SEED ?? 1);
const RUNS = Number(process.env.ZOB_RUNS ?? 10);
/** Past the bridges' time-outs for a lost event and an ignored stop, and ZCode's last repeat of a request. */
const LONGEST_WAIT_MS = 12_000;

const OTHER_CLIENTS = [...REAL_CLIENTS, "plainest"];

const lag = fc.constantFrom(0, 0, 0, 1, 7, 30);

describe.each([
  [interleavings.id, editorCases(LONGEST_WAIT_MS)],
  [
    `${interleavings.id}.other-clients`,
    fc.oneof(...OTHER_CLIENTS.map((name) => editorCases(LONGEST_WAIT_MS, name))),
  ],
  [ANY_CALLS.id, hostCases(LONGEST_WAIT_MS)],
])("%s", (id, cases) => {
  // Virtual time bounds every wait, and a deep run takes as long as it was asked to.
  test.each(BUILDS.map((build) => build.id))("holds on %s", { timeout: 0 }, async (build) => {
    const runs = fc.record({ build: fc.constant(build), lagMs: fc.tuple(lag, lag, lag), generated: cases });
    const holds = fc.asyncProperty(runs, async ({ generated, ...setting }) => {
      expect(await failuresInProcess({ id, ...generated }, setting)).toEqual([]);
    });
    const seed = SEED * BUILDS.length + BUILDS.findIndex((each) => each.id === build);
    const { counterexample, errorInstance } = await fc.check(holds, { seed, numRuns: RUNS, unbiased: true });
    if (!counterexample) return;
    const [{ generated, lagMs }] = counterexample;
    const run = JSON.stringify({ build, lagMs, script: generated.script, plan: generated.plan });
    throw new Error(`The smallest run that fails: ${run}`, { cause: errorInstance });
  });
});
