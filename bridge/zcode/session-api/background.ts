import type { ConversationEvent } from "../conversation.ts";
import { isOpen, type Subagent, type ToolChange } from "../vocabulary.ts";
import type { Task } from "./events.ts";
import type { Follower } from "./follower.ts";
import type { Link } from "./link.ts";

interface RunningTask extends Task {
  /** The turn that started it. */
  owner: Follower | undefined;
}

/** The work that outlives its turn: background tasks, and the tool calls of the sub-agents among them. */
export class BackgroundWork {
  private readonly link: Link;
  private readonly emit: (event: ConversationEvent) => void;
  private readonly tasks = new Map<string, RunningTask>();
  private readonly cancelled = new Set<string>();
  /** The open calls of all sub-agents, by id. */
  private readonly calls = new Map<string, Subagent>();

  constructor(link: Link, emit: BackgroundWork["emit"]) {
    this.link = link;
    this.emit = emit;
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
    return [...this.tasks.values()].some((task) => !task.isCommand && (!task.sessionId || runs(task, agent)));
  }

  taskChanged(task: Task, turn: Follower | undefined): void {
    const known = { owner: turn, ...this.tasks.get(task.id) };
    const merged = { ...task, ...known };
    if (task.isRunning) {
      this.tasks.set(task.id, merged);
      this.stopUnwanted();
    } else {
      this.tasks.delete(task.id);
      this.failCalls((agent) => runs(merged, agent));
    }
  }

  /** Stops the sub-agents of turns that were told to stop. A command, such as a server, runs on. */
  stopUnwanted(): void {
    for (const { id, owner, isCommand } of this.tasks.values()) {
      if (!owner?.wasStopped || isCommand || this.cancelled.has(id)) continue;
      this.cancelled.add(id);
      this.link.cancelTask(id).catch((error: Error) => {
        if (this.link.isOpen) this.link.backend.log(`A sub-agent could not be stopped: ${error.message}`);
      });
    }
  }

  wasCancelled(taskId: string | undefined): boolean {
    return taskId !== undefined && this.cancelled.has(taskId);
  }

  failCalls(isOver: (agent: Subagent) => boolean = () => true): void {
    for (const [id, agent] of this.calls) {
      if (isOver(agent))
        this.takeCall({ id, status: "failed", output: "The sub-agent ended before this tool did." });
    }
  }
}

function runs({ sessionId, callId }: Task, agent: Subagent): boolean {
  return sessionId ? sessionId === agent.sessionId : callId === undefined || callId === agent.parentCallId;
}
