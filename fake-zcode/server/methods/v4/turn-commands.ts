import * as z from "zod";
import type { QueuedInput } from "../../state/inputs.ts";
import type { Session } from "../../state/session.ts";
import { routingOf } from "../../wire/v4/state.ts";
import type { Shapes } from "../method.ts";
import { manageGoal } from "../turns.ts";
import { type Command, command, type Payload, Refusal, type Sender } from "./command.ts";
import {
  attachmentsShape,
  drainQueue,
  enqueueInput,
  heldQueueShape,
  type Input,
  isBusy,
  preempt,
  requireText,
  requireUsableModel,
  settingsFor,
  settingsShape,
  settleHeldQueue,
  startInput,
  stopWork,
} from "./inputs.ts";

export const textShape = (shapes: Shapes) => ({
  text: z.string(),
  ...attachmentsShape(shapes),
  ...settingsShape(shapes),
});

const sendShape = (shapes: Shapes) => ({
  ...textShape(shapes),
  ...heldQueueShape(shapes),
  requestedDelivery: z.enum(["startNow", "queue", "guide"]).optional(),
  toolDisallowlist: shapes.tools,
});

const itemShape = () => ({ queueItemId: z.string() });

export async function sendText(
  session: Session,
  payload: Payload<typeof sendShape>,
  { commandId: inputId, clientId }: Sender,
) {
  const { text, attachments, toolDisallowlist: toolDenylist } = payload;
  requireText(text, attachments);
  const settings = settingsFor(session, payload);
  const input: Input = {
    kind: "sendText",
    text,
    inputId,
    intent: { clientId, attachments, toolDenylist, settings },
  };
  const named = session.host.has("v4-delivery-by-mode-only") ? undefined : payload.requestedDelivery;
  settleHeldQueue(session, payload);
  requireUsableModel(session, settings);
  if (!isBusy(session)) await session.runtime.askPreferences(session, "user-execution");
  const waits = named !== "startNow" && isBusy(session);
  if (waits) enqueueInput(session, input, named ?? session.queue.followupMode);
  else if (named === "startNow") await preempt(session, () => startInput(session, input));
  else startInput(session, input);
  // Steering too is acknowledged as `queue`.
  return { delivery: waits ? "queue" : "startNow", inputId };
}

function itemOf({ queue }: Session, queueItemId: string): QueuedInput {
  const item = queue.items.find(({ id }) => id === queueItemId);
  if (item) return item;
  throw new Refusal("noop", "queue.itemMissing");
}

/** Sending, stopping, and managing what waits. */
export const TURN_COMMANDS: Record<string, Command> = {
  sendText: command({}, sendShape, async (session, payload, sender) => {
    const accepted = await sendText(session, payload, sender);
    return session.host.has("v4-delivery-by-mode-only") ? undefined : { type: "inputAccepted", ...accepted };
  }),

  stop: command(
    {},
    () => ({ expectedForegroundExecutionId: z.string().min(1).optional() }),
    (session, { expectedForegroundExecutionId: expected }) => {
      const { turn, host, messages } = session;
      if (expected && expected !== turn?.executionId) throw new Refusal("noop", "guard.stopTargetChanged");
      const speaking = turn?.speech && messages.at(-1)?.parts.at(-1) === turn.speech.part;
      if (speaking && host.has("v4-stop-in-text-sends-no-end")) session.events.faults.add("lose-turn-end");
      stopWork(session);
    },
  ),

  compact: command(
    {},
    ({ model }) => ({ modelSelection: model.optional() }),
    (session, payload, { commandId: inputId, clientId }) => {
      if (session.turn?.kind === "compact" || session.queue.items.some(({ kind }) => kind === "compact"))
        throw new Refusal("failed", "compactOperationLock", "Compact is already running or queued");
      requireUsableModel(session, settingsFor(session, payload));
      const waits = session.working || routingOf(session).mode !== "startNow";
      (waits ? enqueueInput : startInput)(session, {
        kind: "compact",
        text: "/compact",
        inputId,
        intent: { clientId },
      });
    },
  ),

  sendGoalCommand: command(
    {},
    (shapes) => ({
      text: z.string(),
      displayText: z.string().optional(),
      ...settingsShape(shapes),
      ...heldQueueShape(shapes),
    }),
    (session, payload, { commandId: inputId, clientId }) => {
      const objective = payload.text.trim();
      const settings = settingsFor(session, payload);
      if (!objective) throw new Refusal("failed", "emptyObjective", "Usage: /goal <objective>");
      if (settings.planEnabled)
        throw new Refusal(
          "failed",
          "guard.planGoalMutuallyExclusive",
          "Plan and Goal cannot be active at the same time.",
        );
      requireUsableModel(session, settings);
      settleHeldQueue(session, payload);
      const input: Input = {
        kind: "sendGoalCommand",
        text: `/goal ${objective}`,
        inputId,
        intent: { clientId, settings },
      };
      (session.working ? enqueueInput : startInput)(session, input);
    },
  ),

  pauseGoal: command(
    { revised: true },
    () => ({}),
    (session) => {
      if (session.state.goal?.status === "active") manageGoal(session, { action: "pause" });
    },
  ),

  resumeGoal: command(
    { revised: true },
    () => ({}),
    (session, _payload, { commandId: inputId }) => {
      if (session.lock)
        throw new Refusal("failed", "activeTurn", "Cannot manage goals while a prompt is running");
      manageGoal(session, { action: "resume", inputId });
    },
  ),

  deleteQueueItem: command({ revised: true }, itemShape, (session, { queueItemId }) => {
    const item = itemOf(session, queueItemId);
    session.queue.take((candidate) => candidate === item);
  }),

  editQueueItem: command(
    {},
    (shapes) => ({
      ...itemShape(),
      newText: z.string(),
      ...attachmentsShape(shapes),
      ...settingsShape(shapes),
    }),
    (session, payload) => {
      const item = itemOf(session, payload.queueItemId);
      if (item.kind === "compact")
        throw new Refusal(
          "failed",
          "guard.queueItemNotEditable",
          `v4 queue item is not editable: ${item.id}`,
        );
      const { attachments = item.intent?.attachments } = payload;
      item.text = payload.newText;
      item.intent = {
        ...item.intent,
        attachments,
        settings: settingsFor(session, payload, item.intent?.settings),
      };
    },
  ),

  reorderQueueItem: command(
    { revised: true },
    () => ({ ...itemShape(), beforeQueueItemId: z.string().nullable() }),
    ({ queue }, { queueItemId, beforeQueueItemId }) => {
      const moved = queue.take(({ id }) => id === queueItemId);
      const place = queue.items.findIndex(({ id }) => id === beforeQueueItemId);
      queue.items.splice(place < 0 ? queue.items.length : place, 0, ...moved);
    },
  ),

  sendQueuedNow: command({ revised: true }, itemShape, async (session, { queueItemId }) => {
    const item = session.queue.items.find(({ id }) => id === queueItemId);
    if (!item) throw new Error(`v4 sendQueuedNow queue item text unavailable: ${queueItemId}`);
    await preempt(session, () => {
      startInput(session, item);
      session.queue.take((candidate) => candidate === item);
    });
  }),

  setAutoDrain: command(
    { revised: true },
    () => ({ autoDrain: z.boolean() }),
    (session, { autoDrain }) => {
      session.queue.pauseReason = autoDrain ? undefined : "manual";
      session.observers.add(drainQueue);
    },
  ),

  setFollowupMode: command(
    { revised: true },
    () => ({ mode: z.enum(["queue", "guide"]) }),
    ({ queue }, { mode }) => {
      queue.followupMode = mode;
    },
  ),
};
