// Changes many of the user's files as one step. Each new file is first written to a shelf: a private folder beside
// its target. Renames then swap the files in, and the old ones wait on the shelves until the caller has committed.
// A journal names all of it, so that a later call or server can roll it back, which needs no free space.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import pLimit from "p-limit";
import * as z from "zod";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import { readable } from "../../../project/git.ts";
import { writeAtomically } from "../../../wire/atomic-write.ts";
import { owner, runsElsewhere, THIS_SERVER } from "../owner.ts";
import { entryAt, onDisk, parentsOf, stampOf } from "./disk.ts";

const MAX_FLUSHES = 16;
/** What `fsync` gives where a system cannot flush a folder or a read-only file. */
const CANNOT_FLUSH = ["EPERM", "EISDIR", "EINVAL", "EACCES"];

export interface Write {
  /** As git lists it. */
  path: string;
  /** The path's stamp when its content was read. If it has another one by now, nothing is written. */
  stamp: string | undefined;
  /** The file or link that the path gets a copy of. Without one, the path is removed. */
  source: Buffer | undefined;
  /** Undefined keeps the mode of the file that is replaced. */
  isExecutable: boolean | undefined;
}

const journalSchema = z.object({
  formatVersion: z.literal(1),
  owner,
  /** The name of every shelf. */
  shelf: z.string().regex(/^\.zcode-apply-\w+$/),
  /** The tree that the task's record has as its base once the apply is committed. */
  result: z.string(),
  /** Each path gets a new file or a whole new folder, or is removed. `staged` is the stamp of what it gets. */
  swaps: z.array(z.object({ path: z.string(), staged: z.string().optional() })),
});

type Journal = z.infer<typeof journalSchema>;

/** A swap, with the paths on its shelf of what comes and of what leaves. */
type Swap = Journal["swaps"][number] & { shelf: string; incoming: string; outgoing: string };

export function journalOf(taskFolder: string): string {
  return join(taskFolder, "apply.json");
}

export class Transaction {
  private readonly file: string;
  private readonly root: string;
  private readonly journal: Journal;

  private constructor(taskFolder: string, root: string, journal: Journal) {
    this.file = journalOf(taskFolder);
    this.root = root;
    this.journal = journal;
  }

  static create(taskFolder: string, root: string, result: string): Transaction {
    const shelf = `.zcode-apply-${randomUUID().slice(-12)}`;
    return new Transaction(taskFolder, root, {
      formatVersion: 1,
      owner: THIS_SERVER,
      shelf,
      result,
      swaps: [],
    });
  }

  /** The transaction that an earlier apply left unfinished, if there is one. */
  static find(taskFolder: string, root: string): Transaction | undefined {
    const file = journalOf(taskFolder);
    const entry = fs.statSync(file, { throwIfNoEntry: false });
    if (!entry) return undefined;
    const journal = journalSchema.parse(JSON.parse(fs.readFileSync(file, "utf8")));
    // The lock on the tasks goes stale while a server is suspended.
    if (runsElsewhere(journal.owner, entry.mtimeMs))
      throw new Error(`process ${journal.owner.pid} is still applying it`);
    return new Transaction(taskFolder, root, journal);
  }

  get result(): string {
    return this.journal.result;
  }

  /** Puts the writes in place. `copy` is the folder whose modes new folders get. `finish` or `rollBack` must follow. */
  async write(writes: Write[], copy: string): Promise<void> {
    const groups = groupByTop(this.root, writes);
    this.journal.swaps = [...groups.keys()].map((path) => ({ path }));
    this.saveJournal();
    const written: string[] = [];
    for (const swap of this.swaps()) {
      this.makeShelf(swap.shelf);
      for (const write of groups.get(swap.path) ?? []) {
        if (write.source) written.push(...this.stage(swap, write, write.source, copy));
        await nextTick();
      }
    }
    await flush(this.root, written);
    this.journal.swaps = this.swaps().map(({ path, incoming }) => ({
      path,
      staged: stampOf(this.root, incoming),
    }));
    this.saveJournal();
    // Nothing is awaited in this loop, so neither a signal's handler nor another call sees half of the swaps.
    const stamps = new Map(writes.map(({ path, stamp }) => [path, stamp]));
    for (const swap of this.swaps()) this.swap(swap, stamps.get(swap.path));
    await flush(this.root, [...new Set(this.swaps().map(({ path }) => posix.dirname(path)))]);
  }

  /** Keeps the new files, and removes the shelves and the journal. */
  finish(): void {
    this.requireRoot();
    const shelves = new Set(this.swaps().map(({ shelf }) => shelf));
    for (const shelf of shelves) fs.rmSync(this.at(shelf), { recursive: true, force: true });
    fs.rmSync(this.file, { force: true });
  }

  /** Puts the old files back. A file that the user has edited since its swap is left as they have it. */
  rollBack(): void {
    this.requireRoot();
    for (const { path, staged, incoming, outgoing } of this.swaps()) {
      const stamp = stampOf(this.root, path);
      if (stamp !== undefined && stamp !== staged) continue;
      if (stamp !== undefined && !this.areFiles(path, outgoing)) this.move(path, incoming);
      if (entryAt(this.root, outgoing)) this.move(outgoing, path);
    }
    this.finish();
  }

