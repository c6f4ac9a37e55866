// The folder of tasks, which any number of servers may share.

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import { lock } from "proper-lockfile";
import { toDotPath } from "zod/v4/core";
import { Failure } from "../../core/failure.ts";
import { TASK_ERRORS } from "../../messages/task-errors.ts";
import { writeAtomically } from "../../wire/atomic-write.ts";
import { removeAll } from "./files/disk.ts";
import { unlinkWorktree } from "./files/upgrade.ts";
import { runsElsewhere } from "./owner.ts";
import { isActive, type Task, type TaskRecord, taskRecord } from "./record.ts";

const RECORD_FILE = "task.json";
const MAX_RECORD_MIB = 32;
const ID = /^\w[\w-]{0,99}$/;
const LOCK = { realpath: false, stale: 5000, update: 1000 };
const LOCK_RETRIES = { retries: 3000, factor: 1, minTimeout: 100 };

export class TaskStore {
  /** The tasks that this server prepares or runs. Their records here are newer than their files. */
  readonly own = new Map<string, Task>();
  private folder: string;
  private readonly inOrder = pLimit(1);

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** One at a time across servers: whatever starts, applies or removes a task. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.inOrder(async () => {
      const release = await this.lock().catch(({ code }) => {
        throw code === "ELOCKED"
          ? new Failure("busy", TASK_ERRORS.folderLocked(this.folder))
          : new Failure("setup", TASK_ERRORS.folderUnwritable(this.folder, code));
      });
      // A lock that was lost, or cannot be removed, goes stale by itself.
      return work().finally(() => release().catch(() => {}));
    });
  }

  folderOf(id: string): string {
    return join(this.folder, id);
  }

  add(id: string, record: TaskRecord): Task {
    if (!ID.test(id)) throw new Error(`${JSON.stringify(id)} cannot name a folder`);
    const task = { id, folder: this.folderOf(id), record };
    mkdirSync(task.folder, { mode: 0o700 });
    this.save(task);
    return task;
  }

  save({ folder, record }: Task): void {
    writeAtomically(join(folder, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`);
  }

  /** A task whose record says that it runs was interrupted, unless this server or another one runs it. */
  read(id: string): Task {
    const own = this.own.get(id);
    if (own) return own;
    const folder = this.folderOf(id);
    if (!ID.test(id) || !existsSync(folder)) {
      throw new Failure("not_found", TASK_ERRORS.noTask(id));
    }
    const file = join(folder, RECORD_FILE);
    try {
      const { size, mtimeMs } = statSync(file);
      if (size > MAX_RECORD_MIB * 2 ** 20) throw new Error(TASK_ERRORS.recordTooLarge(MAX_RECORD_MIB));
      const record = parseRecord(readFileSync(file));
      if (isActive(record) && !runsElsewhere(record.owner, mtimeMs))
        Object.assign(record, { status: "interrupted", activity: undefined, request: undefined });
      return { id, folder, record };
    } catch (error) {
      throw new Failure("invalid", TASK_ERRORS.damaged(file, (error as Error).message));
    }
  }

  /** Whether the test holds for the folder of any task. No record is read. */
  hasAny(test: (task: Pick<Task, "folder">) => boolean): boolean {
    return this.ids().some((id) => test({ folder: this.folderOf(id) }));
  }

  /** Every task, oldest first, and why the others cannot be read. */
  all(): { tasks: Task[]; damaged: string[] } {
    const tasks: Task[] = [];
    const damaged: string[] = [];
    for (const id of this.ids()) {
      try {
        tasks.push(this.read(id));
      } catch (error) {
        damaged.push((error as Error).message);
      }
    }
    return {
      tasks: tasks.sort((a, b) => Date.parse(a.record.createdAt) - Date.parse(b.record.createdAt)),
      damaged,
    };
  }

  async remove({ folder }: Task): Promise<void> {
    unlinkWorktree(folder);
    // The record goes last, so that a removal that fails can be repeated.
    for (const name of readdirSync(folder, "latin1")) if (name !== RECORD_FILE) await removeAll(folder, name);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private ids(): string[] {
    const entries = existsSync(this.folder) ? readdirSync(this.folder, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory() && ID.test(entry.name)).map(({ name }) => name);
  }

  private async lock(): Promise<() => Promise<void>> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    // Paths are compared with the worktrees', so no link may be left in them.
    this.folder = await realpath(this.folder);
    // The folder may lie in a repository, such as a home folder under git.
    const ignore = join(this.folder, ".gitignore");
    if (!existsSync(ignore)) await writeFile(ignore, "*\n");
    return lock(join(this.folder, ".tasks"), { ...LOCK, retries: LOCK_RETRIES, onCompromised: () => {} });
  }
}

function parseRecord(bytes: Buffer): TaskRecord {
  let json: { formatVersion?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new Error(TASK_ERRORS.recordNotJson());
  }
  if (Number(json?.formatVersion) > 1) throw new Error(TASK_ERRORS.recordTooNew(json?.formatVersion));
  const { data, error } = taskRecord.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw new Error(`at ${toDotPath(issue?.path ?? []) || "the top level"}, ${issue?.message}`);
}
