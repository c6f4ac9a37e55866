// A call that waits for tasks. Where the host can ask the user, their requests go to the user and not to the caller.
import { createHash, randomBytes } from "node:crypto";
import {
  createRequestStateCodec,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { Failure } from "../../core/failure.ts";
import { unlessAborted, within } from "../../wire/waiting.ts";
import type { Host } from "../hosts.ts";
import { withProgress } from "../progress.ts";
import { decisionOf, formFor } from "./forms.ts";
import type { Request } from "./record.ts";
import { ANSWER_WITHIN_MS, type Decision, noSuchRequest } from "./requests.ts";
import type { Tasks } from "./tasks.ts";
import type { AnswerInput } from "./tools.ts";

/** The official client gives up on a call after ten rounds of input, and the caller would lose the task's id. */
const MAX_ROUNDS = 5;

/** What a repeated call carries, in revision 2026-07-28. */
interface Round {
  /** The digest of the call's arguments. */
  call: string;
  taskIds: string[];
  /** The task and the request that the form was for. */
  asked: [taskId: string, requestId: string];
  count: number;
}

/** Signs each round. The key lives as long as the server, and so do the requests. */
export const ROUNDS = createRequestStateCodec<Round>({
  key: randomBytes(32),
  ttlSeconds: 24 * 60 * 60,
});

export interface Call {
  context: ServerContext;
  host: Host;
  /** The tool's arguments. */
  input: { waitSeconds?: number };
  /** The call starts its task, so nobody knows the id before the reply. */
  isStart?: boolean;
  /** Does what the call asks, and gives the tasks to wait for. */
  act(waitMs: number): Promise<string[]>;
}

export class TaskCalls {
  private readonly tasks: Tasks;
  /** The forms that the user has open, each until it is answered. */
  private readonly forms = new WeakMap<Request, Promise<true>>();

  constructor(tasks: Tasks) {
    this.tasks = tasks;
  }

  /** Waits until one of the call's tasks has ended or needs the caller, and then makes the reply from their ids. */
  follow<Reply>(
    call: Call,
    reply: (taskIds: string[]) => Promise<Reply>,
  ): Promise<Reply | InputRequiredResult> {
    const { context, host, input } = call;
    const { waitSeconds = host.waitSeconds } = input;
    const { signal } = context.mcpReq;
    const deadline = Date.now() + waitSeconds * 1000;
    return withProgress(context, async (report) => {
      const { taskIds, count } = this.takeRepeat(call) ?? {
        taskIds: await call.act(waitSeconds * 1000),
        count: 0,
      };
      try {
        while (count < MAX_ROUNDS) {
          await this.tasks.wait(taskIds, deadline, { signal, report });
          const task = taskIds
            .map((id) => this.tasks.find(id))
            .find(({ id }) => this.tasks.requestsOf(id)?.first);
          const request = task?.record.request;
          if (!request || !host.elicitation || signal.aborted) break;
          const form = formFor(request, task, host.formView);
          if (host.elicitation === "repeat") {
            const asked: Round["asked"] = [task.id, request.requestId];
            const requestState = await ROUNDS.mint({
              call: digestOf(input),
              taskIds,
              asked,
              count: count + 1,
            });
            return inputRequired({ inputRequests: { form: inputRequired.elicit(form) }, requestState });
          }
          report("Waiting for the user");
          const answered = unlessAborted(signal, this.show(call, task.id, request, form));
          if (!(await within(Math.max(0, deadline - Date.now()), answered))) break;
        }
        return await reply(taskIds);
      } finally {
        // A cancelled call gets no reply.
        if (call.isStart && signal.aborted) for (const id of taskIds) await this.tasks.abandon(id);
      }
    });
  }

  /** The caller's own answer. */
  answer({ taskId, requestId, allow, forTask, answer }: AnswerInput, host: Host): void {
    const requests = this.tasks.requestsOf(taskId);
    if (!requests) this.tasks.stored.idle(taskId);
    const request = requests?.find(requestId);
    if (!requests || !request) throw noSuchRequest(requestId, requests?.first);
    const isQuestion = request.type === "question";
    if (allow !== false && !(isQuestion ? answer : allow)) {
      const needed = isQuestion ? "answer, or allow: false" : "allow: true or false";
      throw new Failure("invalid", `Request ${requestId} is a ${request.type}. Pass ${needed}.`);
    }
    if (allow && !isQuestion && host.elicitation)
      throw new Failure(
        "rejected",
        "In this host only the user can allow a call. Poll the task, and the server will ask the user.",
      );
    const yes: Decision = isQuestion ? { answer: answer ?? "" } : forTask ? "task" : "once";
    requests.settle(requestId, allow === false ? "denied" : yes);
  }

  /** A repeat that brings no answer settles nothing, so the form is put again. */
  private takeRepeat({ context: { mcpReq }, host, input }: Call): Round | undefined {
    const round = mcpReq.requestState<Round>();
    if (!round) return undefined;
    if (round.call !== digestOf(input))
      throw new Failure("invalid", "The requestState belongs to another call. Repeat that call unchanged.");
    const [taskId, requestId] = round.asked;
    const requests = this.tasks.requestsOf(taskId);
    const request = requests?.find(requestId);
    const response = inputResponse(mcpReq.inputResponses, "form");
    if (request && response.kind === "elicit")
      requests?.settle(requestId, decisionOf(request, response, host));
    return round;
  }

  /** The form stays open when the call returns, and closes once the request is settled in any way. */
  private show(
    { context: { mcpReq }, host }: Call,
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
        .catch(() => ({}))
        .then((reply) => {
          requests?.settle(request.requestId, decisionOf(request, reply, host));
          return true as const;
        });
    this.forms.set(request, shown);
    return shown;
  }
}

function digestOf(input: object): string {
  return createHash("sha256").update(JSON.stringify(input)).digest("base64url");
}
