// Makes a task's changes the subject of a review.
import { Failure } from "../../core/failure.ts";
import type { ReviewRequest } from "../../project/brief.ts";
import { areaOf } from "./files/area.ts";
import { resultOf, textPatch } from "./files/changes.ts";
import type { StoredTasks } from "./stored-tasks.ts";

/** The review runs where the task did, so that it reads the changed files. */
export async function taskChanges(
  tasks: StoredTasks,
  taskId: string,
  request: ReviewRequest,
): Promise<ReviewRequest> {
  if (request.scope || request.base || request.head)
    throw new Failure(
      "invalid",
      "taskId cannot be combined with scope, base or head. Each of them chooses what to review.",
    );
  const task = await tasks.exclusively(() => tasks.repair(taskId));
  const { base } = task.record;
  const result = await resultOf(task);
  if (!base || !result || result === base)
    throw new Failure(
      "invalid",
      `Task ${taskId} has no changes to review: it made none, or they are applied.`,
    );
  return {
    ...request,
    cwd: areaOf(task).cwd,
    changes: (maxBytes) => textPatch(task.folder, base, result, maxBytes),
  };
}
