// The methods of v4: commands, reads and subscriptions.
import * as z from "zod";
import { previewFileRewind } from "../../run/file-rewind.ts";
import type { Runtime } from "../../runtime.ts";
import type { TurnHistory } from "../../state/turns.ts";
import { fileChangesOf } from "../../wire/file-changes.ts";
import { type Conversation, conversationOf } from "../../wire/v4/conversation.ts";
import type { Action } from "../../wire/v4/rows.ts";
import { type Subscriber, Subscription } from "../../wire/v4/subscription.ts";
import { type Method, method, type Server, type Shapes, shapesOf } from "../method.ts";
import { SESSION_METHODS } from "../sessions.ts";
import { WORKSPACE_METHODS } from "../workspace.ts";
import { Refusal, requireBase, targetRow, targetShape } from "./command.ts";
import { turnAt } from "./history-commands.ts";
import { earlierAck, v4Command } from "./inbox.ts";

const PAGE_ROWS = 200;
const TOPIC = /^conversation\/(.+)$/;

const base = () => z.object({ logEpoch: z.string(), seq: z.number() });
const sessionShape = ({ id, workspace }: Shapes) => ({ sessionId: id, workspace: workspace.optional() });
const ownerShape = () => ({ topic: z.string(), connectionId: z.string(), subscriptionId: z.string() });

/** A session's view. A session that is only stored is loaded for it, with no MCP servers or tool lists of the client's. */
async function viewOf(runtime: Runtime, sessionId: string, options = {}): Promise<Conversation> {
  const loaded = runtime.sessions.get(sessionId)?.touch();
  if (loaded) return conversationOf(loaded);
  const stored = runtime.store.state(sessionId);
  if (!stored) throw new Error(`Session not found: ${sessionId} (fault.subscribe.sessionNotFound)`);
  const session = await runtime.resume(stored, options).catch(({ message }: Error) => {
    throw new Error(`${message} (fault.subscribe.resumeFailed)`);
  });
  return conversationOf(session);
}

/** A read of the turn whose header a client names. It fails with the code that a command would be refused with. */
function turnMethod(read: (turn: TurnHistory) => object, action?: Action): Method {
  return method(
    (shapes) => ({
      ...sessionShape(shapes),
      ...targetShape(shapes),
      baseRevision: shapes.count,
      baseLogEpoch: shapes.id,
    }),
    async (params, { runtime }) => {
      const view = await viewOf(runtime, params.sessionId);
      try {
        requireBase(view, params);
        targetRow(view, params.target, action);
      } catch (error) {
        throw error instanceof Refusal ? new Error(error.reasonCode) : error;
      }
      return read(turnAt(view.session, params.target));
    },
  );
}

function endSubscriptions(
  { subscriptions }: Server,
  matches: (subscriber: Subscriber, id: string) => boolean,
): void {
  for (const [id, subscription] of subscriptions) {
    if (!matches(subscription.subscriber, id)) continue;
    subscription.end();
    subscriptions.delete(id);
  }
}

