// Links that name the project by an absolute path. In a task's copy they would lead to the user's own files, so the
// copy gets them as relative links. They are part of its base, and so they are no change.
import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { listing, readable } from "../../../project/git.ts";
import { isWithin } from "../../../project/workspace.ts";
import { entryAt, onDisk } from "./disk.ts";
import type { Snapshots } from "./snapshots.ts";

const LINK_MODE = "120000";

/** The same place by its path under `root`, if it is in the project. A path may get there through another link. */
export function placeInProject(root: string, path: string): string | undefined {
  const real = isWithin(root, path) || !existsSync(path) ? path : realpathSync(path);
  return isWithin(root, real) ? real : undefined;
}

/** The version that the copy gets of the user's file, if that is such a link. */
export async function relativeLink(
  { git }: Snapshots,
  root: string,
  path: string,
): Promise<string | undefined> {
  if (!entryAt(root, path)?.isSymbolicLink()) return undefined;
  const target = readlinkSync(onDisk(root, path));
  const place = isAbsolute(target) && placeInProject(root, target);
  if (!place) return undefined;
  const input = relative(dirname(join(root, readable(path))), place) || ".";
  return `${LINK_MODE} ${(await git(["hash-object", "-w", "--stdin"], { input })).trim()}`;
}

/** A tree of the user's files, as the copy gets it. */
export async function withRelativeLinks(snapshots: Snapshots, root: string, tree: string): Promise<string> {
  const entries = await listing(snapshots.git, ["ls-tree", "-r", "-z", tree]);
  const changes = [];
  for (const entry of entries.filter((each) => each.startsWith(LINK_MODE))) {
    const path = entry.slice(entry.indexOf("\t") + 1);
    const after = await relativeLink(snapshots, root, path);
    if (after) changes.push({ path, before: undefined, after });
  }
  return changes.length > 0 ? snapshots.changed(tree, changes) : tree;
}
