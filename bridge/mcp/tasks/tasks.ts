// Starts, continues and stops tasks. A task is a record on disk, and for a while also a run in one server.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/failure.ts";
import { gitIn, headCommit } from "../../project/git.ts";
import { realFolder, refuseProjectConfig, refuseUnnamedHome } from "../../project/workspace.ts";
import { unlessAborted, within } from "../../wire/waiting.ts";
import type { Review } from "../review-result.ts";
import type { Services } from "../runner.ts";
import { type Caller, createQueue } from "../wrappers.ts";
import { isValidPattern } from "./allow-list.ts";
import { followProject, prepareFiles, repositoryFor, resumeFiles } from "./files/prepare.ts";
import { THIS_SERVER } from "./owner.ts";
import { isActive, type Task, type TaskRecord } from "./record.ts";
import type { Requests } from "./requests.ts";
import { isSpare, makeRoom } from "./room.ts";
import { TaskRun } from "./run.ts";
import type { TaskStore } from "./store.ts";
import { StoredTasks } from "./stored-tasks.ts";
import type { TaskInput, TaskState } from "./tools.ts";

const MAX_RUNNING = 16;
/** Only ZCode can tell whether it has a model, so a call that names one waits this long for it to say. */
const CHOICE_CHECK_MS = 25_000;
/** How often the record of another server's task is read. */
const POLL_MS = 250;

export class Tasks {
  readonly stored: StoredTasks;
  private readonly services: Services;
  private readonly store: TaskStore;
  private readonly queued = createQueue("task", MAX_RUNNING);
  private readonly runs = new Map<string, TaskRun>();

  constructor(services: Services) {
    const { engine, settings } = services;
    const mask = (text: string): string => {
      // The engine learns the keys as it starts ZCode.
      engine.warmUp();
      return engine.redactor.known(text);
    };
    this.services = services;
    this.stored = new StoredTasks({ taskDir: settings.taskDir, mask, log: (line) => engine.log(line) });
    this.store = this.stored.store;
    this.stored.recover().catch(({ message }) => engine.log(message));
    for (const pattern of settings.allowedCommands.filter((each) => !isValidPattern(each)))
      engine.warn(
        `ZCODE_BRIDGE_ALLOW: ${JSON.stringify(pattern)} is not made of plain words, so it allows nothing.`,
      );
  }

  /** Starts, continues or steers a task, and gives its id. A prompt that cannot be sent leaves all as it was. */
  async send(input: TaskInput, waitMs: number, signal: AbortSignal): Promise<string> {
    const { taskId, model, thoughtLevel } = input;
    const { run, before } = await (taskId === undefined ? this.start(input) : this.resume(taskId, input));
    const { id } = run.task;
    const limitMs = Math.max(waitMs, model || thoughtLevel ? CHOICE_CHECK_MS : 0);
    const failure =
      before === "steered" ? undefined : await within(limitMs, unlessAborted(signal, run.launched));
    if (!failure) return id;
    await this.stored.exclusively(async () => {
      if (isActive(this.find(id).record)) return;
      if (typeof before === "object") this.store.save(before);
      else await this.store.remove(run.task);
    });
    throw failure;
  }

  find(id: string): Task {
    return this.store.read(id);
  }

  folderOf(id: string): string {
    return this.store.folderOf(id);
  }

  /** The open requests of a task. Undefined if this server does not run it. */
  requestsOf(id: string): Requests | undefined {
    return this.runs.get(id)?.requests;
  }

  /** Resolves when one of the tasks has ended or needs an answer, or at the deadline. */
  async wait(ids: string[], deadline: number, { signal, report }: Caller): Promise<void> {
    for (;;) {
      const records = ids.map((id) => this.find(id).record);
      if (records.some(({ status }) => status !== "running") || signal.aborted || Date.now() >= deadline)
        return;
      const activities = records.flatMap(({ activity }) => activity ?? []);
      if (activities.length > 0) report([...new Set(activities)].join("; "));
      const changed = Promise.race(ids.map((id) => this.runs.get(id)?.changed ?? sleep(POLL_MS)));
      await within(deadline - Date.now(), unlessAborted(signal, changed));
    }
  }

  /** By default only a task that has ended has a patch. */
  state(id: string, withPatch?: boolean): Promise<TaskState> {
    this.runs.get(id)?.publish();
    return this.stored.state(id, withPatch ?? !isActive(this.find(id).record));
  }

  async cancel(id: string, discard: boolean): Promise<TaskState> {
    await this.stop(id);
    return discard ? this.stored.discard(id) : this.state(this.stored.idle(id).id);
  }

  /** Stops a new task whose id has reached nobody. It is kept, for the list, only if it has changed something. */
  async abandon(id: string): Promise<void> {
    await this.stop(id);
    const task = this.find(id);
    if (task.record.access === "worktree" && (await isSpare(task))) await this.stored.discard(id);
  }

