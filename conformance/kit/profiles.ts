// How much a bridge is held to. A check's profile follows from its source and its scenarios, so none is listed here.

import { jobsOf, type Property, type Scenario, type Suite } from "../harness/scenario.ts";
import type { Check } from "../model/check.ts";

/** Each holds all of the one before it. */
export const PROFILES = ["spec", "robust", "open-bridge"] as const;
export type Profile = (typeof PROFILES)[number];

const BRIDGE_SUITES = ["acp", "mcp"];
const OWN_SOURCE = /^docs\/|zcode-open-bridge/;
const OWN_NAMES = /\bZCODE_[A-Z]|^\w+\.ext\./;
const FAULT_FEATURES: Check["feature"][] = ["Provider errors", "Crash recovery", "Protocol hygiene"];

/** Generated runs may hold any fault. */
function hasFaults(job: Scenario | Property): boolean {
  return !("script" in job) || /"(fault|faults|broken-stream)"/.test(JSON.stringify(job.script));
}

/** The first profile that holds the check. */
export function profileOf(check: Check, suite: Suite): Profile {
  const { id, source, sentence, feature, scenarios } = check;
  if (!BRIDGE_SUITES.includes(suite.name) || id === `${suite.name}.finishes`) return "spec";
  if (OWN_NAMES.test(id) || OWN_NAMES.test(sentence)) return "open-bridge";
  const needsFaults =
    scenarios && jobsOf(suite).every((job) => !scenarios.includes(job.id) || hasFaults(job));
  if (!OWN_SOURCE.test(source)) return needsFaults ? "robust" : "spec";
  return needsFaults || FAULT_FEATURES.includes(feature) ? "robust" : "open-bridge";
}

/** Also leaves out the scenarios that serve only a later profile, since an invariant would judge them too. */
export function inProfile(suite: Suite, profile: Profile): Suite {
  if (!BRIDGE_SUITES.includes(suite.name)) return suite;
  const held = PROFILES.slice(0, PROFILES.indexOf(profile) + 1);
  const checks = suite.checks.filter((check) => held.includes(profileOf(check, suite)));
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
