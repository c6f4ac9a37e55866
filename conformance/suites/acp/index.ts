// An ACP bridge, as an editor sees it.

import type { Suite } from "../../harness/scenario.ts";
import { bridgeInvariants } from "../common/bridge-checks.ts";
import { ACCOUNT } from "./account.ts";
import { APPROVALS } from "./approvals.ts";
import { CANCEL } from "./cancel.ts";
import { CLIENTS } from "./clients.ts";
import { COMMANDS } from "./commands.ts";
import { BASIC, live } from "./common/basic.ts";
import { conversation } from "./common/conversation.ts";
import { troubles } from "./common/troubles.ts";
import { plainWork, richWork } from "./common/work.ts";
import { EFFECTS } from "./effects.ts";
import { EXTENSION_METHODS } from "./extensions.ts";
import { anyScript } from "./generated/any-script.ts";
import { interleavings } from "./generated/interleavings.ts";
import { LONG_TURNS } from "./long-turns.ts";
import { LOSSES } from "./losses.ts";
import { PERMISSIONS } from "./permissions.ts";
import { PROMPT_CONTENT } from "./prompt-content.ts";
import { PROTOCOL } from "./protocol.ts";
import { PROVIDER_ERRORS } from "./provider-errors.ts";
import { RECOVERY } from "./recovery.ts";
import { REOPENING } from "./reopening.ts";
import { SESSIONS } from "./sessions.ts";
import { SETTINGS } from "./settings.ts";
import { STARTUP } from "./startup.ts";
import { STEERING } from "./steering.ts";
import { STREAMING } from "./streaming.ts";
import { SUBAGENTS } from "./subagents.ts";
import { TOOL_CALLS } from "./tool-calls.ts";
import { UNDO } from "./undo.ts";
import { USAGE } from "./usage.ts";

/** In the order of the reports. */
const FEATURES = [
  STARTUP,
  STREAMING,
  LONG_TURNS,
  TOOL_CALLS,
  PERMISSIONS,
  APPROVALS,
  USAGE,
  ACCOUNT,
  CANCEL,
  PROMPT_CONTENT,
  SESSIONS,
  SETTINGS,
  REOPENING,
  PROVIDER_ERRORS,
  RECOVERY,
  bridgeInvariants("acp", conversation.id),
  PROTOCOL,
  STEERING,
  EXTENSION_METHODS,
  SUBAGENTS,
  UNDO,
  LOSSES,
  COMMANDS,
  EFFECTS,
  CLIENTS,
];

export const ACP_SUITE: Suite = {
  name: "acp",
  perBuild: true,
  scenarios: [
    conversation,
    troubles,
    plainWork,
    richWork,
    ...FEATURES.flatMap(({ scenarios }) => scenarios),
    ...BASIC,
    live,
  ],
  properties: [anyScript, interleavings, ...FEATURES.flatMap(({ properties }) => properties)],
  checks: FEATURES.flatMap(({ checks }) => checks),
};
