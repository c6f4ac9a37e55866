// A call that waits for a task. Where the host can ask the user, the task's requests go to them and not to the caller.
import {
  type ElicitRequestFormParams,
  type ElicitResult,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { Failure } from "../../core/failure.ts";
import { within } from "../../wire/waiting.ts";
import { withProgress } from "../progress.ts";
import { callText } from "./permissions.ts";
import type { Request } from "./record.ts";
import { ANSWER_WITHIN_MS, type Decision, noSuchRequest } from "./requests.ts";
import type { Tasks } from "./tasks.ts";
import type { TaskState } from "./tools.ts";

/** The official client gives up on a call after ten rounds of input, and the caller would lose the task's id. */
const MAX_ROUNDS = 5;

/** How the host asks its user: by a request of the server's, or in 2026-07-28 by repeating the call with the answer. */
export type Elicitation = "request" | "repeat" | undefined;

export type TaskReply = TaskState | InputRequiredResult;

/** What a repeated call carries. The host could answer the request anyway, so it needs no protection. */
type Round = [taskId: string, requestId: string, round: number];

/** Shows characters that could hide part of a command as their codes. */
function visible(text = ""): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

function formFor(
  request: Request,
  { taskId, folder }: { taskId: string; folder: string },
): ElicitRequestFormParams {
  const { type, tool, command, question, options = [] } = request;
  if (type === "question") {
    const description = options.length > 0 ? `For example: ${options.join("; ")}` : undefined;
    const properties = { answer: { type: "string", title: "Answer", description } } as const;
    const message = `ZCode's task ${taskId} asks:\n\n${visible(question)}`;
    return { message, requestedSchema: { type: "object", properties, required: ["answer"] } };
  }
  const wish = command === undefined ? `use ${tool}` : "run this command, in no sandbox";
  const properties = { allow: { type: "boolean", title: "Allow it this once" } } as const;
  const message = `ZCode's task ${taskId} in ${folder} wants to ${wish}:\n\n${visible(callText(request))}`;
  return { message, requestedSchema: { type: "object", properties, required: ["allow"] } };
}

/** Anything but a clear yes, or an answer, is a no. */
function decisionOf({ action, content }: { action?: ElicitResult["action"]; content?: object }): Decision {
  const { allow, answer } = (action === "accept" ? { ...content } : {}) as Record<string, unknown>;
  return (typeof answer === "string" && answer) || allow === true;
}

export class TaskCalls {
  private readonly tasks: Tasks;
  /** The forms that the user has open, each until it is answered. */
  private readonly forms = new WeakMap<Request, Promise<true>>();

  constructor(tasks: Tasks) {
    this.tasks = tasks;
  }

  /** Does what the call asks, which gives a task's id, and then waits for that task. */
  async follow(
    context: ServerContext,
    elicitation: Elicitation,
    waitSeconds: number,
    act: () => Promise<string> | string,
  ): Promise<TaskReply> {
    const { signal } = context.mcpReq;
    const deadline = Date.now() + waitSeconds * 1000;
    return withProgress(context, async (report) => {
      const [taskId, , round] = this.takeRepeat(context) ?? [await act(), "", 0];
      while (round < MAX_ROUNDS) {
        await this.tasks.wait(taskId, deadline, { signal, report });
        const { request, cwd } = this.tasks.find(taskId).record;
        if (!request || !elicitation || signal.aborted || !this.tasks.runsHere(taskId)) break;
        const form = formFor(request, { taskId, folder: cwd });
        if (elicitation === "repeat") {
          const requestState = JSON.stringify([taskId, request.requestId, round + 1] satisfies Round);
          return inputRequired({ inputRequests: { form: inputRequired.elicit(form) }, requestState });
        }
        report("Waiting for the user");
        if (!(await within(Math.max(0, deadline - Date.now()), this.show(context, taskId, request, form))))
          break;
      }
      return this.tasks.state(taskId);
    });
  }

  /** The caller's own answer. */
  answer(
    {
      taskId,
      requestId,
      allow,
      answer,
    }: { taskId: string; requestId: string; allow?: boolean; answer?: string },
    elicitation: Elicitation,
  ): string {
    const requests = this.tasks.requestsOf(taskId);
    const request = requests?.find(requestId);
    if (!requests || !request) throw noSuchRequest(requestId, requests?.first);
    const decision = allow === false ? false : request.type === "question" ? answer : allow;
    if (decision === undefined) {
      const needed = request.type === "question" ? "answer, or allow: false" : "allow: true or false";
      throw new Failure("invalid", `Request ${requestId} is a ${request.type}. Pass ${needed}.`);
    }
    if (decision === true && elicitation)
      throw new Failure(
        "rejected",
        "In this host only the user can allow a call. Poll the task: that asks them.",
      );
    requests.settle(requestId, decision);
    return taskId;
  }

  private takeRepeat({ mcpReq }: ServerContext): Round | undefined {
    const state = mcpReq.requestState<string>();
    if (state === undefined) return undefined;
    const [taskId, requestId, round]: Round = JSON.parse(state);
    const response = inputResponse(mcpReq.inputResponses, "form");
    this.tasks.requestsOf(taskId)?.settle(requestId, response.kind === "elicit" && decisionOf(response));
    return [taskId, requestId, round];
  }

  /** The form stays open when the call returns, and closes once the request is settled in any way. */
  private show(
    { mcpReq }: ServerContext,
    taskId: string,
    request: Request,
    params: ElicitRequestFormParams,
  ): Promise<true> {
    const requests = this.tasks.requestsOf(taskId);
    const shown =
      this.forms.get(request) ??
      mcpReq
        .send(
          { method: "elicitation/create", params },
          { timeout: ANSWER_WITHIN_MS, signal: requests?.settled(request) },
        )
        .then(decisionOf, () => false)
        .then((decision) => {
          requests?.settle(request.requestId, decision);
          return true as const;
        });
    this.forms.set(request, shown);
    return shown;
  }
}
