// The files that git ignores in a task's folder, such as `.env` and `node_modules`. They may hold secrets or
// gigabytes, so they are never recorded: a change to one is reported by its name alone.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import { readable } from "../../../project/git.ts";
import { writeAtomically } from "../../../wire/atomic-write.ts";
import { MAX_FILES_LISTED, type Task } from "../record.ts";
import { areaOf } from "./area.ts";
import { childrenOf, entryAt, parentsOf } from "./disk.ts";
import { Snapshots } from "./snapshots.ts";

/** With more changed files than this, an ignored folder is named in their place. */
const MAX_NAMED_IN_FOLDER = 5;
const CLOCK_TICK_MS = 16;

type Depth = "deep" | "shallow";

export class IgnoredFiles {
  private readonly task: Task;
  private readonly root: string;
  private readonly snapshots: Snapshots;
  /** Lists the ignored files that are the user's and not the task's. The file's own time says when it was made. */
  private readonly baseline: string;

  constructor(task: Task) {
    this.task = task;
    this.root = areaOf(task).root;
    this.snapshots = new Snapshots(task.folder);
    this.baseline = join(task.folder, "ignored");
  }

  /** Counts changes from now on, to these paths or else to all that git ignores now. */
  async setBaseline(paths?: string[]): Promise<void> {
    const earlier = this.listed().filter((path) => entryAt(this.root, path));
    const all = new Set([...earlier, ...(paths ?? (await this.snapshots.ignored(this.root)))]);
    // A file's time can lag the clock by one tick. What was written just now must count as older than the baseline.
    if (all.size > 0) await sleep(CLOCK_TICK_MS);
    writeAtomically(this.baseline, Buffer.from([...all].join("\0"), "latin1"));
  }

  /** Records the other files. A file of the baseline stays out, also if the task removes the rule that ignores it. */
  recordOthers(base: string): Promise<string> {
    return this.snapshots.take(this.root, base, this.inBaseline());
  }

  /** Whether a write to this real path would be in no patch. */
  async covers(path: string): Promise<boolean> {
    const listed = Buffer.from(relative(this.root, path).replaceAll(sep, "/")).toString("latin1");
    return this.inBaseline()(listed) || this.snapshots.ignores(this.root, listed);
  }

  /** What the task has written or removed. Only a `deep` search looks inside the baseline's folders, which is slow. */
  async changed(depth: Depth): Promise<string[]> {
    const inBaseline = this.inBaseline();
    const added = (await this.snapshots.ignored(this.root)).filter((path) => !inBaseline(path));
    // A task in place from 0.2.0 has no baseline, so only the files' times tell what is the user's.
    if (this.task.record.access === "in-place" && !existsSync(this.baseline))
      return this.changedAmong(added, depth);
    return [...new Set([...added.map(readable), ...(await this.changedAmong(this.listed(), depth))])].slice(
      0,
      MAX_FILES_LISTED,
    );
  }

  changedInBaseline(): Promise<string[]> {
    return this.changedAmong(this.listed(), "deep");
  }

  /** Includes what earlier turns have changed. */
  private async changedAmong(paths: string[], depth: Depth): Promise<string[]> {
    const { createdAt, ignored = [] } = this.task.record;
    const since = statSync(this.baseline, { throwIfNoEntry: false })?.mtimeMs ?? Date.parse(createdAt);
    const changed: string[] = [];
    for (const path of paths) {
      const found = await this.changedAt(path.replace(/\/$/, ""), since, depth);
      changed.push(...(found.length > MAX_NAMED_IN_FOLDER ? [path] : found));
    }
    return [...new Set([...ignored, ...changed.map(readable)])].slice(0, MAX_FILES_LISTED);
  }

  /** Stops soon after it has found too many to name. A folder is named if it has lost a file. */
  private async changedAt(path: string, since: number, depth: Depth): Promise<string[]> {
    const entry = entryAt(this.root, path);
    const isChanged = !entry || entry.ctimeMs >= since;
    if (!entry?.isDirectory()) return isChanged ? [path] : [];
    if (depth === "shallow") return [];
    await nextTick();
    const found: string[] = [];
    for (const child of this.readableChildren(path)) {
      if (found.length <= MAX_NAMED_IN_FOLDER) found.push(...(await this.changedAt(child, since, depth)));
    }
    return found.length === 0 && isChanged ? [`${path}/`] : found;
  }

  /** A folder that the user cannot enter, such as a container's data, is closed to the task too. */
  private readableChildren(path: string): string[] {
    try {
      return childrenOf(this.root, path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EACCES") return [];
      throw error;
    }
  }

  private listed(): string[] {
    return existsSync(this.baseline) ? readFileSync(this.baseline, "latin1").split("\0").filter(Boolean) : [];
  }

  private inBaseline(): (path: string) => boolean {
    const listed = new Set(this.listed());
    return (path) => listed.has(path) || parentsOf(path).some((parent) => listed.has(`${parent}/`));
  }
}
