import { rows, text } from "../wire/json.ts";
import type { Message, Snapshot } from "../zcode/snapshot.ts";
import type { Content, ToolChange } from "../zcode/vocabulary.ts";
import { finishedDiff, previewDiff, statedDiff } from "./diffs.ts";
import type { SessionEvent, Todo, ToolCall } from "./events.ts";
import type { Redactor } from "./redact.ts";

export interface Stage {
  cwd: string;
  redactor: Redactor;
  emit(event: SessionEvent): void;
  /** Keeps later events back until the adapter has sent the reply that is now due. */
  holdForReply(): void;
}

/** Todos have no event of their own: they are this tool's input. */
const TODO_TOOL = "TodoWrite";

/**
 * What the client has been shown of one turn. Events and snapshots both pass through it, so either
 * can take over from the other without losing or repeating anything. It keeps counts, not text.
 */
export class TurnView {
  private readonly stage: Stage;
  /** False for history, whose files have changed since. */
  private readonly isLive: boolean;
  private readonly shown = { text: 0, thought: 0 };
  private readonly openCalls = new Map<string, ToolCall>();
  private readonly closedCalls = new Set<string>();

  constructor(stage: Stage, isLive: boolean) {
    this.stage = stage;
    this.isLive = isLive;
  }

  get hasText(): boolean {
    return this.shown.text > 0;
  }

  get isEmpty(): boolean {
    return this.shown.text + this.shown.thought + this.openCalls.size + this.closedCalls.size === 0;
  }

  get hasOpenCalls(): boolean {
    return this.openCalls.size > 0;
  }

  show(content: Content): void {
    if (content.type === "tool") {
      this.change(content.change);
    } else if (content.text) {
      this.shown[content.type] += content.text.length;
      this.stage.emit(content);
    }
  }

  /** Shows whatever the turn's messages hold beyond what was shown. */
  catchUp(messages: Message[]): void {
    const passed = { text: 0, thought: 0 };
    for (const message of messages) {
      if (message.role !== "assistant") continue;
      for (const content of message.content) {
        if (content.type === "tool") {
          // A stored call has no input while the model is still writing it.
          const { status, input = {} } = content.change;
          if (status !== "pending" || Object.keys(input).length > 0) this.show(content);
          continue;
        }
        const alreadyShown = this.shown[content.type] - passed[content.type];
        passed[content.type] += content.text.length;
        this.show({ ...content, text: content.text.slice(alreadyShown) });
      }
    }
  }

  /** Announces a call that waits for the user, and returns it as they should judge it. */
  hold(change: ToolChange): ToolCall {
    this.change(change, true);
    return this.openCalls.get(change.id) ?? describe(change);
  }

  failOpenCalls(reason: string): void {
    for (const id of this.openCalls.keys()) this.change({ id, status: "failed", output: reason });
  }

  private change(change: ToolChange, isHeld = false): void {
    if (this.closedCalls.has(change.id)) return;
    const previous = this.openCalls.get(change.id);
    if (!previous && change.name === TODO_TOOL) {
      if (!change.input) return;
      this.closedCalls.add(change.id);
      this.stage.emit({ type: "todos", todos: rows(change.input.todos).map(decodeTodo) });
      return;
    }
    const before = previous ?? this.announce(change, isHeld);
    const call: ToolCall = {
      ...before,
      status: change.status === "pending" ? before.status : change.status,
      output: change.output === undefined ? before.output : this.stage.redactor.known(change.output),
    };
    if (call.diff && isHeld && previous) call.diff = this.preview(call, true);
    if (call.diff && change.hunks && (this.isLive || call.name === "Write")) {
      call.diff = finishedDiff(call, call.diff, change.hunks);
    }
    if (call.status === "completed" || call.status === "failed") {
      this.openCalls.delete(call.id);
      this.closedCalls.add(call.id);
    } else {
      this.openCalls.set(call.id, call);
    }
    if (call.status !== before.status || call.output !== before.output) {
      this.stage.emit({ type: "tool", call, previous: before });
    }
  }

  private announce(change: ToolChange, isHeld: boolean): ToolCall {
    const call = describe(change);
    call.diff =
      this.isLive && change.status === "pending"
        ? this.preview(call, isHeld)
        : statedDiff(call, this.stage.cwd);
    this.stage.emit({ type: "tool", call });
    return call;
  }

  private preview(call: ToolCall, isHeld: boolean): ToolCall["diff"] {
    const stated = statedDiff(call, this.stage.cwd);
    return stated && previewDiff(call, stated, isHeld);
  }
}

/** Shows a stored conversation again, without what only the model was meant to see. */
export function replay({ messages, busy }: Snapshot, stage: Stage): void {
  const view = new TurnView(stage, false);
  for (const { id, role, content, files } of messages) {
    if (role === "assistant") {
      for (const piece of content) view.show(piece);
      // The turn that still runs will tell how its calls end.
      if (!busy || id !== messages.at(-1)?.id) view.failOpenCalls("The turn ended before this tool did.");
      continue;
    }
    const words = content.flatMap((piece) => (piece.type === "text" ? piece.text : []));
    const said = [...words, ...files.map((name) => `[${name}]`)].join("\n");
    if (said) stage.emit({ type: "user", text: said, messageId: id });
  }
}

function describe({ id, name = "Tool", input = {} }: ToolChange): ToolCall {
  return { id, name, input, status: "pending" };
}

function decodeTodo({ content, status, priority }: Record<string, unknown>): Todo {
  return {
    content: text(content) ?? "",
    status: status === "in_progress" || status === "completed" ? status : "pending",
    priority: priority === "high" || priority === "low" ? priority : "medium",
  };
}
