import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import type { Interruption } from "../../script/model.ts";
import { slashCommands } from "../commands.ts";
import { describeFailure } from "../state/failures.ts";
import type { Session } from "../state/session.ts";
import { compact } from "./compaction.ts";
import { failAtOutputLimit, runModelStep } from "./model-step.ts";
import { offeredTools } from "./permissions.ts";
import { Turn, type TurnInput, type TurnOutcome } from "./running-turn.ts";
import { readSteering } from "./steering.ts";
import { generateTitle, titleFromPrompt } from "./titles.ts";
import { addPrompt, addReminder } from "./user-messages.ts";

/** How often in a row ZCode asks the model to go on after the output limit. */
const MAX_CONTINUATIONS = 3;

/** What ZCode does between a response that looks like the last and the next one. */
async function goOn(turn: Turn, step: Interruption): Promise<void> {
  const { session } = turn;
  if (step.type === "compaction") await compact(turn, step.overflow ? "reactive" : "auto", step);
  if (step.type === "output-limit") addReminder(session, "The output limit was reached. Go on from there.");
  if (step.type !== "stop-hook") return;
  const hook = { turn, runId: randomUUID(), startedAt: Date.now() };
  session.report({ type: "hook-started", ...hook });
  session.report({ type: "hook-ended", ...hook });
  addReminder(session, `Stop hook feedback: ${step.reason ?? "Go on."}`);
}

async function converse(turn: Turn): Promise<string> {
  const { session, signal } = turn;
  for (let cutInARow = 0; ; ) {
    const { text, calledTools, interruption } = await runModelStep(turn);
    cutInARow = interruption?.type === "output-limit" && !calledTools ? cutInARow + 1 : 0;
    if (cutInARow > MAX_CONTINUATIONS) failAtOutputLimit(turn);
    if (interruption) await goOn(turn, interruption);
    // A model whose window is unknown is always over it.
    else if (calledTools && session.runtime.providers.contextWindow(session.state.model) === 0)
      await compact(turn, "auto", {});
    if (!readSteering(session, signal) && !calledTools && !interruption) return text;
  }
}

/** What comes before the turn's start. A turn that fails here leaves no event. */
async function prepare({ session, signal, input }: Turn): Promise<void> {
  const { host, runtime } = session;
  await (host.has("lagging-snapshots") ? host.sleep(host.ms("snapshotLag"), signal) : nextTick());
  if (!session.task) {
    await runtime.prepareScope(session, "user-execution", signal);
    const patience = { signal, timeoutMs: host.ms("replyLanguage") };
    await runtime.client?.consult("session/readReplyLanguage", { sessionId: session.id }, patience);
  }
  const { slowTurnStartMs, failBeforeStart } = host.faults;
  if (slowTurnStartMs) await host.sleep(slowTurnStartMs, signal);
  signal.throwIfAborted();
  if (failBeforeStart && input.text.includes(failBeforeStart)) throw new Error("The turn could not start.");
  const name = /^\s*\/(\S+)/.exec(input.text)?.[1];
  if (name && !input.work && host.has("unknown-commands-fail")) {
    const commands = slashCommands(host.home, session.state.workspace.workspacePath);
    if (!commands.some((command) => command.name === name)) throw new Error(`Unknown command: /${name}`);
  }
}

function begin(turn: Turn): void {
  const { session, input, startedAt } = turn;
  const { state, projection } = session;
  if (!input.work) {
    turn.promptId = addPrompt(session, input, offeredTools(turn));
    if (!state.title) {
      titleFromPrompt(turn);
      turn.afterEnd.push(() => generateTitle(turn));
    }
  }
  session.save();
  projection.turnCount++;
  Object.assign(projection, {
    status: "running",
    mode: session.mode,
    currentTurnId: turn.id,
    lastError: undefined,
  });
  session.report({ type: "turn-started", turn });
  const { promptId: messageId } = turn;
  if (messageId) session.record({ input: { messageId, inputId: input.inputId, startedAt, ...input.intent } });
}

function end(turn: Turn, { result, error }: TurnOutcome): void {
  const { session, promptId: messageId, totals } = turn;
  const { projection, host } = session;
  session.save();
  if (messageId) session.record({ input: { messageId, endedAt: Date.now(), result } });
  if (result !== "success") session.queue.interrupt(error ? "error" : "stopped");
  else projection.totalTokenCount += totals.inputTokens + totals.outputTokens;
  const leavesTrace = error && !host.has("failures-leave-no-trace");
  projection.status = leavesTrace ? "error" : "idle";
  if (leavesTrace) projection.lastError = describeFailure(session, error);
  if (error) session.report({ type: "turn-failed", turn, error });
  else session.report({ type: "turn-ended", turn, result: result === "success" ? result : "cancelled" });
  for (const action of turn.afterEnd) action();
}

async function play(turn: Turn): Promise<TurnOutcome> {
  const { signal, input } = turn;
  let outcome: TurnOutcome = { result: "success", turn };
  try {
    await prepare(turn);
  } catch (error) {
    return { result: "failed", error: error as Error };
  }
  begin(turn);
  try {
    const response = await (input.work ?? converse)(turn);
    signal.throwIfAborted();
    turn.response = response;
  } catch (error) {
    outcome = signal.aborted
      ? { result: "cancelled", turn }
      : { result: "failed", turn, error: error as Error };
  }
  end(turn, outcome);
  return outcome;
}

/** Runs a turn once the session's earlier ones have ended. The outcome has no `turn` if it never started. */
export function runTurn(
  session: Session,
  input: TurnInput,
  stop = new AbortController(),
): Promise<TurnOutcome> {
  return session.enqueue(async () => {
    if (!session.loaded) stop.abort();
    const turn = new Turn(session, input, stop, runTurn);
    session.turn = turn;
    const outcome = await play(turn);
    session.turn = undefined;
    return outcome;
  });
}
