import * as z from "zod";
import type { Question } from "../../client.ts";
import { factsOf } from "../../providers.ts";
import { applySettings } from "../../run/steering.ts";
import { cancelTask } from "../../run/tasks.ts";
import type { Session } from "../../state/session.ts";
import { optionsOf } from "../../wire/v4/state.ts";
import type { Server, Shapes } from "../method.ts";
import { createSession } from "../sessions.ts";
import { chooseMode } from "../settings.ts";
import { type Command, command, type Payload, Refusal, type Sender } from "./command.ts";
import { requireText, settingsFor, settingsShape } from "./inputs.ts";
import { sendText, textShape } from "./turn-commands.ts";

const GRANTED_MODES = new Map([
  ["fullAccess", "yolo"],
  ["allowAndSwitchGuarded", "guarded"],
]);

export const createShape = (shapes: Shapes) => ({
  workspaceId: z.string(),
  sessionId: shapes.id.optional(),
  mcpServers: shapes.mcpServers,
  additionalDirectories: z.array(shapes.id).max(256).optional(),
  config: z
    .object({ ...settingsShape(shapes), followupMode: z.enum(["queue", "guide"]).optional() })
    .optional(),
  firstInput: z.object(textShape(shapes)).optional(),
});

const answerShape = () => ({
  interactionId: z.string(),
  answer: z.object({
    optionId: z.string().optional(),
    freeText: z.string().optional(),
    action: z.enum(["accept", "decline", "cancel"]).optional(),
    content: z.record(z.string(), z.unknown()).optional(),
  }),
});

/** The one command that has no session yet. */
export async function createByCommand(server: Server, payload: Payload<typeof createShape>, sender: Sender) {
  const { workspaceId, config = {}, firstInput, ...options } = payload;
  if (firstInput) requireText(firstInput.text, firstInput.attachments);
  const workspace = { workspacePath: workspaceId, workspaceKey: workspaceId };
  const session = await createSession(server, { ...options, workspace, persistence: "deferred" });
  const settings = settingsFor(session, config);
  // A configuration that cannot be applied is dropped in silence.
  if (!config.modelSelection || server.runtime.providers.has(config.modelSelection))
    applySettings(session, settings);
  session.queue.followupMode = config.followupMode ?? "queue";
  const input = firstInput && (await sendText(session, firstInput, sender));
  return { type: "createSession", sessionId: session.id, input };
}

/** A v4 answer, as the result of the request that it stands for. */
function resultOf(
  question: Question,
  { optionId = "", freeText, action, content }: Payload<typeof answerShape>["answer"],
): object {
  if (question.method !== "interaction/requestPermission") {
    const answer = freeText ?? optionId;
    return action
      ? { action, content }
      : answer
        ? { action: "accept", content: { answer } }
        : { action: "decline" };
  }
  const chosen = GRANTED_MODES.has(optionId) ? "allowOnce" : optionId;
  const option = optionsOf(question).find((candidate) => candidate.optionId === chosen && chosen !== "deny");
  return option?.response ?? { decision: "deny", reason: freeText };
}

function stopTask(session: Session, taskId: string, refusal: string): void {
  if (!cancelTask(session, taskId))
    throw new Refusal(
      "failed",
      `fault.command.${refusal}.not_found`,
      `background work ${taskId} was not cancelled: background_task_not_found`,
    );
}

/** A session's settings and name, its questions and its background work. */
export const SESSION_COMMANDS: Record<string, Command> = {
  renameSession: command(
    { loads: true },
    () => ({ title: z.string() }),
    (session, { title }) => {
      const { state, runtime } = session;
      // A session is stored at its first prompt, and a title needs the stored row.
      if (!runtime.store.state(session.id)) throw new Error(`Session not found: ${session.id}`);
      const previousTitle = state.title;
      Object.assign(state, { title, titleSource: "custom" });
      session.save();
      session.report({ type: "titled", previousTitle });
    },
  ),

  deleteSession: command(
    { loads: true },
    () => ({}),
    async (session) => {
      session.state.deleted = true;
      session.save();
      await session.runtime.unload(session);
    },
  ),

  switchModelConfig: command(
    { revised: true },
    () => ({ provider: z.string(), model: z.string(), thought: z.string() }),
    (session, { provider: providerId, model: modelId, thought }) => {
      const { model, thoughtLevel } = session.state;
      const ref = { providerId, modelId };
      if (!session.runtime.providers.has(ref))
        throw new Refusal(
          "failed",
          "provider.notInRegistry",
          `Provider Registry 中不存在 Model: ${providerId}/${modelId}`,
        );
      const reasoningLevel = thought || factsOf(ref).defaultLevel;
      if (model?.providerId === providerId && model.modelId === modelId && thoughtLevel === reasoningLevel)
        throw new Refusal("noop", "config.unchanged");
      session.switchModel({ ...ref, options: { reasoningLevel } });
    },
  ),

  switchCollaborationMode: command(
    { revised: true },
    ({ userMode }) => ({ mode: userMode }),
    (session, { mode }) => {
      if (mode === (session.state.planEnabled ? "plan" : session.state.mode))
        throw new Refusal("noop", "config.unchanged");
      chooseMode(session, mode);
    },
  ),

  // An answer that comes late, or to no question, is accepted and does nothing.
  resolveInteraction: command({}, answerShape, (session, { interactionId, answer }, { clientId }) => {
    const question = session.runtime.client
      ?.questionsOf(session.id)
      .find(({ params }) => params.requestId === interactionId);
    const mode = GRANTED_MODES.get(answer.optionId ?? "");
    if (question && mode) session.setMode(mode, "command");
    question?.settle({ result: resultOf(question, answer) });
    return (
      question && mode && { type: "resolveInteraction", resolvedBy: { clientId, optionId: answer.optionId } }
    );
  }),

  cancelBackgroundWork: command(
    {},
    () => ({ workId: z.string() }),
    (session, { workId }) => stopTask(session, workId, "backgroundWorkCancelRejected"),
  ),
};
