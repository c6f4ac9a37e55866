// The keys of a v4 snapshot beside its rows.

import type { Question } from "../../client.ts";
import { factsOf } from "../../providers.ts";
import type { QueuedInput } from "../../state/inputs.ts";
import type { Session } from "../../state/session.ts";
import { contextCacheOf, subagentsOf } from "../session-api/snapshot.ts";
import { shownTurns, turnState } from "./rows.ts";

interface Option {
  optionId: string;
  name: string;
  response: object;
}

const CHARS_PER_TOKEN = 4;
const ALLOWED = { allowed: true };
const OPTION_IDS: Record<string, string> = { allow_once: "allowOnce", allow_project: "allowAlways" };
const FULL_ACCESS = {
  optionId: "fullAccess",
  label: "Full access",
  kind: "custom",
  response: { decision: "deny", reason: "Full access requires V4 approval" },
};

const unless = (reasonCode: string | false | undefined): object =>
  reasonCode ? { allowed: false, reasonCode } : ALLOWED;

/** The phase, and the kind of work that runs in it. */
function activityOf(session: Session): {
  phase: string;
  work?: "primaryTurn" | "compact" | "goalVerifier";
  startedAt?: number;
} {
  const last = shownTurns(session).at(-1);
  const startedAt = last?.record?.endedAt ?? last?.record?.startedAt;
  const state = last ? turnState(session, last) : "draft";
  if (session.turn?.kind === "compact") return { phase: "running", work: "compact", startedAt };
  if (state === "running") return { phase: "running", work: "primaryTurn", startedAt };
  if (
    session.lock &&
    last?.messages[0]?.info.source === "goal-continuation" &&
    session.state.goal?.status === "active"
  )
    return { phase: "running", work: "goalVerifier", startedAt };
  return { phase: state === "failed" ? "error" : state };
}

/** What a send does now, unless it names a delivery. */
export function routingOf(session: Session): { mode: string; reasonCode?: string } {
  const { phase, work } = activityOf(session);
  const { items, pauseReason, followupMode } = session.queue;
  if (work === "compact") return { mode: "enqueue", reasonCode: "compactingAcceptsFutureInput" };
  if (work === "goalVerifier") return { mode: "enqueue", reasonCode: "goalVerifierAcceptsFutureInput" };
  if (work) return { mode: followupMode === "guide" ? "guide" : "enqueue" };
  if (phase.startsWith("completed") && items.length > 0 && pauseReason)
    return { mode: "choice", reasonCode: "heldQueueInputRequiresChoice" };
  return { mode: "startNow" };
}

/** A permission request's options, under the ids that v4 gives them. */
export function optionsOf({ params }: Question): (Omit<Option, "name"> & { label: string; kind: string })[] {
  return (params.options as Option[]).map(({ optionId, name, response }) => {
    const id = OPTION_IDS[optionId] ?? optionId;
    return { optionId: id, label: name, kind: id, response };
  });
}

function interactionOf(question: Question, anchorRowId: number | null): object {
  const { requestId, toolCallId, toolName, input, origin, reason, prompt, questions, schema } =
    question.params;
  const payload =
    question.method === "interaction/requestPermission"
      ? {
          kind: "permission",
          summary: reason,
          detail: input,
          freeText: true,
          fullAccessOption: FULL_ACCESS,
          options: optionsOf(question),
        }
      : { kind: "userInput", prompt, freeText: true, questions, schema, input };
  return {
    interactionId: requestId,
    kind: payload.kind,
    anchorRowId,
    createdAt: question.askedAt,
    payload: { toolCallId, toolName, ...payload, origin },
  };
}

function queueItemOf(item: QueuedInput, queuePosition: number): object {
  const {
    id,
    kind,
    text,
    inputId,
    intent,
    requested,
    admitted,
    fallbackReasonCode,
    admissionSeq,
    admittedAt,
  } = item;
  const waiting = { state: admitted === "guide" ? "steering" : "notRequested" };
  return {
    queueItemId: id,
    kind,
    text,
    sourceCommandId: inputId ?? id,
    clientId: intent?.clientId ?? "cli",
    attachments: intent?.attachments ?? [],
    ...intent?.settings,
    delivery: { requested, admitted, fallbackReasonCode },
    order: { admissionSeq, queuePosition },
    steer: fallbackReasonCode ? { state: "fellBack", reasonCode: fallbackReasonCode } : waiting,
    dispatch: { state: "queued" },
    admittedAt,
  };
}

export function selectionOf({ state: { model, thoughtLevel } }: Session) {
  return model && { ...model, ...(thoughtLevel && { options: { reasoningLevel: thoughtLevel } }) };
}