export const V4_METHODS: Record<string, Method | undefined> = {
  "v4/command": v4Command,
  "v4/conversation/usage": SESSION_METHODS["session/usage"],
  "v4/usage/stats": WORKSPACE_METHODS["usage/stats"],
  "v4/conversation/fileChanges": turnMethod(fileChangesOf),
  "v4/conversation/fileRewindPreview": turnMethod(previewFileRewind, "canRewindFiles"),

  "v4/commands/query": method(
    ({ id }) => ({
      commands: z
        .array(z.strictObject({ sessionId: z.string().nullable(), commandId: id }))
        .min(1)
        .max(64),
    }),
    ({ commands }, server) => ({
      results: commands.map((key) => {
        const session = server.runtime.sessions.get(key.sessionId ?? "");
        const rows = session?.host.has("v4-locks-in-availability") ? conversationOf(session).rows : [];
        const header = rows.find(
          ({ kind, sourceCommandId }) => kind === "turnHeader" && sourceCommandId === key.commandId,
        );
        const turn = header && { turnId: header.turnId, state: header.state };
        return { key, result: earlierAck(server, key.sessionId, key.commandId) ?? "unknown", turn };
      }),
    }),
  ),

  // Its params alone may have unknown keys.
  "v4/conversation/rowsRange": async ({ runtime }, _name, params) => {
    const shapes = shapesOf(runtime.host.build);
    const page = { limit: z.int().min(1).max(PAGE_ROWS), beforeRowId: z.number().optional() };
    const {
      sessionId,
      limit,
      beforeRowId = Infinity,
    } = z.object({ ...sessionShape(shapes), ...page }).parse(params, { jitless: true });
    const { rows, seq, revision, logEpoch } = await viewOf(runtime, sessionId);
    const earlier = rows.filter(({ rowId }) => rowId < beforeRowId);
    return {
      rows: earlier.slice(-limit),
      hasMore: earlier.length > limit,
      atSeq: seq,
      atRevision: revision,
      atLogEpoch: logEpoch,
    };
  },

  "v4/conversation/plans": method(sessionShape, async ({ sessionId }, { runtime }) => {
    const { rows, seq, logEpoch } = await viewOf(runtime, sessionId);
    const plans = rows.filter(
      ({ toolName, status }) => toolName === "ExitPlanMode" && /success|error|cancelled/.test(String(status)),
    );
    return { plans: plans.reverse(), atSeq: seq, atLogEpoch: logEpoch };
  }),

  "v4/conversation/subscribe": method(
    ({ id, workspace, deliveryKind }) => ({
      topic: z.string(),
      connectionId: z.string(),
      clientMode: deliveryKind,
      base: base().optional(),
      visibility: z.enum(["foreground", "background"]).optional(),
      workspace: workspace.optional(),
      additionalDirectories: z.array(id).max(256).optional(),
      historyFirst: z.boolean().optional(),
      workflowRunDeltas: z.boolean().optional(),
    }),
    async (params, server) => {
      const { runtime } = server;
      const { topic, connectionId, additionalDirectories } = params;
      const sessionId = TOPIC.exec(topic)?.[1];
      if (!sessionId || !runtime.client)
        throw new Error(`The fake ZCode serves only conversation topics, not ${topic}.`);
      const sessionRuntimeState = runtime.sessions.has(sessionId) ? "warm" : "cold";
      const view = await viewOf(runtime, sessionId, { additionalDirectories });
      view.session.subscribed = true;
      endSubscriptions(server, (held) => held.topic === topic && held.connectionId === connectionId);
      const id = `sub-${view.logEpoch}-${++server.subscriptionCount}`;
      const subscription = new Subscription(id, params, view, { host: runtime.host, client: runtime.client });
      server.subscriptions.set(id, subscription);
      const openTiming = {
        version: 1,
        initialFrameEncodeMs: 0,
        sessionRuntimeState,
        snapshotRowCount: view.window.length,
      };
      const ack = subscription.restart("initial", params.base);
      return { ack: runtime.host.has("v4-first-fields") ? ack : { ...ack, openTiming } };
    },
  ),

  "v4/conversation/resync": method(
    () => ({ ...ownerShape(), base: base().nullable(), forceSnapshot: z.boolean().optional() }),
    ({ topic, connectionId, subscriptionId, base: held, forceSnapshot }, { subscriptions }) => {
      const subscription = subscriptions.get(subscriptionId);
      const owned =
        subscription?.subscriber.topic === topic && subscription.subscriber.connectionId === connectionId;
      if (!owned || !subscription.source.open) throw new Error("fault.subscription.notOwned");
      return { ack: subscription.restart("recovery", forceSnapshot ? null : held) };
    },
  ),

  "v4/conversation/unsubscribe": method(ownerShape, ({ topic, connectionId, subscriptionId }, server) => {
    endSubscriptions(
      server,
      (held, id) => id === subscriptionId && held.topic === topic && held.connectionId === connectionId,
    );
    return {};
  }),

  "v4/connection/flow": method(
    ({ id }) => ({ connectionId: id, state: z.enum(["saturated", "drained", "closed"]) }),
    ({ connectionId, state }, { subscriptions }) => {
      for (const subscription of subscriptions.values())
        if (subscription.subscriber.connectionId === connectionId) subscription.pause(state === "saturated");
      return {};
    },
  ),
};
