import * as z from "zod";
import { RpcError } from "../errors.ts";
import { addUserMessage, openResponse } from "../run/user-messages.ts";
import { addPart, withStoredNames } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { SessionState } from "../state/store.ts";
import { newSessionState } from "../state/store.ts";
import { shownMessages, snapshotOf, storedInfo, subagentsOf } from "../wire/session-api/snapshot.ts";
import { adoptRuntimeModel, type Method, method, type Server, type Shapes, sessionMethod } from "./method.ts";

const LIST_LIMIT = 50;

const loadOptions = (shapes: Shapes) => ({
  runtimeModel: shapes.runtimeModel.optional(),
  thoughtLevel: shapes.id.optional(),
  mcpServers: shapes.mcpServers,
  toolAllowlist: shapes.tools,
  toolDenylist: shapes.tools,
  additionalDirectories: z.array(shapes.id).optional(),
});

function importHistory(session: Session, messages: { role: string; content: string }[]): void {
  for (const { role, content: text } of messages) {
    if (role === "user") {
      addUserMessage(session, { text });
      continue;
    }
    const message = openResponse(session, session.messages.at(-1)?.info.messageId ?? session.id);
    addPart(message, { type: "text", text });
    session.record({ message });
  }
  session.save();
}

function pushEvents(session: Session, deliveryKind: string): void {
  session.events.deliveryKind = deliveryKind;
  if (!session.host.build.methods.includes("session/subscribe")) return;
  session.events.listener = (event) => session.runtime.client?.notify("session/event", event);
}

export function usageOf({ inputTokens, outputTokens, ...counts }: SessionState["usage"]): object {
  const unused = { reasoningTokens: 0, cacheCreationTokens: 0, cacheReadTokens: 0 };
  return { totalTokens: inputTokens + outputTokens, inputTokens, outputTokens, ...unused, ...counts };
}

const createShape = (shapes: Shapes) => ({
  workspace: shapes.workspace,
  mode: shapes.mode.optional(),
  model: shapes.model.optional(),
  ...loadOptions(shapes),
  titleGenerationEnabled: z.boolean().optional(),
  persistence: z.enum(["immediate", "deferred"]).optional(),
  sessionId: shapes.id.optional(),
  parentSessionId: shapes.id.optional(),
  importedHistory: z
    .object({
      source: z.literal("claudeCode"),
      messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.string() })).min(1),
    })
    .optional(),
});

export async function createSession(
  { runtime, defaults }: Server,
  params: z.infer<z.ZodObject<ReturnType<typeof createShape>>>,
): Promise<Session> {
  const { workspace, sessionId, parentSessionId, model, runtimeModel } = params;
  const { providers, store, host } = runtime;
  const preset = defaults.get(workspace.workspaceKey);
  const standard = preset?.model ?? providers.defaultSelection;
  if (sessionId && (runtime.sessions.has(sessionId) || store.has(sessionId))) {
    throw new RpcError(-32602, "sessionId already exists");
  }
  if (!standard && !runtimeModel && !host.has("provider-registry")) throw providers.missingConfig();
  if (model && !runtimeModel) providers.check(model);
  const mode = params.mode ?? preset?.mode ?? store.project(workspace).mode ?? "build";
  const modes = mode === "plan" ? { planEnabled: true } : { mode };
  const session = await runtime.load(
    newSessionState(workspace, { sessionId, parentSessionId, ...modes }),
    params,
  );
  const selection = model ?? standard;
  if (selection && providers.has(selection)) session.selectModel(selection);
  // The level that came with the model was checked, and is now dropped.
  if (model?.options) session.state.thoughtLevel = undefined;
  if (model) session.revision++;
  adoptRuntimeModel(session, runtimeModel);
  session.suggestThoughtLevel(params.thoughtLevel ?? preset?.thoughtLevel);
  if (params.importedHistory) importHistory(session, params.importedHistory.messages);
  return session;
}

