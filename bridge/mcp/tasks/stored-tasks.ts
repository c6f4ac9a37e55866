// What can be done with a task that needs no ZCode: list, read, apply and discard it. The MCP tools and
// `zcode-agent-help tasks` share this.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import { TASK_ERRORS } from "../../messages/task-errors.ts";
import { isWithin, realFolder } from "../../project/workspace.ts";
import { applyTask, hasUnfinishedApply, recoverApply } from "./files/apply.ts";
import { requireFiles, worktreeOf } from "./files/area.ts";
import { changedPaths, changesOf, resultOf } from "./files/changes.ts";
import { followProject } from "./files/prepare.ts";
import { finishCheckout } from "./files/rebase.ts";
import { needsUpgrade, upgrade } from "./files/upgrade.ts";
import { hiddenWork } from "./files/worktree.ts";
import { cut } from "./permissions.ts";
import { isActive, type Task } from "./record.ts";
import { TaskStore } from "./store.ts";
import type { TaskListing, TaskState } from "./tools.ts";

const MAX_LISTED_PROMPT_LENGTH = 120;

export interface StoredTasksOptions {
  taskDir: string;
  /** Hides keys. */
  mask(text: string): string;
  log(line: string): void;
}

export class StoredTasks {
  readonly store: TaskStore;
  private readonly options: StoredTasksOptions;

  constructor(options: StoredTasksOptions) {
    this.options = options;
    this.store = new TaskStore(options.taskDir);
  }

  /** Ends every apply that a kill left unfinished. The user's files must not wait for a call about that task. */
  async recover(): Promise<void> {
    if (this.store.hasAny(hasUnfinishedApply)) await this.exclusively(async () => {});
  }

  /** One at a time across servers, and never beside half of an apply. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.store.exclusively(() => {
      const unfinished = this.store.hasAny(hasUnfinishedApply) ? this.store.all().tasks : [];
      for (const task of unfinished.filter(hasUnfinishedApply)) {
        try {
          recoverApply(task);
        } catch (error) {
          // The task says so in its own state.
          this.options.log((error as Error).message);
        }
      }
      return work();
    });
  }

  /** The task, if no server runs it. */
  idle(id: string): Task {
    const task = this.store.read(id);
    const { status, owner } = task.record;
    if (!isActive(task.record)) return task;
    throw new Failure(
      "busy",
      this.store.own.has(id)
        ? `Task ${id} is still ${status}. Use ${status === "waiting" ? "zcode_task_answer" : "zcode_task_poll"}, or cancel it.`
        : TASK_ERRORS.runsElsewhere(id, owner?.pid),
    );
  }

  /** Under the lock: the idle task, with its project found, its unfinished steps ended and its folder migrated. */
  async repair(id: string, cwd?: string): Promise<Task> {
    const task = await followProject(this.idle(id), cwd);
    recoverApply(task);
    await upgrade(task);
    return finishCheckout(task, (changed) => this.store.save(changed));
  }

  async state(id: string, withPatch: boolean): Promise<TaskState> {
    const problem = await this.repairIfNeeded(id);
    const task = this.store.read(id);
    // The record is read first, so that the changes are never older than the status.
    const state = stateOf(task);
    const judged = task.record.check?.tree;
    const unread = { files: [], ...(withPatch && { patch: "" }) };
    try {
      if (task.record.checkout) return { ...state, changes: { ...unread, error: problem } };
      const result = await resultOf(task);
      const changes = await changesOf(task, result, withPatch ? this.options.mask : undefined);
      changes.files = this.maskAll(changes.files);
      changes.ignored &&= this.maskAll(changes.ignored);
      const check =
        state.check && judged && judged !== result ? { ...state.check, stale: true } : state.check;
      const warnings = await withHiddenWork(task, state.warnings);
      return { ...state, check, warnings, changes: problem ? { ...changes, error: problem } : changes };
    } catch (error) {
      return {
        ...state,
        changes: { ...unread, error: problem ?? this.options.mask((error as Error).message) },
      };
    }
  }

