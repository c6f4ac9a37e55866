// A task's copy of the project. It is a git repository of its own, whose only commit holds the user's files. So no
// git command of the task can take the user's uncommitted work for its own, or reach their branches and stash.
import { chmodSync, existsSync, readFileSync, type Stats } from "node:fs";
import { appendFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Git, gitIn, type Repository } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { worktreeOf } from "./area.ts";
import { entryAt, onDisk, parentsOf } from "./disk.ts";
import { Snapshots } from "./snapshots.ts";

/** The task's commits are never applied, so they need neither the user's name nor their signing key. */
const CONFIG = `[user]
\tname = zcode-mcp-server
\temail = zcode-mcp-server@invalid
[commit]
\tgpgSign = false
`;

/** Gives the id of the tree that the task starts from. */
export async function createWorktree(task: Task, repository: Repository): Promise<string> {
  const worktree = worktreeOf(task.folder);
  await mkdir(worktree);
  const { tree, files } = await new Snapshots(task.folder).begin(repository.root, repository, worktree);
  // Git keeps no empty folder.
  await mkdir(join(worktree, repository.prefix), { recursive: true });
  copyModes(repository.root, worktree, files);
  await commitBase(task, tree);
  return tree;
}

/** Makes `base` the copy's commit, if it is not yet. Git then shows the task only what is not applied. */
export async function commitBase({ folder, record }: Task, base: string): Promise<void> {
  const gitDir = join(worktreeOf(folder), ".git");
  const marker = join(gitDir, "zcode-base");
  const isReady = existsSync(marker);
  if (isReady && readFileSync(marker, "utf8") === base) return;
  const git = gitOfCopy(folder);
  if (!isReady) {
    await rm(gitDir, { recursive: true, force: true });
    const format = base.length === 64 ? "sha256" : "sha1";
    await git(["init", "--quiet", "--template=", "--initial-branch=main", `--object-format=${format}`]);
    await appendFile(join(gitDir, "config"), CONFIG);
    await writeFile(join(gitDir, "objects", "info", "alternates"), "../../../snapshots/objects\n");
    await new Snapshots(folder).shareRulesWith(gitDir);
  }
  const message = `The project as this task found it\n\nIts history is in ${record.root}.`;
  const commit = await git(["commit-tree", "--no-gpg-sign", "-m", message, base]);
  await git(["update-ref", "HEAD", commit.trim()]);
  await git(["read-tree", base]);
  await writeFile(marker, base);
}

/** Whether the task has put work where its files do not show it: in a stash, a tag or a second branch. */
export async function hasOtherRefs(taskFolder: string): Promise<boolean> {
  const refs = await gitOfCopy(taskFolder)(["for-each-ref", "--format=%(HEAD)"]);
  return refs.split("\n").includes(" ");
}

function gitOfCopy(taskFolder: string): Git {
  const worktree = worktreeOf(taskFolder);
  // Named outright, so that git never finds a repository further up.
  return gitIn(worktree, { GIT_DIR: join(worktree, ".git") });
}

/** Git keeps only the executable bit. With the whole mode, a private file stays private when the task moves it. */
function copyModes(root: string, worktree: string, files: Map<string, Stats>): void {
  const folders = new Set([...files.keys()].flatMap(parentsOf));
  const entries = [...files, ...[...folders].map((path) => [path, entryAt(root, path)] as const)];
  for (const [path, entry] of entries) {
    const isPrivate = entry && !entry.isSymbolicLink() && (entry.mode & 0o044) !== 0o044;
    if (isPrivate && entryAt(worktree, path)) chmodSync(onDisk(worktree, path), entry.mode & 0o777);
  }
}
