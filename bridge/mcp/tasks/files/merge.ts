// Works out what an apply must write: a three-way merge of the task's changes with the user's files as they are now.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { GitFailed } from "../../../project/git.ts";
import { entryAt, filesAt, onDisk, parentsOf, stampOf } from "./disk.ts";
import type { Change, Snapshots, Version } from "./snapshots.ts";
import type { Write } from "./transaction.ts";

/** The merges of single files that run at once. */
const MAX_MERGES = 4;

export interface Merge {
  writes: Write[];
  /** What each changed path must hold afterwards. */
  outcome: Map<string, Version>;
  conflicts: string[];
}

export interface Sides {
  snapshots: Snapshots;
  /** The user's folder, and the task's copy of it. */
  root: string;
  copy: string;
  /** A folder for the files that both sides changed. */
  scratch: string;
}

export function modeOf(version: Version): string | undefined {
  return version?.split(" ")[0];
}

export function idOf(version: Version): string | undefined {
  return version?.split(" ")[1];
}

export async function mergeChanges(sides: Sides, changes: Change[]): Promise<Merge> {
  const { snapshots, root, copy, scratch } = sides;
  const paths = changes.map(({ path }) => path);
  // Taken before the files are read, so that the transaction notices every later edit.
  const stamps = paths.map((path) => stampOf(root, path));
  const versions = await snapshots.versionsAt(root, paths);
  const isBlocked = blockedPaths(root, changes);
  const merge: Merge = { writes: [], outcome: new Map(), conflicts: [] };
  await pLimit(MAX_MERGES).map(changes, async (change, index) => {
    const { path, before, after } = change;
    const users = versions.get(path);
    const isPlain = users === before || users === after;
    const mergedFile = join(scratch, String(index));
    const version = isPlain ? after : await mergeFile(sides, change, users, mergedFile);
    if ((!isPlain && !version) || (version && !users && isBlocked(path)))
      return void merge.conflicts.push(path);
    merge.outcome.set(path, version);
    if (version === users) return;
    merge.writes.push({
      path,
      stamp: stamps[index],
      source: version ? (isPlain ? onDisk(copy, path) : Buffer.from(mergedFile)) : undefined,
      isExecutable: modeOf(version) === modeOf(users) ? undefined : modeOf(version) === "100755",
    });
  });
  merge.conflicts.sort();
  return merge;
}

/** Whether something that stays is in the way of a new file: a file below its path, or no folder above it. */
function blockedPaths(root: string, changes: Change[]): (path: string) => boolean {
  const leaving = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  return (path) => {
    const obstacle = parentsOf(path).find((parent) => !entryAt(root, parent)?.isDirectory());
    return filesAt(root, obstacle ?? path).some((file) => !leaving.has(file));
  };
}

/** Merges a text file that both sides changed into `mergedFile`, and gives its version. Undefined is a conflict. */
async function mergeFile(
  { snapshots: { git }, root, copy, scratch }: Sides,
  { path, before, after }: Change,
  users: Version,
  mergedFile: string,
): Promise<Version> {
  if (![users, before, after].every((version) => version?.startsWith("100"))) return undefined;
  const [baseFile, tasksFile] = [`${mergedFile}.base`, `${mergedFile}.task`];
  const encoding = "latin1";
  await mkdir(scratch, { recursive: true });
  await copyFile(onDisk(root, path), `${mergedFile}.user`);
  await copyFile(onDisk(copy, path), tasksFile);
  await writeFile(baseFile, await git(["cat-file", "blob", idOf(before) ?? ""], { encoding }), encoding);
  const command = ["merge-file", "--stdout", `${mergedFile}.user`, baseFile, tasksFile];
  const merged = await git(command, { encoding, env: { LC_ALL: "C" } }).catch(ifConflict);
  if (merged === undefined) return undefined;
  await writeFile(mergedFile, merged, encoding);
  const id = await git(["hash-object", "--no-filters", mergedFile]);
  return `${modeOf(modeOf(after) === modeOf(before) ? users : after)} ${id.trim()}`;
}

/** `git merge-file` exits with the number of conflicts, up to 127. Any other failure is not the user's doing. */
function ifConflict(error: unknown): undefined {
  const isConflict =
    error instanceof GitFailed && (Number(error.exitCode) < 128 || error.message.includes("binary files"));
  if (!isConflict) throw error;
}
