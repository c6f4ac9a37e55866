// The steps by which a git index is brought in line with a folder, and read as a tree or as changes.
import { randomUUID } from "node:crypto";
import { type Git, listing, track } from "../../../project/git.ts";
import { type IndexedFile, presentFiles } from "./disk.ts";

export const UNTRACKED = ["ls-files", "-z", "--others", "--exclude-standard"];

/** A file's mode and blob id with a blank between, or undefined where there is no file. */
export type Version = string | undefined;

export interface Change {
  path: string;
  before: Version;
  after: Version;
}

export async function rawChanges(git: Git, command: string[]): Promise<Change[]> {
  const fields = await listing(git, [...command, "-z"]);
  const version = (mode = "", id = ""): Version => (Number(mode) ? `${mode} ${id}` : undefined);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [oldMode, newMode, oldId, newId] = fields[2 * index]?.slice(1).split(" ") ?? [];
    return {
      path: fields[2 * index + 1] ?? "",
      before: version(oldMode, oldId),
      after: version(newMode, newId),
    };
  });
}

/** Gives each path its `after` version in the index. */
export async function setVersions(git: Git, changes: Change[]): Promise<void> {
  if (changes.length === 0) return;
  // Mode 0 removes an entry.
  const lines = changes.map(({ path, before, after }) => `${after ?? before?.replace(/^\d+/, "0")}\t${path}`);
  await git(["update-index", "-z", "--index-info"], { input: `${lines.join("\0")}\0`, encoding: "latin1" });
}

/** Drops new files that git has begun to ignore, and tracks again the files of `base` that have come back. */
export async function forgetEarlierRecords(git: Git, root: string, base: string): Promise<void> {
  const drift = await rawChanges(git, ["diff-index", "--cached", base]);
  const added = drift.filter(({ before }) => !before);
  if (added.length > 0) {
    const ignored = new Set(
      await listing(git, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]),
    );
    const dropped = added.filter(({ path }) => ignored.has(path));
    await setVersions(
      git,
      dropped.map(({ path, after }) => ({ path, before: after, after: undefined })),
    );
  }
  const removed = drift.filter(({ after }) => !after).map(({ path }) => path);
  await track(git, presentFiles(root, removed));
}

export function addEntries(git: Git, files: IndexedFile[], ...settings: string[]): Promise<string> {
  const input = files.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join("");
  return git([...settings, "update-index", "-z", "--index-info"], { input, encoding: "latin1" });
}

/** Records the index's files and these others as they are on the disk, and gives the tree. */
export async function recordWith(git: Git, others: string[]): Promise<string> {
  await track(git, others);
  await git(["add", "--update"]);
  return (await git(["write-tree"])).trim();
}

/** Git enters another repository only if the index has a path inside it. Its files then count as plain files. */
export async function untrackedFiles(git: Git): Promise<string[]> {
  for (const entered = new Set<string>(); ; ) {
    const paths = await listing(git, UNTRACKED);
    const repositories = paths.filter((path) => path.endsWith("/") && !entered.has(path));
    if (repositories.length === 0) return paths;
    for (const path of repositories) entered.add(path);
    await track(
      git,
      repositories.map((path) => `${path}${randomUUID()}`),
    );
  }
}
