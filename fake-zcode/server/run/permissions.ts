import type { ToolCall } from "../../script/model.ts";
import { isServedBy } from "../mcp-servers.ts";
import type { Rule } from "../state/store.ts";
import type { Turn } from "./running-turn.ts";

export type Verdict = { behavior: "allow" } | { behavior: "ask" | "deny"; reason: string; once?: boolean };

const READ_ONLY =
  /^(Read|Glob|Grep|WebSearch|Todo\w+|Agent|Skill|TaskOutput|CronList|ListModels|WaitForMcpServers)$/;
// ZCode parses commands properly. These cover the plain cases that scripts use.
const READ_ONLY_COMMAND =
  /^(cd|ls|cat|pwd|echo|head|tail|wc|grep|rg|git (status|diff|log|show))( [^;&|<>`$\n]*)?$/;
const DANGEROUS_COMMAND = /\b(sudo|rm -\w*[rf]|git (reset --hard|push .*--force))/;
const ALLOW = { behavior: "allow" } as const;

const isMcp = (name: string): boolean => name.startsWith("mcp__");

/** Tool lists decide which tools exist, so they hold in every mode. */
export function isOffered({ session, input }: Turn, name: string): boolean {
  const { toolAllowlist, toolDenylist = [] } = session.options;
  const denied = [...toolDenylist, ...(input.toolDenylist ?? [])].some((rule) => rule.split("(")[0] === name);
  const exists = isMcp(name)
    ? isServedBy(session.runtime.setupOf(session)?.mcpServers ?? [], name)
    : session.host.build.tools.includes(name);
  return exists && !denied && !(session.task && name === "Agent") && (toolAllowlist?.includes(name) ?? true);
}

export const offeredTools = (turn: Turn): string[] =>
  turn.session.host.build.tools.filter((name) => isOffered(turn, name));

function isReadOnly({ name, input }: ToolCall): boolean {
  return name === "Bash" ? READ_ONLY_COMMAND.test(String(input.command)) : READ_ONLY.test(name);
}

/** Whether it may run beside other calls. A command never does, whatever it is. */
export const isConcurrent = ({ name }: ToolCall): boolean => READ_ONLY.test(name);

/** What a permission rule for this call is about. */
export function subjectOf({ name, input }: ToolCall): string | undefined {
  const subject = ["command", "url", "file_path", "path", "pattern"]
    .map((key) => input[key])
    .find((value) => typeof value === "string");
  return name === "WebFetch" && subject && URL.canParse(subject)
    ? `domain:${new URL(subject).hostname}`
    : subject;
}

function matches({ toolName, ruleContent }: Rule, call: ToolCall): boolean {
  if (toolName !== call.name && !(toolName === "Edit" && call.name === "Write")) return false;
  const subject = subjectOf(call);
  if (ruleContent?.endsWith(":*")) return `${subject} `.startsWith(`${ruleContent.slice(0, -2)} `);
  return !ruleContent || ruleContent === subject;
}

/** ZCode's permission check, in ZCode's order. */
export function judge({ session }: Turn, call: ToolCall): Verdict {
  const { name } = call;
  const { mode, planEnabled, workspace } = session.state;
  const deny = (reason: string): Verdict => ({ behavior: "deny", reason });
  const ask = (reason: string, once?: boolean): Verdict => ({ behavior: "ask", reason, once });
  const unrestricted = mode === "yolo" || mode === "guarded";

  if (name === "EnterPlanMode") return ALLOW;
  if (name === "ExitPlanMode" && !planEnabled)
    return deny("ExitPlanMode can only be used while plan mode is active");
  if (name === "ExitPlanMode" || name === "AskUserQuestion")
    return ask(`Tool ${name} requires user interaction`);
  if (
    !planEnabled &&
    mode === "guarded" &&
    name === "Bash" &&
    DANGEROUS_COMMAND.test(String(call.input.command))
  ) {
    return ask("Dangerous command requires your approval for this execution", true);
  }
  if (!planEnabled && unrestricted) return ALLOW;
  if (!planEnabled && mode === "auto") return deny("Auto mode is reserved but not implemented yet");

  const rules = session.runtime.store.project(workspace).rules.filter((rule) => matches(rule, call));
  const ruled = (behavior: Rule["behavior"]): boolean => rules.some((rule) => rule.behavior === behavior);
  if (ruled("deny")) return deny(`Tool ${name} is denied by project permission rules`);
  if (ruled("ask")) return ask(`Tool ${name} requires approval by project permission rules`);
  if (isReadOnly(call)) return ALLOW;
  if (planEnabled && isMcp(name)) {
    const asks = session.host.has("plan-asks-for-mcp-tools") && !unrestricted;
    return asks ? ask("Plan mode requires approval for MCP tools that are not read-only", true) : ALLOW;
  }
  if (planEnabled && name !== "WebFetch")
    return deny("Plan mode only allows read-only, non-destructive tools");
  if (unrestricted || ruled("allow") || (mode === "edit" && (name === "Write" || name === "Edit")))
    return ALLOW;
  return ask(
    name === "Bash"
      ? "High risk tools require explicit approval"
      : "Tool has side effects and requires approval",
  );
}
