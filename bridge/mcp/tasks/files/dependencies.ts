// Copies into a task's worktree the ignored files that its tests need: installed packages, and whatever the
// project's `.worktreeinclude` names. They are true copies, so a task that changes them leaves the user's alone.
import { constants, existsSync, lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import {
  copyFile,
  mkdir,
  readFile,
  readlink,
  rename,
  rm,
  statfs,
  symlink,
  writeFile,
} from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import pLimit from "p-limit";
import { listing, readable } from "../../../project/git.ts";
import { isWithin } from "../../../project/workspace.ts";
import type { Task } from "../record.ts";
import { areaOf } from "./area.ts";
import { entryAt, onDisk, parentsOf } from "./disk.ts";
import { IgnoredFiles } from "./ignored.ts";
import { placeInProject } from "./links.ts";
import { RESERVE_BYTES, Snapshots } from "./snapshots.ts";

const MAX_FILES = 500_000;
const MAX_GIB = 4;
const MAX_COPIES = 16;

const NODE_PACKAGES = /(^|\/)(node_modules\/?|\.pnp\.(cjs|loader\.mjs)|\.yarn\/(cache\/|unplugged\/)?)$/;
const CACHES = [".cache", "__pycache__"];
/** Launchers and editable installs name the project by its absolute path. */
const NAMES_PROJECT =
  /[\\/]((\.?bin|Scripts)[\\/][^\\/]+|[^\\/]+\.(pth|egg-link)|_+editable[^\\/]+\.py|direct_url\.json)$/;
const MAX_RELOCATED_BYTES = 2 ** 20;

/** A file, link or folder, by its path from the top of what is copied. */
type Entry = [path: string, stats: Stats];

/** Gives a warning for each part that could not be copied. A part that the copy already has is left as it is. */
export async function copyDependencies(task: Task, signal: AbortSignal): Promise<string[]> {
  const { root } = task.record;
  const copy = areaOf(task).root;
  if (!existsSync(root)) return [];
  const room = await roomIn(task.folder);
  const draft = join(task.folder, "dependencies");
  const warnings: string[] = [];
  const dependencies = await findDependencies(task);
  for (const listed of dependencies) {
    const isInTheWay = (parent: string): boolean => entryAt(copy, parent)?.isDirectory() === false;
    if (entryAt(copy, listed) || parentsOf(listed).some(isInTheWay)) continue;
    const path = readable(listed);
    try {
      await rm(draft, { recursive: true, force: true });
      const source = realpathSync(join(root, path));
      const entries = await survey(source, room);
      await copyEntries(entries, { source, draft, target: join(copy, path), root, copy }, signal);
      await mkdir(dirname(join(copy, path)), { recursive: true });
      await rename(draft, join(copy, path));
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      signal.throwIfAborted();
      warnings.push(`The copy lacks ${path}: ${(error as Error).message}. A setup command can install it.`);
    }
  }
  // An earlier attempt that was interrupted may have copied some of them.
  const copied = dependencies.flatMap((listed) => {
    const entry = entryAt(copy, listed);
    return entry ? listed + (entry.isDirectory() ? "/" : "") : [];
  });
  await new IgnoredFiles(task).setBaseline(copied);
  return warnings;
}

/** As git lists them, with no closing slash. A folder comes before the paths in it. */
async function findDependencies({ folder, record: { root } }: Task): Promise<string[]> {
  const snapshots = new Snapshots(folder);
  const ignored = await snapshots.ignored(root);
  const packages = ignored.flatMap((path) => {
    // A Python environment may be ignored as a whole, or by a rule inside it.
    if (path.endsWith("/pyvenv.cfg")) return dirname(path);
    const isPackages = NODE_PACKAGES.test(path) || existsSync(onDisk(root, `${path}/pyvenv.cfg`));
    return isPackages ? path.replace(/\/$/, "") : [];
  });
  if (!existsSync(join(root, ".worktreeinclude"))) return packages;
  // As in Claude Code: a file is copied if it matches a pattern there and git ignores it.
  const named = ["ls-files", "-z", "--others", "--ignored", "--exclude-from=.worktreeinclude"];
  const tops = new Set(ignored);
  const included = (await listing(snapshots.gitAt(root), named)).filter(
    (path) => tops.has(path) || parentsOf(path).some((parent) => tops.has(`${parent}/`)),
  );
  return [...packages, ...included.map((path) => path.replace(/\/$/, ""))];
}

/** What is left of the limits. */
interface Room {
  files: number;
  bytes: number;
  freeBytes: number;
}

async function roomIn(folder: string): Promise<Room> {
  const { bavail, bsize } = await statfs(folder);
  return { files: MAX_FILES, bytes: MAX_GIB * 2 ** 30, freeBytes: bavail * bsize - RESERVE_BYTES };
}

/** Lists all that is at `source`, each folder before its content, and takes its size from the room. */
async function survey(source: string, room: Room): Promise<Entry[]> {
  const entries: Entry[] = [["", lstatSync(source)]];
  let bytes = 0;
  for (const [index, [path, stats]] of entries.entries()) {
    bytes += stats.size;
    if (index >= room.files || bytes > room.bytes)
      throw new Error(
        `a task gets at most ${MAX_GIB} GiB of such files, and ${MAX_FILES.toLocaleString("en")} files`,
      );
    if (bytes > room.freeBytes) throw new Error("the disk has too little free space");
    if (!stats.isDirectory()) continue;
    await nextTick();
    for (const name of readdirSync(join(source, path)))
      if (!CACHES.includes(name)) entries.push([join(path, name), lstatSync(join(source, path, name))]);
  }
  room.files -= entries.length;
  room.bytes -= bytes;
  room.freeBytes -= bytes;
  return entries;
}

/** `source` is written to `draft`, which will be renamed to `target`. `copy` is the task's copy of `root`. */
type Places = Record<"source" | "draft" | "target" | "root" | "copy", string>;

async function copyEntries(entries: Entry[], places: Places, signal: AbortSignal): Promise<void> {
  for (const [path, stats] of entries) if (stats.isDirectory()) await mkdir(join(places.draft, path));
  let failure: unknown;
  await pLimit(MAX_COPIES).map(entries, async (entry) => {
    if (failure || signal.aborted) return;
    await copyEntry(entry, places).catch((error) => {
      failure ??= error;
    });
  });
  if (failure) throw failure;
  signal.throwIfAborted();
}

async function copyEntry([path, stats]: Entry, places: Places): Promise<void> {
  const [from, to] = [join(places.source, path), join(places.draft, path)];
  if (stats.isSymbolicLink()) {
    const target = resolve(dirname(from), await readlink(from));
    // Windows lets any user make a junction. Other systems ignore the type.
    return symlink(relocated(target, places), to, "junction");
  }
  if (!stats.isFile()) return;
  if (stats.size <= MAX_RELOCATED_BYTES && NAMES_PROJECT.test(from)) {
    const text = await readFile(from, "latin1");
    const [root, copy] = [places.root, places.copy].map((folder) => Buffer.from(folder).toString("latin1"));
    const moved = text.includes("\0") ? text : replacePath(text, root ?? "", copy ?? "");
    return writeFile(to, moved, { encoding: "latin1", mode: stats.mode });
  }
  // The flag shares the blocks with the user's file until one side writes, where the disk can do that.
  await copyFile(from, to, constants.COPYFILE_FICLONE);
}

/** A link into the project, such as a workspace's, leads into the copy. Any other leads where it did. */
function relocated(path: string, { source, target, root, copy }: Places): string {
  if (isWithin(source, path)) return join(target, relative(source, path));
  const place = placeInProject(root, path);
  return place ? join(copy, relative(root, place)) : path;
}

/** Replaces the folder where it is named whole, and not where a longer name begins with it. */
function replacePath(text: string, folder: string, replacement: string): string {
  return text.replaceAll(folder, (match, at: number) =>
    /^[\\/'":;\s]?$/.test(text.charAt(at + match.length)) ? replacement : match,
  );
}
