// A task while this server runs it: from a prompt to its outcome, with all of it kept in the task's record.
import type { Answer, Ask, Question, ToolCall, Usage } from "../../core/events.ts";
import { Failure, toFailure } from "../../core/failure.ts";
import type { Session } from "../../core/session.ts";
import { READ_TOOLS } from "../../project/policies.ts";
import { deferred } from "../../wire/waiting.ts";
import { type Assignment, modelOf, type Reply, runPrompt, type Services } from "../runner.ts";
import { type Caller, type Wrapper, withRetries } from "../wrappers.ts";
import { areaOf } from "./files/area.ts";
import { InPlaceFiles } from "./files/in-place.ts";
import { HEARTBEAT_MS, THIS_SERVER } from "./owner.ts";
import { cut, describeCall, needsApproval } from "./permissions.ts";
import { isActive, type Task, type TaskRecord } from "./record.ts";
import { Requests } from "./requests.ts";
import type { TaskStore } from "./store.ts";

const MAX_REFUSALS_KEPT = 50;
const MAX_REFUSAL_LENGTH = 200;
const MAX_TEXT_LENGTH = 12_000;

/** ZCode's words for a denial that no event marks: by the tool list, or on a build that has only snapshots. */
const DENIED_BY_ZCODE =
  /^(Tool not found|Plan mode only|Permission to use|Tool \S+ is (denied|explicitly disallowed))/;

export interface Instruction {
  prompt: string;
  model?: string;
  thoughtLevel?: string;
}

/** A host's limit leaves room for the end, where the model sums up. */
export function lastWords(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `…${text.slice(-MAX_TEXT_LENGTH)}` : text;
}

export class TaskRun {
  readonly task: Task;
  readonly requests = new Requests(() => this.publish());
  /** Resolves once the outcome is stored. */
  readonly ended: Promise<void>;
  /** Resolves as the first prompt goes out, or with the reason that none will. */
  readonly launched: Promise<Failure | undefined>;
  private readonly services: Services;
  private readonly store: TaskStore;
  private readonly controller = new AbortController();
  private readonly launch = deferred<Failure | undefined>();
  private change = deferred();
  /** Words that no running turn could take. They make the next prompt. */
  private readonly followUps: string[] = [];
  private readonly steers = new Set<Promise<void>>();
  private readonly refusedCalls = new Set<string>();
  private session: Session | undefined;
  private said = (): string => "";
  /** The present turn has begun a call that may have changed something. */
  private hasActed = false;
  private isEnding = false;

  /** Throws, with the record unchanged, if the queue is full. */
  constructor(services: Services, store: TaskStore, queued: Wrapper, task: Task, instruction: Instruction) {
    this.services = services;
    this.store = store;
    this.launched = this.launch.promise;
    const fresh = { status: "running", owner: THIS_SERVER, error: undefined, result: undefined } as const;
    this.task = { ...task, record: { prompt: instruction.prompt, ...task.record, ...fresh } };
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
      if (!(await this.session?.steer(this.worded(words)).catch(() => false))) this.followUps.push(words);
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
    for (let instruction = first; ; instruction = { prompt: this.followUps.splice(0).join("\n\n") }) {
      // Read once, so that a first turn is retried in a new conversation.
      const { sessionId } = this.task.record;
      const attempt = (): Promise<Reply> => this.attempt(instruction, sessionId, caller);
      const isRepeatable = (): boolean => !this.hasActed;
      const reply = await withRetries(attempt, { noun: "task", maxRetries, isRepeatable })(caller);
      this.publish({ usage: sum(this.task.record.usage, reply.usage) });
      for (const steer of this.steers) await steer;
      this.isEnding = reply.stopReason !== "end_turn" || this.followUps.length === 0;
      if (this.isEnding) return reply;
    }
  }

  private async attempt(
    instruction: Instruction,
    sessionId: string | undefined,
    caller: Caller,
  ): Promise<Reply> {
    const { record } = this.task;
    const { model = record.model, thoughtLevel = instruction.model ? undefined : record.thoughtLevel } =
      instruction;
    // A new conversation must be told the task, if an earlier run ended before ZCode had stored it.
    const prompts = new Set(sessionId ? [instruction.prompt] : [record.prompt, instruction.prompt]);
    const assignment: Assignment = {
      ...{ sessionId, model, thoughtLevel, cwd: areaOf(this.task).cwd },
      prompt: this.worded([...prompts].join("\n\n")),
      isReadOnly: record.access === "read",
      activities: ["Working", "Writing"],
      ask: (ask, call, _, signal) => this.answer(ask, call, signal),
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
      return this.attempt(instruction, undefined, caller);
    }
  }

