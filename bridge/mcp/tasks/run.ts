// A task while this server runs it: from a prompt to its outcome, with all of it kept in the task's record.

import { addUsage, type ToolCall } from "../../core/events.ts";
import { Failure, toFailure } from "../../core/failure.ts";
import type { Session } from "../../core/session.ts";
import { TASK_ERRORS } from "../../messages/task-errors.ts";
import { READ_TOOLS } from "../../project/policies.ts";
import { deniedTools } from "../../project/workspace.ts";
import { deferred } from "../../wire/waiting.ts";
import { type Assignment, modelOf, type Reply, runPrompt, type Services } from "../runner.ts";
import { type Caller, type Wrapper, withRetries } from "../wrappers.ts";
import { Approvals } from "./approvals.ts";
import type { TaskEnvironment } from "./environment.ts";
import { areaOf } from "./files/area.ts";
import { resultOf } from "./files/changes.ts";
import { IgnoredFiles } from "./files/ignored.ts";
import { editableWarning, firstPrompt, worded } from "./notes.ts";
import { HEARTBEAT_MS, THIS_SERVER } from "./owner.ts";
import { cut } from "./permissions.ts";
import { ProjectCommands } from "./project-commands.ts";
import { isActive, lastOf, type Task, type TaskRecord } from "./record.ts";
import { Requests } from "./requests.ts";
import type { TaskStore } from "./store.ts";

const MAX_COMMANDS_KEPT = 50;
const MAX_COMMAND_LENGTH = 500;
/** How much of the end of a command's output is kept. */
const OUTPUT_LENGTH = { passed: 200, failed: 800 };
/** Far above what a model writes in a turn, and below what makes the record too large to read. */
const MAX_TEXT_LENGTH = 4_000_000;

/** ZCode's words for a denial that no event marks: by the tool list, or on a build that has only snapshots. */
const DENIED_BY_ZCODE =
  /^(Tool not found|Plan mode only|Permission to use|Tool \S+ is (denied|explicitly disallowed))/;

export interface Instruction {
  prompt: string;
  model?: string;
  thoughtLevel?: string;
}

export class TaskRun {
  readonly task: Task;
  readonly requests = new Requests(() => this.publish());
  /** Resolves once the outcome is stored. */
  readonly ended: Promise<void>;
  /** Resolves as the first prompt goes out or a request waits, or with the reason that neither will happen. */
  readonly launched: Promise<Failure | undefined>;
  private readonly services: Services;
  private readonly store: TaskStore;
  private readonly approvals: Approvals;
  private readonly project: ProjectCommands;
  private readonly editable: TaskEnvironment["editable"];
  private readonly controller = new AbortController();
  private readonly launch = deferred<Failure | undefined>();
  private change = deferred();
  /** Words that no running turn could take. They make the next prompt. */
  private readonly followUps: string[] = [];
  private readonly steers = new Set<Promise<void>>();
  private session: Session | undefined;
  private said = (): string => "";
  /** What the model said in this run's earlier turns, such as the one before a failed check. */
  private readonly earlierWords: string[] = [];
  /** The present turn has begun a call that may have changed something. */
  private hasActed = false;
  private isEnding = false;

  /** Throws, with the record unchanged, if the queue is full. */
  constructor(services: Services, store: TaskStore, queued: Wrapper, task: Task, instruction: Instruction) {
    this.services = services;
    this.store = store;
    this.launched = this.launch.promise;
    const fresh = {
      status: "running",
      owner: THIS_SERVER,
      error: undefined,
      result: undefined,
      check: undefined,
    } as const;
    this.task = { ...task, record: { prompt: instruction.prompt, ...task.record, ...fresh } };
    const publish = (changes: Partial<TaskRecord>): void => this.publish(changes);
    const context = { services, task: this.task, requests: this.requests, publish };
    this.project = new ProjectCommands(context);
    this.editable = this.project.environment.editable;
    this.approvals = new Approvals(context, this.editable && `PYTHONPATH=${this.editable.pythonPath}`);
    const report = (activity: string): void => {
      if (activity !== this.task.record.activity) this.publish({ activity });
    };
    const run = queued((caller) => this.converse(instruction, caller));
    this.ended = this.conclude(run({ signal: this.controller.signal, report }));
  }

