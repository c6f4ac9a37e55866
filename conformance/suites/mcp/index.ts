// An MCP server, as a host sees it.

import type { Suite } from "../../harness/scenario.ts";
import { bridgeInvariants } from "../common/bridge-checks.ts";
import { TASK, TASK_ACCESS, TASK_FORMS, TASK_KILL } from "./common/task-scenarios.ts";
import { FAILURES_AND_LOCK } from "./failures.ts";
import { ANY_CALLS } from "./generated/any-calls.ts";
import { ANY_TASK_CALLS } from "./generated/any-task-calls.ts";
import { PROGRESS_AND_CANCEL } from "./progress.ts";
import { PROTOCOL } from "./protocol.ts";
import { READ_ONLY } from "./read-only.ts";
import { REVIEWS } from "./review.ts";
import { TASK_APPROVALS } from "./task-approvals.ts";
import { TASK_CHECKS } from "./task-checks.ts";
import { TASK_FILES } from "./task-files.ts";
import { TASK_REQUESTS } from "./task-requests.ts";
import { TASKS } from "./tasks.ts";

/** In the order of the reports. */
const FEATURES = [
  bridgeInvariants("mcp", "mcp.cancel"),
  PROTOCOL,
  REVIEWS,
  READ_ONLY,
  PROGRESS_AND_CANCEL,
  FAILURES_AND_LOCK,
  TASKS,
  TASK_FILES,
  TASK_REQUESTS,
  TASK_APPROVALS,
  TASK_CHECKS,
];

export const MCP_SUITE: Suite = {
  name: "mcp",
  perBuild: true,
  scenarios: [...FEATURES.flatMap(({ scenarios }) => scenarios), TASK, TASK_FORMS, TASK_KILL, TASK_ACCESS],
  properties: [ANY_CALLS, ANY_TASK_CALLS, ...FEATURES.flatMap(({ properties }) => properties)],
  checks: FEATURES.flatMap(({ checks }) => checks),
};
