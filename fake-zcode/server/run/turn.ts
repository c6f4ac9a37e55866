import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import type { Model } from "../../script/model.ts";
import type { Step } from "../../script/script.ts";
import { scriptedModel } from "../../script/scripted-model.ts";
import type { Intent } from "../state/inputs.ts";
import type { PartBody } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import { runModelStep, type Speech } from "./model-step.ts";
import { queueInput, readSteering } from "./steering.ts";
import { begin, complete, fail } from "./turn-events.ts";

export interface TurnInput {
  text: string;
  kind?: "regular" | "compact" | "rewind";
  inputId?: string;
  queryId?: string;
  intent?: Intent;
  files?: PartBody[];
  toolDenylist?: string[];
  /** Set when ZCode starts the turn by itself. */
  source?: "background_task" | "goal-continuation";
  /** Stands in for the session's model. */
  model?: Model;
  /** Replaces the conversation with the model, and gives the response. */
  work?: (turn: Turn) => Promise<string>;
}

export interface Outcome {
  result: "success" | "cancelled" | "failed";
  turn?: Turn;
  error?: Error;
}

export class Turn {
  readonly id = `turn_${randomUUID()}`;
  readonly session: Session;
  readonly input: TurnInput;
  readonly kind: string;
  readonly queryId: string;
  readonly executionId: string;
  readonly stop: AbortController;
  /** Aborts when the turn is stopped or the process ends. */
  readonly signal: AbortSignal;
  readonly pendingPermissions = new Set<{ requestId: string }>();
  readonly backgroundTasks: (() => void)[] = [];
  readonly totals = { modelRequestCount: 0, inputTokens: 0, outputTokens: 0, toolCallCount: 0 };
  speech?: Speech;
  promptId = "";
  response = "";
  #endLatency?: () => void;

  constructor(session: Session, input: TurnInput, stop: AbortController) {
    this.session = session;
    this.input = input;
    this.kind = input.kind ?? "regular";
    this.queryId = input.queryId ?? input.inputId ?? `query_${randomUUID()}`;
    this.executionId = `runtime_command_${session.projection.turnCount + 1}`;
    this.stop = stop;
    this.signal = AbortSignal.any([stop.signal, session.host.signal]);
  }

  get usage(): object {
    const { modelRequestCount, inputTokens, outputTokens } = this.totals;
    const unused = {
      cacheReadTokens: 0,
      cacheWriteTokens: 0,
      reasoningTokens: 0,
      webFetchRequests: 0,
      webSearchRequests: 0,
    };
    return {
      source: "provider",
      modelRequestCount,
      inputTokens,
      outputTokens,
      totalTokens: inputTokens + outputTokens,
      ...unused,
    };
  }

  /** The model reads the text before its next response in this turn. */
  steer(text: string, inputId?: string): { pendingInputId: string; queueLength: number } {
    return queueInput(this.session, {
      kind: "sendText",
      text,
      inputId,
      requested: "guide",
      admitted: "guide",
    });
  }

  /** The task ends `afterMs` after this turn does, and ZCode then starts a turn to report it. */
  startBackgroundTask({ afterMs = 0, steps }: Extract<Step, { type: "background" }>): void {
    const { session } = this;
    const taskId = `task_${randomUUID()}`;
    const finish = (): void => {
      session.tasks.delete(taskId);
      session.events.emit("session.updated", { taskId, status: "completed", taskKind: "subagent" });
      const model = scriptedModel({ formatVersion: 1, turns: [{ steps }] });
      const text = `<task-notification>Background task ${taskId} completed.</task-notification>`;
      session.host.detach(runTurn(session, { text, source: "background_task", model }));
    };
    session.tasks.set(taskId, () => {});
    session.emit("session.updated", { taskId, status: "running", taskKind: "subagent" });
    this.backgroundTasks.push(() => {
      if (session.loaded && session.tasks.has(taskId))
        session.tasks.set(taskId, session.host.after(afterMs, finish));
    });
  }

  /** A poll has shown the client that this turn is running. */
  noticed(): void {
    this.#endLatency?.();
  }

  /**
   * A real model is never instant, and clients that can only poll rely on seeing the turn run. So where
   * nothing is pushed, the model takes its time, but no longer than the client takes to look.
   */
  async #latency(): Promise<void> {
    const { host, runtime } = this.session;
    if (!runtime.client || host.build.methods.includes("session/subscribe")) return;
    const noticed = new AbortController();
    this.#endLatency = () => noticed.abort();
    await host.sleep(host.ms("firstToken"), AbortSignal.any([this.signal, noticed.signal])).catch(() => {});
    this.signal.throwIfAborted();
  }

  async converse(): Promise<string> {
    await this.#latency();
    for (;;) {
      const { text, calledTools } = await runModelStep(this);
      if (!readSteering(this.session, this.signal) && !calledTools) return text;
    }
  }
}

/** What comes before `turn.started`. A turn that fails here leaves no event. */
async function prepare({ session, signal }: Turn): Promise<void> {
  const { host, runtime } = session;
  await (host.has("lagging-snapshots") ? host.sleep(host.ms("snapshotLag"), signal) : nextTick());
  if (session.projection.turnCount === 0) await runtime.askPreferences(session, "user-execution", signal);
  const patience = { signal, timeoutMs: host.ms("replyLanguage") };
  await runtime.client?.consult("session/readReplyLanguage", { sessionId: session.id }, patience);
  signal.throwIfAborted();
}

async function play(turn: Turn): Promise<Outcome> {
  const { session, signal } = turn;
  const startedAt = Date.now();
  let outcome: Outcome = { result: "success", turn };
  try {
    await prepare(turn);
  } catch (error) {
    return { result: "failed", error: error as Error };
  }
  begin(turn);
  const { promptId: messageId, input } = turn;
  if (messageId) session.record({ input: { messageId, inputId: input.inputId, startedAt, ...input.intent } });
  try {
    const response = await (turn.input.work?.(turn) ?? turn.converse());
    signal.throwIfAborted();
    turn.response = response;
  } catch (error) {
    outcome = signal.aborted
      ? { result: "cancelled", turn }
      : { result: "failed", turn, error: error as Error };
  }
  session.save();
  if (messageId) session.record({ input: { messageId, endedAt: Date.now(), result: outcome.result } });
  if (outcome.result !== "success") session.queue.interrupt(outcome.error ? "error" : "stopped");
  if (outcome.error) fail(turn, outcome.error);
  else complete(turn, signal.aborted ? "cancelled" : "success", Date.now() - startedAt);
  for (const schedule of turn.backgroundTasks) schedule();
  return outcome;
}

/** Runs a turn once the session's earlier ones have ended. The outcome has no `turn` if it never started. */
export function runTurn(session: Session, input: TurnInput, stop = new AbortController()): Promise<Outcome> {
  return session.enqueue(async () => {
    if (!session.loaded) stop.abort();
    session.turn = new Turn(session, input, stop);
    const outcome = await play(session.turn);
    session.turn = undefined;
    return outcome;
  });
}
