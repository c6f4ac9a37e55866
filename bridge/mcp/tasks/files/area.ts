// Where a task's files are, by its access.

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import type { Task } from "../record.ts";

export interface Area {
  /** The real path of the tree that the task may edit. */
  root: string;
  /** Where in it ZCode starts. */
  cwd: string;
}

export function worktreeOf(taskFolder: string): string {
  return join(taskFolder, "worktree");
}

export function areaOf({ folder, record: { access, root, cwd } }: Task): Area {
  if (access !== "worktree") return { root, cwd };
  return { root: worktreeOf(folder), cwd: join(worktreeOf(folder), relative(root, cwd)) };
}

/** Throws unless the files that the task works on are there. */
export function requireFiles(task: Task): void {
  const { access, base } = task.record;
  if (access !== "read" && !base) throw new Failure("invalid", TASK_ERRORS.neverBegan(task.id));
  const { root } = areaOf(task);
  if (!existsSync(root)) throw new Failure("not_found", TASK_ERRORS.copyGone(task.id, root));
}
