import { appServerChecks } from "../../checks/zcode/app-server.ts";
import { headlessChecks } from "../../checks/zcode/headless.ts";
import { turnChecks } from "../../checks/zcode/turns.ts";
import type { Suite } from "../scenario.ts";
import { headless } from "./headless.ts";
import { turns } from "./turns.ts";

/** ZCode's own contract, with no bridge in between. */
export const ZCODE_SUITE: Suite = {
  name: "zcode",
  perBuild: true,
  scenarios: [turns, headless],
  properties: [],
  checks: [...appServerChecks, ...turnChecks, ...headlessChecks],
};
