// A task's own git directory, which records folders byte for byte. It has none of the user's git configuration,
// so no filter, line-ending rule or diff setting applies. It borrows the user's objects, and never writes to them.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, rm, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { copyIndex } from "../../project/diff.ts";
import { type Git, gitIn, ifGitFailed, listing, type Repository, track } from "../../project/git.ts";
import { allOver } from "../../wire/waiting.ts";
import { entryAt, type IndexedFile, presentFiles, storedSizes, untouchedFiles } from "./disk.ts";

const MAX_FILES = 200_000;
const MAX_GIB = 2;
/** Left free on the disk, beside a copy of the files and a record of them. */
const RESERVE_BYTES = 2 ** 28;

const RAW_ATTRIBUTES = "* -text !eol !crlf !filter !ident !working-tree-encoding !diff\n";
const UNTRACKED = ["ls-files", "-z", "--others", "--exclude-standard"];

/** What the user's index says of a folder. */
interface Survey {
  isRepository: boolean;
  tracked: string[];
  untouched: IndexedFile[];
}

export class Snapshots {
  readonly gitDir: string;
  /** For commands that need neither an index nor a working tree. */
  readonly git: Git;

  constructor(taskFolder: string) {
    this.gitDir = join(taskFolder, "snapshots");
    this.git = gitIn(taskFolder, this.variables());
  }

  /** Sets the directory up, and gives what `begin` needs. */
  async prepare(repository: Repository | undefined): Promise<Survey> {
    const listings = Promise.all([
      repository ? listing(gitIn(repository.root), ["ls-files", "-z", "--recurse-submodules"]) : [],
      repository ? untouchedFiles(repository.root) : [],
    ]);
    const [[tracked, untouched]] = await allOver(listings, this.initialize(repository));
    return { isRepository: Boolean(repository), tracked, untouched };
  }

  /** Makes the first record of a folder whose commit is `head`, and gives its tree. */
  async begin(root: string, survey: Survey, head: string | undefined): Promise<string> {
    const { tree } = await this.recordFirst(root, survey, head);
    await this.git(["read-tree", tree]);
    return tree;
  }

  /** `begin`, which also writes the files into `copy`. Later records are of that folder. */
  async beginWithCopy(root: string, survey: Survey, head: string | undefined, copy: string): Promise<string> {
    // Writing takes longest, so it begins with the untouched files while the folder is still being recorded.
    const git = gitIn(copy, this.variables(copy));
    const refusal = new AbortController();
    await addEntries(git, survey.untouched);
    const writing = git(["checkout-index", "--all"], { signal: refusal.signal });
    const recording = this.recordFirst(root, survey, head);
    recording.catch(() => refusal.abort());
    await Promise.allSettled([recording, writing]);
    const { assumed, tree } = await recording;
    await writing;
    await git(["read-tree", "--reset", "-u", assumed, tree]);
    return tree;
  }

  /** Records every file of the last record, and all others that are not ignored. */
  take(root: string): Promise<string> {
    return this.withIndex(root, async (git, index) => {
      await copyIndex(this.index, index);
      await this.refuseTooLarge(root, await untrackedFiles(git));
      const tree = await recordAll(git);
      // The index only spares the next record some reading, so a failure costs nothing else.
      await rename(index, this.index).catch(() => {});
      return tree;
    });
  }

  /** Copies what the tree has beyond `safe`, a commit or tree that stays. The user's `git gc` may drop the rest. */
  async keep(tree: string, safe: string | undefined): Promise<void> {
    const input = `${tree}\n${safe ? `^${safe}^{tree}\n` : ""}`;
    const pack = join(this.gitDir, "objects", "pack", "pack");
    await this.git(["pack-objects", "--quiet", "--revs", "--window=0", "--compression=1", pack], { input });
  }

  /** Files and folders that exist there, and that no record holds. */
  ignored(root: string): Promise<string[]> {
    return listing(gitIn(root, this.variables(root)), [...UNTRACKED, "--ignored", "--directory"]);
  }

