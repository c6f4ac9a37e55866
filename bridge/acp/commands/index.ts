// The commands that the bridge answers. Any other is a prompt to ZCode.

import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Command, Conversation, PromptPart } from "../../core/events.ts";
import { toFailure } from "../../core/failure.ts";
import { CLIENTS } from "../../messages/clients.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { ERRORS } from "../../messages/errors.ts";
import { bullets, inline, plain } from "../markdown.ts";
import { besideText, promptParts } from "../prompt.ts";
import type { Invocation, OwnCommand, Reply } from "./invocation.ts";
import { parseCommand, wordsAndAttachments } from "./parse.ts";
import { retry } from "./retry.ts";
import { review, takeFindings } from "./review.ts";
import { goal, plan, rename, tasks } from "./session.ts";
import { refuseRestore } from "./side-effects.ts";
import { mcp, status, usage } from "./status.ts";
import { undo } from "./undo.ts";

const help: OwnCommand = {
  description: COMMANDS.aboutHelp,
  run: async ({ conversation }) =>
    bullets(
      listCommands(conversation.commands).map(
        ({ name, hint, description }) => `${inline(usageOf(name, hint))} ${plain(description)}`,
      ),
    ),
};

const OWN = new Map(Object.entries({ undo, retry, review, tasks, status, usage, mcp, rename, help }));

/** ZCode leaves these to its client. */
const DELEGATED = new Map(Object.entries({ goal, plan }));

/** The bridge's commands among ZCode's. The user's own command of the same name wins. */
export function listCommands(ofZCode: Command[]): Command[] {
  const theirs = ofZCode.filter(({ name, source }) => source === "custom" || !OWN.has(name));
  const own = [...OWN]
    .filter(([name]) => !theirs.some((command) => command.name === name))
    .map(
      ([name, { description, hint }]): Command => ({
        name,
        description: description(),
        hint,
        source: "builtin",
      }),
    );
  // Some builds leave `/plan` out of their list, and some editors send only the commands that are listed.
  if (!ofZCode.some(({ name }) => name === "plan"))
    own.push({ name: "plan", description: CLIENTS.planCommand(), hint: "[text]", source: "builtin" });
  // ZCode's hint repeats the command.
  const withoutName = ({ name, hint = "" }: Command): string =>
    (hint.startsWith(`/${name}`) ? hint.slice(name.length + 1) : hint).trim();
  return [...theirs.map((command) => ({ ...command, hint: withoutName(command) || undefined })), ...own];
}

/** Whether the prompt is one that ZCode would store as the user's. A retry sees to its own. */
export function isForModel(blocks: ContentBlock[]): boolean {
  const { name = "", words } = parseCommand(blocks) ?? {};
  return !OWN.has(name) && name !== "goal" && name !== "compact" && (name !== "plan" || words !== "");
}

/** Runs the prompt's command, or sends the prompt. False if no turn of ZCode's was started. */
export async function dispatch(
  blocks: ContentBlock[],
  context: Omit<Invocation, "command">,
): Promise<boolean> {
  const { session, conversation, turn } = context;
  const command = parseCommand(blocks);
  const action = command && actionFor({ ...context, command });
  const reply = await (action ??
    conversation.send(turn.id, [...promptParts(blocks), ...takeFindings(session)], turn.signal));
  if (typeof reply === "string") turn.show({ type: "text", text: reply, messageId: turn.id });
  return reply === true;
}

/** Runs the command. Undefined if there is none of that name, as for a prompt that begins with a path. */
function actionFor(invocation: Invocation): Promise<Reply> | Reply | undefined {
  const { conversation, turn, command } = invocation;
  const { name, words, sentence, attachments } = command;
  const source = conversation.commands.find((listed) => listed.name === name)?.source;
  const own = source === "custom" ? undefined : OWN.get(name);
  const isUsers = source === "custom" || source === "skill";
  const delegated = isUsers ? undefined : DELEGATED.get(name);
  const refusal = isUsers ? undefined : refuseRestore(name);
  const send = (text: string, ...more: PromptPart[]): ReturnType<Conversation["send"]> =>
    conversation.send(turn.id, [{ type: "text", text }, ...more], turn.signal);
  const start = words ? `/${name} ` : `/${name}`;

  if (own) return runOwn(own, invocation);
  if (delegated) return delegated(invocation);
  if (refusal) return refusal;
  if (source === "skill") return send(useSkill(name), ...promptParts(wordsAndAttachments(command)));
  if (name === "compact" && source !== "custom") return send(start + words);
  return source && send(start, ...promptParts(sentence), ...besideText(attachments));
}

/** What the user can mend is said as the command's answer, and not as a failed prompt. */
async function runOwn(command: OwnCommand, invocation: Invocation): Promise<Reply> {
  const { name, words } = invocation.command;
  const { hint, needs, accepts = hint ? /^/ : /^$/ } = command;
  if (!accepts.test(words)) return COMMANDS.usage(inline(usageOf(name, hint)));
  try {
    return await command.run(invocation);
  } catch (error) {
    const { kind, message } = toFailure(error, invocation.engine.redactor);
    if (kind === "unsupported" && needs) return ERRORS.cannot(needs());
    if (kind === "invalid" || kind === "busy") return plain(message);
    throw error;
  }
}

function usageOf(name: string, hint: string | undefined): string {
  return hint ? `/${name} ${hint}` : `/${name}`;
}

function useSkill(name: string): string {
  return `Use the skill ${JSON.stringify(name)}: call the Skill tool for it first, then follow it. `;
}
