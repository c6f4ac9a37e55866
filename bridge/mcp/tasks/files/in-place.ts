// A task that edits the user's own folder. Files that git ignores, such as `.env`, are never recorded, since they
// may hold secrets or gigabytes. So a write to one needs approval, and is reported by its name alone.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { type Repository, readable } from "../../../project/git.ts";
import { writeAtomically } from "../../../wire/atomic-write.ts";
import { MAX_FILES_LISTED, type Task, type TaskRecord } from "../record.ts";
import { childrenOf, entryAt, parentsOf } from "./disk.ts";
import { Snapshots } from "./snapshots.ts";

/** With more changed files than this, an ignored folder is named in their place. */
const MAX_NAMED_IN_FOLDER = 5;

type RecordedChanges = Required<Pick<TaskRecord, "result" | "ignored">>;

export class InPlaceFiles {
  private readonly record: TaskRecord;
  private readonly snapshots: Snapshots;
  /** Lists what git ignored when the last turn began. The file's own time says when that was. */
  private readonly startFile: string;

  constructor({ folder, record }: Task) {
    this.record = record;
    this.snapshots = new Snapshots(folder);
    this.startFile = join(folder, "ignored");
  }

  /** Gives the tree that the task's changes are counted from. */
  async begin(repository: Repository | undefined): Promise<string> {
    const { tree } = await this.snapshots.begin(this.record.root, repository);
    await this.noteIgnored([]);
    return tree;
  }

  /** Gives the base for a further turn. It takes in what the user has changed since, in the task's other files. */
  async resume(base: string): Promise<string> {
    const { result } = this.record;
    // An interrupted turn has no result, so its changes are still counted from its start.
    if (!result) return base;
    const tasks = new Set((await this.snapshots.changesBetween(base, result)).map(({ path }) => path));
    const users = await this.snapshots.changesBetween(result, await this.take(base));
    await this.noteIgnored(this.ignoredAtStart().filter((path) => this.exists(path)));
    return this.snapshots.changed(
      base,
      users.filter(({ path }) => !tasks.has(path)),
    );
  }

  /** What the task has changed up to now. */
  async outcome(base: string): Promise<RecordedChanges> {
    const result = await this.take(base);
    const ignored = new Set([...(this.record.ignored ?? []), ...(await this.changedIgnored()).map(readable)]);
    return { result, ignored: [...ignored].slice(0, MAX_FILES_LISTED) };
  }

  /** Whether a write to this real path would be missing from the patch. */
  async isUnrecorded(path: string): Promise<boolean> {
    const listed = Buffer.from(relative(this.record.root, path).replaceAll(sep, "/")).toString("latin1");
    return this.wasIgnored()(listed) || this.snapshots.ignores(this.record.root, listed);
  }

  /** A file that git ignored stays out of the record, also if the task removes the rule. */
  private take(base: string): Promise<string> {
    return this.snapshots.take(this.record.root, base, this.wasIgnored());
  }

  private async noteIgnored(earlier: string[]): Promise<void> {
    const paths = new Set([...earlier, ...(await this.snapshots.ignored(this.record.root))]);
    writeAtomically(this.startFile, Buffer.from([...paths].join("\0"), "latin1"));
  }

  private ignoredAtStart(): string[] {
    return existsSync(this.startFile)
      ? readFileSync(this.startFile, "latin1").split("\0").filter(Boolean)
      : [];
  }

  private wasIgnored(): (path: string) => boolean {
    const ignored = new Set(this.ignoredAtStart());
    return (path) => ignored.has(path) || parentsOf(path).some((parent) => ignored.has(`${parent}/`));
  }

  private exists(listed: string): boolean {
    return entryAt(this.record.root, listed) !== undefined;
  }

  /** The ignored files that were written or removed since the turn began. */
  private async changedIgnored(): Promise<string[]> {
    const since =
      statSync(this.startFile, { throwIfNoEntry: false })?.mtimeMs ?? Date.parse(this.record.createdAt);
    const paths = new Set([...this.ignoredAtStart(), ...(await this.snapshots.ignored(this.record.root))]);
    const changed: string[] = [];
    for (const path of paths) {
      const found = this.exists(path) ? await changedSince(this.record.root, path, since) : [path];
      changed.push(...(found.length > MAX_NAMED_IN_FOLDER ? [path] : found));
    }
    return changed;
  }
}

/** Stops soon after it has found too many to name. A folder is named if it has lost a file. */
async function changedSince(root: string, listed: string, since: number): Promise<string[]> {
  const path = listed.replace(/\/$/, "");
  const entry = entryAt(root, path);
  const isChanged = entry !== undefined && entry.ctimeMs >= since;
  if (!entry?.isDirectory()) return isChanged ? [path] : [];
  await nextTick();
  const found: string[] = [];
  for (const child of childrenOf(root, path)) {
    if (found.length <= MAX_NAMED_IN_FOLDER) found.push(...(await changedSince(root, child, since)));
  }
  return found.length === 0 && isChanged ? [`${path}/`] : found;
}
