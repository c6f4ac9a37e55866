import * as z from "zod";
import { applyFileRewind, previewFileRewind } from "../../run/file-rewind.ts";
import { textOf } from "../../state/messages.ts";
import type { Session } from "../../state/session.ts";
import { type TurnHistory, turnsOf } from "../../state/turns.ts";
import { conversationOf } from "../../wire/v4/conversation.ts";
import { forkSession } from "../history.ts";
import type { Shapes } from "../method.ts";
import {
  type Command,
  command,
  type Payload,
  Refusal,
  type Sender,
  type Target,
  targetShape,
} from "./command.ts";
import {
  attachmentsShape,
  type Input,
  preempt,
  requireText,
  requireUsableModel,
  settingsFor,
  settingsShape,
  startInput,
} from "./inputs.ts";

const editShape = (shapes: Shapes) => ({
  ...targetShape(shapes),
  newText: z.string(),
  workspaceMode: z.enum(["preserve", "rewind"]).optional(),
  ...attachmentsShape(shapes),
  ...settingsShape(shapes),
});

/** The turn that a row belongs to. */
export function turnAt(session: Session, { rowId }: Target): TurnHistory {
  const turnId = conversationOf(session).rows.find((row) => row.rowId === rowId)?.turnId;
  const turn = turnsOf(session).find(({ id }) => id === turnId);
  if (turn) return turn;
  throw new Refusal("stale", "proto.staleTarget");
}

const indexOf = ({ messages }: Session, messageId: string): number =>
  messages.findLastIndex(({ info }) => info.messageId === messageId);

/**
 * A user message as a new input, with the settings that it first had. An attachment that came inline,
 * by `session/send`, has no reference and is lost.
 */
function replacementOf(
  session: Session,
  messageId: string,
  sender: Sender,
  edit: Partial<Payload<typeof editShape>> = {},
): Input {
  const message = session.messages[indexOf(session, messageId)];
  const record = session.inputs.get(messageId);
  const { newText: text = message ? textOf(message) : "", attachments = record?.attachments } = edit;
  const settings = settingsFor(session, edit, record?.settings);
  requireText(text, attachments);
  requireUsableModel(session, settings);
  const intent = {
    clientId: sender.clientId,
    rootInputId: record?.rootInputId ?? record?.inputId,
    attachments,
    settings,
  };
  return { kind: "sendText", text, inputId: sender.commandId, intent };
}

/** Cuts the history before a user message, and sends another in its place. */
function replace(session: Session, targetMessageId: string, input: Input): void {
  session.record({ keepMessages: indexOf(session, targetMessageId) });
  session.report({
    type: "rewound",
    scope: "conversation",
    found: true,
    reason: "target_in_active_chain",
    target: { targetMessageId },
  });
  session.revise("session_rewound");
  startInput(session, input);
}

/** Going back: in the files, in the conversation, or into a copy of it. */
export const HISTORY_COMMANDS: Record<string, Command> = {
  applyFileRewind: command({ action: "canRewindFiles" }, targetShape, (session, { target }) => ({
    type: "applyFileRewind",
    ...applyFileRewind(session, turnAt(session, target)),
  })),

  editUserQuery: command({ action: "canEdit" }, editShape, (session, payload, sender) => {
    const { target, workspaceMode } = payload;
    const input = replacementOf(session, target.entityId, sender, payload);
    const result = { type: "editUserQuery", sessionId: session.id };
    // The turn is stopped even if the edit is then blocked.
    return preempt(session, () => {
      if (workspaceMode === "rewind") {
        const turn = turnAt(session, target);
        const preview = previewFileRewind(turn);
        const reasonCode = `guard.workspaceRewind${preview.unsafeFiles.length > 0 ? "UnsafeFiles" : "Unavailable"}`;
        if (!preview.canApply) return { ...result, disposition: "blocked", reasonCode, preview };
        applyFileRewind(session, turn);
      }
      replace(session, target.entityId, input);
      return { ...result, disposition: "rewind" };
    });
  }),

  retryTurn: command({ action: "canRetry" }, targetShape, (session, { target }, sender) => {
    const { id } = turnAt(session, target);
    replace(session, id, replacementOf(session, id, sender));
  }),

  forkAssistant: command({ action: "canFork" }, targetShape, async (session, { target }) => {
    const fork = await forkSession(session, indexOf(session, target.entityId) + 1, []);
    return { type: "forkAssistant", sessionId: fork.id };
  }),
};
