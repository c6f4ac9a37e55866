// Work beside a turn: sub-agents, and the background tasks of a script.
import { randomUUID } from "node:crypto";
import type { Model } from "../../script/model.ts";
import type { Step, SubagentStep } from "../../script/script.ts";
import { scriptedModel } from "../../script/scripted-model.ts";
import { Session } from "../state/session.ts";
import { newSessionState } from "../state/store.ts";
import type { Call, Task } from "../state/turn-state.ts";
import type { Turn, TurnOutcome } from "./running-turn.ts";

/** With no steps of its own, a turn calls the session's model. */
const modelOf = (steps?: Step[]): Model | undefined =>
  steps && scriptedModel({ formatVersion: 1, turns: [{ steps }] });

function addTask(turn: Turn, about: Pick<Task, "id" | "description" | "background" | "call">): Task {
  const task: Task = {
    ...about,
    sessionId: turn.session.id,
    turnId: turn.id,
    status: "running",
    startedAt: Date.now(),
    stop: new AbortController(),
  };
  turn.session.tasks.set(task.id, task);
  return task;
}

function endTask(session: Session, task: Task, status: Task["status"]): void {
  if (task.status !== "running") return;
  Object.assign(task, { status, endedAt: Date.now() });
  if (task.childSessionId) session.report({ type: "subagent-changed", task });
  if (task.background) session.report({ type: "task-changed", task });
}

/** The turn that ZCode starts by itself to tell the model of a task's end. */
function reportEnd({ session, runTurn }: Turn, task: Task, steps?: Step[]): void {
  const summary = task.call ? `<summary>Agent task "${task.description}" ${task.status}.</summary>` : "";
  const text = `<task-notification><task-id>${task.id}</task-id><status>${task.status}</status>${summary}</task-notification>`;
  session.host.detach(runTurn(session, { text, source: "background_task", task, model: modelOf(steps) }));
}

/** The task ends `afterMs` after the turn does. */
export function startScriptedTask(
  turn: Turn,
  { afterMs = 0, steps }: Extract<Step, { type: "background" }>,
): void {
  const { session } = turn;
  const task = addTask(turn, {
    id: `task_${randomUUID()}`,
    description: "Background task",
    background: true,
  });
  session.report({ type: "task-changed", task });
  turn.afterEnd.push(() => {
    const finish = (): void => {
      endTask(session, task, "completed");
      reportEnd(turn, task, steps);
    };
    session.host.sleep(afterMs, task.stop.signal).then(finish, () => {});
  });
}

async function work(
  { session, runTurn }: Turn,
  task: Task,
  child: Session,
  { steps }: Partial<SubagentStep>,
): Promise<TurnOutcome> {
  const outcome = await runTurn(
    child,
    { text: String(task.call?.input.prompt), model: modelOf(steps) },
    task.stop,
  );
  endTask(session, task, task.stop.signal.aborted ? "cancelled" : outcome.error ? "failed" : "completed");
  return outcome;
}

/** Resolves with the Agent call's result: at once for a sub-agent in the background, else at its end. */
export async function runSubagent(turn: Turn, call: Call, step: Partial<SubagentStep>): Promise<string> {
  const { session, signal } = turn;
  const { runtime, host } = session;
  const { workspace, mode, planEnabled, model, thoughtLevel, traceId } = session.state;
  const isForced =
    host.has("background-subagents") && runtime.setupOf(session)?.backgroundSubagents !== false;
  const id = `agent_${randomUUID()}`;
  const background = isForced || step.background === true;
  const task = addTask(turn, { id, description: String(call.input.description), background, call });
  const inherited = { mode, planEnabled, model, thoughtLevel, traceId, parentSessionId: session.id };
  const state = newSessionState(workspace, {
    ...inherited,
    sessionId: `sess_subagent_${id}`,
    sessionKind: "subagent_child",
  });
  const child = new Session(runtime, state, session.options);
  child.task = task;
  child.folder = session.folder;
  child.parent = session;
  session.children.push(child);
  task.childSessionId = child.id;
  session.report({ type: "subagent-changed", task });
  if (background) {
    // A task's end starts a turn however it came about.
    host.detach(
      work(turn, task, child, step).then(() => reportEnd(turn, task, step.steps && (step.report ?? []))),
    );
    return `Async agent launched successfully.\nagentId: ${id}`;
  }
  const stop = (): void => task.stop.abort();
  signal.addEventListener("abort", stop);
  const { turn: ended, error } = await work(turn, task, child, step);
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  if (error) throw error;
  return ended?.response ?? "";
}

export function cancelTask(session: Session, taskId: string): boolean {
  const task = session.backgroundTasks.find(({ id }) => id === taskId);
  task?.stop.abort();
  if (task) endTask(session, task, "cancelled");
  return task !== undefined;
}
