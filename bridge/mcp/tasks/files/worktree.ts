// A task's copy of the project. It is a git repository of its own, whose only commit holds the user's files. So no
// git command of the task can take the user's uncommitted work for its own, or reach their branches and stash.
import { chmodSync, existsSync, readFileSync, type Stats } from "node:fs";
import { appendFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Git, gitIn, type Repository } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { worktreeOf } from "./area.ts";
import { entryAt, onDisk, parentsOf } from "./disk.ts";
import { withRelativeLinks } from "./links.ts";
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
  const snapshots = new Snapshots(task.folder);
  const { tree, files } = await snapshots.begin(repository.root, repository, worktree);
  const base = await withRelativeLinks(snapshots, repository.root, tree);
  if (base !== tree) await snapshots.checkOut(worktree, tree, base);
  // Git keeps no empty folder.
  await mkdir(join(worktree, repository.prefix), { recursive: true });
  copyModes(repository.root, worktree, files);
  await commitBase(task, base);
  return base;
}

/** Makes `base` the copy's commit, if it is not yet. Git then shows the task only what is not applied. */
export async function commitBase({ folder, record }: Task, base: string): Promise<void> {
  const gitDir = join(worktreeOf(folder), ".git");
  const marker = join(gitDir, "zcode-base");
  const earlier = existsSync(marker) ? readFileSync(marker, "utf8") : undefined;
  if (earlier === base) return;
  const git = gitOfCopy(folder);
  if (earlier === undefined) {
    await rm(gitDir, { recursive: true, force: true });
    const format = base.length === 64 ? "sha256" : "sha1";
    await git(["init", "--quiet", "--template=", "--initial-branch=main", `--object-format=${format}`]);
    await appendFile(join(gitDir, "config"), CONFIG);
    await writeFile(join(gitDir, "objects", "info", "alternates"), "../../../snapshots/objects\n");
    await new Snapshots(folder).shareRulesWith(gitDir);
  }
  const message = `The project as this task found it\n\nIts history is in ${record.root}.`;
  const commit = await git(["commit-tree", "--no-gpg-sign", "-m", message, base]);
  // A branch that stayed at the earlier base would lead back to files that the user has changed since.
  const behind = (await refsOf(git, earlier)).filter(({ isAtBase }) => isAtBase).map(({ name }) => name);
  for (const name of ["HEAD", ...behind]) await git(["update-ref", name, commit.trim()]);
  await git(["read-tree", base]);
  await writeFile(marker, base);
}

/** Names where the task has put work that its files do not show: a stash, a tag or another branch. */
export async function hiddenWork({ folder, record }: Task): Promise<string[]> {
  const refs = await refsOf(gitOfCopy(folder), record.base, "--no-merged=HEAD");
  return refs.filter(({ isAtBase }) => !isAtBase).map(({ name }) => name.replace(/^refs\/(heads\/)?/, ""));
}

/** The commit of a base has no parent. A stash of untracked files has the same tree, and is not at the base. */
async function refsOf(
  git: Git,
  base: string | undefined,
  ...filter: string[]
): Promise<{ name: string; isAtBase: boolean }[]> {
  const lines = await git(["for-each-ref", "--format=%(refname) %(tree) %(parent)", ...filter]);
  return lines
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [name = "", tree, parent] = line.split(" ");
      return { name, isAtBase: tree === base && !parent };
    });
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