  /** Lends an empty index of its own, so that no two calls or servers meet at git's lock, and a kill leaves none. */
  async withIndex<T>(root: string, work: (git: Git, index: string) => Promise<T>): Promise<T> {
    const index = `${this.index}-${randomUUID()}`;
    try {
      return await work(gitIn(root, { ...this.variables(root), GIT_INDEX_FILE: index }), index);
    } finally {
      await rm(index, { force: true });
    }
  }

  /** `assumed` is the tree of the untouched files alone, as the user's index has them. */
  private recordFirst(
    root: string,
    { isRepository, tracked, untouched }: Survey,
    head: string | undefined,
  ): Promise<{ assumed: string; tree: string }> {
    return this.withIndex(root, async (git) => {
      // The setting marks these entries as ones that git must not read again.
      const assuming = addEntries(git, untouched, "-c", "core.ignoreStat=true").then(() =>
        git(["write-tree"]),
      );
      const [assumed, stored] = await allOver(assuming, storedSizes(root, untouched));
      const unknown = (paths: string[]): string[] => paths.filter((path) => !stored.has(path));
      const others = presentFiles(root, unknown(tracked));
      await track(git, [...unknown(untouched.map(({ path }) => path)), ...others]);
      await this.refuseTooLarge(root, [...others, ...(await untrackedFiles(git))], [...stored.values()]);
      const tree = await recordAll(git);
      if (isRepository) await this.keep(tree, head);
      return { assumed: assumed.trim(), tree };
    });
  }

  private get index(): string {
    return join(this.gitDir, "index");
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
    const [excludes] = await Promise.all([
      repository && gitIn(repository.root)(["config", "--path", "core.excludesFile"]).catch(ifGitFailed),
      this.git(["init", "--quiet", "--bare", "--template=", format]),
    ]);
    const info = join(this.gitDir, "info");
    await mkdir(info, { recursive: true });
    await writeFile(join(info, "attributes"), RAW_ATTRIBUTES);
    if (!repository) return;
    await writeFile(join(this.gitDir, "objects", "info", "alternates"), `${repository.objects}\n`);
    // The user's rules for what to ignore are the one part of their configuration that counts.
    if (existsSync(repository.excludeFile)) await copyFile(repository.excludeFile, join(info, "exclude"));
    if (excludes) await this.git(["config", "core.excludesFile", excludes.trim()]);
  }

  private async refuseTooLarge(root: string, paths: string[], otherSizes: number[] = []): Promise<void> {
    const refuse = (limit: string): never => {
      throw new Failure(
        "invalid",
        `${root} holds over ${limit} that git does not ignore, which is the limit for a task.`,
      );
    };
    if (paths.length + otherSizes.length > MAX_FILES) refuse(`${MAX_FILES.toLocaleString("en")} files`);
    const sizes = [...otherSizes, ...paths.map((path) => entryAt(root, path)?.size ?? 0)];
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    if (bytes > MAX_GIB * 2 ** 30) refuse(`${MAX_GIB} GiB of files`);
    const { bavail, bsize } = await statfs(this.gitDir);
    const needed = 2 * bytes + RESERVE_BYTES;
    if (bytes === 0 || bavail * bsize >= needed) return;
    throw new Failure(
      "setup",
      `The disk of ${this.gitDir} needs ${Math.ceil(needed / 2 ** 20)} MiB free. ` +
        "Discard tasks, or set ZCODE_BRIDGE_TASK_DIR.",
    );
  }
}

function addEntries(git: Git, files: IndexedFile[], ...settings: string[]): Promise<string> {
  const input = files.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join("");
  return git([...settings, "update-index", "-z", "--index-info"], { input, encoding: "latin1" });
}

async function recordAll(git: Git): Promise<string> {
  await git(["add", "--all"]);
  return (await git(["write-tree"])).trim();
}

/** Git enters another repository only if the index has a path inside it. Its files then count as plain files. */
async function untrackedFiles(git: Git): Promise<string[]> {
  for (const entered = new Set<string>(); ; ) {
    const paths = await listing(git, UNTRACKED);
    const repositories = paths.filter((path) => path.endsWith("/") && !entered.has(path));
    if (repositories.length === 0) return paths;
    for (const path of repositories) entered.add(path);
    await track(
      git,
      repositories.map((path) => `${path}${randomUUID()}`),
    );
  }
}
