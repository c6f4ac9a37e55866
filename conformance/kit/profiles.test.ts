import { expect, test } from "vitest";
import { jobsOf } from "../harness/scenario.ts";
import { appliesTo, PROFILES } from "../model/check.ts";
import { SUITES } from "../suites/index.ts";
import { inProfile } from "./profiles.ts";

const idsIn = (profile, items) =>
  SUITES.flatMap((suite) => items(inProfile(suite, profile))).map(({ id }) => id);
const firstWith = (id, items) => PROFILES.find((profile) => idsIn(profile, items).includes(id));

test.each([
  ["acp.text.exact", "spec"],
  ["acp.finishes", "spec"],
  ["mcp.zcode.requests-answered", "spec"],
  ["zcode.session.create", "spec"],
  ["acp.fault.junk-line", "robust"],
  ["acp.failure.never-success", "robust"],
  ["acp.tools.output", "robust"],
  ["acp.sessions.side-by-side", "open-bridge"],
  ["acp.mode.from-environment", "open-bridge"],
  ["acp.ext.goal-waits", "open-bridge"],
])("the check %s is first held in %s", (id, profile) => {
  expect(firstWith(id, ({ checks }) => checks)).toBe(profile);
});

test.each([
  ["acp.text", "spec"],
  ["acp.crash", "robust"],
  ["acp.interleavings", "robust"],
  ["acp.extensions", "open-bridge"],
  ["acp.env-provider", "open-bridge"],
])("the scenario %s is first played in %s", (id, profile) => {
  expect(firstWith(id, jobsOf)).toBe(profile);
});

test("the last profile is everything, and no profile holds a check without its scenario", () => {
  expect(SUITES.map((suite) => inProfile(suite, "open-bridge"))).toEqual(SUITES);
  for (const suite of PROFILES.flatMap((profile) => SUITES.map((one) => inProfile(one, profile)))) {
    expect(suite.checks.filter((check) => !jobsOf(suite).some(({ id }) => appliesTo(check, id)))).toEqual([]);
  }
});
