// The forms that put a task's requests to the user, and what their answers mean.

import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import { FORMS } from "../../messages/forms.ts";
import type { FormView, Host } from "../hosts.ts";
import { areaOf } from "./files/area.ts";
import { OWN_COMMANDS, type Request, type Task } from "./record.ts";
import type { Decision } from "./requests.ts";

/** The values that a host sends back. They are the same in every language. */
const CHOICES = { once: "Allow once", task: "Allow for this task", denied: "Deny" } as const;

type Choice = keyof typeof CHOICES;

/** What a row of an 80-column terminal holds, after margins and word wrap. No character is wider than its bytes. */
const ROW_BYTES = 64;

/** Shows characters that could hide part of a command as their codes. */
function visible(text = ""): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

/** Lays out a form's message. If the host may cut it, its first words say where to read all of it. */
function messageOf(
  parts: (string | undefined)[],
  task: Task,
  view?: FormView,
): { message: string; fits: boolean } {
  const shown = parts.filter(Boolean).map(visible);
  const join = (texts: string[]): string =>
    view?.wrapsOnlyOneLine ? texts.join(" ").replaceAll("\n", " ⏎ ") : texts.join("\n\n");
  const rows = join(shown)
    .split("\n")
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(Buffer.byteLength(line) / ROW_BYTES)), 0);
  const fits = !view || rows <= view.rows;
  const warning = FORMS.mayBeCut(task.id);
  return { message: join(fits ? shown : [warning, ...shown]), fits };
}

export function formFor(request: Request, task: Task, view?: FormView): ElicitRequestFormParams {
  return (request.type === "question" ? questionForm : permissionForm)(request, task, view);
}

/** This goes below the field, which leaves the few rows of the message to the request. */
function origin({ id, record }: Task): string {
  return FORMS.origin(id, visible(record.cwd), record.access === "worktree");
}

/** No option is the default: the model must never be told an answer that the user did not choose. */
function questionForm(
  { question, options = [] }: Request,
  task: Task,
  view?: FormView,
): ElicitRequestFormParams {
  const { message } = messageOf([FORMS.asks(), question], task, view);
  const answer = { type: "string", title: FORMS.answer(), description: origin(task) } as const;
  const properties: ElicitRequestFormParams["requestedSchema"]["properties"] =
    options.length > 0
      ? { answer: { ...answer, enum: options }, other: { type: "string", title: FORMS.ownWords() } }
      : { answer };
  return { message, requestedSchema: { type: "object", properties } };
}

/** Yes is the default only if the user can read the whole request in the form. */
function permissionForm(request: Request, task: Task, view?: FormView): ElicitRequestFormParams {
  const { tool, command, input, cwd, isRepeatable } = request;
  const [wish, yes]: [string, Choice[]] =
    tool === OWN_COMMANDS
      ? [FORMS.runOwn(), ["task"]]
      : [
          command === undefined ? FORMS.useTool(tool) : FORMS.runCommand(),
          isRepeatable ? ["once", "task"] : ["once"],
        ];
  const folder = cwd === undefined || cwd === areaOf(task).cwd ? undefined : FORMS.folder(cwd);
  const { message, fits } = messageOf([wish, command, input, folder], task, view);
  const choices: Choice[] = [...yes, "denied"];
  const values = choices.map((choice) => CHOICES[choice]);
  const names = choices.map((choice) => FORMS[choice]());
  const allow = {
    type: "string" as const,
    title: FORMS.decision(),
    description: origin(task),
    enum: values,
    ...(names.join() !== values.join() && { enumNames: names }),
    default: fits ? values[0] : CHOICES.denied,
  };
  return { message, requestedSchema: { type: "object", properties: { allow } } };
}

/** Only a clear yes permits anything. A form that was closed, or sent back empty, has no answer. */
export function decisionOf(
  { type }: Request,
  reply: { action?: ElicitResult["action"]; content?: object },
  host: Host,
): Decision {
  if (reply.action === "decline") return host.declinesUnasked ? "unanswered" : "denied";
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
