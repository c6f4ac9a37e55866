// The Zed gateway, as Zed and the providers see it. No ZCode takes part.

import type { Suite } from "../../harness/scenario.ts";
import { ACCESS } from "./access.ts";
import { COMPLETIONS } from "./completions.ts";
import { INVARIANTS } from "./invariants.ts";

/** In the order of the reports. */
const FEATURES = [ACCESS, COMPLETIONS, INVARIANTS];

export const ZED_SUITE: Suite = {
  name: "zed",
  perBuild: false,
  scenarios: FEATURES.flatMap(({ scenarios }) => scenarios),
  properties: FEATURES.flatMap(({ properties }) => properties),
  checks: FEATURES.flatMap(({ checks }) => checks),
};
