import { randomUUID } from "node:crypto";
import type { Model, ModelRequest } from "../../script/model.ts";
import { ProviderFailure } from "../state/failures.ts";
import type { Session } from "../state/session.ts";
import type { Goal } from "../state/store.ts";
import { runTurn } from "./turn.ts";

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

export function changeGoal(session: Session, action: string, goal: Goal | undefined): void {
  session.state.goal = goal;
  session.save();
  session.report({ type: "goal-changed", action });
}

export function newGoal(objective: string): Goal {
  return { targetId: `target_${randomUUID()}`, objective, status: "active", createdAt: Date.now() };
}

export function describeGoal(goal: Goal | undefined): string {
  return goal ? `Goal ${goal.status}\nObjective: ${goal.objective}` : "No goal is set.";
}

/** Rounds of a hidden turn and a check of its result, during which the session looks idle but stays locked. */
export async function pursueGoal(
  session: Session,
  goal: Goal,
  stop: AbortController,
  inputId?: string,
): Promise<boolean> {
  const { host } = session;
  for (let round = 0; round <= (host.faults.unmetGoalChecks ?? 0); round++) {
    const input = { text: goal.objective, source: "goal-continuation", inputId } as const;
    if ((await runTurn(session, input, stop)).result !== "success") return false;
    await host.sleep(host.ms("goalVerification"), stop.signal).catch(() => {});
    if (stop.signal.aborted) return false;
  }
  changeGoal(session, "complete", { ...goal, status: "complete" });
  return true;
}

/** Stops what holds the prompt lock, and pauses the goal that it was working on. */
export function stopLockedWork(session: Session): void {
  const { goal } = session.state;
  session.lock?.abort();
  if (!session.lock || goal?.status !== "active") return;
  changeGoal(session, "pause", { ...goal, status: "paused" });
  session.revise("session_stop_goal_paused");
}
