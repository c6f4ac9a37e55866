// Where a task's files are, by its access, and what it has changed in them.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { Failure } from "../../core/failure.ts";
import {
  findRepository,
  GitFailed,
  gitIn,
  headCommit,
  ifGitFailed,
  type Repository,
  readable,
} from "../../project/git.ts";
import { applyChanges, changesBetween } from "./apply.ts";
import type { Area } from "./permissions.ts";
import type { Task, TaskRecord } from "./record.ts";
import { Snapshots } from "./snapshots.ts";
import type { Changes } from "./tools.ts";
import { createWorktree, worktreeOf } from "./worktree.ts";

// With the text, a state stays under the 25,000 tokens that some hosts allow a result.
const MAX_PATCH_BYTES = 24_000;
const MAX_FILES_LISTED = 200;
const MAX_IGNORED_LISTED = 20;
const MAX_PATCH_READ_BYTES = 2 ** 26;

export const NO_CHANGES: Changes = { files: [], patch: "" };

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
  { folder, record }: Task,
  repository: Repository | undefined,
): Promise<string | undefined> {
  if (record.access === "read") return undefined;
  if (record.access === "worktree" && repository) return createWorktree(folder, repository);
  const snapshots = new Snapshots(folder);
  const head = repository && (await headCommit(gitIn(record.root)));
  return snapshots.begin(record.root, await snapshots.prepare(repository), head);
}

/** Throws unless the files that the task works on are there. */
export function requireFiles(task: Task): void {
  const { access, base } = task.record;
  if (access !== "read" && !base)
    throw new Failure("invalid", `Task ${task.id} was interrupted before it had begun. Start a new one.`);
  const { root } = areaOf(task);
  if (!existsSync(root)) throw new Failure("not_found", `The folder of task ${task.id}, ${root}, is gone.`);
}

/** Gives the files that were changed, and the tree that later changes are counted from. */
export async function applyTask(task: Task): Promise<{ applied: string[]; base: string }> {
  const { root, base = "" } = task.record;
  requireFiles(task);
  const snapshots = new Snapshots(task.folder);
  const result = await snapshots.take(worktreeOf(task.folder));
  await snapshots.keep(result, base);
  return { applied: await applyChanges(snapshots, root, base, result), base: result };
}

/** Read from the disk. `mask` hides keys in what the caller gets; the file of the whole patch has them. */
export async function changesOf(task: Task, mask: (text: string) => string): Promise<Changes> {
  const { access, base, result } = task.record;
  if (!base) return NO_CHANGES;
  requireFiles(task);
  const snapshots = new Snapshots(task.folder);
  const { root } = areaOf(task);
  const tree = result ?? (await snapshots.take(root));
  const [changed, ignored] = await Promise.all([
    tree === base ? [] : changesBetween(snapshots.git, base, tree),
    access === "worktree" ? snapshots.ignored(root) : [],
  ]);
  const files = changed.slice(0, MAX_FILES_LISTED).map(({ path }) => readable(path));
  const listed = {
    files,
    ...(ignored.length > 0 && { ignored: ignored.slice(0, MAX_IGNORED_LISTED).map(readable) }),
  };
  if (files.length === 0) return { ...listed, patch: "" };

  const patchFile = join(task.folder, "changes.patch");
  const draft = `${patchFile}.${randomUUID()}`;
  const diff = ["diff-tree", "-r", "--patch", "--find-renames", base, tree];
  await snapshots.git([...diff, "--binary", `--output=${draft}`]);
  const isWhole = (await stat(draft)).size <= MAX_PATCH_BYTES;
  // Where not all of it fits, binary data gives way to text.
  const patch = isWhole
    ? await readFile(draft, "utf8")
    : await snapshots.git(diff, { maxBytes: MAX_PATCH_READ_BYTES }).catch(() => "");
  await rename(draft, patchFile);
  const shown = Buffer.from(mask(patch));
  const end = isWhole ? undefined : shown.lastIndexOf("\n", MAX_PATCH_BYTES) + 1;
  const truncated = !isWhole || changed.length > files.length;
  return { ...listed, patch: shown.toString("utf8", 0, end), patchFile, truncated };
}
