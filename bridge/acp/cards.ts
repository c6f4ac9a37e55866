// Turns one session's tool calls and tasks into the cards and child sessions that its client can show.

import type { ToolCall as AcpToolCall, SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";
import { isOpen, type Task, type ToolCall } from "../core/events.ts";
import { isSameAction } from "../core/tool-calls.ts";
import { DIALOGS } from "../messages/dialogs.ts";
import type { Abilities } from "./abilities.ts";
import { askedInChat, listQuestions } from "./chat-questions.ts";
import { bullets, markdown, plain } from "./markdown.ts";
import { Terminal } from "./terminal.ts";
import {
  describeCall,
  dialogNotes,
  oneLine,
  stepTitle,
  toolContent,
  unshownInput,
  withoutEscapes,
} from "./tool-calls.ts";
import { chatUpdate } from "./updates.ts";

const STEPS_SHOWN = 20;
/** A card is sent whole at each step, so its diffs are bounded. The newest are kept. */
const DIFF_CHARACTERS = 256 * 1024;

const MARKS = { pending: "◦", in_progress: "◦", completed: "✓", failed: "✗" };
const TASK_ENDS = { completed: DIALOGS.finished, failed: DIALOGS.failed, cancelled: DIALOGS.stopped };

interface Card {
  /** The session that shows it: the parent, or a sub-agent's. */
  sessionId: string;
  call: ToolCall;
  terminal?: Terminal;
  /** The background task that keeps it open after its call has returned. */
  task?: Task;
  /** Its sub-agent's latest calls, and how many came before them. */
  steps: Map<string, ToolCall>;
  earlierSteps: number;
  /** It was put to the user, and does not come from the history. */
  wasAsked?: boolean;
}

export class Cards {
  private readonly sessionId: string;
  private readonly cwd: string;
  private readonly client: Abilities;
  private readonly send: (update: SessionUpdate, sessionId: string) => void;
  /** The open cards, by call id. */
  private readonly open = new Map<string, Card>();
  /** The card that lists a sub-agent's open call, by that call's id. */
  private readonly parents = new Map<string, Card>();
  /** The child sessions that work, each with its task if that is known. */
  private readonly children = new Map<string, Task | undefined>();

  constructor(sessionId: string, cwd: string, client: Abilities, send: Cards["send"]) {
    this.sessionId = sessionId;
    this.cwd = cwd;
    this.client = client;
    this.send = send;
  }

  /** Whether the call has an open card. */
  has(callId: string): boolean {
    return this.open.has(callId);
  }

  taskOfChild(sessionId: string): Task | undefined {
    return this.children.get(sessionId);
  }

  callChanged(call: ToolCall, isNew: boolean): void {
    const isNested = isNew && call.agent && !this.childOf(call);
    const parent = isNested ? this.open.get(call.agent?.parentCallId ?? "") : this.parents.get(call.id);
    if (parent) this.listStep(parent, call);
    const card = this.open.get(call.id);
    if (isNew && !parent) this.announce(call, card);
    else if (card) this.update(card, { call });
  }

  taskChanged(task: Task): void {
    const { id, title, sessionId, callId = "", status } = task;
    if (this.client.hasSubagents && sessionId) {
      this.showChild(sessionId, task);
      return;
    }
    if (!task.isBackground) return;
    const card = this.open.get(callId) ?? this.open.get(id);
    if (card) {
      this.update(card, { task });
    } else if (status === "running") {
      const input = task.isCommand ? { command: title } : { description: title };
      const own = this.announce({ id, name: task.isCommand ? "Bash" : "Agent", input, status: "pending" });
      this.update(own, { task, call: { ...own.call, status: "completed" } });
    }
  }

  /** Where and how to ask about a call. One that was only a step gets a card of its own. */
  forDialog(call: ToolCall): { sessionId: string; toolCall: AcpToolCall; closed(): void } {
    const card = this.open.get(call.id) ?? (this.parents.has(call.id) ? this.announce(call) : undefined);
    if (card) card.wasAsked = true;
    const sessionId = card?.sessionId ?? this.sessionId;
    const toolCall = this.describe(call);
    const setState = (state: "running" | "requires_action"): void => {
      if (this.children.has(sessionId))
        this.send({ sessionUpdate: "subagent_update", sessionId, state: { state } }, this.sessionId);
    };
    setState("requires_action");
    const own = card?.terminal ? [card.terminal.content] : toolContent(call);
    const input = this.client.showsWholeDialogs ? [] : unshownInput(call);
    const content = [...dialogNotes(call, this.cwd), ...input, ...own];
    return { sessionId, toolCall: { ...toolCall, content }, closed: () => setState("running") };
  }

  /** Names the call of a dialog if others are open too. Some clients put the dialog's buttons under each. */
  nameAmongOthers(call: ToolCall): string | undefined {
    const hasOthers = [...this.open.keys()].some((id) => id !== call.id);
    return hasOthers && !this.client.showsWholeDialogs ? stepTitle(call, this.cwd) : undefined;
  }

  private describe(call: ToolCall): AcpToolCall {
    const described = describeCall(call, this.cwd);
    return this.client.showsWholeDialogs ? described : { ...described, title: oneLine(described.title) };
  }

  private childOf({ agent }: ToolCall): string | undefined {
    return this.client.hasSubagents ? agent?.sessionId : undefined;
  }

  /** A replay of the history announces an open card again, which keeps its task and steps. */
  private announce(call: ToolCall, open?: Card): Card {
    const child = this.childOf(call);
    if (child && !this.children.has(child)) this.showChild(child, undefined);
    const terminal = this.client.hasTerminals && call.name === "Bash" ? new Terminal(call.id) : undefined;
    const card: Card = Object.assign(open ?? { steps: new Map(), earlierSteps: 0 }, {
      sessionId: child ?? this.sessionId,
      call,
      terminal,
    });
    this.open.set(call.id, card);
    const opening = terminal && { content: [terminal.content], _meta: terminal.opening(call.cwd) };
    this.send({ sessionUpdate: "tool_call", ...this.describe(call), ...opening }, card.sessionId);
    return card;
  }

  private update(card: Card, change: Partial<Card>): void {
    const previous = card.call;
    const { call, task, terminal, steps } = Object.assign(card, change);
    const status = statusOf(card);
    const isDone = !isOpen(status);
    if (isDone) this.open.delete(call.id);
    // A task or a sub-agent's call can end in a later prompt, and some clients remember a card only for one.
    const mayBeForgotten = isDone && (task || call.agent);
    const revised = isSameAction(call, previous) && !mayBeForgotten ? undefined : this.describe(call);
    const isSame = !isDone && !revised && call !== previous && call.output === previous.output;
    const progress = steps.size > 0 || task ? this.progress(card) : [];
    // What a sub-agent in the background returns is only a receipt, for the model.
    const own = terminal ? [terminal.content] : task && !task.isCommand ? [] : toolContent(call);
    const questions = askedInChat(call);
    const meta = { ...terminal?.catchUp({ ...call, status }), ...(task && { zcode: { task: task.id } }) };
    this.send(
      {
        sessionUpdate: "tool_call_update",
        ...revised,
        toolCallId: call.id,
        status,
        content: isSame || (terminal && !task) ? undefined : [...progress, ...own],
        rawOutput: isOpen(call.status) || questions ? undefined : call.output && withoutEscapes(call.output),
        _meta: terminal || task ? meta : undefined,
      },
      card.sessionId,
    );
    if (questions && !card.wasAsked)
      this.send(chatUpdate("question", `\n\n${listQuestions(questions)}\n\n`), card.sessionId);
    if (call.name === "ExitPlanMode" && status === "failed" && call.output && !this.client.showsWholeDialogs)
      this.send(chatUpdate("failure", `\n\n> ${plain(call.output)}\n\n`), card.sessionId);
  }

  private listStep(parent: Card, call: ToolCall): void {
    const known = parent.steps.get(call.id);
    if (isOpen(call.status)) this.parents.set(call.id, parent);
    else this.parents.delete(call.id);
    parent.steps.set(call.id, { ...call, output: undefined });
    for (const id of [...parent.steps.keys()].slice(0, -STEPS_SHOWN)) {
      parent.steps.delete(id);
      parent.earlierSteps++;
    }
    const looksDifferent = !known || MARKS[known.status] !== MARKS[call.status] || !isSameAction(known, call);
    if (looksDifferent && this.open.has(parent.call.id)) this.update(parent, {});
  }

  private progress(card: Card): ToolCallContent[] {
    const { steps, earlierSteps, task } = card;
    const calls = [...steps.values()];
    const isOver = !isOpen(statusOf(card));
    const lines = calls.map(
      (step) =>
        `${MARKS[isOver && isOpen(step.status) ? "failed" : step.status]} ${stepTitle(step, this.cwd)}`,
    );
    let room = DIFF_CHARACTERS;
    const diffs = calls.toReversed().flatMap((step) => {
      room -= (step.diff?.oldText?.length ?? 0) + (step.diff?.newText.length ?? 0);
      return step.diff && step.status === "completed" && room >= 0 ? toolContent(step) : [];
    });
    const state = task && (task.status === "running" ? DIALOGS.inBackground() : TASK_ENDS[task.status]());
    const list = bullets([...(earlierSteps > 0 ? [DIALOGS.earlierSteps(earlierSteps)] : []), ...lines]);
    return [markdown([state, list].filter(Boolean).join("\n\n")), ...diffs.toReversed()];
  }

  private showChild(sessionId: string, task: Task | undefined): void {
    const status = task?.status ?? "running";
    const isRunning = status === "running";
    if (isRunning) this.children.set(sessionId, task);
    else this.children.delete(sessionId);
    const stopReason = status === "completed" ? "end_turn" : status === "cancelled" ? status : undefined;
    this.send(
      {
        sessionUpdate: "subagent_update",
        sessionId,
        title: task?.title,
        // ZCode can stop only a sub-agent that works in the background.
        capabilities: isRunning && task?.isBackground ? { cancel: {} } : {},
        state: isRunning ? { state: "running" } : { state: "idle", stopReason },
      },
      this.sessionId,
    );
  }
}

/** A call that has started a background task lasts as long as that task. */
function statusOf({ call, task }: Card): ToolCall["status"] {
  if (!task || call.status !== "completed") return call.status;
  return task.status === "running" ? "in_progress" : task.status === "completed" ? "completed" : "failed";
}
