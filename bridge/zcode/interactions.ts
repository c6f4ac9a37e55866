import { type Fields, fields, rows, text } from "../wire/json.ts";
import type { Answer, Ask, PermissionOption, Question, ToolChange } from "./vocabulary.ts";

/** A permission request, question or plan approval, with the way back to ZCode's words. */
export interface UserRequest {
  /** The same on every repetition of the request. */
  id: string;
  tool: ToolChange;
  ask: Ask;
  encode(answer: Answer | undefined): Fields;
}

const DEFAULT_OPTIONS: Fields[] = [
  { optionId: "allow_once", kind: "allow_once", name: "Allow once", response: { decision: "allow" } },
  { optionId: "deny", kind: "deny", name: "Deny", response: { decision: "deny" } },
];

export function decodeRequest(method: string, params: Fields): UserRequest {
  const id = String(params.requestId ?? params.toolCallId);
  const callId = text(params.toolCallId) ?? id;
  const { agentId, childSessionId, parentToolCallId } = fields(params.origin);
  const tool: ToolChange = {
    // A request names a sub-agent's call by the sub-agent's own id, and events by this longer one.
    id: agentId ? `tool_subagent_${agentId}_${callId}` : callId,
    status: "pending",
    name: text(params.toolName),
    input: fields(params.input),
  };
  if (params.origin) {
    tool.agent = {
      sessionId: text(childSessionId),
      parentCallId: text(parentToolCallId),
      isBackground: false,
    };
  }
  if (method === "interaction/requestPermission") return { id, tool, ...permission(params) };
  const isPlan = fields(params.schema).interaction === "plan_approval";
  return { id, tool, ...(isPlan ? planApproval(params) : questions(params)) };
}

type Exchange = Pick<UserRequest, "ask" | "encode">;

function permission(params: Fields): Exchange {
  const listed = rows(params.options);
  const offered = listed.length > 0 ? listed : DEFAULT_OPTIONS;
  const options = offered.map(
    (option): PermissionOption => ({
      id: String(option.optionId),
      name: text(option.name) ?? String(option.optionId),
      kind: optionKind(option),
    }),
  );
  return {
    ask: { type: "permission", reason: text(params.reason), options },
    encode(answer) {
      const chosen = offered.find(
        (option) => answer?.type === "permission" && option.optionId === answer.optionId,
      );
      const refusal = offered.find((option) => optionKind(option) === "reject_once");
      return { decision: "deny", ...fields((chosen ?? refusal)?.response) };
    },
  };
}

/** Judged by what the option does, so that one which permits is never shown as a refusal. */
function optionKind(option: Fields): PermissionOption["kind"] {
  const { decision = "deny", permissionUpdates } = fields(option.response);
  const lasting = rows(permissionUpdates).length > 0 || String(option.kind).endsWith("_always");
  if (decision === "deny") return lasting ? "reject_always" : "reject_once";
  return lasting ? "allow_always" : "allow_once";
}

function planApproval(params: Fields): Exchange {
  return {
    ask: { type: "plan", plan: text(fields(params.input).plan) ?? "" },
    encode(answer) {
      if (answer?.type !== "plan") return { action: "decline" };
      if (answer.approved) return { action: "accept", content: { answer_0: "approve" } };
      // Any other text refuses the plan and reaches the model. The prefix keeps it from being "approve".
      return answer.feedback
        ? { action: "accept", content: { answer_0: `Not approved: ${answer.feedback}` } }
        : { action: "decline" };
    },
  };
}

function questions(params: Fields): Exchange {
  const asked = decodeQuestions(params);
  return {
    ask: { type: "questions", questions: asked },
    encode(answer) {
      if (answer?.type === "unanswered") return { action: "decline", reason: answer.reason };
      if (answer?.type !== "questions") return { action: "decline" };
      const answers = asked.flatMap(({ question }, index) => {
        const given = answer.answers[index] ?? [];
        return given.length > 0 ? [[question, given.join(", ")]] : [];
      });
      return { action: "accept", content: { answers: Object.fromEntries(answers) } };
    },
  };
}

/** The questions of a request, or of a stored call's input. */
export function decodeQuestions(params: Fields): Question[] {
  const listed = rows(params.questions);
  return (listed.length > 0 ? listed : [{ question: params.prompt }]).map(decodeQuestion);
}

function decodeQuestion(question: Fields): Question {
  return {
    question: text(question.question) ?? "",
    header: text(question.header),
    multiSelect: question.multiSelect === true,
    options: rows(question.options).map((option) => ({
      value: String(option.value ?? option.label),
      label: String(option.label ?? option.value),
      description: text(option.description),
    })),
  };
}
