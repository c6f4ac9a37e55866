// Tasks need real git and a server that can be killed, so this property runs on real processes.
import { resolve } from "node:path";
import fc from "fast-check";
import { test } from "vitest";
import { resolveBuild } from "../../../fake-zcode/index.ts";
import { judge } from "../../harness/runner/judge.ts";
import { play } from "../../harness/runner/play.ts";
import { bridgeCommands } from "../../harness/runner/run.ts";
import { fakeTarget } from "../../harness/targets/fake.ts";
import { ANY_TASK_CALLS } from "../mcp/generated/any-task-calls.ts";
import { MCP_SUITE } from "../mcp/index.ts";

const { id, cases } = ANY_TASK_CALLS;
const commands = bridgeCommands({ programs: resolve("dist") });

test.concurrent.for(fc.sample(cases, { seed: 14, numRuns: 6, unbiased: true }))(
  "nothing reaches the user's tree but by apply or in place: run %#",
  async (generated, { expect }) => {
    const transcript = await play({ id, ...generated }, fakeTarget(resolveBuild("0.18.0")), commands);
    const findings = judge(MCP_SUITE.checks, transcript);
    expect(
      findings.filter(({ failure }) => failure),
      JSON.stringify(generated.plan),
    ).toEqual([]);
    expect(findings).toContainEqual({ check: "mcp.task.tree-untouched", status: "pass" });
  },
);
