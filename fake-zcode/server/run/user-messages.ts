// The messages that ZCode stores beside the model's: prompts, hidden reminders and timeline markers.
import { addPart, type Message, tokensOf } from "../state/messages.ts";
import type { Session } from "../state/session.ts";
import type { TurnInput } from "./running-turn.ts";

const LANGUAGE_REMINDER = "Answer in the language that the user writes in.";
const PLAN_REMINDER = "Plan mode is active. Write a plan, and end your turn by calling ExitPlanMode.";

export function addUserMessage(
  session: Session,
  { text, files = [], source }: Pick<TurnInput, "text" | "files"> & { source?: string },
  hidden = !!source,
  fields: object = {},
): Message {
  const uiVisibility = hidden ? "hidden" : "visible";
  const message = session.openMessage("user", {
    ...(hidden && { synthetic: true, source, visibility: "model-only" }),
    semantics: {
      origin: hidden ? "agent_runtime" : "real_user",
      kind: hidden ? "system_reminder" : "user_prompt",
      uiVisibility,
      providerVisibility: "visible",
      transcriptVisibility: uiVisibility,
    },
    ...fields,
  });
  for (const part of [{ type: "text" as const, text, synthetic: hidden || undefined }, ...files])
    addPart(message, part);
  session.record({ message });
  return message;
}

/** Words for the model alone. */
export function addReminder(session: Session, text: string): void {
  addUserMessage(session, { text: `<system-reminder>\n${text}\n</system-reminder>` }, true);
}

/** An assistant message with no words yet. */
export function openResponse(session: Session, parentMessageId: string, fields: object = {}): Message {
  const tokens = tokensOf({ inputTokens: 0, outputTokens: 0 });
  return session.openMessage("assistant", {
    parentMessageId,
    path: { cwd: session.folder, root: session.state.workspace.workspacePath },
    cost: 0,
    tokens,
    ...fields,
  });
}

/** An assistant message that marks an event in the history. The caller records it. */
export function openMarker(session: Session, timelineType: string, status: string): Message {
  const message = openResponse(session, session.messages.at(-1)?.info.messageId ?? session.id, {
    finish: status,
    semantics: {
      origin: "system",
      kind: "timeline_event",
      uiVisibility: "visible",
      providerVisibility: "hidden",
      transcriptVisibility: "visible",
    },
  });
  addPart(message, { type: "timeline", timelineType, status });
  return message;
}

/** What an input that came by v4 or headless mode keeps of its command. */
function metadataOf({ state }: Session, { text, inputId, intent }: TurnInput): object | undefined {
  if (!intent) return undefined;
  const { mode, planEnabled, modelSelection } = intent.settings ?? { ...state, modelSelection: state.model };
  const ids = { sourceCommandId: inputId, queueItemId: `queue_${inputId}`, clientId: intent.clientId };
  const command = {
    ...ids,
    kind: "sendText",
    text,
    modelSelection,
    mode,
    planEnabled,
    admittedAt: Date.now(),
  };
  return {
    inputIntent: { ...command, admissionSeq: 1, requestedDelivery: "startNow", admittedDelivery: "startNow" },
    conversationInputIntent: {
      ...command,
      attachments: intent.attachments ?? [],
      delivery: { requested: "startNow", admitted: "startNow" },
      order: { admissionSeq: 1 },
      steer: { state: "notRequested" },
      dispatch: { state: "drained" },
    },
    inputClientId: intent.clientId,
  };
}

/** Stores a turn's prompt and what ZCode puts before it, and returns the prompt's id. */
export function addPrompt(session: Session, input: TurnInput, tools: string[]): string {
  const { state, host, messages } = session;
  if (messages.length === 0) addReminder(session, LANGUAGE_REMINDER);
  else if (session.replacedModel && host.has("timeline-messages")) {
    const message = openMarker(session, "model_change", "completed");
    message.info.time.completed = Date.now();
    session.record({ message });
  }
  session.replacedModel = undefined;
  if (state.planEnabled) addReminder(session, PLAN_REMINDER);
  const level = host.has("provider-registry") && state.thoughtLevel;
  return addUserMessage(session, input, undefined, {
    model: state.model && { ...state.model, ...(level && { options: { reasoningLevel: level } }) },
    metadata: metadataOf(session, input),
    tools: Object.fromEntries(tools.map((name) => [name, true])),
  }).info.messageId;
}
