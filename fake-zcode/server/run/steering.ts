// Inputs that arrive while a turn runs.
import type { InputSettings, NewInput } from "../state/inputs.ts";
import type { Session } from "../state/session.ts";
import { addUserMessage } from "./user-messages.ts";

export function queueInput(
  session: Session,
  newInput: NewInput,
  id?: string,
): { pendingInputId: string; queueLength: number } {
  const input = session.queue.add(newInput, id);
  session.report({ type: "input-queued", input });
  return { pendingInputId: input.id, queueLength: session.queue.items.length };
}

/** Gives the session the settings that an input had when it was admitted, whatever was chosen since. */
export function applySettings(session: Session, { mode, planEnabled, modelSelection }: InputSettings): void {
  const { state } = session;
  const isSelected =
    modelSelection?.providerId === state.model?.providerId &&
    modelSelection?.modelId === state.model?.modelId &&
    (modelSelection?.options?.reasoningLevel ?? state.thoughtLevel) === state.thoughtLevel;
  if (modelSelection && !isSelected) session.switchModel(modelSelection);
  if (mode === state.mode && planEnabled === state.planEnabled) return;
  state.mode = mode;
  session.setMode(planEnabled ? "plan" : mode, "command");
}

/** Gives the model the steering that waits, and says whether there was any. A stopped turn reads none. */
export function readSteering(session: Session, signal: AbortSignal): boolean {
  const guides = signal.aborted ? [] : session.queue.take(({ admitted }) => admitted === "guide");
  const inputs = guides.map((guide) => {
    const { text, inputId, intent } = guide;
    if (intent?.settings) applySettings(session, intent.settings);
    const { messageId } = addUserMessage(session, { text }).info;
    session.conversation.splice(-1, 1, { role: "user", text, steering: true });
    session.record({ input: { messageId, inputId, guided: true, ...intent } });
    return { ...guide, messageId };
  });
  if (inputs.length > 0) session.report({ type: "inputs-drained", inputs });
  return inputs.length > 0;
}

/** Queues text that the model reads before its next response in the running turn. */
export function steer(session: Session, text: string, inputId?: string): ReturnType<typeof queueInput> {
  return queueInput(session, { kind: "sendText", text, inputId, requested: "guide", admitted: "guide" });
}
