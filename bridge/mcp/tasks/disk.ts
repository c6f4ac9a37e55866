// The user's files on the disk, by the paths that git lists.
import { lstatSync, type Stats } from "node:fs";
import { gitIn, listing } from "../../project/git.ts";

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
  } catch {
    // One of its folders is a file by now.
    return undefined;
  }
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

/** The sizes, by path, of those files whose blobs hold exactly their bytes. They need not be read. */
export async function storedSizes(root: string, files: IndexedFile[]): Promise<Map<string, number>> {
  const stored = new Map<string, number>();
  if (files.length === 0) return stored;
  const input = files.map(({ id }) => `${id}\n`).join("");
  const sizes = (await gitIn(root)(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { input })).split(
    "\n",
  );
  for (const [index, { path, mode }] of files.entries()) {
    const entry = entryAt(root, path);
    if (!entry?.isFile() || entry.size !== Number(sizes[index])) continue;
    if (mode === (entry.mode & 0o100 ? "100755" : "100644")) stored.set(path, entry.size);
  }
  return stored;
}
