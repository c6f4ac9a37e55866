// The form of a feature file: its scenarios, and its checks with their defects.
import type { Property, Scenario } from "../../harness/scenario.ts";
import type { Check, Profile } from "../../model/check.ts";
import type { Defect } from "../../model/defect.ts";

/** The rows of the short feature-by-build table. */
export type FeatureName =
  | "Start-up and sign-in"
  | "Streaming"
  | "Tool calls and diffs"
  | "Permissions and questions"
  | "Plans and usage"
  | "Sub-agents"
  | "Cancel"
  | "Prompt content"
  | "Sessions and history"
  | "Modes and models"
  | "Provider errors"
  | "Crash recovery"
  | "Protocol hygiene"
  | "Steer"
  | "Fork, goal and compact"
  | "Rewind"
  | "Undo and retry"
  | "Commands"
  | "Other editors"
  | "Workspace settings"
  | "Prompt enhance"
  | "MCP review"
  | "MCP tasks"
  | "MCP progress and cancel"
  | "MCP retries and lock"
  | "ZCode app-server"
  | "ZCode v4"
  | "ZCode headless"
  | "Zed gateway";

/** What a check takes from its feature, unless it gives its own. Its `subjects` are added to the feature's. */
interface Defaults extends Partial<Pick<Check, "tier" | "subjects" | "scenarios" | "judgesLoaded">> {
  feature: FeatureName;
  profile: Profile;
  source: string;
}

export interface CheckDefinition
  extends Pick<Check, "id" | "sentence" | "safety" | "judge">,
    Partial<Defaults> {
  /** At least one. Each must make this check fail. */
  defects: [Defect, ...Defect[]];
}

interface FeatureDefinition {
  /** The scenarios that mainly serve this feature. A check may also name those of another. */
  scenarios?: Scenario[];
  properties?: Property[];
  defaults: Defaults;
  checks: CheckDefinition[];
}

export interface Feature {
  scenarios: Scenario[];
  properties: Property[];
  checks: Check[];
}

export function defineFeature({
  scenarios = [],
  properties = [],
  defaults,
  checks,
}: FeatureDefinition): Feature {
  return {
    scenarios,
    properties,
    checks: checks.map((check) => {
      const subjects = [...(defaults.subjects ?? []), ...(check.subjects ?? [])];
      return { tier: "must", ...defaults, ...check, subjects: subjects.length > 0 ? subjects : undefined };
    }),
  };
}
