import type { Suite } from "../harness/scenario.ts";
import { ACP_SUITE } from "../scenarios/acp/suite.ts";
import { MCP_SUITE } from "../scenarios/mcp/suite.ts";
import { ZCODE_SUITE } from "../scenarios/zcode/suite.ts";
import { ZED_SUITE } from "../scenarios/zed/suite.ts";

export const SUITES: Suite[] = [ACP_SUITE, MCP_SUITE, ZCODE_SUITE, ZED_SUITE];
