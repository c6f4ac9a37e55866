// ZCode's own contract, with no bridge in between.

import type { Suite } from "../../harness/scenario.ts";
import { APP_SERVER } from "./app-server.ts";
import { sessions } from "./common/sessions.ts";
import { turns } from "./common/turns.ts";
import { HEADLESS } from "./headless.ts";
import { LONG_TURNS } from "./long-turns.ts";
import { METHODS } from "./methods.ts";
import { BRIDGE_NEEDS } from "./needs.ts";
import { PERMISSIONS } from "./permissions.ts";
import { TURNS } from "./turns.ts";
import { V4 } from "./v4.ts";

/** In the order of the reports. */
const FEATURES = [APP_SERVER, TURNS, PERMISSIONS, METHODS, LONG_TURNS, BRIDGE_NEEDS, V4, HEADLESS];

export const ZCODE_SUITE: Suite = {
  name: "zcode",
  perBuild: true,
  scenarios: [turns, sessions, ...FEATURES.flatMap(({ scenarios }) => scenarios)],
  properties: FEATURES.flatMap(({ properties }) => properties),
  checks: FEATURES.flatMap(({ checks }) => checks),
};
