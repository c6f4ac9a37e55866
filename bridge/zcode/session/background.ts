import { NOTICES } from "../../messages/notices.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { ConversationEvent, TurnId } from "../conversation.ts";
import { ZCodeError } from "../errors.ts";
import { isOpen, type Subagent, type Task, type ToolChange } from "../vocabulary.ts";

const ENDED_KEPT = 64;

/** The turn that started a task. */
export interface Owner {
  id: TurnId;
  wasStopped: boolean;
}

/** Sub-agents and background tasks, and the tool calls of those that outlive their turn. */
export class BackgroundWork {
  private readonly client: SessionClient;
  private readonly emit: (event: ConversationEvent) => void;
  /** Each with the turn that started it. */
  private readonly running = new Map<string, { task: Task; owner: Owner | undefined }>();
  /** The ids of the latest tasks that have ended. */
  private ended: string[] = [];
  /** The background tasks whose end has not yet started a turn, as ZCode reports each by one. */
  private unreported: Task[] = [];
  private readonly cancelled = new Set<string>();
  /** The open calls of all sub-agents, by id. */
  private readonly calls = new Map<string, Subagent>();

  constructor(client: SessionClient, emit: BackgroundWork["emit"], loaded: Task[]) {
    this.client = client;
    this.emit = emit;
    for (const task of loaded)
      if (task.status === "running") this.running.set(task.id, { task, owner: undefined });
  }

  /** The background tasks that run, oldest first. */
  get tasks(): Task[] {
    return [...this.running.values()].map(({ task }) => task).filter(({ isBackground }) => isBackground);
  }

  /** Shows a background sub-agent's call. False for any other call, which belongs to a turn. */
  takeCall(change: ToolChange): boolean {
    const agent = this.calls.get(change.id) ?? change.agent;
    if (!agent) return false;
    if (isOpen(change.status)) this.calls.set(change.id, agent);
    else this.calls.delete(change.id);
    if (agent.isBackground) this.emit({ type: "content", content: { type: "tool", change } });
    return agent.isBackground;
  }

  /** Whether events tell of this sub-agent's call, and so will tell how it ends. */
  reports(callId: string): boolean {
    return this.calls.has(callId);
  }

  /** Whether a call that waits for the user is a background sub-agent's. */
  owns({ id, agent }: ToolChange): boolean {
    const known = this.calls.get(id);
    if (known || !agent) return known?.isBackground === true;
    return this.tasks.some((task) => !task.isCommand && (!task.sessionId || runs(task, agent)));
  }

  taskChanged(report: Task, turn: Owner | undefined, isResumed = false): void {
    if (isResumed) {
      this.ended = this.ended.filter((id) => id !== report.id);
      this.unreported = this.unreported.filter(({ id }) => id !== report.id);
      this.cancelled.delete(report.id);
    }
    const known = this.running.get(report.id);
    const isOver = report.status !== "running";
    // A snapshot can be older than the event that ended the task, also if the task's start was lost.
    if (!known && this.ended.includes(report.id)) return;
    if (isOver) this.ended = [...this.ended.slice(-ENDED_KEPT), report.id];
    if (!known && isOver) return;
    const before = known?.task;
    const task: Task = {
      ...report,
      title: before?.title || report.title,
      callId: before?.callId ?? report.callId,
      sessionId: before?.sessionId ?? report.sessionId,
      isCommand: before?.isCommand || report.isCommand,
      isBackground: before?.isBackground || report.isBackground,
    };
    if (isOver) {
      this.running.delete(task.id);
      if (task.isBackground) this.unreported = [...this.unreported.slice(-ENDED_KEPT), task];
      // A task that names no session could be any sub-agent's, but not that of one which still runs.
      const stillRuns = (agent: Subagent): boolean =>
        [...this.running.values()].some((other) => other.task.sessionId && runs(other.task, agent));
      this.failCalls((agent) => task.isBackground && runs(task, agent) && !stillRuns(agent));
    } else {
      this.running.set(task.id, { task, owner: known ? known.owner : turn });
    }
    if (before?.status !== task.status || before.isBackground !== task.isBackground)
      this.emit({ type: "task", task });
    this.stopUnwanted();
  }

  /** Asks ZCode which tasks have ended, after events were lost. A prompt may be waiting for one. */
  async refresh(): Promise<void> {
    if (this.tasks.length === 0) return;
    const snapshot = await this.client.readLast(1).catch(() => undefined);
    for (const task of snapshot?.tasks ?? [])
      if (task.status !== "running") this.taskChanged(task, undefined);
  }

  turnStopped(id: TurnId): void {
    for (const entry of this.running.values())
      if (entry.owner?.id === id) entry.owner = { id, wasStopped: true };
    this.stopUnwanted();
  }

  stopSubagents(): void {
    for (const entry of this.running.values()) entry.owner = { id: entry.owner?.id ?? "", wasStopped: true };
    this.stopUnwanted();
  }

  /** Stops the sub-agents of turns that were told to stop. A command, such as a server, runs on. */
  private stopUnwanted(): void {
    for (const { task, owner } of this.running.values()) {
      if (!owner?.wasStopped || task.isCommand || !task.isBackground || this.cancelled.has(task.id)) continue;
      this.stop(task.id).catch((error: Error) => {
        if (this.client.isOpen) this.client.backend.log(`A sub-agent could not be stopped: ${error.message}`);
      });
    }
  }

  async stop(taskId: string): Promise<void> {
    this.cancelled.add(taskId);
    const { cancelled, reason } = await this.client.cancelTask(taskId);
    if (cancelled === false)
      throw new ZCodeError("busy", `ZCode did not stop the task: ${reason ?? "it gave no reason"}.`);
  }

  /** The tasks that a turn of ZCode's own reports: those that it names, or else the first in line. */
  takeReported(taskIds: string[]): (Task & { wasStopped: boolean })[] {
    const tasks = this.unreported.filter(({ id }, index) =>
      taskIds.length > 0 ? taskIds.includes(id) : index === 0,
    );
    this.unreported = this.unreported.filter((other) => !tasks.includes(other));
    return tasks.map((task) => ({ ...task, wasStopped: this.cancelled.has(task.id) }));
  }

  /** A sub-agent that its turn waited for cannot outlive that turn, whatever events were lost. */
  turnEnded(turnId: TurnId, hasSucceeded: boolean): void {
    for (const { task, owner } of [...this.running.values()]) {
      if (owner?.id !== turnId || task.isBackground) continue;
      this.taskChanged({ ...task, status: hasSucceeded ? "completed" : "cancelled" }, owner);
    }
  }

  /** Ends all work, as ZCode has unloaded the session. */
  abandon(): void {
    this.failCalls(() => true);
    for (const { task } of [...this.running.values()])
      this.taskChanged({ ...task, status: "cancelled" }, undefined);
  }

  private failCalls(isOver: (agent: Subagent) => boolean): void {
    for (const [id, agent] of this.calls) {
      if (isOver(agent)) this.takeCall({ id, status: "failed", output: NOTICES.subagentEnded() });
    }
  }
}

function runs({ sessionId, callId }: Task, agent: Subagent): boolean {
  return sessionId ? sessionId === agent.sessionId : callId === undefined || callId === agent.parentCallId;
}
