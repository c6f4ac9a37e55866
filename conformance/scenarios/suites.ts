import type { Suite } from "./scenario.ts";

export const SUITES: Suite[] = [];