  /** The tasks of the project in a folder, or with "all" of every project. Newest first. */
  async list(scope: { cwd: string | undefined } | "all"): Promise<TaskListing> {
    const { tasks, damaged } = this.store.all();
    // A folder that is gone can still be named, if it has tasks.
    const known = tasks.flatMap(({ record }) => [record.root, record.cwd]);
    const cwd =
      scope === "all"
        ? undefined
        : (known.find((folder) => folder === resolve(scope.cwd ?? "")) ?? (await realFolder(scope.cwd)));
    const listed: TaskListing["tasks"] = [];
    for (const task of tasks.reverse()) {
      const { status, access, prompt, createdAt, root } = task.record;
      // A project that has moved may be this one.
      const projectGone = (access !== "read" && !existsSync(root)) || undefined;
      if (prompt === undefined || (cwd && !projectGone && !isWithin(root, cwd) && !isWithin(cwd, root)))
        continue;
      const opening = cut(this.options.mask(prompt), MAX_LISTED_PROMPT_LENGTH);
      const unapplied = access === "worktree" ? await countUnapplied(task) : undefined;
      const about = { prompt: opening, cwd: task.record.cwd, createdAt, unapplied, projectGone };
      listed.push({ taskId: task.id, status, access, ...about });
    }
    return { tasks: listed, ...(damaged.length > 0 && { damaged }) };
  }

  /** Gives the paths that it brought in. */
  apply(id: string, cwd?: string): Promise<string[]> {
    return this.exclusively(async () => {
      const task = await this.repair(id, cwd);
      const { access, root } = task.record;
      if (access !== "worktree") throw new Failure("invalid", TASK_ERRORS.noWorktree(id, access));
      requireFiles(task);
      if (!existsSync(root)) throw new Failure("not_found", TASK_ERRORS.projectGone(root));
      const paths = await applyTask(task, (applied) => this.store.save(applied)).catch((error: Failure) => {
        // The error of a conflict quotes the files.
        throw new Failure(error.kind, this.options.mask(error.message));
      });
      return this.maskAll(paths);
    });
  }

  discard(id: string): Promise<TaskState> {
    return this.exclusively(async () => {
      const task = this.idle(id);
      // The journal is the only way back for the files of a project that is still there.
      if (existsSync(task.record.root)) recoverApply(task);
      await this.store.remove(task);
      const gone = {
        worktree: undefined,
        commands: undefined,
        check: undefined,
        changes: { files: [], patch: "" },
      };
      return { ...stateOf(task), ...gone, status: "cancelled", activity: "Discarded" };
    });
  }

  private maskAll(paths: string[]): string[] {
    return paths.length > 0 ? this.options.mask(paths.join("\0")).split("\0") : [];
  }

  /** Gives the reason if it fails. */
  private async repairIfNeeded(id: string): Promise<string | undefined> {
    const task = this.store.read(id);
    const isNeeded = hasUnfinishedApply(task) || needsUpgrade(task) || task.record.checkout;
    if (isActive(task.record) || !isNeeded) return undefined;
    return this.store
      .exclusively(() => this.repair(id))
      .then(
        () => undefined,
        ({ message }) => message,
      );
  }
}

async function withHiddenWork(task: Task, warnings: string[] | undefined): Promise<string[] | undefined> {
  if (task.record.access !== "worktree" || isActive(task.record)) return warnings;
  // The task may have deleted its repository.
  const names = await hiddenWork(task).catch(() => []);
  if (names.length === 0) return warnings;
  return [...(warnings ?? []), TASK_ERRORS.hiddenWork(names)];
}

/** Undefined if the task's files cannot be read. */
async function countUnapplied(task: Task): Promise<number | undefined> {
  try {
    return (await changedPaths(task, await resultOf(task))).length;
  } catch {
    return undefined;
  }
}

function stateOf({ id: taskId, folder, record }: Task): TaskState {
  const { status, access, text, model, request, error, refused, commands, usage } = record;
  const worktree = access === "worktree" ? worktreeOf(folder) : undefined;
  const activity = request ? "Waiting for an answer" : (record.activity ?? "Idle");
  const saved = (record.conflicts ?? []).flatMap(({ path, savedAt }) =>
    savedAt ? TASK_ERRORS.notMerged(path, savedAt) : [],
  );
  const warnings = [...(record.warnings ?? []), ...saved];
  return {
    ...{ taskId, status, access, worktree, error, check: checkOf(record) },
    ...{ warnings: warnings.length > 0 ? warnings : undefined, text, model, activity, request },
    ...{ refused, commands, usage },
  };
}

function checkOf(record: Task["record"]): TaskState["check"] {
  const { check, checkCommand: command } = record;
  if (!check)
    return command && !isActive(record)
      ? { command, passed: false, output: "The check did not finish.", rounds: 0 }
      : undefined;
  const { tree: _, ...result } = check;
  return result;
}