  private worded(prompt: string): string {
    const { root } = this.task.record;
    const copy = areaOf(this.task).root;
    const note =
      copy !== root && prompt.includes(root)
        ? `You work in ${copy}, a copy of ${root}. Edit only the copy.`
        : "";
    // ZCode would take a leading slash for a command of its own, such as /rewind.
    const opening = note || (prompt.trimStart().startsWith("/") ? "Instruction:" : "");
    return opening ? `${opening}\n\n${prompt}` : prompt;
  }

  private async answer(ask: Ask, call: ToolCall, signal: AbortSignal): Promise<Answer | undefined> {
    if (this.task.record.access === "read") return this.refuse(call, "A read task may only read.");
    // Only a ZCode that takes no tool list can enter plan mode. Leaving it grants nothing.
    if (ask.type === "plan") return { type: "plan", approved: true };
    if (ask.type === "questions") return this.askEach(ask.questions, call, signal);
    if (needsApproval(call, areaOf(this.task), this.services.settings.tasks === "yolo")) {
      const decision = await this.requests.put({ type: "permission", ...this.describe(call) }, signal);
      if (decision !== true) return this.refuse(call, decision === false ? "Denied." : "Nobody answered.");
    }
    const once = ask.options.find(({ kind }) => kind === "allow_once");
    if (!once) return this.refuse(call, "ZCode offered no way to allow it only once.");
    this.hasActed = true;
    return { type: "permission", optionId: once.id };
  }

  private async askEach(
    questions: Question[],
    call: ToolCall,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const answers: string[][] = [];
    for (const { question, options } of questions) {
      const asked = { question: this.mask(question), options: options.map(({ label }) => this.mask(label)) };
      const decision = await this.requests.put({ type: "question", tool: call.name, ...asked }, signal);
      if (typeof decision !== "string") return this.refuse(call, "Nobody answered.");
      answers.push([decision]);
    }
    return { type: "questions", answers };
  }

  private sawTool(call: ToolCall): void {
    // The user's rules can let a call run unasked.
    if (call.status !== "pending" && !READ_TOOLS.includes(call.name)) this.hasActed = true;
    const { isDenied, status, output = "Denied by ZCode." } = call;
    if (isDenied || (status === "failed" && !call.exitCode && DENIED_BY_ZCODE.test(output)))
      this.refuse(call, output);
  }

  private refuse(call: ToolCall, reason: string): undefined {
    const { tool, command, path, input } = this.describe(call);
    // After a hook has changed its input, one call can be refused again.
    const key = JSON.stringify([call.id, command, path]);
    if (this.refusedCalls.has(key) || !isActive(this.task.record)) return;
    this.refusedCalls.add(key);
    const short = (text?: string): string | undefined => text && cut(text, MAX_REFUSAL_LENGTH);
    const subject = {
      command: short(command),
      path: short(path),
      input: (path ?? command) ? undefined : short(input),
    };
    const refusal = { tool, ...subject, reason: cut(reason, MAX_REFUSAL_LENGTH) };
    this.publish({ refused: [...this.task.record.refused, refusal].slice(-MAX_REFUSALS_KEPT) });
  }

  private describe(call: ToolCall): ReturnType<typeof describeCall> {
    return describeCall(call, (text) => this.mask(text));
  }

  private mask(text: string): string {
    return this.services.engine.redactor.known(text);
  }

  private async conclude(replied: Promise<Reply>): Promise<void> {
    this.publish();
    const heartbeat = setInterval(() => this.publish(), HEARTBEAT_MS);
    const outcome = await replied.catch((error) => toFailure(error, this.services.engine.redactor));
    this.isEnding = true;
    const { access, base } = this.task.record;
    // What the user changes from here on is not the task's doing.
    const files =
      access === "in-place" && base
        ? await new InPlaceFiles(this.task).outcome(base).catch(() => undefined)
        : undefined;
    clearInterval(heartbeat);
    const ending = this.ending(outcome);
    this.publish({ ...ending, ...files, owner: undefined, activity: undefined, request: undefined });
    this.launch.resolve(outcome instanceof Failure && ending.status === "failed" ? outcome : undefined);
  }

  private ending(outcome: Reply | Failure): Pick<TaskRecord, "status" | "error"> {
    if (this.controller.signal.aborted) return { status: "cancelled" };
    if (!(outcome instanceof Failure) && outcome.stopReason === "end_turn") return { status: "completed" };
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
    const text = this.session ? lastWords(this.said()) : record.text;
    Object.assign(record, { status: request ? "waiting" : "running", request, text }, changes);
    try {
      this.store.save(this.task);
    } catch (error) {
      this.services.engine.log(`Cannot store task ${this.task.id}: ${(error as Error).message}`);
    }
    this.change.resolve();
    this.change = deferred();
  }
}

function sum(earlier: Usage | undefined, usage: Usage | undefined): Usage | undefined {
  if (!earlier || !usage) return earlier ?? usage;
  const total = { ...earlier };
  for (const key of Object.keys(total) as (keyof Usage)[]) total[key] += usage[key];
  return total;
}
