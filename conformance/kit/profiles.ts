// Narrows a suite to one profile.

import type { Property, Scenario, Suite } from "../harness/scenario.ts";
import { type Check, PROFILES, type Profile } from "../model/check.ts";

const BRIDGE_SUITES = ["acp", "mcp"];

/** Generated runs may hold any fault. */
function hasFaults(job: Scenario | Property): boolean {
  return !("script" in job) || /"(fault|faults|broken-stream)"/.test(JSON.stringify(job.script));
}

/** Also leaves out the scenarios that serve only a later profile, since an invariant would judge them too. */
export function inProfile(suite: Suite, profile: Profile): Suite {
  if (!BRIDGE_SUITES.includes(suite.name)) return suite;
  const held = PROFILES.slice(0, PROFILES.indexOf(profile) + 1);
  const checks = suite.checks.filter((check) => !check.profile || held.includes(check.profile));
  const isPlayed = (job: Scenario | Property): boolean => {
    const namesIt = ({ scenarios }: Check): unknown => scenarios?.includes(job.id);
    if (profile === "spec" && hasFaults(job)) return false;
    return checks.some(namesIt) || !suite.checks.some(namesIt);
  };
  return {
    ...suite,
    checks,
    scenarios: suite.scenarios.filter(isPlayed),
    properties: suite.properties.filter(isPlayed),
  };
}
