import { slashCommands } from "../../commands.ts";
import { factsOf, type ModelRef } from "../../providers.ts";
import { type Message, toolPartsOf } from "../../state/messages.ts";
import type { Session, SessionRuntime } from "../../state/session.ts";
import type { SessionState } from "../../state/store.ts";
import { storedSubagents, subagentOf, taskOf } from "./subagents.ts";

const labelled = (levels: string[]): object[] => levels.map((value) => ({ value, label: value }));

function catalogEntry({ host, providers }: SessionRuntime, ref: ModelRef): object {
  const { maxOutputTokens, levels, defaultLevel } = factsOf(ref);
  const contextWindow = providers.contextWindow(ref);
  const entry = { ref, label: ref.modelId, providerLabel: ref.providerId, contextWindow, maxOutputTokens };
  const reasoning = { levels: labelled(levels), defaultLevel };
  const supportsImage = ref.modelId.startsWith("GLM-");
  if (!host.has("provider-registry")) {
    return {
      ...entry,
      reasoning: { enabled: true, ...reasoning },
      supportsImages: supportsImage,
      supportsTools: true,
    };
  }
  const inputFormat = {
    supportsText: true,
    supportsImage,
    supportsVideo: false,
    supportsAudio: false,
    supportsPdf: false,
  };
  return { ...entry, reasoning, properties: { inputFormat, outputFormat: { supportsText: true } } };
}

interface Choices {
  mode: string;
  model?: ModelRef;
  thoughtLevel?: string;
}

export function describeSettings(
  runtime: SessionRuntime,
  { mode, model, thoughtLevel }: Choices,
  allModels: boolean,
): object {
  const { levels, defaultLevel } = factsOf(model);
  const listed = allModels ? runtime.providers.models : model ? [model] : [];
  const withLevel = runtime.host.has("provider-registry") && thoughtLevel;
  return {
    mode: { current: mode },
    model: {
      available: listed.map((ref) => catalogEntry(runtime, ref)),
      current: model && withLevel ? { ...model, options: { reasoningLevel: thoughtLevel } } : model,
      lastUsed: model,
    },
    permission: { mode },
    thoughtLevel: {
      available: labelled(levels),
      current: thoughtLevel,
      defaultLevel: model && !runtime.host.has("provider-registry") ? defaultLevel : undefined,
      enabled: levels.length > 0,
    },
  };
}

export function settingsOf(session: Session, allModels = false): object {
  return describeSettings(session.runtime, { ...session.state, mode: session.mode }, allModels);
}

export function targetOf({ goal, sessionId, updatedAt }: SessionState): object | null {
  const spent = { tokenBudget: null, tokensUsed: 0, timeUsedSeconds: 0 };
  return goal ? { sessionId, ...goal, summaryTitle: null, ...spent, updatedAt } : null;
}

/** A session as `session/list` shows it, which knows nothing of its mode or status. */
export function storedInfo(state: SessionState): object {
  const { createdAt, parentSessionId, traceId, sessionId, sessionKind, title, updatedAt, workspace } = state;
  const titleSource = state.titleSource ?? (title ? "first_input" : undefined);
  return {
    createdAt,
    mode: "build",
    parentSessionId,
    traceId,
    sessionId,
    sessionKind,
    status: "idle",
    title,
    titleSource,
    updatedAt,
    workspace,
  };
}

const withoutSpeech = ({ info, parts }: Message): Message => ({
  info,
  parts: parts.filter(({ type }) => type !== "text" && type !== "reasoning"),
});

/** The last `limit` messages that a client can see at this moment. */
export function shownMessages(session: Session, limit = Infinity): Message[] {
  const { messages, turn } = session;
  turn?.speech?.flush();
  const lags =
    session.host.has("lagging-snapshots") &&
    session.lock &&
    !turn &&
    messages.at(-1)?.info.role === "assistant";
  const end = lags ? Math.max(session.shownMessages, messages.length - 1) : messages.length;
  session.shownMessages = end;
  const shown = messages
    .slice(Math.max(0, end - limit), end)
    .map((message) =>
      message === turn?.streaming && session.host.has("text-stored-at-end")
        ? withoutSpeech(message)
        : message,
    );
  if (!session.host.faults.repeatStoredMessages) return shown;
  return shown
    .flatMap((message, index) => [message, ...shown.slice(Math.max(0, index - 1), index)])
    .slice(-limit);
}

function activeToolCalls({ turn, messages }: Session): object[] {
  const last = turn && messages.at(-1);
  return (last ? toolPartsOf(last) : [])
    .filter(({ state }) => state.status === "pending" || state.status === "running")
    .map(({ callId, tool, state }) => ({
      toolCallId: callId,
      toolName: tool,
      status: state.status,
      startedAt: state.startedAt,
    }));
}

export function subagentsOf({ tasks, revision, messages }: Session) {
  const live = [...tasks.values()].filter(({ childSessionId }) => childSessionId).map(subagentOf);
  const all = [...storedSubagents(messages).filter(({ agentId }) => !tasks.has(agentId)), ...live];
  const ended = all.filter(({ status }) => status !== "running");
  return {
    revision,
    childSessionIds: all.map(({ childSessionId }) => childSessionId),
    running: all.filter((subagent) => !ended.includes(subagent)),
    ended: { total: ended.length, items: ended },
  };
}

export function contextCacheOf({ contextUsed, usage }: SessionState): object {
  const hits = { latestHitRate: 0, hitRate: 0, hitRateRequestCount: usage.modelRequestCount };
  const totals = { totalInputTokens: usage.inputTokens, totalCacheReadTokens: 0, totalCacheWriteTokens: 0 };
  return { inputTokens: contextUsed, cacheReadTokens: 0, cacheWriteTokens: 0, ...hits, ...totals };
}

export function snapshotOf(
  session: Session,
  options: { allModels?: boolean; messageLimit?: number } = {},
): object {
  const { state, turn, events, projection, host } = session;
  const { mode } = projection;
  const target = targetOf(state);
  const active = projection.status === "running" ? turn : undefined;
  const pendingPermissions = [...session.pendingPermissions];
  return {
    messages: shownMessages(session, options.messageLimit),
    projection: {
      activeToolCalls: activeToolCalls(session),
      // A task stays in the list after it has ended.
      backgroundJobs: [...session.tasks.values()].filter(({ background }) => background).map(taskOf),
      pendingPermissions,
      sessionId: events.seq === 0 && session.messages.length === 0 ? "unknown" : session.id,
      target,
      ...projection,
    },
    protocol: { name: "ZCode Protocol", version: 1 },
    runtime: {
      activeTurnId: active?.id,
      activeTurnKind: active?.kind,
      contextUsage: state.contextUsed
        ? {
            used: state.contextUsed,
            size: session.runtime.providers.contextWindow(state.model),
            cost: null,
            cache: contextCacheOf(state),
          }
        : undefined,
      deliveryKind: events.deliveryKind,
      eventSeq: events.cursor(),
      pendingRequestIds: pendingPermissions.map(({ requestId }) => requestId),
      goalVerifications: [],
      goalVerificationTimeline: [],
      stateRevision: session.revision,
    },
    session: { ...storedInfo(state), mode, model: state.model, status: projection.status, target },
    settings: settingsOf(session, options.allModels),
    slashCommands: slashCommands(host.home, state.workspace.workspacePath),
    todos: state.todos,
    todoGroups: state.todos.length > 0 ? [{ id: "session", source: "session", todos: state.todos }] : [],
  };
}