  /** Resolves at the record's next change. */
  get changed(): Promise<void> {
    return this.change.promise;
  }

  /** False if the run is past its last turn. */
  steer(words: string): boolean {
    if (this.isEnding || this.controller.signal.aborted) return false;
    const steer = async (): Promise<void> => {
      if (!(await this.session?.steer(worded(this.task, words)).catch(() => false)))
        this.followUps.push(words);
      // A retry would lose the words.
      else this.hasActed = true;
    };
    this.steers.add(steer());
    return true;
  }

  cancel(): Promise<void> {
    this.controller.abort();
    return this.ended;
  }

  private async converse(first: Instruction, caller: Caller): Promise<Reply> {
    const { maxRetries } = this.services.settings;
    await this.project.prepare(this.approvals, caller);
    for (let instruction = first; ; instruction = { prompt: this.followUps.splice(0).join("\n\n") }) {
      // Read once, so that a first turn is retried in a new conversation.
      const { sessionId } = this.task.record;
      const attempt = (): Promise<Reply> =>
        this.attempt(instruction, sessionId, instruction === first, caller);
      const isRepeatable = (): boolean => !this.hasActed;
      const reply = await withRetries(attempt, { noun: "task", maxRetries, isRepeatable })(caller);
      this.publish({ usage: addUsage(this.task.record.usage, reply.usage) });
      this.earlierWords.push(reply.text);
      this.session = undefined;
      for (const steer of this.steers) await steer;
      const isDone = reply.stopReason === "end_turn";
      const failedCheck = isDone && this.followUps.length === 0 && (await this.project.check(caller));
      // Words that come while the check runs are follow-ups at once, since there is no session.
      for (const steer of this.steers) await steer;
      if (failedCheck) this.followUps.unshift(failedCheck);
      this.isEnding = !isDone || this.followUps.length === 0;
      if (this.isEnding) return reply;
    }
  }

  private async attempt(
    instruction: Instruction,
    sessionId: string | undefined,
    isFirst: boolean,
    caller: Caller,
  ): Promise<Reply> {
    const { record } = this.task;
    const { model = record.model, thoughtLevel = instruction.model ? undefined : record.thoughtLevel } =
      instruction;
    // A new conversation must be told the task, if an earlier run ended before ZCode had stored it.
    const prompts = new Set(sessionId ? [instruction.prompt] : [record.prompt, instruction.prompt]);
    const words = [...prompts].join("\n\n");
    const assignment: Assignment = {
      ...{ sessionId, model, thoughtLevel, cwd: areaOf(this.task).cwd },
      prompt: isFirst ? firstPrompt(this.task, words, this.editable) : worded(this.task, words),
      isReadOnly: record.access === "read",
      // The copy lacks the project's configuration if git ignores it.
      deniedTools: record.access === "worktree" ? deniedTools(record.cwd) : [],
      activities: ["Working", "Writing"],
      ask: async (ask, call, _, signal) => {
        const answer = await this.approvals.answer(ask, call, signal);
        this.hasActed ||= answer?.type === "permission";
        return answer;
      },
      usedTool: (call) => this.sawTool(call),
      opened: (session, said) => {
        this.session = session;
        this.said = said;
        this.publish({ sessionId: session.id, model: modelOf(session.settings), thoughtLevel });
        this.launch.resolve(undefined);
      },
    };
    this.hasActed = false;
    this.session = undefined;
    try {
      return await runPrompt(this.services, assignment, caller);
    } catch (error) {
      const isUnstored = error instanceof Failure && error.kind === "not_found" && !this.session;
      if (!isUnstored || !sessionId || record.text || record.usage) throw error;
      return this.attempt(instruction, undefined, isFirst, caller);
    }
  }

