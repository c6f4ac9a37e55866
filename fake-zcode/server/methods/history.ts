import * as z from "zod";
import { RpcError } from "../errors.ts";
import { restore } from "../run/file-tools.ts";
import { runTurn } from "../run/turn.ts";
import { newSessionState } from "../runtime.ts";
import { copyTo, type Message } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { Checkpoint } from "../state/store.ts";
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

const isPrompt = ({ info }: Message): boolean => info.role === "user" && info.visibility !== "model-only";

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
        session.emit("rewind.triggered", { scope, strategy: found ? "active_chain" : "unavailable", reason });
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
      session.announce("session_rewound");
      return { response: turn?.response, snapshot: snapshotOf(session) };
    },
  );
}

function fileRewind(apply: boolean): Method {
  return sessionMethod(targeted, (session, { target }) => {
    const point = locate(session, target);
    const changes = typeof point === "string" ? [] : point.changes;
    const safeFiles = [...new Set(changes.map(({ path }) => path))].map((path) => ({ path }));
    const preview = {
      sessionId: session.id,
      target,
      canApply: changes.length > 0,
      safeFiles,
      unsafeFiles: [],
      ignoredFiles: [],
    };
    if (!apply) return preview;
    requireUnlocked(session, "Cannot rewind while a prompt is running");
    restore(session, changes);
    return {
      applied: preview.canApply,
      preview,
      response: `Restored ${safeFiles.length} files.`,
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
    const { workspace, title, mode, planEnabled, model, thoughtLevel, todos, goal, contextUsed } =
      session.state;
    const inherited = { title, mode, planEnabled, model, thoughtLevel, todos, goal, contextUsed };
    const parentSessionId = session.id;
    const fork = await session.runtime.load(
      newSessionState(workspace, { ...inherited, sessionKind: "fork", parentSessionId }),
    );
    restore(session, changes);
    for (const message of session.messages.slice(0, kept)) fork.record({ message: copyTo(fork.id, message) });
    for (const checkpoint of session.checkpoints.slice(0, session.checkpoints.length - changes.length))
      fork.record({ checkpoint });
    fork.save();
    const response = `Forked session ${fork.id}.`;
    return {
      forkedSessionId: fork.id,
      parentSessionId,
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