/** Opening, finding, reading and closing sessions. */
export const SESSION_METHODS: Record<string, Method> = {
  "session/create": method(createShape, async (params, server) => {
    if (params.sessionId && !params.importedHistory && !server.runtime.host.has("create-takes-id"))
      throw new RpcError(-32602, "sessionId is only supported for imported history creates");
    return snapshotOf(await createSession(server, params), { allModels: true });
  }),

  "session/resume": method(
    (shapes) => ({ sessionId: shapes.id, workspace: shapes.workspace.optional(), ...loadOptions(shapes) }),
    async (params, { runtime }) => {
      const { sessionId, workspace } = params;
      const { host } = runtime;
      let session = runtime.sessions.get(sessionId);
      const state = session?.state ?? runtime.store.state(sessionId);
      if (
        workspace &&
        host.has("lifecycle-errors") &&
        state?.workspace.workspacePath !== workspace.workspacePath
      ) {
        throw new Error("project.session-lineage-invalid");
      }
      if (!state) throw new RpcError(-32004, `Session not found: ${sessionId}`);
      if (!session) {
        session = await runtime.resume(state, params);
        session.suggestThoughtLevel(params.thoughtLevel);
        session.report({ type: "resumed" });
      }
      adoptRuntimeModel(session, params.runtimeModel);
      return snapshotOf(session.touch(), { allModels: true });
    },
  ),

  "session/list": method(
    (shapes) => ({
      workspace: shapes.workspace.optional(),
      limit: shapes.limit,
      includeArchived: z.boolean().optional(),
      sessionIds: z.array(shapes.id).optional(),
    }),
    ({ workspace, limit = LIST_LIMIT, sessionIds }, { runtime }) => {
      const isWanted = (state: SessionState): boolean =>
        (!workspace || state.workspace.workspacePath === workspace.workspacePath) &&
        (sessionIds?.includes(state.sessionId) ?? true);
      const stored = runtime.store
        .states()
        .filter((state) => state.sessionKind !== "subagent_child" && isWanted(state))
        .slice(0, limit);
      const listed = new Set(stored.map(({ sessionId }) => sessionId));
      const withChildren = (session: Session): Session[] =>
        runtime.host.has("lists-child-sessions") ? [session, ...session.children] : [session];
      const onlyLoaded = [...runtime.sessions.values()]
        .flatMap(withChildren)
        .filter(
          ({ id, options, state }) =>
            !listed.has(id) && options.persistence !== "deferred" && isWanted(state),
        )
        .map(({ state, mode }) => ({ ...storedInfo(state), mode, title: "", titleSource: undefined }));
      return { sessions: [...stored.map(storedInfo), ...(sessionIds ? [] : onlyLoaded)] };
    },
  ),

  "session/read": sessionMethod(
    (shapes) => ({
      messageLimit: shapes.limit,
      deliveryKind: shapes.deliveryKind.optional(),
      afterSeq: shapes.count.optional(),
      contentProfile: z.enum(["full", "index"]).optional(),
    }),
    (session, { messageLimit, deliveryKind }) => {
      if (deliveryKind) pushEvents(session, deliveryKind);
      return snapshotOf(session, { messageLimit });
    },
  ),

  "session/messages": method(
    (shapes) => ({
      sessionId: shapes.id,
      afterMessageId: shapes.id.optional(),
      limit: shapes.limit,
      direction: z.enum(["forward", "backward"]).optional(),
    }),
    ({ sessionId, afterMessageId, limit = Infinity, direction }, { runtime }) => {
      const forward = direction === "forward";
      const session = forward ? runtime.peek(sessionId) : runtime.session(sessionId);
      const all = shownMessages(session).filter(({ info }) => !forward || info.visibility !== "model-only");
      const cursor = all.findLastIndex(({ info }) => info.messageId === afterMessageId);
      if (forward && afterMessageId && cursor < 0) throw new Error("Message cursor is no longer available");
      const page = forward ? all.slice(cursor + 1).slice(0, limit) : all.slice(cursor + 1).slice(-limit);
      return { messages: runtime.host.has("stored-message-names") ? page.map(withStoredNames) : page };
    },
  ),

  "session/events": sessionMethod(
    (shapes) => ({ afterSeq: shapes.count.optional(), limit: shapes.limit }),
    ({ events }, { afterSeq, limit = Infinity }) => ({ events: events.replay(afterSeq).slice(-limit) }),
  ),

  "session/subscribe": sessionMethod(
    (shapes) => ({
      deliveryKind: shapes.deliveryKind,
      afterSeq: shapes.count.optional(),
      includeSnapshot: z.boolean().optional(),
    }),
    (session, { deliveryKind, afterSeq, includeSnapshot }) => {
      pushEvents(session, deliveryKind);
      session.subscribed = true;
      return {
        eventSeq: session.events.cursor(),
        events: afterSeq === undefined ? [] : session.events.replay(afterSeq),
        sessionId: session.id,
        snapshot: includeSnapshot ? snapshotOf(session) : undefined,
      };
    },
  ),

  "session/close": sessionMethod(
    () => ({ expectedPersistence: z.enum(["immediate", "deferred"]).optional() }),
    async (session, { expectedPersistence }) => {
      const closed =
        !expectedPersistence || expectedPersistence === (session.options.persistence ?? "immediate");
      if (closed) await session.runtime.unload(session);
      return session.host.has("empty-close-reply") ? {} : { closed };
    },
  ),

  "session/usage": method(
    (shapes) => ({ sessionId: shapes.id }),
    ({ sessionId }, { runtime }) => ({
      sessionId,
      ...usageOf(runtime.peek(sessionId).state.usage),
      inputBaselineBySource: {},
    }),
  ),

  "session/subagents": method(
    (shapes) => ({ sessionId: shapes.id, endedCursor: shapes.id.optional(), endedLimit: shapes.limit }),
    ({ sessionId }, { runtime }) => subagentsOf(runtime.peek(sessionId)),
  ),

  "session/lifecycle/getState": method(
    (shapes) => ({ sessionId: shapes.id }),
    ({ sessionId }, { runtime }) => runtime.lifecycle(sessionId),
  ),
};
