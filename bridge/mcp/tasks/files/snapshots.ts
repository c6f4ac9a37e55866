// The server's own git directory for a task, which records folders byte for byte. It has none of the user's git
// configuration, so no filter, line-ending rule or diff setting applies. It holds every object that it needs.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, type Stats } from "node:fs";
import { copyFile, mkdir, rename, rm, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
import { copyIndex } from "../../../project/diff.ts";
import { type Git, gitIn, ifGitFailed, listing, type Repository, track } from "../../../project/git.ts";
import { allOver } from "../../../wire/waiting.ts";
import { entryAt, type IndexedFile, onDisk, presentFiles, storedFiles, untouchedFiles } from "./disk.ts";
import {
  addEntries,
  type Change,
  forgetEarlierRecords,
  rawChanges,
  recordWith,
  setVersions,
  UNTRACKED,
  untrackedFiles,
} from "./git-index.ts";

const MAX_FILES = 200_000;
const MAX_GIB = 2;
/** Left free on the disk at a task's start, beside a copy of the files and a record of them. */
export const RESERVE_BYTES = 2 ** 28;

const RAW_ATTRIBUTES = "* -text !eol !crlf !filter !ident !working-tree-encoding !diff\n";

/** The first record of a folder. */
export interface Start {
  tree: string;
  files: Map<string, Stats>;
}

export class Snapshots {
  readonly gitDir: string;
  /** For commands that need neither an index nor a working tree. */
  readonly git: Git;

  constructor(taskFolder: string) {
    this.gitDir = join(taskFolder, "snapshots");
    this.git = gitIn(taskFolder, this.variables());
  }

  /** Makes the first record of a folder. With `copy`, it writes the files there, and later records are of that. */
  async begin(root: string, repository: Repository | undefined, copy?: string): Promise<Start> {
    const listings = Promise.all([
      repository ? listing(gitIn(root), ["ls-files", "-z", "--recurse-submodules"]) : [],
      repository ? untouchedFiles(root) : [],
    ]);
    const [[tracked, untouched]] = await allOver(listings, this.initialize(repository));
    const git = this.gitAt(copy ?? root);
    await addEntries(git, untouched);
    // Writing takes longest, so it begins with the untouched files while the folder is still being recorded.
    const refusal = new AbortController();
    const writing = copy && git(["checkout-index", "--all"], { signal: refusal.signal });
    const recording = this.recordFirst(root, tracked, untouched);
    recording.catch(() => refusal.abort());
    await Promise.allSettled([recording, writing]);
    const { assumed, ...start } = await recording;
    await writing;
    await git(copy ? ["read-tree", "--reset", "-u", assumed, start.tree] : ["read-tree", start.tree]);
    await rm(this.alternates, { force: true });
    return start;
  }

  /**
   * Records the files of the tree `base`, and all others that git does not ignore now and `isHidden` does not
   * exclude. Earlier records have no effect on the result.
   */
  take(root: string, base: string, isHidden = (_path: string): boolean => false): Promise<string> {
    return this.withIndex(root, async (git, index) => {
      await copyIndex(this.index, index);
      await forgetEarlierRecords(git, root, base);
      const others = (await untrackedFiles(git)).filter((path) => !isHidden(path));
      refuseTooLarge(root, [...entriesAt(root, others).values()]);
      const tree = await recordWith(git, others);
      // The index only spares the next record some reading, so a failure costs nothing else.
      await rename(index, this.index).catch(() => {});
      return tree;
    });
  }

  async changesBetween(from: string, to: string): Promise<Change[]> {
    return from === to ? [] : rawChanges(this.git, ["diff-tree", "-r", from, to]);
  }

  /** The tree with these changes made in it. */
  changed(tree: string, changes: Change[]): Promise<string> {
    return this.withIndex(this.gitDir, async (git) => {
      await git(["read-tree", tree]);
      await setVersions(git, changes);
      return (await git(["write-tree"])).trim();
    });
  }

  /** Changes a folder that holds the tree `from` so that it holds `to`. After a failure it can be repeated. */
  async checkOut(root: string, from: string, to: string): Promise<void> {
    const changes = await this.changesBetween(from, to);
    const removed = changes.filter(({ after }) => !after).map(({ path }) => path);
    for (const path of presentFiles(root, removed)) await rm(onDisk(root, path));
    await this.withIndex(root, async (git) => {
      await setVersions(
        git,
        changes.filter(({ after }) => after),
      );
      await git(["checkout-index", "--all", "--force"]);
    });
  }

  /** The version that each of these paths has on the disk now. It stores nothing. */
  versionsAt(root: string, paths: string[]): Promise<Map<string, string>> {
    return this.withIndex(root, async (git) => {
      const input = presentFiles(root, paths).join("\0");
      await git(["update-index", "--add", "--info-only", "-z", "--stdin"], { input, encoding: "latin1" });
      const lines = await listing(git, ["ls-files", "-z", "--stage"]);
      return new Map(
        lines.map((line) => {
          const cut = line.indexOf(" 0\t");
          return [line.slice(cut + 3), line.slice(0, cut)];
        }),
      );
    });
  }

  /** The files and folders there that git ignores. A folder has a closing slash, and stands for all in it. */
  async ignored(root: string): Promise<string[]> {
    const paths = await listing(this.gitAt(root), [...UNTRACKED, "--ignored", "--directory"]);
    // Git also lists a folder that no rule ignores, just before its files, if it ignores each of them.
    return paths.filter((path, index) => !(path.endsWith("/") && paths[index + 1]?.startsWith(path)));
  }

  /** Whether git would ignore a file at this path, which need not exist. */
  async ignores(root: string, listed: string): Promise<boolean> {
    const options = { input: `./${listed}\0`, encoding: "latin1" } as const;
    const match = await this.gitAt(root)(["check-ignore", "-z", "--stdin"], options).catch(ifGitFailed);
    return match !== undefined;
  }

  /** The user's folder of objects, if this directory still borrows from it. */
  get lender(): string | undefined {
    return existsSync(this.alternates) ? readFileSync(this.alternates, "utf8").trim() : undefined;
  }

  borrowFrom({ objects }: Repository): Promise<void> {
    return writeFile(this.alternates, `${objects}\n`);
  }

  /** Copies the objects of these trees from the lender. */
  async pack(trees: string[]): Promise<void> {
    const pack = join(this.gitDir, "objects", "pack", "pack");
    const input = `${trees.join("\n")}\n`;
    await this.git(["pack-objects", "--quiet", "--revs", "--window=0", "--compression=1", pack], { input });
  }

  async stopBorrowing(): Promise<void> {
    // The index may name borrowed objects that were not copied.
    await rm(this.index, { force: true });
    await rm(this.alternates);
  }

  /** Gives another git directory the same rules for what to ignore, and no conversion of any file. */
  async shareRulesWith(gitDir: string): Promise<void> {
    await writeRules(gitDir, this.git, join(this.gitDir, "info", "exclude"));
  }

  /** `assumed` is the tree of the untouched files alone, as the user's index has them. */
  private recordFirst(
    root: string,
    tracked: string[],
    untouched: IndexedFile[],
  ): Promise<Start & { assumed: string }> {
    return this.withIndex(root, async (git) => {
      // The setting marks these entries as ones that git must not read again.
      const assuming = addEntries(git, untouched, "-c", "core.ignoreStat=true").then(() =>
        git(["write-tree"]),
      );
      const [assumed, stored] = await allOver(assuming, storedFiles(root, untouched));
      const unknown = (paths: string[]): string[] => paths.filter((path) => !stored.has(path));
      const edited = presentFiles(root, unknown(tracked));
      await track(git, [...unknown(untouched.map(({ path }) => path)), ...edited]);
      const others = await untrackedFiles(git);
      const files = new Map([...stored, ...entriesAt(root, [...edited, ...others])]);
      await this.requireRoom(refuseTooLarge(root, [...files.values()]));
      const tree = await recordWith(git, others);
      if (this.lender) await this.pack([tree]);
      return { assumed: assumed.trim(), tree, files };
    });
  }

  /** Lends an empty index of its own, so that no two calls or servers meet at git's lock, and a kill leaves none. */
  private async withIndex<T>(root: string, work: (git: Git, index: string) => Promise<T>): Promise<T> {
    const index = `${this.index}-${randomUUID()}`;
    try {
      return await work(gitIn(root, { ...this.variables(root), GIT_INDEX_FILE: index }), index);
    } finally {
      await rm(index, { force: true });
    }
  }

  private get index(): string {
    return join(this.gitDir, "index");
  }

  private get alternates(): string {
    return join(this.gitDir, "objects", "info", "alternates");
  }

  gitAt(root: string): Git {
    return gitIn(root, this.variables(root));
  }

  private variables(root?: string): Record<string, string> {
    return {
      GIT_DIR: this.gitDir,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: join(this.gitDir, "user-config"),
      ...(root && { GIT_WORK_TREE: root }),
    };
  }

  private async initialize(repository: Repository | undefined): Promise<void> {
    const format = `--object-format=${repository?.objectFormat ?? "sha1"}`;
    await this.git(["init", "--quiet", "--bare", "--template=", format]);
    await writeRules(this.gitDir, repository && gitIn(repository.root), repository?.excludeFile);
    // The user's objects spare the first record the reading of most files.
    if (repository) await this.borrowFrom(repository);
  }

  private async requireRoom(bytes: number): Promise<void> {
    const { bavail, bsize } = await statfs(this.gitDir);
    const needed = 2 * bytes + RESERVE_BYTES;
    if (bytes === 0 || bavail * bsize >= needed) return;
    throw new Failure("setup", TASK_ERRORS.diskFull(this.gitDir, Math.ceil(needed / 2 ** 20)));
  }
}

/** Of the source's configuration, only its rules for what to ignore are taken. */
async function writeRules(gitDir: string, source?: Git, excludeFile?: string): Promise<void> {
  const info = join(gitDir, "info");
  await mkdir(info, { recursive: true });
  await writeFile(join(info, "attributes"), RAW_ATTRIBUTES);
  if (excludeFile && existsSync(excludeFile)) await copyFile(excludeFile, join(info, "exclude"));
  const excludes = await source?.(["config", "--path", "core.excludesFile"]).catch(ifGitFailed);
  if (excludes) await gitIn(gitDir)(["config", "--file", "config", "core.excludesFile", excludes.trim()]);
}

function entriesAt(root: string, paths: string[]): Map<string, Stats> {
  return new Map(
    paths.flatMap((path) => {
      const entry = entryAt(root, path);
      return entry ? [[path, entry]] : [];
    }),
  );
}

/** Gives the files' total size. */
function refuseTooLarge(root: string, files: Stats[]): number {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length <= MAX_FILES && bytes <= MAX_GIB * 2 ** 30) return bytes;
  throw new Failure(
    "invalid",
    files.length > MAX_FILES
      ? TASK_ERRORS.tooManyFiles(root, MAX_FILES.toLocaleString("en"))
      : TASK_ERRORS.tooManyBytes(root, MAX_GIB),
  );
}
