import { appServerChecks } from "../../checks/zcode/app-server.ts";
import { headlessChecks } from "../../checks/zcode/headless.ts";
import { turnChecks } from "../../checks/zcode/turns.ts";
import { v4Checks } from "../../checks/zcode/v4.ts";
import type { Suite } from "../scenario.ts";
import { headless } from "./headless.ts";
import { turns } from "./turns.ts";
import { v4 } from "./v4.ts";

/** ZCode's own contract, with no bridge in between. */
export const ZCODE_SUITE: Suite = {
  name: "zcode",
  perBuild: true,
  scenarios: [turns, v4, headless],
  properties: [],
  checks: [...appServerChecks, ...turnChecks, ...v4Checks, ...headlessChecks],
};
