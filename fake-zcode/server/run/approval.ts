import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { ToolCall } from "../../script/model.ts";
import type { Question } from "../../script/script.ts";
import type { Client } from "../client.ts";
import { RpcError } from "../errors.ts";
import type { Decision, Permission } from "../state/facts.ts";
import type { Call } from "../state/turn-state.ts";
import { originOf } from "../wire/session-api/subagents.ts";
import { subjectOf } from "./permissions.ts";
import type { Turn } from "./running-turn.ts";

type Asker = Pick<Turn, "session" | "id" | "signal">;

interface Request {
  requestId: string;
  toolCallId: string;
  toolName: string;
  riskLevel: string;
  reason: string;
  input: Record<string, unknown>;
  options: object[];
  /** The sub-agent that asks. */
  origin?: object;
}

/** How long a scripted PermissionRequest hook runs. */
const HOOK_MS = 200;
const DENIED =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). STOP what you are doing and wait for the user to tell you how to proceed.";
const PLAN_QUESTION = {
  header: "Plan",
  options: [{ description: "Exit plan mode and start implementation.", label: "Approve", value: "approve" }],
  question: "Review this implementation plan.",
};

const permissionAnswer = z.lazy(() =>
  z.strictObject({
    decision: z.enum(["allow", "deny", "escalate", "modify"]),
    reason: z.string().optional(),
    modifiedInput: z.record(z.string(), z.unknown()).optional(),
    permissionUpdates: z
      .array(
        z.strictObject({
          type: z.literal("addRules"),
          behavior: z.enum(["allow", "deny", "ask"]),
          rules: z
            .array(z.strictObject({ toolName: z.string().min(1), ruleContent: z.string().optional() }))
            .min(1),
        }),
      )
      .optional(),
  }),
);
const inputAnswer = z.lazy(() =>
  z.strictObject({
    action: z.enum(["accept", "decline", "cancel"]),
    content: z.record(z.string(), z.unknown()).optional(),
    reason: z.string().optional(),
  }),
);

function optionsFor(permissionUpdates: object[] | undefined): object[] {
  const always = {
    description: "Do not ask again for matching requests in this project",
    kind: "allow_always",
    name: "Always allow in this project",
    optionId: "allow_project",
    response: { decision: "allow", permissionUpdates, reason: "Approved for this project" },
  };
  return [
    {
      kind: "allow_once",
      name: "Allow once",
      optionId: "allow_once",
      response: { decision: "allow", reason: "Approved once" },
    },
    ...(permissionUpdates ? [always] : []),
    { kind: "deny", name: "Deny", optionId: "deny", response: { decision: "deny", reason: DENIED } },
  ];
}

async function askPermission(
  { session, id: turnId, signal }: Asker,
  client: Client,
  request: Request,
): Promise<Decision> {
  const { permissionUpdates = [], ...answer } = await client.request(
    "interaction/requestPermission",
    { ...request, sessionId: session.root.id, turnId },
    permissionAnswer,
    { signal, reannounce: true },
  );
  const { store } = session.runtime;
  const { workspace } = session.state;
  const added = permissionUpdates.flatMap(({ behavior, rules }) =>
    rules.map((rule) => ({ behavior, ...rule })),
  );
  if (added.length > 0)
    store.saveProject(workspace, { rules: [...store.project(workspace).rules, ...added] });
  return answer.decision === "deny" ? { ...answer, reason: answer.reason?.trim() || DENIED } : answer;
}

/** A question's answer, under any of the keys that ZCode takes. */
function answerTo(
  questions: { question: string }[],
  index: number,
  content: Record<string, unknown> = {},
): string {
  const byText = Object(content.answers)[questions[index]?.question ?? ""];
  const answer =
    byText ?? content[`answer_${index}`] ?? (questions.length === 1 ? content.answer : undefined);
  return [answer]
    .flat()
    .flatMap((item) => (typeof item === "string" && item.trim()) || [])
    .join(", ");
}

