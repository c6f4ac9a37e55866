import { ACP_SUITE } from "./acp/suite.ts";
import { MCP_SUITE } from "./mcp/suite.ts";
import type { Suite } from "./scenario.ts";
import { ZCODE_SUITE } from "./zcode/suite.ts";
import { ZED_SUITE } from "./zed/suite.ts";

export const SUITES: Suite[] = [ACP_SUITE, MCP_SUITE, ZCODE_SUITE, ZED_SUITE];
