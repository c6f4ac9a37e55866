// What the task tools do. A task is a record on disk, and for a while also a run in one server.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, toFailure } from "../../core/failure.ts";
import { isWithin, realFolder, refuseProjectConfig, refuseUnnamedHome } from "../../project/workspace.ts";
import { unlessAborted, within } from "../../wire/waiting.ts";
import type { Review } from "../review-result.ts";
import type { Services } from "../runner.ts";
import { type Caller, createQueue } from "../wrappers.ts";
import { applyTask, hasUnfinishedApply, recoverApply } from "./files/apply.ts";
import { followProject, prepareFiles, repositoryFor, requireFiles, resumeFiles } from "./files/area.ts";
import { changesOf, NO_CHANGES } from "./files/changes.ts";
import { needsUpgrade, upgrade } from "./files/upgrade.ts";
import { worktreeOf } from "./files/worktree.ts";
import { THIS_SERVER } from "./owner.ts";
import { cut } from "./permissions.ts";
import { isActive, type Task, type TaskRecord } from "./record.ts";
import type { Requests } from "./requests.ts";
import { makeRoom } from "./room.ts";
import { lastWords, TaskRun } from "./run.ts";
import { TaskStore } from "./store.ts";
import type { Changes, TaskInput, TaskListing, TaskState } from "./tools.ts";

const MAX_RUNNING = 16;
const MAX_LISTED_PROMPT_LENGTH = 120;
/** Only ZCode can tell whether it has a model, so a call that names one waits this long for it to say. */
const CHOICE_CHECK_MS = 25_000;
/** How often the record of another server's task is read. */
const POLL_MS = 250;

export class Tasks {
  private readonly services: Services;
  private readonly store: TaskStore;
  private readonly queued = createQueue("task", MAX_RUNNING);
  private readonly runs = new Map<string, TaskRun>();
  /** The task whose files this server is copying. */
  private preparing: Task | undefined;

  constructor(services: Services) {
    this.services = services;
    this.store = new TaskStore(services.settings.taskDir);
    // The user's files must not wait for a call about the task that was being applied.
    const recover = async (): Promise<void> => {
      if (this.store.hasAny(hasUnfinishedApply)) await this.store.exclusively(async () => this.recoverAll());
    };
    recover().catch(({ message }) => services.engine.log(message));
  }

  /** Starts, continues or steers a task, and gives its id. A prompt that cannot be sent leaves all as it was. */
  async send(input: TaskInput): Promise<string> {
    const { taskId, model, thoughtLevel, waitSeconds } = input;
    const { run, before } = await (taskId === undefined ? this.start(input) : this.resume(taskId, input));
    const { id } = run.task;
    const waitMs = Math.max(waitSeconds * 1000, model || thoughtLevel ? CHOICE_CHECK_MS : 0);
    const failure = before === "steered" ? undefined : await within(waitMs, run.launched);
    if (!failure) return id;
    await this.store.exclusively(async () => {
      if (isActive(this.find(id).record)) return;
      if (typeof before === "object") this.store.save(before);
      else await this.store.remove(run.task);
    });
    throw failure;
  }

  find(id: string): Task {
    return this.own(id) ?? this.store.read(id);
  }

  runsHere(id: string): boolean {
    return this.runs.has(id);
  }

  /** The open requests of a task. Undefined if it is not running. */
  requestsOf(id: string): Requests | undefined {
    if (!this.runs.has(id)) this.idle(id);
    return this.runs.get(id)?.requests;
  }

  /** Resolves when the task has ended or needs an answer, or at the deadline. */
  async wait(id: string, deadline: number, { signal, report }: Caller): Promise<void> {
    for (;;) {
      const { status, activity } = this.find(id).record;
      if (status !== "running" || signal.aborted || Date.now() >= deadline) return;
      if (activity) report(activity);
      await within(
        deadline - Date.now(),
        unlessAborted(signal, this.runs.get(id)?.changed ?? sleep(POLL_MS)),
      );
    }
  }

  async state(id: string): Promise<TaskState> {
    this.runs.get(id)?.publish();
    const problem = await this.repairIfNeeded(id);
    const task = this.find(id);
    // The record is read first, so that the changes are never older than the status.
    const state = stateOf(task);
    return { ...state, changes: { ...(await this.changesOf(task)), ...(problem && { error: problem }) } };
  }

