// Copies a session, or runs its last turn again.
import { type Fields, text } from "../../wire/json.ts";
import type { TurnId } from "../conversation.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import { forkPoint, lastPrompt } from "../v4/history.ts";
import type { Retry } from "../vocabulary.ts";
import type { SessionParts } from "./parts.ts";

export function forkedSessionId(reply: Fields): string | undefined {
  return text(reply.forkedSessionId ?? reply.sessionId);
}

/** Stores a copy that ZCode has loaded, and gives its id. Undefined if there is nothing to copy. */
export async function fork({ link, scheduler }: SessionParts): Promise<string | undefined> {
  await scheduler.awaitRelease();
  // From any earlier point, `session/fork` would also put the workspace's files back.
  const messageId = await link.lastMessageId();
  if (messageId === undefined) return undefined;
  let hasV4 = true;
  const point = await forkPoint(link).catch((error) => {
    if (!hasKind(error, "unsupported")) throw error;
    hasV4 = false;
  });
  if (point?.isWhole) return point.fork();
  try {
    const id = forkedSessionId(await link.call("session/fork", { target: { kind: "message", messageId } }));
    if (!id) throw new Error("ZCode answered session/fork without a session id.");
    return id;
  } catch (error) {
    if (!hasV4 || !hasKind(error, "unsupported")) throw error;
    return point?.fork();
  }
}

export async function planRetry({
  link,
  scheduler,
  settings,
  turns,
}: SessionParts): Promise<Retry | undefined> {
  await turns.awaitOver();
  await scheduler.awaitRelease();
  const prompt = await lastPrompt(link);
  if (turns.isPromptLost)
    throw new ZCodeError(
      "invalid",
      "The last prompt never started, so there is no turn to cut. Send it again.",
    );
  if (!prompt) return undefined;
  const { anchor, hasFileChanges, messageId } = prompt;
  const { messages } = await link.read(messageId);
  return {
    attachments: messages.find(({ id }) => id === messageId)?.files ?? [],
    hasFileChanges,
    start(turn: TurnId, words: string | undefined, signal: AbortSignal) {
      const { mode, model, thoughtLevel } = settings.current;
      if (!model) throw new ZCodeError("rejected", "The session has no model.");
      // ZCode would otherwise bring back the mode and model that the prompt first had.
      const options = thoughtLevel === undefined ? undefined : { reasoningLevel: thoughtLevel };
      const text = words ?? prompt.text;
      const replace = (modelSelection: object): Promise<unknown> =>
        prompt.replace(turn, text, { mode, modelSelection });
      // Before the provider registry a selection has no options.
      const call = (): Promise<unknown> =>
        replace({ ...model, options }).catch((error) =>
          /unrecognized.key/i.test(error.message) ? replace(model) : Promise.reject(error),
        );
      return scheduler.start(turn, text, signal, call, { anchor });
    },
  };
}
