// Brings a task's changes into the user's files: a three-way merge on the side, then one `git apply`.
import { rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { type Git, ifGitFailed, listing, readable, track } from "../../project/git.ts";
import { entryAt, onDisk, parentsOf, presentFiles } from "./disk.ts";
import type { Snapshots } from "./snapshots.ts";

const MAX_CONFLICTS_NAMED = 50;

/** A file's mode and blob id with a blank between, or undefined where there is no file. */
type Version = string | undefined;

export interface Change {
  path: string;
  before: Version;
  after: Version;
}

export async function changesBetween(git: Git, from: string, to: string): Promise<Change[]> {
  const fields = await listing(git, ["diff-tree", "-r", "-z", from, to]);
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

/** Changes the files under `root` as the task changed `base` into `result`, or changes none. Gives their names. */
export async function applyChanges(
  snapshots: Snapshots,
  root: string,
  base: string,
  result: string,
): Promise<string[]> {
  const changes = await changesBetween(snapshots.git, base, result);
  if (changes.length === 0) return [];
  return snapshots.withIndex(root, async (git) => {
    // This index holds only the paths that the task changed: first as the user has them now, then merged.
    const paths = changes.map(({ path }) => path);
    await track(git, presentFiles(root, paths));
    await git(["add", "--update"]);
    const current = (await git(["write-tree"])).trim();
    const merged = await mergeAll(git, snapshots.gitDir, root, changes);
    await writeFiles(git, snapshots.gitDir, root, current, merged);
    return paths.map(readable);
  });
}

/** Merges the changes into the index, and gives its tree. Throws the conflicts. */
async function mergeAll(git: Git, scratch: string, root: string, changes: Change[]): Promise<string> {
  const versions = new Map(
    (await listing(git, ["ls-files", "-z", "--stage"])).map((line) => {
      const cut = line.indexOf(" 0\t");
      return [line.slice(cut + 3), line.slice(0, cut)];
    }),
  );
  const removed = changes.filter(({ after }) => !after).map(({ path }) => path);
  const isBlocked = blockedPaths(root, removed);
  const conflicts: string[] = [];
  let input = "";
  for (const { path, before, after } of changes) {
    const users = versions.get(path);
    if (users === after) continue;
    const version =
      users === before ? after : ((await mergeFile(git, scratch, users, before, after)) ?? null);
    if (version === null || (!users && isBlocked(path))) conflicts.push(readable(path));
    else input += `${version ?? users?.replace(/^\d+/, "0")}\t${path}\0`;
  }
  if (conflicts.length > 0) {
    const more = conflicts.length - MAX_CONFLICTS_NAMED;
    throw new Failure(
      "rejected",
      `Nothing was applied. The task's changes conflict with changes made since in ${root}: ` +
        `${conflicts.slice(0, MAX_CONFLICTS_NAMED).join(", ")}${more > 0 ? ` and ${more} more` : ""}. ` +
        "Make the two sides agree there, by an edit or by continuing the task, and apply again.",
    );
  }
  await git(["update-index", "-z", "--index-info"], { input, encoding: "latin1" });
  return (await git(["write-tree"])).trim();
}

/** Whether something that stays is in the way of a new file: a folder at its path, or no folder above it. */
function blockedPaths(root: string, removed: string[]): (path: string) => boolean {
  const leaving = new Set(removed);
  const emptied = new Set(removed.flatMap(parentsOf));
  return (path) =>
    (entryAt(root, path)?.isDirectory() && !emptied.has(path)) ||
    parentsOf(path).some((parent) => entryAt(root, parent)?.isDirectory() === false && !leaving.has(parent));
}

/** The merge of a text file that both sides changed. Undefined is a conflict. */
async function mergeFile(git: Git, scratch: string, ...versions: Version[]): Promise<Version> {
  const sides = versions.map((version, index) => {
    const [mode = "", id = ""] = version?.split(" ") ?? [];
    return { mode, id, file: join(scratch, `merge-${index}`) };
  });
  if (!sides.every(({ mode }) => mode.startsWith("100"))) return undefined;
  const encoding = "latin1";
  for (const { id, file } of sides)
    await writeFile(file, await git(["cat-file", "blob", id], { encoding }), encoding);
  const files = sides.map(({ file }) => file);
  const input = await git(["merge-file", "--stdout", ...files], { encoding }).catch(ifGitFailed);
  if (input === undefined) return undefined;
  const [users, before, after] = sides.map(({ mode }) => mode);
  const id = await git(["hash-object", "-w", "--stdin"], { input, encoding });
  return `${after === before ? users : after} ${id.trim()}`;
}

/** `git apply` checks first, but stops half-way at a file that it cannot write. Then the rest is put back. */
async function writeFiles(git: Git, scratch: string, root: string, from: string, to: string): Promise<void> {
  if (from === to) return;
  // Read from a file, the patch is applied whole even if this server is killed meanwhile.
  const patch = join(scratch, "apply.patch");
  await git(["diff-tree", "-r", "--patch", "--binary", `--output=${patch}`, from, to]);
  const apply = ["apply", "--whitespace=nowarn", patch];
  const failure = (error: Error, outcome = "Nothing was applied"): Failure =>
    new Failure("rejected", `${outcome}. git cannot write the changes in ${root} (${error.message}).`);
  await git([...apply, "--check"]).catch((error) => Promise.reject(failure(error)));
  try {
    await git(apply);
  } catch (error) {
    await restore(git, root, from).catch(({ message }) => {
      throw failure(error as Error, `Part of the changes is applied, and cannot be undone (${message})`);
    });
    throw failure(error as Error);
  }
}

/** Puts the index's paths back as they are in `tree`, touching only those that differ. */
async function restore(git: Git, root: string, tree: string): Promise<void> {
  await track(git, await listing(git, ["ls-files", "-z"]));
  await git(["add", "--update"]);
  const damage = await changesBetween(git, tree, (await git(["write-tree"])).trim());
  for (const { path, before } of damage) if (!before) rmSync(onDisk(root, path));
  await git(["read-tree", tree]);
  const input = damage.map(({ path, before }) => (before ? `${path}\0` : "")).join("");
  await git(["checkout-index", "--force", "-z", "--stdin"], { input, encoding: "latin1" });
}
