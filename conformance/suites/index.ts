import type { Suite } from "../harness/scenario.ts";
import { ACP_SUITE } from "./acp/index.ts";
import { MCP_SUITE } from "./mcp/index.ts";
import { ZCODE_SUITE } from "./zcode/index.ts";
import { ZED_SUITE } from "./zed/index.ts";

export const SUITES: Suite[] = [ACP_SUITE, MCP_SUITE, ZCODE_SUITE, ZED_SUITE];
