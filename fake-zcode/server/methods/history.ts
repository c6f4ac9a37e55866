import * as z from "zod";
import { RpcError } from "../errors.ts";
import { previewFileRewind } from "../run/file-rewind.ts";
import { restore } from "../run/file-tools.ts";
import { runTurn } from "../run/turn.ts";
import { copyTo } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { Checkpoint } from "../state/store.ts";
import { newSessionState } from "../state/store.ts";
import { isPrompt, turnsOf } from "../state/turns.ts";
import { snapshotOf } from "../wire/session-api/snapshot.ts";
import { type Method, type Shapes, sessionMethod } from "./method.ts";
import { requireUnlocked } from "./turns.ts";

const targeted = ({ id, count }: Shapes) => ({
  target: z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("latestCheckpoint") }),
      z.strictObject({ kind: z.literal("checkpoint"), checkpointId: id }),
      z.strictObject({ kind: z.literal("message"), messageId: id }),
      z.strictObject({ kind: z.literal("turn"), turnIndex: count }),
    ])
    .default({ kind: "latestCheckpoint" }),
  expectedRevision: count.optional(),
});

type Target = z.infer<ReturnType<typeof targeted>["target"]>;

/** A point in a session's history. */
interface Point {
  /** How many messages come up to and including the target. */
  kept: number;
  /** The file changes made since, oldest first. */
  changes: Checkpoint[];
  targetMessageId: string;
  targetCheckpointId?: string;
}

function lastMessageOfTurn({ messages }: Session, turnIndex: number): string {
  let turn = -1;
  const replies = messages.filter((message) => {
    if (isPrompt(message)) turn++;
    return turn === turnIndex && message.info.role === "assistant";
  });
  const messageId = replies.at(-1)?.info.messageId;
  if (messageId) return messageId;
  throw new RpcError(-32004, `Cannot resolve assistant message for turnIndex=${turnIndex}`);
}

/** The point, or ZCode's words for why there is none. */
function locate(session: Session, target: Target): Point | string {
  const { messages, checkpoints } = session;
  const through = (id: string): number => messages.findLastIndex(({ info }) => info.messageId === id) + 1;
  if (target.kind === "message" || target.kind === "turn") {
    const targetMessageId =
      target.kind === "message" ? target.messageId : lastMessageOfTurn(session, target.turnIndex);
    const kept = through(targetMessageId);
    const later = new Set(messages.slice(kept).map(({ info }) => info.messageId));
    const changes = checkpoints.filter(({ messageId }) => later.has(messageId));
    return kept > 0 ? { kept, changes, targetMessageId } : `Message ${targetMessageId} was not found.`;
  }
  const wanted = target.kind === "checkpoint" ? target.checkpointId : checkpoints.at(-1)?.checkpointId;
  const index = checkpoints.findIndex(({ checkpointId }) => checkpointId === wanted);
  const targetMessageId = checkpoints[index]?.messageId;
  if (!targetMessageId)
    return wanted ? `Checkpoint ${wanted} was not found.` : "No workspace checkpoint is available yet.";
  return {
    kept: through(targetMessageId),
    changes: checkpoints.slice(index),
    targetMessageId,
    targetCheckpointId: wanted,
  };
}

/** A new, loaded session with the first `kept` messages. It gets none of its parent's tool lists or MCP servers. */
export async function forkSession(
  parent: Session,
  kept: number,
  checkpoints: Checkpoint[],
): Promise<Session> {
  const { workspace, title, mode, planEnabled, model, thoughtLevel, todos, goal, contextUsed } = parent.state;
  const inherited = { title, mode, planEnabled, model, thoughtLevel, todos, goal, contextUsed };
  const messages = parent.messages.slice(0, kept);
  const fork = await parent.runtime.load(
    newSessionState(workspace, { ...inherited, sessionKind: "fork", parentSessionId: parent.id }),
  );
  for (const message of messages) {
    const input = parent.inputs.get(message.info.messageId);
    fork.record({ message: copyTo(fork.id, message), mode: parent.messageModes.get(message.info.messageId) });
    if (input) fork.record({ input });
  }
  for (const checkpoint of checkpoints) fork.record({ checkpoint });
  fork.save();
  return fork;
}

function rewind(cascade: boolean): Method {
  return sessionMethod(
    (shapes) => ({
      ...targeted(shapes),
      scope: z.enum(["conversation", "workspace", "both"]).default("both"),
    }),
    async (session, { target, scope }) => {
      requireUnlocked(session, "Cannot rewind while a prompt is running");
      const point = locate(session, target);
      const work = async (): Promise<string> => {
        const found = typeof point !== "string";
        const reason = found ? "target_in_active_chain" : point;
        session.report({ type: "rewound", scope, found, reason });
        if (!found) return point;
        // A checkpoint target restores files whatever the scope.
        const alone = point.targetCheckpointId && !cascade;
        if (scope !== "conversation" || point.targetCheckpointId)
          restore(session, point.changes.slice(0, alone ? 1 : undefined));
        if (scope !== "workspace") session.record({ keepMessages: point.kept });
        return `Rewound to ${point.targetCheckpointId ?? point.targetMessageId}.`;
      };
      const { turn, error } = await runTurn(session, { text: "/rewind", kind: "rewind", work });
      if (error) throw error;
      session.revise("session_rewound");
      return { response: turn?.response, snapshot: snapshotOf(session) };
    },
  );
}

function fileRewind(apply: boolean): Method {
  return sessionMethod(targeted, (session, { target }) => {
    const point = locate(session, target);
    // A checkpoint belongs to its turn's prompt, so a prompt as the target selects that one turn.
    const turn = turnsOf(session).find(({ id }) => target.kind === "message" && id === target.messageId);
    const changes = turn?.checkpoints ?? (typeof point === "string" ? [] : point.changes);
    const preview = { sessionId: session.id, target, ...previewFileRewind({ checkpoints: changes }) };
    if (!apply) return preview;
    requireUnlocked(session, "Cannot rewind while a prompt is running");
    if (preview.canApply) restore(session, changes);
    return {
      applied: preview.canApply,
      preview,
      response: `Restored ${preview.canApply ? preview.safeFiles.length : 0} files.`,
      snapshot: snapshotOf(session),
    };
  });
}

/** Going back: in a copy of the session, or in the session itself. */
export const HISTORY_METHODS: Record<string, Method> = {
  "session/fork": sessionMethod(targeted, async (session, { target }) => {
    requireUnlocked(session, "Cannot fork while a prompt is running");
    const point = locate(session, target);
    if (typeof point === "string") throw new Error(point);
    const { kept, changes, ...targets } = point;
    const fork = await forkSession(
      session,
      kept,
      session.checkpoints.slice(0, session.checkpoints.length - changes.length),
    );
    restore(session, changes);
    const response = `Forked session ${fork.id}.`;
    return {
      forkedSessionId: fork.id,
      parentSessionId: session.id,
      ...targets,
      response,
      snapshot: snapshotOf(fork, { allModels: true }),
    };
  }),
  "session/rewind": rewind(false),
  "session/rewindCascade": rewind(true),
  "session/previewFileRewind": fileRewind(false),
  "session/applyFileRewind": fileRewind(true),
};
