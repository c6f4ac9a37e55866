import { ACP_SUITE } from "./acp/suite.ts";
import type { Suite } from "./scenario.ts";
import { ZED_SUITE } from "./zed/suite.ts";

export const SUITES: Suite[] = [ACP_SUITE, ZED_SUITE];
