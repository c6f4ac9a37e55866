// Brings a task's changes into the user's files: all of them, or none.
import { existsSync, rmdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { readable } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { childrenOf, entryAt, onDisk, parentsOf } from "./disk.ts";
import { idOf, type Merge, mergeChanges, type Sides } from "./merge.ts";
import { Snapshots } from "./snapshots.ts";
import { journalOf, Transaction } from "./transaction.ts";
import { commitBase, worktreeOf } from "./worktree.ts";

const MAX_PATHS_NAMED = 50;

/**
 * Gives the paths that the task changed. `save` stores the task with its new base, and that is the commit: an apply
 * that ends before it, in any way, is rolled back.
 */
export async function applyTask(task: Task, save: (task: Task) => void): Promise<string[]> {
  const { folder, record } = task;
  const { root, base = "" } = record;
  const snapshots = new Snapshots(folder);
  const sides = { snapshots, root, copy: worktreeOf(folder), scratch: join(folder, "merge") };
  try {
    const result = await snapshots.take(sides.copy, base);
    const changes = await snapshots.changesBetween(base, result);
    if (changes.length === 0) return [];
    const merge = await mergeChanges(sides, changes);
    refuseConflicts(root, merge.conflicts);
    const transaction = Transaction.create(folder, root, result);
    await transact(transaction, sides, merge, () => save({ ...task, record: { ...record, base: result } }));
    // The next turn repeats this if it fails.
    await commitBase(task, result).catch(() => {});
    return changes.map(({ path }) => readable(path));
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      "rejected",
      `Nothing was applied in ${root}, and the task is intact. The cause: ${(error as Error).message}`,
    );
  } finally {
    await rm(sides.scratch, { recursive: true, force: true }).catch(() => {});
  }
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
    throw new Failure(
      "busy",
      `An apply of task ${id} is unfinished, and cannot be ended now: ${(error as Error).message}. ` +
        "The next call about the task tries again.",
    );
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
    throw new Failure(
      "rejected",
      `The apply failed (${cause.message}), and so did its roll-back (${(error as Error).message}). ` +
        `${root} may hold a part of the changes. No file is lost: the next call about the task rolls back again.`,
    );
  }
}

/** Reads the result from the disk. Modes are not compared, since some disks have none. */
async function verify({ snapshots, root }: Sides, { outcome }: Merge): Promise<void> {
  const paths = [...outcome.keys()];
  const found = await snapshots.versionsAt(root, paths);
  const wrong = paths.filter((path) => idOf(found.get(path)) !== idOf(outcome.get(path)));
  if (wrong.length > 0) throw new Error(`${nameAll(wrong)} changed during the apply`);
}

/** Removes the folders that the task removed, unless the user has something else in them. */
function removeEmptiedFolders({ root, copy }: Sides, { writes }: Merge): void {
  const folders = new Set(writes.flatMap(({ path, source }) => (source ? [] : parentsOf(path))));
  for (const folder of [...folders].sort().reverse()) {
    const isEmptied = !entryAt(copy, folder) && entryAt(root, folder)?.isDirectory();
    if (isEmptied && childrenOf(root, folder).length === 0) rmdirSync(onDisk(root, folder));
  }
}

function refuseConflicts(root: string, conflicts: string[]): void {
  if (conflicts.length === 0) return;
  throw new Failure(
    "rejected",
    `Nothing was applied. The task's changes conflict with changes made since in ${root}: ${nameAll(conflicts)}. ` +
      "Make the two sides agree there, by an edit or by continuing the task, and apply again.",
  );
}

function nameAll(paths: string[]): string {
  const more = paths.length - MAX_PATHS_NAMED;
  return paths.slice(0, MAX_PATHS_NAMED).map(readable).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
