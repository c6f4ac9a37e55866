import * as z from "zod";
import { stopLockedWork } from "../run/chores.ts";
import { runTurn } from "../run/turn.ts";
import type { Session } from "../state/session.ts";
import type { Method } from "./method.ts";
import { requireModel, startPrompt, steerableTurn } from "./turns.ts";

const INVALID = { status: "rejected", reasonCode: "proto.invalidPayload" };

const commandSchema = z.lazy(() => {
  const envelope = {
    commandId: z.string(),
    clientId: z.string(),
    sessionId: z.string().nullable(),
    issuedAt: z.number(),
  };
  const command = <Type extends string, Shape extends z.ZodRawShape>(type: Type, payload: Shape) =>
    z.object({ ...envelope, type: z.literal(type), payload: z.object(payload) });
  return z.discriminatedUnion("type", [
    command("stop", { expectedForegroundExecutionId: z.string().min(1).optional() }),
    command("sendText", {
      text: z.string(),
      requestedDelivery: z.enum(["startNow", "queue", "guide"]).optional(),
    }),
  ]);
});

function stopEverything(session: Session): void {
  if (session.host.faults.ignoreStop) return;
  session.turn?.stop.abort();
  stopLockedWork(session);
}

function decide(
  session: Session,
  { type, payload, commandId: inputId }: z.infer<typeof commandSchema>,
): object {
  if (type === "stop") {
    const expected = payload.expectedForegroundExecutionId;
    if (expected && expected !== session.turn?.executionId)
      return { status: "noop", reasonCode: "guard.stopTargetChanged" };
    stopEverything(session);
    return { status: "accepted" };
  }
  const { text, requestedDelivery } = payload;
  if (!text.trim()) return { ...INVALID, message: "input must not be empty" };
  const steered = requestedDelivery === "guide" ? steerableTurn(session) : undefined;
  const idle = !session.turn && !session.lock;
  requireModel(session);
  if (requestedDelivery === "startNow") stopEverything(session);
  if (steered) steered.steer(text, inputId);
  else if (idle) startPrompt(session, { text, inputId });
  else session.host.detach(runTurn(session, { text, inputId }));
  // ZCode acknowledges steering as `queue`.
  const delivery = idle || requestedDelivery === "startNow" ? "startNow" : "queue";
  return { status: "accepted", result: { type: "inputAccepted", delivery, inputId } };
}

/** The two commands that stand in for removed or broken methods. A refusal is a result, not an error. */
export const v4Command: Method = ({ runtime, commands }, _name, params) => {
  const { data: command, error } = commandSchema.safeParse(params, { jitless: true });
  if (error) {
    const commandId = String(Object(params).commandId ?? "");
    return { commandId, revisionAtDecision: 0, ...INVALID, message: error.message };
  }
  const { commandId } = command;
  const key = `${command.sessionId} ${commandId}`;
  if (commands.has(key)) return { ...commands.get(key), status: "duplicate" };
  const session = runtime.sessions.get(command.sessionId ?? "");
  const header = { commandId, revisionAtDecision: session?.revision ?? 0 };
  if (!session) return { ...header, status: "rejected", reasonCode: "proto.sessionNotFound" };
  try {
    commands.set(key, { ...header, ...decide(session.touch(), command) });
  } catch (cause) {
    return {
      ...header,
      status: "failed",
      reasonCode: "fault.command.inputRejected",
      message: (cause as Error).message,
    };
  }
  return commands.get(key);
};
