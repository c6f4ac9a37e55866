// How many tasks the folder keeps. Only a task with nothing left to apply makes way for a new one.

import { Failure } from "../../core/failure.ts";
import { TASK_ERRORS } from "../../messages/task-errors.ts";
import { hasUnfinishedApply } from "./files/apply.ts";
import { resultOf } from "./files/changes.ts";
import { needsUpgrade } from "./files/upgrade.ts";
import { hiddenWork } from "./files/worktree.ts";
import { isActive, type Task } from "./record.ts";
import type { TaskStore } from "./store.ts";

const MAX_WORKTREES = 32;
/** Of read tasks, tasks in place and reviews together. */
const MAX_OTHERS = 200;

/** Whether the task has ended and holds no work. Files that git ignores are no work: they are never applied. */
export async function isSpare(task: Task): Promise<boolean> {
  const { access, base, checkout, conflicts } = task.record;
  if (isActive(task.record) || hasUnfinishedApply(task) || checkout) return false;
  if (access !== "worktree" || !base) return true;
  if (conflicts?.some(({ savedAt }) => savedAt)) return false;
  try {
    // The branches and the stash of a task from 0.2.0 are in the user's repository, and stay there.
    return (await resultOf(task)) === base && (needsUpgrade(task) || (await hiddenWork(task)).length === 0);
  } catch {
    return false;
  }
}

export async function makeRoom(store: TaskStore, needsWorktree: boolean): Promise<void> {
  const rivals = store.all().tasks.filter(({ record }) => (record.access === "worktree") === needsWorktree);
  const limit = needsWorktree ? MAX_WORKTREES : MAX_OTHERS;
  if (rivals.length < limit) return;
  for (const task of rivals) if (await isSpare(task)) return store.remove(task);
  throw new Failure("busy", TASK_ERRORS.tooMany(limit, rivals[0]?.id, rivals[0]?.record.cwd));
}
