// The user's files on the disk, by the paths that git lists.
import { createHash } from "node:crypto";
import { chmodSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { rm } from "node:fs/promises";
import { gitIn, listing } from "../../../project/git.ts";

/** These attributes can change a file's bytes and keep its size. Line endings cannot. */
const UNCONVERTED = ["--", ":(attr:!filter !ident !working-tree-encoding)."];

/** An entry of the user's index. */
export interface IndexedFile {
  path: string;
  mode: string;
  id: string;
}

/** A path as `listing` gives it, in the form that `fs` takes. */
export function onDisk(root: string, listed: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(listed, "latin1")]);
}

export function entryAt(root: string, listed: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, listed), { throwIfNoEntry: false });
  } catch (error) {
    // One of its folders is a file by now, or a link to itself.
    if (["ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** The paths of what a folder holds. */
export function childrenOf(root: string, folder: string): string[] {
  return readdirSync(onDisk(root, folder), "latin1").map((name) => `${folder}/${name}`);
}

/** All that is at the path or below it, except folders. Links are not followed. */
export function filesAt(root: string, path: string): string[] {
  const entry = entryAt(root, path);
  if (!entry?.isDirectory()) return entry ? [path] : [];
  return childrenOf(root, path).flatMap((child) => filesAt(root, child));
}

/** A text that changes when a file at the path or below it changes, but not when the path is renamed. */
export function stampOf(root: string, path: string): string | undefined {
  const entry = entryAt(root, path);
  if (!entry?.isDirectory()) return entry && `${entry.mode} ${entry.size} ${entry.mtimeMs}`;
  const children = childrenOf(root, path).sort();
  return createHash("sha1")
    .update(JSON.stringify(children.map((child) => [child.slice(path.length), stampOf(root, child)])))
    .digest("hex");
}

/** The folders above a path, outermost first. */
export function parentsOf(listed: string): string[] {
  return [...listed.matchAll(/\//g)].map(({ index }) => listed.slice(0, index));
}

/** The paths that are files or links now. No index can hold both a file and a path below it. */
export function presentFiles(root: string, paths: string[]): string[] {
  const parents = [...new Set(paths.flatMap(parentsOf))];
  const folders = new Set(parents.filter((parent) => entryAt(root, parent)?.isDirectory()));
  return paths.filter(
    (path) =>
      parentsOf(path).every((parent) => folders.has(parent)) && entryAt(root, path)?.isDirectory() === false,
  );
}

/** The plain files that git takes to be as the user's index has them. */
export async function untouchedFiles(root: string): Promise<IndexedFile[]> {
  const git = gitIn(root);
  const [staged, touched] = await Promise.all([
    listing(git, ["ls-files", "-z", "-v", "--stage", ...UNCONVERTED]),
    listing(git, ["diff-files", "-z", "--name-only", "--ignore-submodules", ...UNCONVERTED]),
  ]);
  const isTouched = new Set(touched);
  // Any other tag than H marks a conflict, or a file that git was told not to look at.
  return staged
    .filter((line) => line.startsWith("H 100"))
    .map((line) => {
      const tab = line.indexOf("\t");
      return { mode: line.slice(2, 8), id: line.slice(9, tab - 2), path: line.slice(tab + 1) };
    })
    .filter(({ path }) => !isTouched.has(path));
}

/** Those of the files whose blobs hold exactly their bytes, by path. They need not be read. */
export async function storedFiles(root: string, files: IndexedFile[]): Promise<Map<string, Stats>> {
  const stored = new Map<string, Stats>();
  if (files.length === 0) return stored;
  const input = files.map(({ id }) => `${id}\n`).join("");
  const sizes = (await gitIn(root)(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { input })).split(
    "\n",
  );
  for (const [index, { path, mode }] of files.entries()) {
    const entry = entryAt(root, path);
    if (!entry?.isFile() || entry.size !== Number(sizes[index])) continue;
    if (mode === (entry.mode & 0o100 ? "100755" : "100644")) stored.set(path, entry);
  }
  return stored;
}

/** Removes a file or a folder of the server's own. A tool may have made folders in it read-only, as Go does. */
export async function removeAll(root: string, path: string): Promise<void> {
  const remove = (): Promise<void> => rm(onDisk(root, path), { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => {
    makeWritable(root, path);
    return remove();
  });
}

function makeWritable(root: string, path: string): void {
  if (!entryAt(root, path)?.isDirectory()) return;
  chmodSync(onDisk(root, path), 0o700);
  for (const child of childrenOf(root, path)) makeWritable(root, child);
}