  private swaps(): Swap[] {
    return this.journal.swaps.map((swap, index) => {
      const shelf = posix.join(posix.dirname(swap.path), this.journal.shelf);
      return { ...swap, shelf, incoming: `${shelf}/${index}.new`, outgoing: `${shelf}/${index}.old` };
    });
  }

  private makeShelf(shelf: string): void {
    if (entryAt(this.root, shelf)) return;
    fs.mkdirSync(this.at(shelf), { mode: 0o700 });
    fs.writeFileSync(this.at(`${shelf}/.gitignore`), "*\n");
  }

  /** Writes one new file on the shelf, and gives the paths that must reach the disk before the swap. */
  private stage(
    { path: top, incoming, outgoing }: Swap,
    write: Write,
    source: Buffer,
    copy: string,
  ): string[] {
    const onShelf = (path: string): string => incoming + path.slice(top.length);
    const folders = parentsOf(write.path).filter(
      (folder) => folder.length >= top.length && !entryAt(this.root, onShelf(folder)),
    );
    // The owner must be able to fill a new folder, and to remove it in a roll-back.
    for (const folder of folders)
      fs.mkdirSync(this.at(onShelf(folder)), (entryAt(copy, folder)?.mode ?? 0o777) | 0o700);
    const target = onShelf(write.path);
    const isLink = copyEntry(source, this.at(target));
    const old = write.path === top ? entryAt(this.root, top) : undefined;
    // Some systems copy a file's time too, and a build tool would then overlook the change.
    fs.lutimesSync(this.at(target), new Date(), new Date());
    if (old?.isFile() && !isLink) inherit(this.at(target), old, write.isExecutable);
    if (old && !old.isDirectory()) keepEntry(this.at(top), this.at(outgoing));
    return [...folders.map(onShelf), ...(isLink ? [] : [target])];
  }

  private swap({ path, staged, incoming, outgoing }: Swap, stamp: string | undefined): void {
    if (stampOf(this.root, path) !== stamp) throw new Error(TASK_ERRORS.changedMeanwhile(readable(path)));
    // A file is renamed over a file, so its path is never empty. `stage` has kept the old one.
    if (stamp !== undefined && !this.areFiles(path, incoming)) this.move(path, outgoing);
    if (staged !== undefined) this.move(incoming, path);
  }

  private areFiles(...paths: string[]): boolean {
    return paths.every((path) => entryAt(this.root, path)?.isDirectory() === false);
  }

  private move(from: string, to: string): void {
    fs.renameSync(this.at(from), this.at(to));
  }

  private at(path: string): Buffer {
    return onDisk(this.root, path);
  }

  private saveJournal(): void {
    writeAtomically(this.file, JSON.stringify(this.journal));
  }

  /** A project that was moved, or whose disk is not mounted, still has its shelves. */
  private requireRoot(): void {
    if (!fs.existsSync(this.root)) throw new Error(`${this.root} is gone`);
  }
}

/** By the outermost path that each write changes: its own, a new folder, or a folder that becomes a file. */
function groupByTop(root: string, writes: Write[]): Map<string, Write[]> {
  const written = new Set(writes.map(({ path }) => path));
  const groups = new Map<string, Write[]>();
  for (const write of writes) {
    const changes = (parent: string): boolean => written.has(parent) || !entryAt(root, parent)?.isDirectory();
    const top = parentsOf(write.path).find(changes) ?? write.path;
    const group = groups.get(top) ?? [];
    group.push(write);
    groups.set(top, group);
  }
  return groups;
}

/** Copies a file with its mode, or a link. True for a link. */
function copyEntry(from: Buffer, to: Buffer): boolean {
  const isLink = fs.lstatSync(from).isSymbolicLink();
  if (isLink) fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
  else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  return isLink;
}

/** Gives a file a second name. That costs no space, but some disks have no hard links and get a copy. */
function keepEntry(from: Buffer, to: Buffer): void {
  // The name is a draft's at first, so that a roll-back never meets half of a copy.
  const draft = Buffer.concat([to, Buffer.from(".draft")]);
  try {
    // On macOS a hard link would follow a symbolic one.
    (fs.lstatSync(from).isFile() ? fs.linkSync : copyEntry)(from, draft);
  } catch {
    copyEntry(from, draft);
  }
  fs.renameSync(draft, to);
}

/** Gives a new file the owner and the mode of the one that it replaces. */
function inherit(file: Buffer, { uid, gid, mode }: fs.Stats, isExecutable: boolean | undefined): void {
  try {
    fs.chownSync(file, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (!["EPERM", "EINVAL", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
  // Whoever may read the file may also run it.
  const runnable = isExecutable ? (mode & 0o444) >> 2 : 0;
  fs.chmodSync(file, (isExecutable === undefined ? mode : (mode & ~0o111) | runnable) & 0o7777);
}

/** Makes files and folders last through a power cut. Some disks report a lack of space only here. */
async function flush(root: string, paths: string[]): Promise<void> {
  const flushOne = async (path: string): Promise<void> => {
    const handle = await open(onDisk(root, path), process.platform === "win32" ? "r+" : "r");
    await handle.sync().finally(() => handle.close());
  };
  const limit = pLimit(MAX_FLUSHES);
  for (const outcome of await Promise.allSettled(paths.map((path) => limit(flushOne, path))))
    if (outcome.status === "rejected" && !CANNOT_FLUSH.includes(outcome.reason.code)) throw outcome.reason;
}
