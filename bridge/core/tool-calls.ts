import { rows, text } from "../wire/json.ts";
import type { ToolChange } from "../zcode/conversation.ts";
import { finishedDiff, previewDiff, statedDiff } from "./diffs.ts";
import type { SessionEvent, Todo, ToolCall } from "./events.ts";
import type { Redactor } from "./redact.ts";

/** Where a session's events go, and what is needed to make them. */
export interface Display {
  cwd: string;
  redactor: Redactor;
  emit(event: SessionEvent): void;
}

/** Todos have no event of their own: they are this tool's input. */
const TODO_TOOL = "TodoWrite";

/** Builds whole tool calls from their changes. Each is announced once, moves only forward, and ends once. */
export class ToolCalls {
  private readonly display: Display;
  /** False for history, whose files have changed since. */
  private readonly isLive: boolean;
  private readonly open = new Map<string, ToolCall>();
  private readonly ended = new Set<string>();

  constructor(display: Display, time: "live" | "history") {
    this.display = display;
    this.isLive = time === "live";
  }

  get hasOpen(): boolean {
    return this.open.size > 0;
  }

  /** Announces a call that waits for the user, and returns it as they should judge it. */
  hold(change: ToolChange): ToolCall {
    this.update(change, true);
    return this.open.get(change.id) ?? describe(change);
  }

  failOpen(reason = "The turn ended before this tool did."): void {
    for (const id of this.open.keys()) this.update({ id, status: "failed", output: reason });
  }

  update(change: ToolChange, isHeld = false): void {
    if (this.ended.has(change.id)) return;
    const previous = this.open.get(change.id);
    if (!previous && change.name === TODO_TOOL) {
      if (!change.input) return;
      this.ended.add(change.id);
      // A sub-agent's list is its own, and no plan of the session.
      if (!change.agent)
        this.display.emit({ type: "todos", todos: rows(change.input.todos).map(decodeTodo) });
      return;
    }
    const before = previous ?? this.announce(change, isHeld);
    const call: ToolCall = {
      ...before,
      status: change.status === "pending" ? before.status : change.status,
      output: change.output === undefined ? before.output : this.display.redactor.known(change.output),
      exitCode: change.exitCode,
      isDenied: change.isDenied,
    };
    if (call.diff && isHeld && previous) call.diff = this.preview(call, true);
    if (call.diff && change.hunks && (this.isLive || call.name === "Write")) {
      call.diff = finishedDiff(call, call.diff, change.hunks);
    }
    if (call.diff && change.createdFile && call.diff.oldText === undefined)
      call.diff = { ...call.diff, oldText: null };
    if (call.status === "completed" || call.status === "failed") {
      this.open.delete(call.id);
      this.ended.add(call.id);
    } else {
      this.open.set(call.id, call);
    }
    if (call.status !== before.status || call.output !== before.output) {
      this.display.emit({ type: "tool", call, previous: before });
    }
  }

  private announce(change: ToolChange, isHeld: boolean): ToolCall {
    const call = describe(change);
    const fileCanTell = change.status === "pending" || call.name === "Edit";
    call.diff = this.isLive && fileCanTell ? this.preview(call, isHeld) : statedDiff(call, this.display.cwd);
    this.display.emit({ type: "tool", call });
    return call;
  }

  private preview(call: ToolCall, isHeld: boolean): ToolCall["diff"] {
    const stated = statedDiff(call, this.display.cwd);
    return stated && previewDiff(call, stated, isHeld);
  }
}

function describe({ id, name = "Tool", input = {}, agent }: ToolChange): ToolCall {
  return { id, name, input, agent, status: "pending" };
}

function decodeTodo({ content, status, priority }: Record<string, unknown>): Todo {
  return {
    content: text(content) ?? "",
    status: status === "in_progress" || status === "completed" ? status : "pending",
    priority: priority === "high" || priority === "low" ? priority : "medium",
  };
}
