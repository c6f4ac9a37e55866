import { CANCEL } from "../../checks/acp/cancel.ts";
import { COMMANDS } from "../../checks/acp/commands.ts";
import { PLANS_AND_USAGE, PROMPT_CONTENT } from "../../checks/acp/content.ts";
import { EXTENSION_CHECKS } from "../../checks/acp/extensions.ts";
import { PROVIDER_ERRORS, RECOVERY } from "../../checks/acp/failures.ts";
import { GOING_BACK } from "../../checks/acp/going-back.ts";
import { LONG_TURNS } from "../../checks/acp/long-turns.ts";
import { PERMISSIONS } from "../../checks/acp/permissions.ts";
import { PROTOCOL } from "../../checks/acp/protocol.ts";
import { REOPENING } from "../../checks/acp/reopening.ts";
import { SESSIONS } from "../../checks/acp/sessions.ts";
import { SETTINGS } from "../../checks/acp/settings.ts";
import { STARTUP as STARTUP_CHECKS } from "../../checks/acp/startup.ts";
import { STREAMING } from "../../checks/acp/streaming.ts";
import { SUBAGENTS } from "../../checks/acp/subagents.ts";
import { TOOL_CALLS } from "../../checks/acp/tool-calls.ts";
import { WORK } from "../../checks/acp/work.ts";
import { commonChecks } from "../../checks/common.ts";
import type { Suite } from "../../harness/scenario.ts";
import { anyScript } from "../../suites/properties/any-script.ts";
import { interleavings } from "../../suites/properties/interleavings.ts";
import { permissions } from "./asking.ts";
import { BASIC, live } from "./basic.ts";
import { commands } from "./commands.ts";
import { conversation } from "./conversation.ts";
import { extensions } from "./extensions.ts";
import { crash, faults, stall, stubborn } from "./faults.ts";
import { goingBack } from "./going-back.ts";
import { silences, subagents, troubles } from "./long-turns.ts";
import { reopening } from "./reopening.ts";
import { history, settings, sideBySide } from "./sessions.ts";
import { STARTUP } from "./startup.ts";
import { plainWork, richWork, steering } from "./work.ts";

export const ACP_SUITE: Suite = {
  name: "acp",
  perBuild: true,
  scenarios: [
    ...[conversation, permissions, sideBySide, history, settings, extensions],
    ...[faults, crash, stall, stubborn, silences, troubles, subagents, reopening],
    ...[goingBack, commands, steering, plainWork, richWork],
    ...[...STARTUP, ...BASIC, live],
  ],
  properties: [anyScript, interleavings],
  checks: [
    ...[STARTUP_CHECKS, STREAMING, TOOL_CALLS, PERMISSIONS, PLANS_AND_USAGE, CANCEL, PROMPT_CONTENT],
    ...[SESSIONS, SETTINGS, PROVIDER_ERRORS, RECOVERY, commonChecks("acp"), PROTOCOL, EXTENSION_CHECKS],
    ...[LONG_TURNS, SUBAGENTS, REOPENING, GOING_BACK, COMMANDS, WORK],
  ].flat(),
};
