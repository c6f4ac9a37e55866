import { randomUUID } from "node:crypto";
import type { Model, ModelRequest } from "../../script/model.ts";
import { addPart } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { Goal } from "../state/store.ts";
import { targetOf } from "../wire/session-api/snapshot.ts";
import { ProviderFailure } from "./failures.ts";
import { runTurn, type TurnInput } from "./turn.ts";

/** A model call outside a turn's conversation, of which only the text counts. */
export async function generateText(
  model: Model,
  prompt: string,
  request: Pick<ModelRequest, "source" | "signal">,
): Promise<string> {
  let text = "";
  for await (const event of model.respond({
    ...request,
    messages: [{ role: "user", text: prompt }],
    tools: [],
  })) {
    if (event.type === "error") throw new ProviderFailure(event);
    if (event.type === "text") text += event.delta;
  }
  return text;
}

/** The turn that replaces the conversation by a summary. */
export function compaction(command: string, inputId?: string): TurnInput {
  return {
    text: command,
    kind: "compact",
    inputId,
    async work({ session, signal }): Promise<string> {
      const { host, runtime, state } = session;
      const summary = await generateText(runtime.model(state.model), command, { source: "compact", signal });
      await host.sleep(host.ms("compaction"), signal);
      const message = session.openMessage("user", { synthetic: true, visibility: "model-only" });
      addPart(message, { type: "compaction", auto: false });
      addPart(message, { type: "text", text: summary, synthetic: true });
      session.record({ message });
      state.contextUsed = Math.min(state.contextUsed, Math.ceil(summary.length / 4));
      return "";
    },
  };
}

export function changeGoal(session: Session, action: string, goal: Goal | undefined): void {
  session.state.goal = goal;
  session.save();
  session.emit("session.updated", { action, target: targetOf(session.state) });
}

export function newGoal(objective: string): Goal {
  return { targetId: `target_${randomUUID()}`, objective, status: "active", createdAt: Date.now() };
}

export function describeGoal(goal: Goal | undefined): string {
  return goal ? `Goal ${goal.status}\nObjective: ${goal.objective}` : "No goal is set.";
}

/** A hidden turn, then a check of its result, during which the session looks idle but stays locked. */
export async function pursueGoal(
  session: Session,
  goal: Goal,
  stop: AbortController,
  inputId?: string,
): Promise<boolean> {
  const { result } = await runTurn(
    session,
    { text: goal.objective, source: "goal-continuation", inputId },
    stop,
  );
  if (result !== "success") return false;
  await session.host.sleep(session.host.ms("goalVerification"), stop.signal).catch(() => {});
  if (!stop.signal.aborted) changeGoal(session, "complete", { ...goal, status: "complete" });
  return !stop.signal.aborted;
}

/** Stops what holds the prompt lock, and pauses the goal that it was working on. */
export function stopLockedWork(session: Session): void {
  const { goal } = session.state;
  session.lock?.abort();
  if (!session.lock || goal?.status !== "active") return;
  changeGoal(session, "pause", { ...goal, status: "paused" });
  session.announce("session_stop_goal_paused");
}
