import { appServerChecks } from "../../checks/zcode/app-server.ts";
import { headlessChecks } from "../../checks/zcode/headless.ts";
import { longTurnChecks } from "../../checks/zcode/long-turns.ts";
import { methodChecks } from "../../checks/zcode/methods.ts";
import { needChecks } from "../../checks/zcode/needs.ts";
import { toolChecks } from "../../checks/zcode/tools.ts";
import { turnChecks } from "../../checks/zcode/turns.ts";
import { v4Checks } from "../../checks/zcode/v4.ts";
import type { Suite } from "../../harness/scenario.ts";
import { headless } from "./headless.ts";
import { longTurns } from "./long-turns.ts";
import { sessions } from "./sessions.ts";
import { turns } from "./turns.ts";
import { v4 } from "./v4.ts";

/** ZCode's own contract, with no bridge in between. */
export const ZCODE_SUITE: Suite = {
  name: "zcode",
  perBuild: true,
  scenarios: [turns, sessions, longTurns, v4, headless],
  properties: [],
  checks: [
    ...appServerChecks,
    ...turnChecks,
    ...toolChecks,
    ...methodChecks,
    ...longTurnChecks,
    ...needChecks,
    ...v4Checks,
    ...headlessChecks,
  ],
};
