// Makes a task's files ready for its first turn, and for each later one.

import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import { findRepository, GitFailed, gitIn, ifGitFailed, type Repository } from "../../../project/git.ts";
import { isWithin, realFolder } from "../../../project/workspace.ts";
import type { Task, TaskRecord } from "../record.ts";
import { requireFiles } from "./area.ts";
import { IgnoredFiles } from "./ignored.ts";
import { rebaseOnConflict } from "./rebase.ts";
import { Snapshots } from "./snapshots.ts";
import { needsUpgrade } from "./upgrade.ts";
import { commitBase, createWorktree } from "./worktree.ts";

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
      `A task's worktree needs a git repository, and ${cwd} is not in one (${(error as Error).message}). ` +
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
  const { tree } = await new Snapshots(task.folder).begin(task.record.root, repository);
  await new IgnoredFiles(task).setBaseline();
  return tree;
}

/** Gives the task as a further turn finds it. `save` stores a change to its copy that must not be forgotten. */
export async function resumeFiles(task: Task, save: (task: Task) => void): Promise<Task> {
  const { access, base } = task.record;
  requireFiles(task);
  if (!base) return task;
  if (access === "in-place") return withUsersChanges(task, base);
  await commitBase(task, base);
  return rebaseOnConflict(task, base, save);
}

/** In place: moves the base past what the user has changed since the last turn, in files that the task has not. */
async function withUsersChanges(task: Task, base: string): Promise<Task> {
  const { result } = task.record;
  // An interrupted turn has no result, so its changes are still counted from its start.
  if (!result) return task;
  const [snapshots, ignored] = [new Snapshots(task.folder), new IgnoredFiles(task)];
  const tasks = new Set((await snapshots.changesBetween(base, result)).map(({ path }) => path));
  const since = await snapshots.changesBetween(result, await ignored.recordOthers(base));
  const users = since.filter(({ path }) => !tasks.has(path));
  const moved = {
    base: await snapshots.changed(base, users),
    result: await snapshots.changed(result, users),
  };
  await ignored.setBaseline();
  return { ...task, record: { ...task.record, ...moved } };
}

/** A task keeps its project. Only if that has moved away is `named` taken for the project's new place. */
export async function followProject(task: Task, named: string | undefined): Promise<Task> {
  const { access, root, commit } = task.record;
  if (named === undefined || resolve(named) === task.record.cwd) return task;
  const cwd = await realFolder(named);
  if (isWithin(root, cwd)) return task;
  if (access !== "worktree" || existsSync(root))
    throw new Failure("invalid", TASK_ERRORS.keepsCwd(task.id, task.record.cwd));
  const repository = await repositoryFor(cwd, access);
  if (!repository) return task;
  if (commit && (await gitIn(repository.root)(["cat-file", "-e", commit]).catch(ifGitFailed)) === undefined)
    throw new Failure("invalid", TASK_ERRORS.otherProject(repository.root, commit, task.id, root));
  if (needsUpgrade(task)) await new Snapshots(task.folder).borrowFrom(repository);
  const moved = { root: repository.root, cwd: join(repository.root, relative(root, task.record.cwd)) };
  return { ...task, record: { ...task.record, ...moved } };
}
