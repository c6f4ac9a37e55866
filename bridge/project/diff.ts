// The diffs that a review can be about. None of them writes to the repository.

import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";
import { ERRORS } from "../messages/errors.ts";
import type { GitOptions } from "./git.ts";
import { emptyTree, findRepository, GitFailed, gitIn, headCommit, listing, track } from "./git.ts";

export const SCOPES = ["working-tree", "staged"] as const;
export type Scope = (typeof SCOPES)[number];

/** A plain unified diff, whatever the user's configuration. That may name programs: diff and text converters. */
const DIFF = [
  ...["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames"],
  ...["--unified=3", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"],
];

type Bounds = Pick<GitOptions, "maxBytes" | "signal">;

/** Only the commit ids that git prints reach a diff, so no revision can act as an option. */
async function commitOf(cwd: string, revision: string): Promise<string> {
  if (revision.includes("\0")) throw new GitFailed("a revision holds a null character");
  return (await gitIn(cwd)(["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`])).trim();
}

function explained(explain: (cause: string) => string): (error: unknown) => never {
  return (error) => {
    throw error instanceof GitFailed ? new Failure("invalid", explain(error.message)) : error;
  };
}

/** What `head` changed since it left `base`. */
export function diffRange(cwd: string, base: string, head: string, bounds: Bounds): Promise<string> {
  const diff = async (): Promise<string> =>
    gitIn(cwd)([...DIFF, `${await commitOf(cwd, base)}...${await commitOf(cwd, head)}`, "--"], bounds);
  return diff().catch(
    explained(
      (cause) =>
        `git cannot compare ${JSON.stringify(base)} with ${JSON.stringify(head)} in ${cwd} (${cause}). ` +
        "Pass two commits of that repository as base and head.",
    ),
  );
}

/** Uncommitted work against `HEAD`, or with `base` against the commit at which `HEAD` left it. */
export function diffScope(
  cwd: string,
  scope: Scope,
  base: string | undefined,
  bounds: Bounds,
): Promise<string> {
  const diff = async (): Promise<string> => {
    const { root, index } = await findRepository(cwd);
    const git = gitIn(root);
    const start = base
      ? (await git(["merge-base", await commitOf(cwd, base), "HEAD"])).trim()
      : ((await headCommit(git)) ?? (await emptyTree(git)));
    return scope === "staged"
      ? git([...DIFF, "--cached", start, "--"], bounds)
      : diffWorkingTree(root, index, start, bounds);
  };
  return diff().catch(
    explained((cause) =>
      base ? ERRORS.noChangesSince(JSON.stringify(base), cwd, cause) : ERRORS.noRepository(scope, cwd, cause),
    ),
  );
}

/** Git shows a new file only once an index names it, so a copy of the index does. */
async function diffWorkingTree(root: string, index: string, start: string, bounds: Bounds): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "zcode-review-"));
  try {
    const copy = join(folder, "index");
    await copyIndex(index, copy);
    const git = gitIn(root, { GIT_INDEX_FILE: copy });
    const untracked = await listing(git, ["ls-files", "-z", "--others", "--exclude-standard"]);
    // An entry with a closing slash is another repository.
    await track(
      git,
      untracked.filter((path) => !path.endsWith("/")),
    );
    return await git([...DIFF, start, "--"], bounds);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Keeps the index's time, by which git knows which files to read again. A missing index is an empty one. */
export async function copyIndex(from: string, to: string): Promise<void> {
  await cp(from, to, { preserveTimestamps: true, dereference: true }).catch((error) => {
    if (error.code !== "ENOENT") throw error;
  });
}
