import { commonChecks } from "../../checks/common.ts";
import { FAILURE_CHECKS } from "../../checks/mcp/failures.ts";
import { PROTOCOL_CHECKS } from "../../checks/mcp/protocol.ts";
import { READ_ONLY_CHECKS } from "../../checks/mcp/read-only.ts";
import { REVIEW_CHECKS } from "../../checks/mcp/review.ts";
import { SLOW_CHECKS } from "../../checks/mcp/slow.ts";
import { TASK_FILE_CHECKS } from "../../checks/mcp/task-files.ts";
import { TASK_REQUEST_CHECKS } from "../../checks/mcp/task-requests.ts";
import { TASK_CHECKS } from "../../checks/mcp/tasks.ts";
import type { Suite } from "../../harness/scenario.ts";
import { ANY_CALLS } from "../../suites/properties/any-calls.ts";
import { ANY_TASK_CALLS } from "../../suites/properties/any-task-calls.ts";
import { FAILURES } from "./failures.ts";
import { REVIEW } from "./review.ts";
import { BACKGROUND, CANCEL, KILLS } from "./slow.ts";
import { TASK, TASK_ACCESS, TASK_FORMS, TASK_KILL } from "./tasks.ts";

export const MCP_SUITE: Suite = {
  name: "mcp",
  perBuild: true,
  scenarios: [KILLS, FAILURES, REVIEW, CANCEL, BACKGROUND, TASK, TASK_FORMS, TASK_KILL, TASK_ACCESS],
  properties: [ANY_CALLS, ANY_TASK_CALLS],
  checks: [
    ...commonChecks("mcp"),
    ...PROTOCOL_CHECKS,
    ...REVIEW_CHECKS,
    ...READ_ONLY_CHECKS,
    ...SLOW_CHECKS,
    ...FAILURE_CHECKS,
    ...TASK_CHECKS,
    ...TASK_FILE_CHECKS,
    ...TASK_REQUEST_CHECKS,
  ],
};
