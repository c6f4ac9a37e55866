import type { Suite } from "./scenario.ts";
import { ZED_SUITE } from "./zed/suite.ts";

export const SUITES: Suite[] = [ZED_SUITE];
