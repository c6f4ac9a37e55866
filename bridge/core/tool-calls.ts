import { isDeepStrictEqual } from "node:util";
import { NOTICES } from "../messages/notices.ts";
import { rows, text } from "../wire/json.ts";
import type { ToolChange } from "../zcode/conversation.ts";
import { finishedDiff, previewDiff, statedDiff, targetOf } from "./diffs.ts";
import type { SessionEvent, Todo, ToolCall } from "./events.ts";
import type { Redactor } from "./redact.ts";

/** Where a session's events go, and what is needed to make them. */
export interface Display {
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

  /** Shows a call that waits for the user as its request has it, and returns what they should judge. */
  hold(request: ToolChange): ToolCall {
    const known = this.open.get(request.id);
    // A running MCP tool can ask a question of its own, under its call's id.
    if (known?.status === "in_progress" && known.name !== (request.name ?? known.name))
      return describe(request);
    this.update(request, true);
    return this.open.get(request.id) ?? this.withDiff(describe(request), request, true);
  }

  failOpen(reason = NOTICES.toolUnfinished()): void {
    for (const { id, cwd } of this.open.values()) this.update({ id, cwd, status: "failed", output: reason });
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
      ...(previous ? this.revise(previous, change, isHeld) : before),
      status: change.status === "pending" ? before.status : change.status,
      output: change.output === undefined ? before.output : this.display.redactor.known(change.output),
      exitCode: change.exitCode,
      isDenied: change.isDenied,
    };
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
    if (call.status !== before.status || call.output !== before.output || !isSameAction(call, before)) {
      this.display.emit({ type: "tool", call, previous: before });
    }
  }

  private announce(change: ToolChange, isHeld: boolean): ToolCall {
    const call = this.withDiff(describe(change), change, isHeld);
    this.display.emit({ type: "tool", call });
    return call;
  }

  /**
   * Only a request says what will run: after a hook has replaced the input, events still have the model's.
   * An event can only tell that the folder is no longer known.
   */
  private revise(call: ToolCall, change: ToolChange, isHeld: boolean): ToolCall {
    const { name = call.name, input = call.input, cwd } = change;
    if (isHeld) return this.withDiff({ ...call, name, input, cwd }, change, true);
    if (cwd !== undefined) return call;
    const unplaced = { ...call, cwd };
    return targetOf(unplaced) ? call : { ...unplaced, diff: undefined };
  }

  private withDiff(call: ToolCall, { status }: ToolChange, isHeld: boolean): ToolCall {
    const stated = statedDiff(call);
    const fileCanTell = this.isLive && (status === "pending" || call.name === "Edit");
    return { ...call, diff: stated && fileCanTell ? previewDiff(call, stated, isHeld) : stated };
  }
}

/** Whether two states of a call do the same thing to the same file. */
export function isSameAction(one: ToolCall, other: ToolCall): boolean {
  return (
    one.name === other.name && isDeepStrictEqual(one.input, other.input) && targetOf(one) === targetOf(other)
  );
}

function describe({ id, name = "Tool", input = {}, cwd, agent }: ToolChange): ToolCall {
  return { id, name, input, cwd, agent, status: "pending" };
}

function decodeTodo({ content, status, priority }: Record<string, unknown>): Todo {
  return {
    content: text(content) ?? "",
    status: status === "in_progress" || status === "completed" ? status : "pending",
    priority: priority === "high" || priority === "low" ? priority : "medium",
  };
}
