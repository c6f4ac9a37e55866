// The user's files on the disk, by the paths that git lists.
import { lstatSync, type Stats } from "node:fs";
import { gitIn, listing } from "../../project/git.ts";

/** These attributes can change a file's bytes and keep its size. Line endings cannot. */
const UNCONVERTED = ["--", ":(attr:!filter !ident !working-tree-encoding)."];

/** A file whose blob holds exactly its bytes. */
export interface StoredFile {
  path: string;
  mode: string;
  id: string;
  size: number;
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

/** The files that need not be read to be recorded, because the user's index vouches for them. */
export async function storedFiles(root: string): Promise<StoredFile[]> {
  const git = gitIn(root);
  const [staged, touched] = await Promise.all([
    listing(git, ["ls-files", "-z", "-v", "--stage", ...UNCONVERTED]),
    listing(git, ["diff-files", "-z", "--name-only", "--ignore-submodules", ...UNCONVERTED]),
  ]);
  const isTouched = new Set(touched);
  // Any other tag than H marks a conflict, or a file that git was told not to look at.
  const candidates = staged.flatMap((line) => {
    const [, mode = "", id = "", path] = /^H (100\d+) (\w+) 0\t(.*)$/s.exec(line) ?? [];
    return path === undefined || isTouched.has(path) ? [] : { path, mode, id };
  });
  const input = candidates.map(({ id }) => `${id}\n`).join("");
  const measuring = git(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { input });
  const entries = candidates.map(({ path }) => entryAt(root, path));
  const sizes = (await measuring).split("\n").map(Number);
  return candidates.flatMap((file, index) => {
    const entry = entries[index];
    if (!entry?.isFile() || entry.size !== sizes[index]) return [];
    return file.mode === (entry.mode & 0o100 ? "100755" : "100644") ? { ...file, size: entry.size } : [];
  });
}
