// Inputs that arrive while a turn runs.
import type { NewInput } from "../state/inputs.ts";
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

/** Gives the model the steering that waits, and says whether there was any. A stopped turn reads none. */
export function readSteering(session: Session, signal: AbortSignal): boolean {
  const guides = signal.aborted ? [] : session.queue.take(({ admitted }) => admitted === "guide");
  const inputs = guides.map((guide) => {
    const { text, inputId, intent } = guide;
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
