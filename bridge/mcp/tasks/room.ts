// How many tasks the folder keeps. Only a task that holds nothing of its own makes way for a new one.
import { Failure } from "../../core/failure.ts";
import { hasUnfinishedApply } from "./files/apply.ts";
import { changesOf } from "./files/changes.ts";
import { needsUpgrade } from "./files/upgrade.ts";
import { hasOtherRefs } from "./files/worktree.ts";
import { isActive, type Task } from "./record.ts";
import type { TaskStore } from "./store.ts";

const MAX_WORKTREES = 32;
/** Of read tasks, tasks in place and reviews together. */
const MAX_OTHERS = 200;

async function isSpare(task: Task): Promise<boolean> {
  if (isActive(task.record) || hasUnfinishedApply(task)) return false;
  if (task.record.access !== "worktree") return true;
  const changes = await changesOf(task, (text) => text).catch(() => undefined);
  if (changes?.files.length !== 0 || changes.ignored) return false;
  // The branches and the stash of a task from 0.2.0 are in the user's repository, and stay there.
  return needsUpgrade(task) || !(await hasOtherRefs(task.folder).catch(() => true));
}

/** `kept` is oldest first. */
export async function makeRoom(store: TaskStore, kept: Task[], needsWorktree: boolean): Promise<void> {
  const rivals = kept.filter(({ record }) => (record.access === "worktree") === needsWorktree);
  const limit = needsWorktree ? MAX_WORKTREES : MAX_OTHERS;
  if (rivals.length < limit) return;
  for (const task of rivals) if (await isSpare(task)) return store.remove(task);
  throw new Failure(
    "busy",
    `The limit of ${limit} tasks of this kind is reached, and each is running or holds work. Apply one, or ` +
      `discard it with zcode_task_cancel. The oldest is ${rivals[0]?.id}, of ${rivals[0]?.record.cwd}.`,
  );
}
