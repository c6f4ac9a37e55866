// Starts, queues and stops the work that v4 commands ask for.
import * as z from "zod";
import { stopLockedWork } from "../../run/chores.ts";
import { compactionTurn } from "../../run/compaction.ts";
import { applySettings, queueInput } from "../../run/steering.ts";
import { runTurn } from "../../run/turn.ts";
import type { Attachment, InputSettings, NewInput } from "../../state/inputs.ts";
import type { Session } from "../../state/session.ts";
import { routingOf, selectionOf } from "../../wire/v4/state.ts";
import type { Shapes } from "../method.ts";
import { filePartOf, manageGoal, requireModel, startCompaction } from "../turns.ts";
import { type Payload, Refusal } from "./command.ts";

export type Input = Pick<NewInput, "kind" | "text" | "inputId" | "intent">;

const QUEUED_INPUT_BYTES = 200_000;
const PREEMPTION_MS = 5000;

/** Sessions in which a command is making room for its own input, so the queue must wait. */
const reserved = new WeakSet<Session>();

export const settingsShape = ({ userMode, model }: Shapes) => ({
  modelSelection: model.optional(),
  mode: userMode.optional(),
  planEnabled: z.boolean().optional(),
});

export const attachmentsShape = ({ id, count }: Shapes) => ({
  attachments: z
    .array(z.strictObject({ ref: id, fileName: z.string(), mime: z.string(), bytes: count }))
    .optional(),
});

export const heldQueueShape = ({ id }: Shapes) => ({
  heldQueueDisposition: z.enum(["clearQueueAndSend", "keepQueueAndSend"]).optional(),
  expectedHeldQueueItemIds: z.array(id).optional(),
});

/**
 * The settings that a payload names, over those of the input that it replaces or else the session's.
 * The replaced input's plan flag counts as named, so it wins over a `mode` that came without one.
 */
export function settingsFor(
  session: Session,
  asked: Payload<typeof settingsShape>,
  replaced?: InputSettings,
): InputSettings {
  const { state } = session;
  const mode = asked.mode ?? replaced?.mode;
  return {
    modelSelection: asked.modelSelection ?? replaced?.modelSelection ?? selectionOf(session),
    mode: !mode || mode === "plan" ? state.mode : mode,
    planEnabled: asked.planEnabled ?? replaced?.planEnabled ?? (mode ? mode === "plan" : state.planEnabled),
  };
}

export function requireText(text: string, attachments: Attachment[] = []): void {
  if (!text.trim() && attachments.length === 0)
    throw new Refusal("failed", "proto.invalidPayload", "input must not be empty");
}

export function requireUsableModel(session: Session, { modelSelection: model }: InputSettings): void {
  try {
    if (session.modelUnavailable) requireModel(session);
  } catch (error) {
    throw new Refusal("failed", "restoreWarning", (error as Error).message);
  }
  if (!model) throw new Error("Session model must be provider-qualified: ");
  if (!session.runtime.providers.has(model))
    throw new Refusal(
      "failed",
      "modelUnavailable",
      `Provider Registry 中不存在 Model: ${model.providerId}/${model.modelId}`,
    );
}

/** While a queue is held, a send must say what becomes of it. */
export function settleHeldQueue(session: Session, choice: Payload<typeof heldQueueShape>): void {
  const { queue } = session;
  const { heldQueueDisposition, expectedHeldQueueItemIds: expected } = choice;
  if (routingOf(session).mode !== "choice") return;
  if (!heldQueueDisposition) {
    const message = "held queue requires heldQueueDisposition (clearQueueAndSend | keepQueueAndSend)";
    throw new Refusal("failed", "heldQueueDispositionRequired", message);
  }
  if (
    expected &&
    (expected.length !== queue.items.length || queue.items.some(({ id }) => !expected.includes(id)))
  )
    throw new Refusal(
      "failed",
      "guard.heldQueueConfirmationStale",
      "paused queue changed after send confirmation opened",
    );
  if (heldQueueDisposition === "clearQueueAndSend") queue.items = [];
}

function fileOf({ ref: localPath, fileName: filename, mime: mimeType }: Attachment) {
  const kind = /^(image|video)\//.exec(mimeType)?.[1] ?? (mimeType === "application/pdf" ? "pdf" : "file");
  return filePartOf({ kind, localPath, filename, mimeType });
}

export function startInput(session: Session, { kind, text, inputId, intent }: Input): void {
  if (intent?.settings) applySettings(session, intent.settings);
  session.options.persistence = "immediate";
  if (kind === "compact") {
    startCompaction(session, compactionTurn(text, inputId));
  } else if (kind === "sendGoalCommand") {
    manageGoal(session, { action: "set", objective: text.replace(/^\/goal\s+/, ""), inputId });
  } else {
    // The turn takes no prompt lock, so `session/stop` misses it and `session/send` is not refused.
    const files = intent?.attachments?.flatMap(fileOf);
    const outcome = runTurn(session, { text, inputId, intent, files, toolDenylist: intent?.toolDenylist });
    session.host.detach(
      outcome.then(({ result }) =>
        session.announceRelease(result === "success" ? "prompt_completed" : "prompt_failed"),
      ),
    );
  }
}

/** Starts the first input that waits, if the session is free for it. */
export function drainQueue(session: Session): void {
  const { queue, state } = session;
  const next = queue.items[0];
  const pursuesGoal = state.goal && state.goal.status !== "complete";
  if (
    !next ||
    queue.pauseReason ||
    pursuesGoal ||
    session.working ||
    !session.loaded ||
    reserved.has(session)
  )
    return;
  reserved.add(session);
  try {
    queue.items.shift();
    startInput(session, next);
  } catch {
    queue.items.unshift(next);
    queue.pauseReason = "error";
  } finally {
    reserved.delete(session);
  }
}

export const isBusy = (session: Session): boolean =>
  !!session.turn || /enqueue|guide/.test(routingOf(session).mode);

export function enqueueInput(
  session: Session,
  input: Input,
  requested: NewInput["requested"] = "queue",
): void {
  if (Buffer.byteLength(input.text) > QUEUED_INPUT_BYTES)
    throw new Refusal("failed", "proto.payloadTooLarge", "deferred input rejected: input_too_large");
  const { turn } = session;
  const steers = requested === "guide" && turn?.kind === "regular" && !turn.signal.aborted;
  const fallbackReasonCode =
    steers && input.intent?.attachments?.length ? "guide.attachmentsUnsupported" : undefined;
  session.observers.add(drainQueue);
  queueInput(session, {
    ...input,
    requested,
    admitted: steers && !fallbackReasonCode ? "guide" : "queue",
    fallbackReasonCode,
  });
}

export function stopWork(session: Session): void {
  if (session.host.faults.ignoreStop) return;
  session.turn?.stop.abort();
  stopLockedWork(session);
}

/** Stops what runs, and then acts before any input that waits. The queue is not held for this stop. */
export async function preempt<Result>(session: Session, act: () => Result): Promise<Result> {
  const { host, queue } = session;
  const { pauseReason } = queue;
  const deadline = Date.now() + PREEMPTION_MS;
  reserved.add(session);
  try {
    stopWork(session);
    while (session.working) {
      if (Date.now() > deadline) throw new Error(`v4 timed out waiting for session idle: ${session.id}`);
      await host.sleep(host.ms("lockRelease"));
    }
    queue.pauseReason = pauseReason;
    return act();
  } finally {
    reserved.delete(session);
  }
}
