// Copies a session, or runs its last turn again.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { type Fields, text } from "../../wire/json.ts";
import type { StoredFile } from "../client/snapshot.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import { forkPoint, lastPrompt } from "../v4/history.ts";
import type { Inputs } from "../v4/inputs.ts";
import { promptText, type Retry, type Settings } from "../vocabulary.ts";
import type { SessionParts } from "./parts.ts";

export function forkedSessionId(reply: Fields): string | undefined {
  return text(reply.forkedSessionId ?? reply.sessionId);
}

/** Stores a copy that ZCode has loaded, and gives its id. Undefined if there is nothing to copy. */
export async function fork({ client, turns }: SessionParts): Promise<string | undefined> {
  await turns.awaitRelease();
  // From any earlier point, `session/fork` would also put the workspace's files back.
  const messageId = await client.lastMessageId();
  if (messageId === undefined) return undefined;
  let hasV4 = true;
  const point = await forkPoint(client).catch((error) => {
    if (!hasKind(error, "unsupported")) throw error;
    hasV4 = false;
  });
  if (point?.isWhole) return point.fork();
  try {
    const id = forkedSessionId(await client.call("session/fork", { target: { kind: "message", messageId } }));
    if (!id) throw new Error("ZCode answered session/fork without a session id.");
    return id;
  } catch (error) {
    if (!hasV4 || !hasKind(error, "unsupported")) throw error;
    return point?.fork();
  }
}

export async function planRetry(session: SessionParts): Promise<Retry | undefined> {
  const { client, settings, turns, subagentWrites } = session;
  await turns.awaitOver();
  await turns.awaitRelease();
  const prompt = await lastPrompt(client, subagentWrites.filesOf);
  if (!prompt) return undefined;
  const { anchor, hasFileChanges, effects, messageId } = prompt;
  const message = (await client.read(messageId)).messages.find(({ id }) => id === messageId);
  const files = message?.attachments ?? [];
  const references = files.map((file) => referenceTo(file, prompt.attachments, client.inputs));
  return {
    text: prompt.text,
    sentAt: message?.createdAt ?? 0,
    precedesLostPrompt: turns.state.past.isPromptLost,
    hasFileChanges,
    effects,
    lostAttachments: files.filter((_, index) => !references[index]).map(({ name }) => name),
    start(turn, parts, signal) {
      const newText = promptText(parts);
      const added = parts
        .filter((part) => part.type === "attachment")
        .map((part) => client.inputs.store(part));
      const all = [...references.filter(Boolean), ...added];
      // With no list ZCode keeps those that it has a reference for.
      const attachments = files.length + added.length > 0 ? all : undefined;
      const replace = (hasOptions: boolean): Promise<unknown> =>
        prompt.replace(turn, { newText, attachments, ...replaySettings(settings.current, hasOptions) });
      // Before the provider registry a selection has no options.
      const call = (): Promise<unknown> =>
        replace(true).catch((error) =>
          /unrecognized.key/i.test(error.message) ? replace(false) : Promise.reject(error),
        );
      return turns.prompt({ id: turn, words: newText, cut: { anchor } }, signal, () =>
        call().then(() => undefined),
      );
    },
  };
}

/** Names every setting. For one that is left out, ZCode brings back what the prompt first had. */
function replaySettings({ mode, model, thoughtLevel }: Settings, hasOptions: boolean): Fields {
  if (!model) throw new ZCodeError("rejected", "The session has no model.");
  const options = hasOptions && thoughtLevel !== undefined ? { reasoningLevel: thoughtLevel } : undefined;
  return { mode, planEnabled: mode === "plan", modelSelection: { ...model, options } };
}

/** A stored file as an attachment of v4. Undefined if its bytes are gone. `listed` are those of its row. */
function referenceTo(file: StoredFile, listed: Fields[], inputs: Inputs): Fields | undefined {
  const { name, mimeType, url, bytes = 0 } = file;
  const header = /^data:[^,]*;base64,/.exec(url)?.[0];
  if (header) return inputs.store({ name, mimeType, base64: url.slice(header.length) });
  const own = url.startsWith("file:") ? fileURLToPath(url) : url;
  const others = listed.filter(({ fileName }) => fileName === name).map(({ ref }) => text(ref) ?? "");
  const ref = [own, ...others].find((each) =>
    isAbsolute(each) ? existsSync(each) : each.startsWith("zcode-artifact://"),
  );
  return ref === undefined ? undefined : { ref, fileName: name, mime: mimeType, bytes };
}
