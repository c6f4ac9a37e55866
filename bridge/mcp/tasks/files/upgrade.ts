// Migrates the folder of a task that version 0.2.0 made. That version borrowed the user's git objects, and made
// the copy a linked worktree of the user's repository.

import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import { ifGitFailed } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { worktreeOf } from "./area.ts";
import { Snapshots } from "./snapshots.ts";
import { commitBase } from "./worktree.ts";

export function needsUpgrade({ folder, record }: Task): boolean {
  return record.base !== undefined && new Snapshots(folder).lender !== undefined;
}

/** Each step can be repeated, and the last one marks the folder as migrated. */
export async function upgrade(task: Task): Promise<void> {
  const { access, base, result, root } = task.record;
  if (!base || !needsUpgrade(task)) return;
  const snapshots = new Snapshots(task.folder);
  await snapshots.pack(result ? [base, result] : [base]).catch((error) => {
    ifGitFailed(error);
    throw new Failure("not_found", TASK_ERRORS.cannotMigrate(task.id, root, error.message));
  });
  if (access === "worktree" && existsSync(worktreeOf(task.folder))) await commitBase(task, base);
  unlinkWorktree(task.folder);
  await snapshots.stopBorrowing();
}

/** Removes the copy's entry from the user's list of worktrees. `git worktree remove` would delete the copy too. */
export function unlinkWorktree(taskFolder: string): void {
  const { lender } = new Snapshots(taskFolder);
  const entries = lender && resolve(lender, "..", "worktrees");
  if (!entries || !existsSync(entries)) return;
  for (const name of readdirSync(entries)) {
    const link = join(entries, name, "gitdir");
    const target = existsSync(link) && resolve(entries, name, readFileSync(link, "utf8").trim());
    if (target === join(worktreeOf(taskFolder), ".git")) rmSync(join(entries, name), { recursive: true });
  }
}
