// A task's git worktree. Git gives it the user's HEAD, and a snapshot gives it the user's files.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { emptyTree, gitIn, headCommit, ifGitFailed, type Repository } from "../../project/git.ts";
import { allOver } from "../../wire/waiting.ts";
import { Snapshots } from "./snapshots.ts";

const AUTHOR = ["-c", "user.name=zcode-mcp-server", "-c", "user.email=zcode-mcp-server@invalid"];

export function worktreeOf(taskFolder: string): string {
  return join(taskFolder, "worktree");
}

/** Gives the id of the tree that the task starts from. */
export async function createWorktree(taskFolder: string, repository: Repository): Promise<string> {
  const snapshots = new Snapshots(taskFolder);
  const worktree = worktreeOf(taskFolder);
  const [survey, head] = await allOver(snapshots.prepare(repository), addWorktree(repository.root, worktree));
  const [base] = await allOver(
    snapshots.beginWithCopy(repository.root, survey, head, worktree),
    gitIn(worktree)(["read-tree", "--no-recurse-submodules", "HEAD"]),
  );
  // Git keeps no empty folder.
  await mkdir(join(worktree, repository.prefix), { recursive: true });
  return base;
}

/** Detached, with no files and no index. Gives the user's commit, if there is one. */
async function addWorktree(root: string, worktree: string): Promise<string | undefined> {
  const git = gitIn(root);
  const head = await headCommit(git);
  const commit =
    head ??
    (await git([...AUTHOR, "commit-tree", "--no-gpg-sign", "-m", "Empty", await emptyTree(git)])).trim();
  await git(["worktree", "add", "--quiet", "--detach", "--no-checkout", worktree, commit]);
  return head;
}

/** Makes git forget the worktree, once its folder is gone. So may the repository be. */
export async function forgetWorktree(taskFolder: string, root: string): Promise<void> {
  await gitIn(root)(["worktree", "remove", "--force", worktreeOf(taskFolder)]).catch(ifGitFailed);
}