  /** Keeps a review as a read task, under its session's id. The review does not depend on that. */
  async keepReview({ sessionId, review, model, usage }: Review, cwd: string): Promise<Task | undefined> {
    const { engine, settings } = this.services;
    if (settings.tasks === "off") return undefined;
    const outcome = { status: "completed", text: review, sessionId, model, usage } as const;
    return this.stored
      .exclusively(() => this.add(sessionId, { access: "read", cwd, root: cwd, ...outcome }))
      .catch(({ message }) => void engine.log(`The review cannot be continued as a task: ${message}`));
  }

  private async stop(id: string): Promise<void> {
    // A task whose files are being copied runs as soon as that is done.
    if (this.store.own.has(id) && !this.runs.has(id)) await this.store.exclusively(async () => {});
    await this.runs.get(id)?.cancel();
  }

  private async start(input: TaskInput): Promise<Sent> {
    const { access = "worktree", prompt } = input;
    const cwd = await realFolder(input.cwd);
    refuseUnnamedHome(input.cwd, cwd);
    if (!this.services.settings.trustProjectConfig) refuseProjectConfig(cwd);
    const commands = commandsOf(input, { access });
    // ZCode starts while the files are copied.
    this.services.engine.warmUp();
    const repository = await repositoryFor(cwd, access);
    const root = repository?.root ?? cwd;
    const commit = repository && (await headCommit(gitIn(root)));
    return this.stored.exclusively(async () => {
      const record = { access, cwd, root, commit, prompt, owner: THIS_SERVER, ...commands };
      const task = await this.add(`task_${randomUUID().slice(-12)}`, {
        ...record,
        status: "running",
        text: "",
      });
      this.store.own.set(task.id, task);
      try {
        task.record.base = await prepareFiles(task, repository);
        return { run: this.run(task, input), before: "absent" };
      } catch (error) {
        this.store.own.delete(task.id);
        await this.store.remove(task);
        throw error;
      }
    });
  }

  private async resume(id: string, input: TaskInput): Promise<Sent> {
    const { access } = (await followProject(this.find(id), input.cwd)).record;
    if ((input.access ?? access) !== access)
      throw new Failure("invalid", `Task ${id} keeps access "${access}". Start a new task for another.`);
    for (;;) {
      const running = this.runs.get(id);
      if (running) {
        refuseNewChoice(input, running.task.record);
        if (running.steer(input.prompt)) return { run: running, before: "steered" };
        await running.ended;
      }
      const sent = await this.stored.exclusively(async () => {
        if (this.runs.has(id)) return undefined;
        const repaired = await this.stored.repair(id, input.cwd);
        const commands = commandsOf(input, repaired.record);
        const before = await resumeFiles(repaired, (changed) => this.store.save(changed));
        return { run: this.run({ ...before, record: { ...before.record, ...commands } }, input), before };
      });
      if (sent) return sent;
    }
  }

  private run(task: Task, input: TaskInput): TaskRun {
    const run = new TaskRun(this.services, this.store, this.queued, task, input);
    this.runs.set(task.id, run);
    this.store.own.set(task.id, run.task);
    void run.ended.then(() => {
      this.runs.delete(task.id);
      this.store.own.delete(task.id);
    });
    return run;
  }

  private async add(
    id: string,
    record: Omit<TaskRecord, "formatVersion" | "createdAt" | "refused">,
  ): Promise<Task> {
    await makeRoom(this.store, record.access === "worktree");
    return this.store.add(id, {
      formatVersion: 1,
      createdAt: new Date().toISOString(),
      refused: [],
      ...record,
    });
  }
}

interface Sent {
  run: TaskRun;
  /** What to go back to, if the prompt cannot be sent. */
  before: Task | "absent" | "steered";
}

type OwnCommands = Pick<TaskRecord, "setup" | "checkCommand">;

/** The task's setup and check after this call. One that the call leaves out stays, and an empty one is removed. */
function commandsOf(input: TaskInput, record: OwnCommands & Pick<TaskRecord, "access">): OwnCommands {
  const { setup = record.setup?.command, check = record.checkCommand } = input;
  if (setup && record.access !== "worktree")
    throw new Failure("invalid", `setup prepares a task's copy, and access "${record.access}" has none.`);
  if (check && record.access === "read")
    throw new Failure("invalid", 'A task with access "read" runs no command, so it cannot have a check.');
  const isDone = setup === record.setup?.command && record.setup?.isDone === true;
  return { setup: setup ? { command: setup, isDone } : undefined, checkCommand: check || undefined };
}

function refuseNewChoice(input: TaskInput, record: TaskRecord): void {
  const { model, thoughtLevel = record.thoughtLevel } = input;
  const { setup, checkCommand } = commandsOf(input, record);
  const isSameModel = !model || !record.model || `/${record.model}`.endsWith(`/${model}`);
  const hasSameCommands = setup?.command === record.setup?.command && checkCommand === record.checkCommand;
  if (isSameModel && thoughtLevel === record.thoughtLevel && hasSameCommands) return;
  throw new Failure(
    "busy",
    "A running task keeps its model, thought level, setup and check. Cancel it first, or leave them out.",
  );
}