  async list(named: string | undefined): Promise<TaskListing> {
    const { tasks, damaged } = this.all();
    // A folder that is gone can still be named, if it has tasks.
    const known = tasks.flatMap(({ record }) => [record.root, record.cwd]);
    const cwd = known.find((folder) => folder === resolve(named ?? "")) ?? (await realFolder(named));
    const listed = tasks.reverse().flatMap(({ id: taskId, record }) => {
      const { status, access, prompt, createdAt, root } = record;
      // A project that has moved may be this one.
      const projectGone = (access !== "read" && !existsSync(root)) || undefined;
      if (prompt === undefined || !(projectGone || isWithin(root, cwd) || isWithin(cwd, root))) return [];
      const opening = cut(this.services.engine.redactor.text(prompt), MAX_LISTED_PROMPT_LENGTH);
      return { taskId, status, access, prompt: opening, cwd: record.cwd, createdAt, projectGone };
    });
    return { tasks: listed, ...(damaged.length > 0 && { damaged }) };
  }

  async cancel(id: string, discard: boolean): Promise<TaskState> {
    // It runs as soon as its files are copied.
    if (this.preparing?.id === id) await this.store.exclusively(async () => {});
    await this.runs.get(id)?.cancel();
    if (!discard) return this.state(this.idle(id).id);
    return this.store.exclusively(async () => {
      const task = this.idle(id);
      // The journal is the only way back for the files of a project that is still there.
      if (existsSync(task.record.root)) recoverApply(task);
      await this.store.remove(task);
      return { ...stateOf(task), status: "cancelled", worktree: undefined, activity: "Discarded" };
    });
  }

  async apply(id: string, cwd?: string): Promise<TaskState & { applied: string[] }> {
    const applied = await this.store.exclusively(async () => {
      const task = await this.repair(id, cwd);
      const { access, root } = task.record;
      if (access !== "worktree")
        throw new Failure("invalid", `Task ${id} has access "${access}", so it has no worktree to apply.`);
      requireFiles(task);
      if (!existsSync(root))
        throw new Failure(
          "not_found",
          `The project ${root} is gone. If it has moved, pass its new place as cwd.`,
        );
      this.recoverAll();
      return applyTask(task, (applied) => this.store.save(applied));
    });
    return { ...(await this.state(id)), applied };
  }

  /** Keeps a review as a read task, under its session's id. The review does not depend on that. */
  async keepReview({ sessionId, review, model, usage }: Review, cwd: string): Promise<void> {
    const { engine, settings } = this.services;
    if (settings.tasks === "off") return;
    const outcome = { status: "completed", text: lastWords(review), sessionId, model, usage } as const;
    await this.store
      .exclusively(() => this.add(sessionId, { access: "read", cwd, root: cwd, ...outcome }))
      .catch(({ message }) => engine.log(`The review cannot be continued as a task: ${message}`));
  }

  private async start(input: TaskInput): Promise<Sent> {
    const { access = "worktree", prompt } = input;
    const cwd = await realFolder(input.cwd);
    refuseUnnamedHome(input.cwd, cwd);
    if (!this.services.settings.trustProjectConfig) refuseProjectConfig(cwd);
    // ZCode starts while the files are copied.
    this.services.engine.warmUp();
    const repository = await repositoryFor(cwd, access);
    return this.store.exclusively(async () => {
      // The copy must not start from half of an apply.
      this.recoverAll();
      const record = { access, cwd, root: repository?.root ?? cwd, prompt, owner: THIS_SERVER };
      const task = await this.add(`task_${randomUUID().slice(-12)}`, {
        ...record,
        status: "running",
        text: "",
      });
      this.preparing = task;
      try {
        task.record.base = await prepareFiles(task, repository);
        return { run: this.run(task, input), before: "absent" };
      } catch (error) {
        await this.store.remove(task);
        throw error;
      } finally {
        this.preparing = undefined;
      }
    });
  }

  private async resume(id: string, input: TaskInput): Promise<Sent> {
    const { access, cwd, root } = this.find(id).record;
    const hasMoved = access === "worktree" && !existsSync(root);
    const isElsewhere = input.cwd && !hasMoved && (await realFolder(input.cwd)) !== cwd;
    if ((input.access ?? access) !== access || isElsewhere) {
      throw new Failure(
        "invalid",
        `Task ${id} keeps access "${access}" and cwd ${cwd}. Start a new task for others.`,
      );
    }
    for (;;) {
      const running = this.runs.get(id);
      if (running) {
        refuseNewChoice(input, running.task.record);
        if (running.steer(input.prompt)) return { run: running, before: "steered" };
        await running.ended;
      }
      const sent = await this.store.exclusively(async () => {
        if (this.runs.has(id)) return undefined;
        const before = await this.repair(id, input.cwd);
        const record = { ...before.record, base: await resumeFiles(before) };
        return { run: this.run({ ...before, record }, input), before };
      });
      if (sent) return sent;
    }
  }