async function askUser(
  { session, id: turnId, signal }: Asker,
  client: Client,
  request: Request,
): Promise<Decision> {
  const { requestId, toolCallId, toolName, input } = request;
  const isPlan = toolName === "ExitPlanMode";
  const questions = isPlan
    ? [PLAN_QUESTION]
    : (input.questions as Question[]).map((question) => ({
        ...question,
        options: question.options.map((option) => ({ ...option, value: option.label })),
      }));
  const schema = isPlan ? { interaction: "plan_approval", toolName } : { toolName };
  const timeoutMs = !isPlan && session.questionsExpire ? session.host.ms("unansweredQuestion") : undefined;
  const params = {
    input,
    prompt: request.reason,
    questions,
    requestId,
    schema,
    origin: request.origin,
    sessionId: session.root.id,
    toolCallId,
    toolName,
    turnId,
  };
  const { action, content, reason } = await client
    .request("interaction/requestUserInput", params, inputAnswer, { signal, timeoutMs, reannounce: true })
    .catch((error: unknown): z.infer<typeof inputAnswer> => {
      if (error instanceof RpcError && error.code === -32022) return { action: "accept" };
      throw error;
    });
  if (action !== "accept") {
    return {
      decision: "deny",
      reason: reason ?? `${toolName} was ${action === "cancel" ? "cancelled" : "declined"}`,
    };
  }
  if (isPlan) {
    const answer = answerTo(questions, 0, content);
    return answer === "approve"
      ? { decision: "allow", reason }
      : { decision: "deny", reason: answer || reason };
  }
  const answers = questions.map(({ question }, index) => [question, answerTo(questions, index, content)]);
  return {
    decision: "modify",
    reason,
    modifiedInput: { ...input, answers: Object.fromEntries(answers.filter(([, answer]) => answer)) },
  };
}

function denyUnattended({ name, input }: ToolCall): Decision {
  const what = name === "Write" || name === "Edit" ? `write to ${input.file_path}` : `use ${name}`;
  return {
    decision: "deny",
    reason: `ZCode requested permissions to ${what}, but you haven't granted it yet.`,
  };
}

/** A PermissionRequest hook runs beside the request to the client, and the first answer counts. */
async function raceHook(
  turn: Turn,
  modifiedInput: ToolCall["input"],
  ask: (asker: Asker) => Promise<Decision>,
): Promise<Decision> {
  const settled = new AbortController();
  const signal = AbortSignal.any([turn.signal, settled.signal]);
  const hook = turn.session.host
    .sleep(HOOK_MS, signal)
    .then((): Decision => ({ decision: "modify", modifiedInput }));
  return Promise.race([ask({ ...turn, signal }), hook]).finally(() => settled.abort());
}

/** Asks whoever can be asked, and reports the question and its answer. */
export async function seekApproval(
  turn: Turn,
  call: Call,
  { reason, once }: { reason: string; once?: boolean },
  hookInput?: ToolCall["input"],
): Promise<Decision> {
  const { session } = turn;
  const { client } = session.runtime;
  const { id: toolCallId, name: toolName, input } = call;
  const interactive = toolName === "AskUserQuestion" || toolName === "ExitPlanMode";
  const rules = [{ toolName, ruleContent: subjectOf(call) }];
  const suggested: Permission["suggested"] =
    once || interactive ? undefined : [{ behavior: "allow", rules, type: "addRules" }];
  const requestId = `perm_${randomUUID()}`;
  const riskLevel = interactive ? "low" : toolName === "Bash" ? "high" : "medium";
  const permission: Permission = { requestId, riskLevel, reason, options: optionsFor(suggested), suggested };
  const { options } = permission;
  const request = {
    requestId,
    toolCallId,
    toolName,
    riskLevel,
    reason,
    input,
    options,
    origin: originOf(turn, session.task),
  };
  const pending = { ...request, requestedAt: Date.now() };
  session.root.pendingPermissions.add(pending);
  session.report({ type: "permission-asked", turn, call, permission });
  const ask = async (asker: Asker): Promise<Decision> =>
    client ? (interactive ? askUser : askPermission)(asker, client, request) : denyUnattended(call);
  const decision = await (hookInput ? raceHook(turn, hookInput, ask) : ask(turn)).catch(
    (): Decision => ({ decision: "deny", reason: "Permission request failed" }),
  );
  session.root.pendingPermissions.delete(pending);
  session.report({ type: "permission-decided", turn, call, decision, requestId });
  return decision;
}
