// Puts the task tools on a server.
import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { Failure } from "../../core/failure.ts";
import type { Host } from "../hosts.ts";
import type { Responder } from "../results.ts";
import { TaskCalls } from "./calls.ts";
import { fitted, News } from "./replies.ts";
import type { Tasks } from "./tasks.ts";
import { TASK_TOOLS, type TaskState } from "./tools.ts";

export function addTaskTools(
  server: McpServer,
  respond: Responder,
  tasks: Tasks,
  hostOf: (context: ServerContext) => Host,
): void {
  const calls = new TaskCalls(tasks);
  const news = new News();
  /** With `patch: true` the caller wants to see everything, also of a running task. */
  const stateFor = async (id: string, maxBytes: number, patch?: boolean): Promise<TaskState> => {
    const state = await tasks.state(id, patch);
    return patch ? fitted(state, maxBytes, tasks.folderOf(id)) : news.of(state, maxBytes, tasks.folderOf(id));
  };

  server.registerTool("zcode_task", TASK_TOOLS.zcode_task, (input, context) => {
    const host = hostOf(context);
    const act = async (waitMs: number): Promise<string[]> => [
      await tasks.send(input, waitMs, context.mcpReq.signal),
    ];
    const call = { context, host, input, isStart: input.taskId === undefined, act };
    return respond(() => calls.follow(call, ([id = ""]) => stateFor(id, host.resultBytes)), host);
  });

  server.registerTool("zcode_task_poll", TASK_TOOLS.zcode_task_poll, (input, context) =>
    respond(async () => {
      const { taskId, taskIds, cwd, patch } = input;
      if (taskId !== undefined && taskIds) throw new Failure("invalid", "Pass taskId or taskIds, not both.");
      const ids = [...new Set(taskId === undefined ? taskIds : [taskId])];
      if (ids.length === 0) return tasks.stored.list({ cwd });
      const host = hostOf(context);
      return calls.follow({ context, host, input, act: async () => ids }, async () => {
        const states = await Promise.all(ids.map((id) => stateFor(id, host.resultBytes / ids.length, patch)));
        return taskIds ? { states } : { ...states[0] };
      });
    }, hostOf(context)),
  );

  server.registerTool("zcode_task_answer", TASK_TOOLS.zcode_task_answer, (input, context) => {
    const host = hostOf(context);
    const act = async (): Promise<string[]> => {
      calls.answer(input, host);
      return [input.taskId];
    };
    const call = { context, host, input, act };
    return respond(() => calls.follow(call, () => stateFor(input.taskId, host.resultBytes)), host);
  });

  server.registerTool("zcode_task_cancel", TASK_TOOLS.zcode_task_cancel, ({ taskId, discard }, context) =>
    respond(
      async () =>
        news.of(await tasks.cancel(taskId, discard), hostOf(context).resultBytes, tasks.folderOf(taskId)),
      hostOf(context),
    ),
  );

  server.registerTool("zcode_task_apply", TASK_TOOLS.zcode_task_apply, ({ taskId, cwd }, context) =>
    respond(async () => {
      const applied = await tasks.stored.apply(taskId, cwd);
      // The caller has read the commands and the check's output before it decided to apply.
      const { commands: _, check, ...state } = await tasks.state(taskId);
      const reply = { applied, ...state, check: check && { ...check, output: "" } };
      return fitted(reply, hostOf(context).resultBytes, tasks.folderOf(taskId));
    }, hostOf(context)),
  );
}