  private run(task: Task, input: TaskInput): TaskRun {
    const run = new TaskRun(this.services, this.store, this.queued, task, input);
    this.runs.set(task.id, run);
    void run.ended.then(() => this.runs.delete(task.id));
    return run;
  }

  private async add(
    id: string,
    record: Omit<TaskRecord, "formatVersion" | "createdAt" | "refused">,
  ): Promise<Task> {
    await makeRoom(this.store, this.all().tasks, record.access === "worktree");
    return this.store.add(id, {
      formatVersion: 1,
      createdAt: new Date().toISOString(),
      refused: [],
      ...record,
    });
  }

  /** Under the lock: the idle task, with its project found, its last apply ended and its folder migrated. */
  private async repair(id: string, cwd?: string): Promise<Task> {
    const task = await followProject(this.idle(id), cwd);
    recoverApply(task);
    await upgrade(task);
    return task;
  }

  /** Gives the reason if it fails. The task can be read all the same. */
  private async repairIfNeeded(id: string): Promise<string | undefined> {
    const task = this.find(id);
    if (isActive(task.record) || !(hasUnfinishedApply(task) || needsUpgrade(task))) return undefined;
    return this.store
      .exclusively(() => this.repair(id))
      .then(
        () => undefined,
        ({ message }) => message,
      );
  }

  /** Under the lock. A task whose apply cannot be ended says so in its own state. */
  private recoverAll(): void {
    for (const task of this.store.all().tasks.filter(hasUnfinishedApply)) {
      try {
        recoverApply(task);
      } catch (error) {
        this.services.engine.log((error as Error).message);
      }
    }
  }

  private own(id: string): Task | undefined {
    return this.runs.get(id)?.task ?? (this.preparing?.id === id ? this.preparing : undefined);
  }

  private all(): ReturnType<TaskStore["all"]> {
    const { tasks, damaged } = this.store.all();
    return { tasks: tasks.map((task) => this.own(task.id) ?? task), damaged };
  }

  /** The task, if no server runs it. */
  private idle(id: string): Task {
    const task = this.find(id);
    if (!isActive(task.record)) return task;
    throw new Failure(
      "busy",
      this.own(id)
        ? `Task ${id} is still ${task.record.status}. Use ${task.record.status === "waiting" ? "zcode_task_answer" : "zcode_task_poll"}, or cancel it.`
        : `Another server (process ${task.record.owner?.pid}) is running task ${id}. From here it can only be polled.`,
    );
  }

  private changesOf(task: Task): Promise<Changes> {
    const { engine } = this.services;
    const mask = (patch: string): string => {
      // The engine learns the keys as it starts ZCode.
      engine.warmUp();
      return engine.redactor.known(patch);
    };
    return changesOf(task, mask).catch((error) => ({
      ...NO_CHANGES,
      error: toFailure(error, engine.redactor).message,
    }));
  }
}

interface Sent {
  run: TaskRun;
  /** What to go back to, if the prompt cannot be sent. */
  before: Task | "absent" | "steered";
}

function stateOf({ id: taskId, folder, record }: Task): TaskState {
  const { status, access, text, model, request, error, refused, usage } = record;
  const worktree = access === "worktree" ? worktreeOf(folder) : undefined;
  const activity = request ? "Waiting for an answer" : (record.activity ?? "Idle");
  return {
    taskId,
    status,
    access,
    worktree,
    text,
    model,
    activity,
    request,
    error,
    changes: NO_CHANGES,
    refused,
    usage,
  };
}

function refuseNewChoice({ model, thoughtLevel }: TaskInput, record: TaskRecord): void {
  const isSameModel = !model || !record.model || `/${record.model}`.endsWith(`/${model}`);
  if (isSameModel && (thoughtLevel ?? record.thoughtLevel) === record.thoughtLevel) return;
  throw new Failure(
    "busy",
    "A running task keeps its model and thought level. Cancel it first, or leave them out.",
  );
}
