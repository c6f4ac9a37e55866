// Brings a task's changes into the user's files: all of them, or none.

import { existsSync, rmdirSync } from "node:fs";
import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import { readable } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { nameAll, refuseConflicts, refuseMarkers } from "./conflicts.ts";
import { childrenOf, entryAt, onDisk, parentsOf } from "./disk.ts";
import { IgnoredFiles } from "./ignored.ts";
import { idOf, type Merge, mergeChanges, type Sides, withSides } from "./merge.ts";
import { journalOf, Transaction } from "./transaction.ts";
import { commitBase } from "./worktree.ts";

/**
 * Gives the paths that the task changed. `save` stores the task with its new base, and that is the commit: an apply
 * that ends before it, in any way, is rolled back.
 */
export function applyTask(task: Task, save: (task: Task) => void): Promise<string[]> {
  const { folder, record } = task;
  const { root, base = "" } = record;
  const apply = async (sides: Sides): Promise<string[]> => {
    const result = await new IgnoredFiles(task).recordOthers(base);
    const changes = await sides.snapshots.changesBetween(base, result);
    if (changes.length === 0) return [];
    await refuseMarkers(task, result, changes);
    const merge = await mergeChanges(sides, changes);
    await refuseConflicts(sides, merge.conflicts);
    const applied = { ...task, record: { ...record, base: result, conflicts: undefined } };
    await transact(Transaction.create(folder, root, result), sides, merge, () => save(applied));
    // The next turn repeats this if it fails.
    await commitBase(task, result).catch(() => {});
    return changes.map(({ path }) => readable(path));
  };
  return withSides(task, apply).catch((error) => {
    if (error instanceof Failure) throw error;
    throw new Failure("rejected", TASK_ERRORS.applyFailed(root, error.message));
  });
}

export function hasUnfinishedApply({ folder }: Pick<Task, "folder">): boolean {
  return existsSync(journalOf(folder));
}

/** Ends an apply that a kill or an error left unfinished: it is kept if it was committed, else rolled back. */
export function recoverApply({ id, folder, record }: Task): void {
  try {
    const transaction = Transaction.find(folder, record.root);
    if (transaction?.result === record.base) transaction?.finish();
    else transaction?.rollBack();
  } catch (error) {
    throw new Failure("busy", TASK_ERRORS.applyUnfinished(id, (error as Error).message));
  }
}

async function transact(
  transaction: Transaction,
  sides: Sides,
  merge: Merge,
  commit: () => void,
): Promise<void> {
  // Ctrl-C ends the server in order, and so leaves nothing for a later one.
  const onExit = (): void => transaction.rollBack();
  process.once("exit", onExit);
  try {
    await transaction.write(merge.writes, sides.copy);
    await verify(sides, merge);
    commit();
  } catch (error) {
    rollBack(transaction, sides.root, error as Error);
    throw error;
  } finally {
    process.off("exit", onExit);
  }
  try {
    transaction.finish();
    removeEmptiedFolders(sides, merge);
  } catch {
    // The changes are in place. If the journal is left, the next call removes the shelves.
  }
}

function rollBack(transaction: Transaction, root: string, cause: Error): void {
  try {
    transaction.rollBack();
  } catch (error) {
    throw new Failure("rejected", TASK_ERRORS.rollBackFailed(cause.message, (error as Error).message, root));
  }
}

/** Reads the result from the disk. Modes are not compared, since some disks have none. */
async function verify({ snapshots, root }: Sides, { outcome }: Merge): Promise<void> {
  const paths = [...outcome.keys()];
  const found = await snapshots.versionsAt(root, paths);
  const wrong = paths.filter((path) => idOf(found.get(path)) !== idOf(outcome.get(path)));
  if (wrong.length > 0) throw new Error(TASK_ERRORS.changedMeanwhile(nameAll(wrong)));
}

/** Removes the folders that the task removed, unless the user has something else in them. */
function removeEmptiedFolders({ root, copy }: Sides, { writes }: Merge): void {
  const folders = new Set(writes.flatMap(({ path, source }) => (source ? [] : parentsOf(path))));
  for (const folder of [...folders].sort().reverse()) {
    const isEmptied = !entryAt(copy, folder) && entryAt(root, folder)?.isDirectory();
    if (isEmptied && childrenOf(root, folder).length === 0) rmdirSync(onDisk(root, folder));
  }
}
