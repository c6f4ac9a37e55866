// Where a task's files are, by its access.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { findRepository, GitFailed, gitIn, ifGitFailed, type Repository } from "../../../project/git.ts";
import { isWithin, realFolder } from "../../../project/workspace.ts";
import type { Area } from "../permissions.ts";
import type { Task, TaskRecord } from "../record.ts";
import { InPlaceFiles } from "./in-place.ts";
import { Snapshots } from "./snapshots.ts";
import { needsUpgrade } from "./upgrade.ts";
import { commitBase, createWorktree, worktreeOf } from "./worktree.ts";

export function areaOf({ folder, record: { access, root, cwd } }: Task): Area {
  if (access !== "worktree") return { root, cwd };
  return { root: worktreeOf(folder), cwd: join(worktreeOf(folder), relative(root, cwd)) };
}

/** The repository that holds the folder's files. Only a worktree needs one. */
export async function repositoryFor(
  cwd: string,
  access: TaskRecord["access"],
): Promise<Repository | undefined> {
  if (access === "read") return undefined;
  try {
    const repository = await findRepository(cwd);
    const isIgnored = async (): Promise<boolean> =>
      (await gitIn(repository.root)(["check-ignore", "--", `./${repository.prefix.slice(0, -1)}`]).catch(
        ifGitFailed,
      )) !== undefined;
    if (repository.prefix && (await isIgnored())) throw new GitFailed(`${repository.root} ignores it`);
    return repository;
  } catch (error) {
    ifGitFailed(error);
    if (access === "in-place") return undefined;
    throw new Failure(
      "invalid",
      `A task's worktree needs a git repository, and ${cwd} is in none (${(error as Error).message}). ` +
        'Pass access "read" to ask a question, or "in-place" to let the task edit this folder itself.',
    );
  }
}

/** Gives the tree that the task's changes are counted from. */
export async function prepareFiles(
  task: Task,
  repository: Repository | undefined,
): Promise<string | undefined> {
  if (task.record.access === "read") return undefined;
  if (task.record.access === "worktree" && repository) return createWorktree(task, repository);
  return new InPlaceFiles(task).begin(repository);
}

/** Makes the files ready for a further turn, and gives the tree that changes are then counted from. */
export async function resumeFiles(task: Task): Promise<string | undefined> {
  const { access, base } = task.record;
  requireFiles(task);
  if (!base) return undefined;
  if (access === "in-place") return new InPlaceFiles(task).resume(base);
  await commitBase(task, base);
  return base;
}

/** A task keeps its project. Only if that has moved away is `named` taken for the project's new place. */
export async function followProject(task: Task, named: string | undefined): Promise<Task> {
  const { access, root } = task.record;
  if (named === undefined || resolve(named) === task.record.cwd) return task;
  const cwd = await realFolder(named);
  if (isWithin(root, cwd)) return task;
  if (access !== "worktree" || existsSync(root))
    throw new Failure(
      "invalid",
      `Task ${task.id} keeps its cwd, ${task.record.cwd}. Start a new task for another project.`,
    );
  const repository = await repositoryFor(cwd, access);
  if (!repository) return task;
  if (needsUpgrade(task)) await new Snapshots(task.folder).borrowFrom(repository);
  const moved = { root: repository.root, cwd: join(repository.root, relative(root, task.record.cwd)) };
  return { ...task, record: { ...task.record, ...moved } };
}

/** Throws unless the files that the task works on are there. */
export function requireFiles(task: Task): void {
  const { access, base } = task.record;
  if (access !== "read" && !base)
    throw new Failure("invalid", `Task ${task.id} was interrupted before it had begun. Start a new one.`);
  const { root } = areaOf(task);
  if (!existsSync(root)) throw new Failure("not_found", `The folder of task ${task.id}, ${root}, is gone.`);
}
