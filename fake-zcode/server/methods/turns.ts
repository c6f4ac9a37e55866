import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { setImmediate as nextTick } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { RpcError } from "../errors.ts";
import { changeGoal, describeGoal, newGoal, pursueGoal, stopLockedWork } from "../run/chores.ts";
import { compactionTurn } from "../run/compaction.ts";
import { typedRewind } from "../run/file-rewind.ts";
import type { TurnInput } from "../run/running-turn.ts";
import { queueInput, steer } from "../run/steering.ts";
import { cancelTask } from "../run/tasks.ts";
import { runTurn } from "../run/turn.ts";
import type { PartBody } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { TurnState } from "../state/turn-state.ts";
import { snapshotOf } from "../wire/session-api/snapshot.ts";
import { adoptRuntimeModel, type Method, sessionMethod } from "./method.ts";

const INLINE_FILE_BYTES = 65_536;

/** The file part for an attachment. An unusable one is dropped silently. */
export function filePartOf(attachment: Record<string, unknown>): PartBody[] {
  const { kind, localPath, dataBase64, textContent, sizeBytes } = attachment;
  const mime = String(attachment.mimeType ?? "text/plain");
  const filename = typeof attachment.filename === "string" ? attachment.filename : undefined;
  const part = (url: string): PartBody[] => [{ type: "file", mime, url, filename }];
  if (!["image", "pdf", "video", "file", "audio"].includes(String(kind))) return [];
  if (typeof localPath === "string") {
    // An image or a PDF is copied into the history, so its file may go afterwards.
    const isCopied = (kind === "image" || kind === "pdf") && existsSync(localPath);
    return part(
      isCopied ? `data:${mime};base64,${readFileSync(localPath, "base64")}` : pathToFileURL(localPath).href,
    );
  }
  if (kind === "file" && typeof textContent === "string")
    return part(`data:${mime};base64,${Buffer.from(textContent).toString("base64")}`);
  if (typeof dataBase64 !== "string" || (kind === "file" && Number(sizeBytes) > INLINE_FILE_BYTES)) return [];
  return part(`data:${mime};base64,${dataBase64}`);
}

export function requireUnlocked(session: Session, message: string): void {
  // Builds that drop the lock early still know that a turn is running.
  const isRunning = session.host.has("early-prompt-completed") && promptedTurn(session);
  if (session.lock || isRunning) throw new RpcError(-32010, message);
}

export function requireModel({ modelUnavailable, state, runtime }: Session): void {
  if (!modelUnavailable && (!state.model || runtime.providers.has(state.model))) return;
  throw new RpcError(-32031, "历史任务使用的模型已不可用，请从当前模型列表中选择一个可用模型后继续。", {
    code: "ZCODE_RUNTIME_MODEL_UNAVAILABLE",
    sessionId: state.sessionId,
    workspace: state.workspace,
  });
}

/** The running turn, if it can be steered. */
function steerableTurn({ turn, projection }: Session): TurnState | undefined {
  return projection.status === "running" && turn?.kind === "regular" && !turn.signal.aborted
    ? turn
    : undefined;
}

function promptedTurn(session: Session): TurnState | undefined {
  const turn = steerableTurn(session);
  return turn?.input.source ? undefined : turn;
}

/** Puts a prompt in the queue, from which only a v4 command starts anything. Gives the lock's last reason. */
async function park(session: Session, { text, inputId }: TurnInput): Promise<string> {
  await nextTick();
  const input = { kind: "sendText", text, inputId, requested: "queue", admitted: "queue" } as const;
  queueInput(session, input, `pending_${randomUUID()}`);
  return "prompt_completed";
}

/** Starts a prompt's turn, and returns the revision at which it was accepted. */
function startPrompt(session: Session, input: TurnInput): number {
  session.options.persistence = "immediate";
  session.revise("prompt_started", true);
  const accepted = session.revision;
  if (!session.host.has("early-prompt-completed")) {
    const parks = session.working && session.host.has("parks-sends");
    session.lockFor(async (stop) => {
      if (parks) return park(session, input);
      const { result } = await runTurn(session, input, stop);
      return result === "success" ? "prompt_completed" : "prompt_failed";
    });
    return accepted;
  }
  const running = promptedTurn(session);
  if (running) steer(session, input.text, input.inputId);
  else
    session.host.detach(runTurn(session, input).then(({ turn }) => turn ?? session.revise("prompt_failed")));
  // After the reply, and before the turn has started.
  setImmediate(() => session.revise("prompt_completed"));
  return accepted;
}

export function startCompaction(session: Session, input: TurnInput): void {
  // A prompt can get in before a late lock.
  if (session.lock) {
    session.revise("session_compact_failed");
    return;
  }
  const reasons = {
    success: "session_compacted",
    cancelled: "session_compact_cancelled",
    failed: "session_compact_failed",
  };
  session.lockFor(async (stop) => {
    const { result } = await runTurn(session, input, stop);
    return reasons[stop.signal.aborted ? "cancelled" : result];
  });
  session.revise("compact_started", true);
}

