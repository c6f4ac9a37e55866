// The way out of a conflict: the task's copy gets the user's files as they are now, with the task's changes merged in.
import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { readable } from "../../../project/git.ts";
import type { Task, TaskRecord } from "../record.ts";
import { worktreeOf } from "./area.ts";
import { IgnoredFiles } from "./ignored.ts";
import { withRelativeLinks } from "./links.ts";
import { type Conflict, LABELS, mergeChanges, withSides } from "./merge.ts";
import { Snapshots } from "./snapshots.ts";
import { commitBase } from "./worktree.ts";

/** Gives the task unchanged if it can be applied as it is. */
export function rebaseOnConflict(task: Task, base: string, save: (task: Task) => void): Promise<Task> {
  return withSides(task, async (sides) => {
    const { snapshots, root } = sides;
    if (!existsSync(root)) return task;
    const from = await new IgnoredFiles(task).recordOthers(base);
    const changes = await snapshots.changesBetween(base, from);
    if (changes.length === 0 || (await mergeChanges(sides, changes)).conflicts.length === 0) return task;

    // Recorded before the merge that counts, so that an edit between the two is never taken back by an apply.
    const users = await withRelativeLinks(snapshots, root, await snapshots.take(root, base));
    const { outcome, conflicts } = await mergeChanges(sides, changes);
    const markedVersions = new Map(conflicts.map(({ path, marked }) => [path, marked]));
    const merged = changes.flatMap((change) => {
      const marked = markedVersions.get(change.path);
      return marked || outcome.has(change.path)
        ? { ...change, after: marked ?? outcome.get(change.path) }
        : [];
    });
    const record: TaskRecord = {
      ...task.record,
      base: users,
      conflicts: await Promise.all(conflicts.map((conflict) => setAside(task.folder, users, conflict))),
      checkout: { from, to: await snapshots.changed(users, merged) },
    };
    // Stored first: a copy that is only half changed must not pass for the task's work.
    save({ ...task, record });
    return finishCheckout({ ...task, record }, save);
  });
}

export async function finishCheckout(task: Task, save: (task: Task) => void): Promise<Task> {
  const { checkout, ...record } = task.record;
  if (!checkout || !record.base) return task;
  await new Snapshots(task.folder).checkOut(worktreeOf(task.folder), checkout.from, checkout.to);
  await commitBase(task, record.base);
  save({ ...task, record });
  return { ...task, record };
}

/** Tells the model what it must merge. */
export function conflictNote(conflicts: NonNullable<TaskRecord["conflicts"]>): string {
  const lines = conflicts.map(({ path, savedAt }) =>
    savedAt ? `- ${path} is now as the user has it. Your version is saved at ${savedAt}` : `- ${path}`,
  );
  return [
    "The user has changed the project since your copy was made, and the copy now has their changes. " +
      "These files conflict with yours:",
    ...lines,
    `Read each one. Where it has conflict markers (<<<<<<< ${LABELS.user}), combine both sides and remove the ` +
      "markers. A file with none is as the user has it: make your change again if it still applies. " +
      "Never undo the user's changes.",
  ].join("\n");
}

/** Where markers cannot hold both sides, the user's version takes the path, and the task's is kept outside the copy. */
async function setAside(
  taskFolder: string,
  usersTree: string,
  { path: listed, after, marked }: Conflict,
): Promise<{ path: string; savedAt?: string }> {
  const path = readable(listed);
  if (marked || !after) return { path };
  const savedAt = join(taskFolder, "conflicts", usersTree.slice(0, 8), path);
  await cp(join(worktreeOf(taskFolder), path), savedAt, { verbatimSymlinks: true });
  return { path, savedAt };
}
