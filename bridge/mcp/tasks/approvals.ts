// Decides what a task may do: by the user's settings where they tell, else by asking.

import type { Answer, Ask, Question, ToolCall } from "../../core/events.ts";
import { Failure } from "../../core/failure.ts";
import { sentences } from "../../messages/message.ts";
import { TASK_ERRORS } from "../../messages/task-errors.ts";
import type { Services } from "../runner.ts";
import { isAllowed } from "./allow-list.ts";
import { areaOf } from "./files/area.ts";
import { IgnoredFiles } from "./files/ignored.ts";
import { cut, describeCall, placesInside } from "./permissions.ts";
import { OWN_COMMANDS, type Refusal, type Task, type TaskRecord } from "./record.ts";
import type { Decision, Requests } from "./requests.ts";

const MAX_REFUSALS_KEPT = 50;
const MAX_REFUSAL_LENGTH = 200;

/** The run that the approvals are for. */
export interface RunContext {
  services: Services;
  task: Task;
  requests: Requests;
  publish(changes: Partial<TaskRecord>): void;
}

export class Approvals {
  /** Why the task's work may be incomplete, if a request got no answer. */
  unanswered: string | undefined;
  private readonly run: RunContext;
  /** An assignment that the model was told to put before its commands. */
  private readonly assignment: string | undefined;
  private readonly refusedCalls = new Set<string>();

  constructor(run: RunContext, assignment: string | undefined) {
    this.run = run;
    this.assignment = assignment;
  }

  /** Undefined refuses. */
  async answer(ask: Ask, call: ToolCall, signal: AbortSignal): Promise<Answer | undefined> {
    if (this.run.task.record.access === "read") return this.refuse(call, "A read task may only read.");
    // Only a ZCode that takes no tool list can enter plan mode. Leaving it grants nothing.
    if (ask.type === "plan") return { type: "plan", approved: true };
    if (ask.type === "questions") return this.askEach(ask.questions, call, signal);
    const command = plainCommand(call);
    if (await this.needsApproval(call, command)) {
      const subject = { ...this.describe(call), isRepeatable: command !== undefined || undefined };
      const decision = await this.run.requests.put({ type: "permission", ...subject }, signal);
      if (decision !== "once" && decision !== "task")
        return this.refuse(call, this.reasonFor(decision, subject));
      if (decision === "task" && command !== undefined) this.allowForTask([command]);
    }
    const once = ask.options.find(({ kind }) => kind === "allow_once");
    if (!once) return this.refuse(call, "ZCode offered no way to allow it only once.");
    return { type: "permission", optionId: once.id };
  }

  /** One request covers the task's own `setup` and `check`. Throws unless all may run. */
  async approveOwnCommands(commands: string[], signal: AbortSignal): Promise<void> {
    const { cwd } = areaOf(this.run.task);
    const needed = [...new Set(commands)].filter((command) => !this.mayRun(command, cwd));
    if (needed.length === 0) return;
    const subject = { tool: OWN_COMMANDS, command: this.mask(needed.join("\n")), cwd };
    const decision = await this.run.requests.put({ type: "permission", ...subject }, signal);
    signal.throwIfAborted();
    if (decision === "once" || decision === "task") return this.allowForTask(needed);
    const reason = this.reasonFor(decision, subject);
    this.addRefusal({ ...subject, reason });
    throw new Failure(
      "rejected",
      `ZCode was not started, because the task may not run ${JSON.stringify(subject.command)}. ${reason} ` +
        'Continue the task to be asked again, or with check "" and setup "" to go on without them.',
    );
  }

  refuse(call: ToolCall, reason: string): undefined {
    if (this.wasRefused(call)) return;
    this.refusedCalls.add(keyOf(call));
    this.addRefusal({ ...this.describe(call), reason });
  }

  wasRefused(call: ToolCall): boolean {
    return this.refusedCalls.has(keyOf(call));
  }

  private async needsApproval(call: ToolCall, command: string | undefined): Promise<boolean> {
    const { task, services } = this.run;
    if (call.name !== "Write" && call.name !== "Edit")
      return services.settings.tasks !== "yolo" && !(command && call.cwd && this.mayRun(command, call.cwd));
    const places = placesInside(areaOf(task), call.cwd, call.input.file_path);
    if (!places || task.record.access !== "in-place") return !places;
    // No patch would show this write, and git could not undo it. If that cannot be told, the user decides too.
    const ignored = new IgnoredFiles(task);
    return (await Promise.all(places.map((place) => ignored.covers(place).catch(() => true)))).includes(true);
  }

  private mayRun(command: string, cwd: string): boolean {
    const { task, services } = this.run;
    const enter = (folder: string, path: string): string | undefined => {
      const places = placesInside(areaOf(task), folder, path);
      return places?.length === 1 ? places[0] : undefined;
    };
    const { tasks, allowedCommands: patterns } = services.settings;
    const approved = task.record.allowed ?? [];
    return (
      tasks === "yolo" || isAllowed(command, cwd, { patterns, approved, assignment: this.assignment, enter })
    );
  }

  private allowForTask(commands: string[]): void {
    this.run.publish({ allowed: [...(this.run.task.record.allowed ?? []), ...commands] });
  }

  private async askEach(
    questions: Question[],
    call: ToolCall,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const answers: string[][] = [];
    for (const { question, options } of questions) {
      const asked = { question: this.mask(question), options: options.map(({ label }) => this.mask(label)) };
      const decision = await this.run.requests.put({ type: "question", tool: call.name, ...asked }, signal);
      if (typeof decision !== "object") return this.refuse(call, TASK_ERRORS.nobodyAnswered());
      answers.push([decision.answer]);
    }
    return { type: "questions", answers };
  }

  private reasonFor(
    decision: Decision | undefined,
    { tool, command }: Pick<Refusal, "tool" | "command">,
  ): string {
    if (decision === "denied") return "Denied.";
    if (decision !== "unanswered") return "The request was withdrawn before it was answered.";
    const advice = command && TASK_ERRORS.howToAllow();
    const quoted = command && JSON.stringify(cut(command, MAX_REFUSAL_LENGTH));
    this.unanswered ??= sentences(TASK_ERRORS.unanswered(tool, quoted), advice);
    return sentences(TASK_ERRORS.nobodyAnswered(), advice);
  }

  private addRefusal({ tool, command, path, input, reason }: Refusal): void {
    const short = (text?: string): string | undefined => text && cut(text, MAX_REFUSAL_LENGTH);
    const subject = {
      command: short(command),
      path: short(path),
      input: (path ?? command) ? undefined : short(input),
    };
    const refusal = { tool, ...subject, reason: cut(reason, MAX_REFUSAL_LENGTH) };
    this.run.publish({ refused: [...this.run.task.record.refused, refusal].slice(-MAX_REFUSALS_KEPT) });
  }

  private describe(call: ToolCall): ReturnType<typeof describeCall> {
    return describeCall(call, (text) => this.mask(text));
  }

  private mask(text: string): string {
    return this.run.services.engine.redactor.known(text);
  }
}

/** After a hook has changed its input, one call can be refused again. */
function keyOf(call: ToolCall): string {
  const { command, path } = describeCall(call, (text) => text);
  return JSON.stringify([call.id, command, path]);
}

/** The command of a call that has no option which could widen it. */
function plainCommand(call: ToolCall): string | undefined {
  const { command, input } = describeCall(call, (text) => text);
  return input === undefined ? command : undefined;
}
