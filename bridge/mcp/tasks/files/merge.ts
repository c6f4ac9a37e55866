// Works out what an apply must write: a three-way merge of the task's changes with the user's files as they are now.
import { copyFile, mkdir, open, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { GitFailed } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import { worktreeOf } from "./area.ts";
import { entryAt, filesAt, onDisk, parentsOf, stampOf } from "./disk.ts";
import type { Change, Version } from "./git-index.ts";
import { relativeLink } from "./links.ts";
import { Snapshots } from "./snapshots.ts";
import type { Write } from "./transaction.ts";

/** The merges of single files that run at once. */
const MAX_MERGES = 4;

/** The labels on conflict markers. */
export const LABELS = { user: "the user's version", task: "the task's version" };

export interface Merge {
  writes: Write[];
  /** What each changed path must hold afterwards. */
  outcome: Map<string, Version>;
  conflicts: Conflict[];
}

export interface Conflict extends Change {
  /** Of a text file that both sides edited: its version with conflict markers. */
  marked?: Version;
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
    const isPlain =
      users === before ||
      users === after ||
      ((await relativeLink(snapshots, root, path)) ?? users) === before;
    const mergedFile = join(scratch, String(index));
    const { version, marked } = isPlain
      ? { version: after, marked: undefined }
      : await mergeFile(sides, change, users, mergedFile);
    if ((!isPlain && !version) || (version && !users && isBlocked(path)))
      return void merge.conflicts.push({ ...change, marked });
    merge.outcome.set(path, version);
    if (version === users) return;
    merge.writes.push({
      path,
      stamp: stamps[index],
      source: version ? (isPlain ? onDisk(copy, path) : Buffer.from(mergedFile)) : undefined,
      isExecutable: modeOf(version) === modeOf(users) ? undefined : modeOf(version) === "100755",
    });
  });
  merge.conflicts.sort((a, b) => (a.path < b.path ? -1 : 1));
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

/** Merges a text file that both sides changed into `mergedFile`. With neither field, it cannot be merged as text. */
async function mergeFile(
  { snapshots: { git }, root, copy, scratch }: Sides,
  { path, before, after }: Change,
  users: Version,
  mergedFile: string,
): Promise<{ version?: Version; marked?: Version }> {
  if (![users, before, after].every((version) => version?.startsWith("100"))) return {};
  const [usersFile, baseFile, tasksFile] = [`${mergedFile}.user`, `${mergedFile}.base`, `${mergedFile}.task`];
  const encoding = "latin1";
  await mkdir(scratch, { recursive: true });
  await copyFile(onDisk(root, path), usersFile);
  await copyFile(onDisk(copy, path), tasksFile);
  await writeFile(baseFile, await git(["cat-file", "blob", idOf(before) ?? ""], { encoding }), encoding);
  const labels = [LABELS.user, "base", LABELS.task].flatMap((label) => ["-L", label]);
  const output = await open(mergedFile, "w");
  const options = { outputFd: output.fd, env: { LC_ALL: "C" } };
  const outcome = await git(["merge-file", "--stdout", ...labels, usersFile, baseFile, tasksFile], options)
    .then(() => "clean", kindOfConflict)
    .finally(() => output.close());
  if (outcome === "binary") return {};
  const id = await git(["hash-object", "-w", "--no-filters", mergedFile]);
  const version = `${modeOf(modeOf(after) === modeOf(before) ? users : after)} ${id.trim()}`;
  return outcome === "clean" ? { version } : { marked: version };
}

/** `git merge-file` exits with the number of conflicts, up to 127. Any other failure is not the user's doing. */
function kindOfConflict(error: unknown): "text" | "binary" {
  if (error instanceof GitFailed && Number(error.exitCode) < 128) return "text";
  if (error instanceof GitFailed && error.message.includes("binary files")) return "binary";
  throw error;
}

/** Lends the two sides of a worktree task, with a scratch folder that is removed afterwards. */
export async function withSides<T>({ folder, record }: Task, work: (sides: Sides) => Promise<T>): Promise<T> {
  const scratch = join(folder, "merge");
  try {
    return await work({
      snapshots: new Snapshots(folder),
      root: record.root,
      copy: worktreeOf(folder),
      scratch,
    });
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => {});
  }
}