export function manageGoal(
  session: Session,
  { action, objective = "", inputId }: { action: string; objective?: string; inputId?: string },
): { response: string; startedTurn?: boolean } {
  const held = session.state.goal;
  if (action === "show") return { response: describeGoal(held) };
  if (!held && ["pause", "resume", "clear"].includes(action)) return { response: `No goal to ${action}.` };
  if (held && (action === "pause" || action === "clear")) {
    changeGoal(session, action, action === "pause" ? { ...held, status: "paused" } : undefined);
    session.lock?.abort();
    session.revise(action === "pause" ? "goal_paused" : "goal_cleared");
    return { response: action === "pause" ? "" : "Goal cleared." };
  }
  const resumed = action === "resume" ? held : undefined;
  if (!resumed && !objective.trim())
    return { response: `Usage: /goal ${action === "replace" ? "replace " : ""}<objective>` };
  const startedTurn = !session.state.planEnabled;
  if (startedTurn) requireModel(session);
  const goal = resumed ? { ...resumed, status: "active" as const } : newGoal(objective.trim());
  changeGoal(session, resumed ? "resume" : "set", goal);
  if (startedTurn) {
    session.lockFor(
      async (stop) =>
        `goal_continuation_${(await pursueGoal(session, goal, stop, inputId)) ? "completed" : "failed"}`,
    );
  }
  session.revise(resumed ? "goal_resumed" : held || action === "replace" ? "goal_replaced" : "goal_set");
  return { response: describeGoal(goal), startedTurn };
}

/** Starting, steering and stopping work. */
export const TURN_METHODS: Record<string, Method> = {
  "session/send": sessionMethod(
    (shapes) => ({
      content: z.string(),
      attachments: z.array(z.record(z.string(), z.unknown())).optional(),
      inputId: shapes.id.optional(),
      queryId: shapes.id.optional(),
      runtimeModel: shapes.runtimeModel.optional(),
      modelSelection: shapes.model.optional(),
      toolDenylist: shapes.tools,
      expectedRevision: shapes.count.optional(),
      expectedProviderRevision: shapes.id.optional(),
    }),
    (
      session,
      { content: text, attachments = [], inputId, queryId, runtimeModel, modelSelection, toolDenylist },
    ) => {
      if (session.state.sessionKind === "subagent_child")
        throw new RpcError(-32010, "Subagent sessions are read-only", {
          reasonCode: "guard.subagentReadOnly",
        });
      if (session.lock) throw new RpcError(-32010, "A prompt is already running for this session");
      adoptRuntimeModel(session, runtimeModel);
      if (modelSelection) session.switchModel(modelSelection);
      requireModel(session);
      const files = attachments.flatMap(filePartOf);
      const input = /^\/compact(\s|$)/.test(text)
        ? compactionTurn(text, inputId)
        : (typedRewind(text, inputId) ?? { text, inputId, queryId, files, toolDenylist });
      return { accepted: true, sessionId: session.id, stateRevision: startPrompt(session, input) };
    },
  ),

  "session/stop": sessionMethod(
    () => ({}),
    (session) => {
      if (!session.host.has("stop-ignored") && !session.host.faults.ignoreStop) stopLockedWork(session);
      return {};
    },
  ),

  "session/steer": sessionMethod(
    (shapes) => ({
      content: z.string(),
      inputId: shapes.id.optional(),
      expectedTurnId: shapes.id.optional(),
    }),
    (session, { content, inputId, expectedTurnId }) => {
      const turn = steerableTurn(session);
      const reject = (reason: string): object => ({ kind: "rejected", reason, activeTurnId: turn?.id });
      if (!content.trim()) return reject("empty_input");
      if (!turn)
        return reject(session.projection.status === "running" ? "turn_not_steerable" : "no_active_turn");
      if (expectedTurnId && expectedTurnId !== turn.id) return reject("expected_turn_mismatch");
      return { kind: "queued", ...steer(session, content, inputId), turnId: turn.id };
    },
  ),

  "session/compact": sessionMethod(
    (shapes) => ({
      instructions: z.string().optional(),
      inputId: shapes.id.optional(),
      runtimeModel: shapes.runtimeModel.optional(),
      expectedRevision: shapes.count.optional(),
    }),
    (session, { instructions = "", inputId, runtimeModel }) => {
      const { host } = session;
      const reply = (state: string): object => ({
        response: "",
        snapshot: snapshotOf(session),
        compact: { state, inputId },
      });
      if (session.turn?.kind === "compact") return reply("already_running");
      requireUnlocked(session, "Cannot compact while a prompt is running");
      adoptRuntimeModel(session, runtimeModel);
      requireModel(session);
      const start = (): void =>
        startCompaction(session, compactionTurn(`/compact ${instructions}`.trim(), inputId));
      if (host.has("late-compact-lock")) host.after(host.ms("lateCompactLock"), start);
      else start();
      return reply("accepted");
    },
  ),

  "session/goal": sessionMethod(
    (shapes) => ({
      action: z.enum(["show", "set", "replace", "pause", "resume", "clear"]),
      objective: z.string().optional(),
      inputId: shapes.id.optional(),
      expectedRevision: shapes.count.optional(),
    }),
    (session, params) => {
      if (params.action !== "pause")
        requireUnlocked(session, "Cannot manage goals while a prompt is running");
      return { startedTurn: false, ...manageGoal(session, params), snapshot: snapshotOf(session) };
    },
  ),

  "session/cancelBackgroundTask": sessionMethod(
    (shapes) => ({ taskId: shapes.id }),
    (session, { taskId }) => {
      if (!cancelTask(session, taskId))
        return { cancelled: false, status: "lost", taskId, reason: "background_task_not_found" };
      session.revise("background_task_cancelled");
      return { cancelled: true, status: "cancelled", taskId };
    },
  ),
};
