import { commonChecks } from "../../checks/common.ts";
import { FAILURE_CHECKS } from "../../checks/mcp/failures.ts";
import { PROTOCOL_CHECKS } from "../../checks/mcp/protocol.ts";
import { READ_ONLY_CHECKS } from "../../checks/mcp/read-only.ts";
import { REVIEW_CHECKS } from "../../checks/mcp/review.ts";
import { SLOW_CHECKS } from "../../checks/mcp/slow.ts";
import { ANY_CALLS } from "../../properties/any-calls.ts";
import type { Suite } from "../scenario.ts";
import { FAILURES } from "./failures.ts";
import { REVIEW } from "./review.ts";
import { BACKGROUND, CANCEL, KILLS } from "./slow.ts";

export const MCP_SUITE: Suite = {
  name: "mcp",
  perBuild: true,
  scenarios: [KILLS, FAILURES, REVIEW, CANCEL, BACKGROUND],
  properties: [ANY_CALLS],
  checks: [
    ...commonChecks("mcp"),
    ...PROTOCOL_CHECKS,
    ...REVIEW_CHECKS,
    ...READ_ONLY_CHECKS,
    ...SLOW_CHECKS,
    ...FAILURE_CHECKS,
  ],
};