function usageOf({ state, runtime }: Session): object {
  const { inputTokens, outputTokens, modelRequestCount } = state.usage;
  const uncached = { cacheReadTokens: 0, cacheWriteTokens: 0 };
  const contextWindow = {
    usedTokens: state.contextUsed,
    maxTokens: runtime.providers.contextWindow(state.model),
    autoCompactThresholdTokens: null,
    cache: contextCacheOf(state),
    breakdown: [{ source: "messages", chars: state.contextUsed * CHARS_PER_TOKEN }],
  };
  return {
    contextWindow: modelRequestCount > 0 ? contextWindow : null,
    cumulative: { inputTokens, outputTokens, ...uncached },
  };
}

function errorOf({ projection: { lastError } }: Session, at: number | undefined): object | null {
  if (!lastError) return null;
  const { code, type, message, detail, attribution } = Object(lastError);
  return {
    code: code ?? type,
    message,
    recoverable: true,
    at,
    source: attribution ? "provider" : "runtime",
    detail,
    attribution,
  };
}

export function stateOf(
  session: Session,
  rowIdOf: (entityId: unknown) => number | null,
): Record<string, unknown> {
  const { state, queue, turn, host } = session;
  const { phase, work, startedAt } = activityOf(session);
  const questions = session.runtime.client?.questionsOf(session.id) ?? [];
  const { goal, todos } = state;
  const { ended, ...subagents } = subagentsOf(session);
  const compacting = work === "compact" && "compactOperationLock";
  const execution = { foregroundExecutionId: turn?.executionId, sourceCommandId: turn?.input.inputId };
  const rewindFiles = unless(compacting || ((!!work || questions.length > 0) && "fileRewindUnavailable"));
  const planItems = todos.map(({ content, status }, index) => ({
    id: String(index),
    content,
    status: status === "in_progress" ? "inProgress" : status,
  }));
  return {
    control: {
      phase,
      sessionEnded: phase.startsWith("completed"),
      canStop: !!work,
      stopState: work ? "stoppable" : "idle",
      stopTargetKind: work === "primaryTurn" ? "assistant" : (work ?? "unknown"),
      activeWorks: work ? [{ kind: work, ...execution, startedAt }] : [],
      lastError: work ? null : errorOf(session, shownTurns(session).at(-1)?.record?.endedAt),
      apiRetry: null,
    },
    availability: {
      fork: unless(compacting || (phase === "draft" && "forkTargetNotStable")),
      compact: unless(compacting || (phase === "draft" && "idleCannotCompact")),
      switchModelConfig: ALLOWED,
      setFollowupMode: ALLOWED,
      queueEdit: ALLOWED,
      sendQueuedNow: unless(compacting || (!work && "sendQueuedNowRequiresRunning")),
      pauseGoal: unless(goal ? goal.status !== "active" && "goalNotActive" : "noGoalToPause"),
      resumeGoal: unless(goal ? goal.status !== "paused" && "goalNotPaused" : "noGoalToResume"),
      rewindFiles: host.has("v4-locks-in-availability") ? rewindFiles : undefined,
    },
    inputRouting: routingOf(session),
    meta: { title: state.title, titleSource: state.titleSource ?? (state.title ? "generated" : "default") },
    config: {
      provider: state.model?.providerId ?? "",
      model: state.model?.modelId ?? "",
      thought: state.thoughtLevel ?? "",
      thoughtLevels: factsOf(state.model).levels,
      followupMode: queue.followupMode,
      mode: session.mode,
      modelSelection: host.has("provider-registry") ? selectionOf(session) : undefined,
      planEnabled: host.has("plan-is-a-flag") ? state.planEnabled : undefined,
    },
    modelTransition: null,
    usage: usageOf(session),
    queue: {
      items: queue.items.map(queueItemOf),
      autoDrain: !queue.pauseReason,
      pauseReason: queue.pauseReason,
    },
    pendingInteractions: questions.map((question) =>
      interactionOf(question, rowIdOf(question.params.toolCallId)),
    ),
    pendingCommands: [],
    backgroundWorks: session.backgroundTasks.map(({ id, description, startedAt, childSessionId }) => ({
      workId: id,
      kind: "subagent",
      title: description,
      status: "running",
      startedAt,
      childSessionId,
    })),
    subagents: { ...subagents, endedTotal: ended.total },
    goal: goal
      ? {
          objective: goal.objective,
          status: goal.status === "complete" ? "verified" : goal.status,
          iteration: 1,
          verifications: [],
        }
      : null,
    plan: planItems.length > 0 ? { items: planItems, updatedAt: state.createdAt } : null,
    workspaceHookAdmission: null,
  };
}
