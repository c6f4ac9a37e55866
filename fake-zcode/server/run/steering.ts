// Inputs that arrive while a turn runs.
import type { NewInput } from "../state/inputs.ts";
import type { Session } from "../state/session.ts";
import { addUserMessage } from "./turn-events.ts";

const PREVIEW_LENGTH = 200;

export function queueInput(
  session: Session,
  input: NewInput,
): { pendingInputId: string; queueLength: number } {
  const { queue, turn } = session;
  const { id, text, inputId, admitted } = queue.add(input);
  const queued = { pendingInputId: id, queueLength: queue.items.length };
  const about = {
    input: text,
    inputPreview: text.slice(0, PREVIEW_LENGTH),
    inputSize: Buffer.byteLength(text),
  };
  session.emit("turn.steerQueued", {
    inputId,
    ...queued,
    ...about,
    delivery: admitted,
    targetTurnId: turn?.id,
  });
  return queued;
}

/** Gives the model the steering that waits, and says whether there was any. A stopped turn reads none. */
export function readSteering(session: Session, signal: AbortSignal): boolean {
  const guides = signal.aborted ? [] : session.queue.take(({ admitted }) => admitted === "guide");
  if (guides.length === 0) return false;
  const drainedInputs = guides.map(({ id, kind, text, inputId, intent, admissionSeq, admittedAt }, index) => {
    const { messageId } = addUserMessage(session, { text }).info;
    session.conversation.splice(-1, 1, { role: "user", text, steering: true });
    session.record({ input: { messageId, inputId, guided: true, ...intent } });
    const admission = { admissionSeq, admittedAt, queueItemId: id, queuePosition: index };
    const delivery = { requestedDelivery: "guide", admittedDelivery: "guide" };
    const command = { kind, text, clientId: intent?.clientId, sourceCommandId: inputId, ...intent?.settings };
    const shown = intent && { ...command, ...admission, ...delivery };
    return { pendingInputId: id, messageId, text, delivery: "guide", intent: shown };
  });
  session.emit("turn.steerDrained", {
    pendingInputIds: guides.map(({ id }) => id),
    injectedMessageIds: drainedInputs.map(({ messageId }) => messageId),
    drainedInputs,
    targetTurnId: session.turn?.id,
  });
  return true;
}
