// The forms that put a task's requests to the user, and what their answers mean.
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import { OWN_COMMANDS, type Request, type Task } from "./record.ts";
import type { Decision } from "./requests.ts";

const CHOICES = { once: "Allow once", task: "Allow for this task", denied: "Deny" } as const;

/** Shows characters that could hide part of a command as their codes. */
function visible(text = ""): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

export function formFor(request: Request, task: Task): ElicitRequestFormParams {
  return request.type === "question" ? questionForm(request, task) : permissionForm(request, task);
}

/** No option is the default: the model must never be told an answer that the user did not choose. */
function questionForm({ question, options = [] }: Request, { id }: Task): ElicitRequestFormParams {
  const message = `ZCode's task ${id} asks:\n\n${visible(question)}`;
  const properties: ElicitRequestFormParams["requestedSchema"]["properties"] =
    options.length > 0
      ? {
          answer: { type: "string", title: "Answer", enum: options },
          other: { type: "string", title: "Or in your own words" },
        }
      : { answer: { type: "string", title: "Answer" } };
  return { message, requestedSchema: { type: "object", properties } };
}

function permissionForm(request: Request, { id, record }: Task): ElicitRequestFormParams {
  const { tool, command, input, cwd, isRepeatable } = request;
  const [wish, yes] =
    tool === OWN_COMMANDS
      ? ["run these commands to set up and check its work, in no sandbox", [CHOICES.task]]
      : [
          command === undefined ? `use ${tool}` : "run this command, in no sandbox",
          isRepeatable ? [CHOICES.once, CHOICES.task] : [CHOICES.once],
        ];
  const subject = [command, input, cwd && `Working folder: ${cwd}`].filter(Boolean).join("\n\n");
  const allow = {
    type: "string" as const,
    title: "Decision",
    enum: [...yes, CHOICES.denied],
    default: yes[0],
  };
  return {
    message: `ZCode's task ${id} in ${record.cwd} wants to ${wish}:\n\n${visible(subject)}`,
    requestedSchema: { type: "object", properties: { allow } },
  };
}

/** Only a clear yes permits anything. A form that was closed, or sent back empty, has no answer. */
export function decisionOf(
  { type }: Request,
  reply: { action?: ElicitResult["action"]; content?: object },
): Decision {
  if (reply.action === "decline") return "denied";
  const { allow, answer, other } = (reply.action === "accept" ? { ...reply.content } : {}) as Record<
    string,
    unknown
  >;
  if (type === "question") {
    const words = [answer, other].filter((each) => typeof each === "string" && each.trim());
    return words.length > 0 ? { answer: words.join("; ") } : "unanswered";
  }
  // A host's hook that answers forms sends a boolean.
  if (allow === true || allow === CHOICES.once) return "once";
  if (allow === CHOICES.task) return "task";
  return allow === undefined ? "unanswered" : "denied";
}