  private sawTool(call: ToolCall): void {
    const { name, input, isDenied, status, exitCode, output } = call;
    // The user's rules can let a call run unasked.
    if (status !== "pending" && !READ_TOOLS.includes(name)) this.hasActed = true;
    if (isDenied || (status === "failed" && !exitCode && DENIED_BY_ZCODE.test(output ?? "")))
      this.approvals.refuse(call, output ?? "Denied by ZCode.");
    else if (
      name === "Bash" &&
      (status === "completed" || status === "failed") &&
      !this.approvals.wasRefused(call)
    ) {
      const command = cut(this.services.engine.redactor.known(String(input.command)), MAX_COMMAND_LENGTH);
      const length = exitCode === 0 ? OUTPUT_LENGTH.passed : OUTPUT_LENGTH.failed;
      const commands = [
        ...(this.task.record.commands ?? []),
        { command, exitCode, output: lastOf(output ?? "", length) },
      ];
      this.publish({ commands: commands.slice(-MAX_COMMANDS_KEPT) });
    }
  }

  private async conclude(replied: Promise<Reply>): Promise<void> {
    this.publish();
    const heartbeat = setInterval(() => this.publish(), HEARTBEAT_MS);
    const outcome = await replied.catch((error) => toFailure(error, this.services.engine.redactor));
    this.isEnding = true;
    const files = await this.filesAtEnd().catch(() => undefined);
    clearInterval(heartbeat);
    const ending = this.ending(outcome);
    const { warnings = [] } = this.task.record;
    const warning = editableWarning(this.task.record, this.editable);
    if (warning && !warnings.includes(warning)) this.publish({ warnings: [...warnings, warning] });
    this.publish({ ...ending, ...files, owner: undefined, activity: undefined, request: undefined });
    this.launch.resolve(outcome instanceof Failure && ending.status === "failed" ? outcome : undefined);
  }

  private async filesAtEnd(): Promise<Pick<TaskRecord, "result" | "ignored">> {
    const { access } = this.task.record;
    if (access === "read") return {};
    // What the user changes from here on is not the task's doing.
    if (access === "in-place")
      return {
        result: await resultOf(this.task),
        ignored: await new IgnoredFiles(this.task).changed("deep"),
      };
    return { ignored: await new IgnoredFiles(this.task).changedInBaseline() };
  }

  private ending(outcome: Reply | Failure): Pick<TaskRecord, "status" | "error"> {
    if (this.controller.signal.aborted) return { status: "cancelled" };
    if (!(outcome instanceof Failure) && outcome.stopReason === "end_turn") {
      const { check } = this.task.record;
      const failedCheck = check && TASK_ERRORS.checkStillFails(check.rounds);
      // A check that passes shows that the work is done, whatever was refused.
      const error = check?.passed ? undefined : (failedCheck ?? this.approvals.unanswered);
      return error ? { status: "failed", error } : { status: "completed" };
    }
    if (this.services.engine.isClosed) return { status: "interrupted" };
    const cause =
      outcome instanceof Failure ? outcome.message : `ZCode stopped early (${outcome.stopReason}).`;
    const unsent = this.followUps.length > 0 ? " Your later prompts were not sent." : "";
    return { status: "failed", error: cause + unsent };
  }

  /** Brings the record up to date, stores it, and wakes those who wait. */
  publish(changes: Partial<TaskRecord> = {}): void {
    const { record } = this.task;
    if (!isActive(record)) return;
    const request = this.requests.first;
    const words = (): string => [...this.earlierWords, this.said()].filter(Boolean).join("\n\n");
    const text = this.session ? lastOf(words(), MAX_TEXT_LENGTH) : record.text;
    Object.assign(record, { status: request ? "waiting" : "running", request, text }, changes);
    try {
      this.store.save(this.task);
    } catch (error) {
      this.services.engine.log(`Cannot store task ${this.task.id}: ${(error as Error).message}`);
    }
    if (request) this.launch.resolve(undefined);
    this.change.resolve();
    this.change = deferred();
  }
}
