// The commands that the bridge answers. Any other is a prompt to ZCode.
import { type Command, type Conversation, type PromptPart, promptText } from "../../core/events.ts";
import { toFailure } from "../../core/failure.ts";
import { bullets, inline, plain } from "../markdown.ts";
import type { Invocation, OwnCommand, Reply } from "./invocation.ts";
import { review, takeFindings } from "./review.ts";
import { goal, plan, rename, tasks } from "./session.ts";
import { mcp, status, usage } from "./status.ts";
import { retry, undo } from "./undo.ts";

const help: OwnCommand = {
  description: "List the commands",
  run: async ({ conversation }) =>
    bullets(
      listCommands(conversation.commands).map(
        ({ name, hint, description }) => `${inline(usageOf(name, hint))} ${plain(description)}`,
      ),
    ),
};

const OWN = new Map(Object.entries({ undo, retry, review, tasks, status, usage, mcp, rename, help }));

/** ZCode lists these, but leaves them to its client. */
const DELEGATED = new Map(Object.entries({ goal, plan }));

/** The bridge's commands among ZCode's. The user's own command of the same name wins. */
export function listCommands(ofZCode: Command[]): Command[] {
  const theirs = ofZCode.filter(({ name, source }) => source === "custom" || !OWN.has(name));
  const own = [...OWN]
    .filter(([name]) => !theirs.some((command) => command.name === name))
    .map(([name, { description, hint }]): Command => ({ name, description, hint, source: "builtin" }));
  // ZCode's hint repeats the command.
  const withoutName = ({ name, hint = "" }: Command): string =>
    (hint.startsWith(`/${name}`) ? hint.slice(name.length + 1) : hint).trim();
  return [...theirs.map((command) => ({ ...command, hint: withoutName(command) || undefined })), ...own];
}

/** Runs the prompt's command, or sends the prompt. False if no turn of ZCode's was started. */
export async function dispatch(
  parts: PromptPart[],
  context: Omit<Invocation, "words" | "rest">,
): Promise<boolean> {
  const { session, conversation, turn } = context;
  const [first, ...others] = parts;
  const [, name = "", text = ""] = (first?.type === "text" && /^\s*\/(\S+)\s*(.*)$/s.exec(first.text)) || [];
  const rest: PromptPart[] = [{ type: "text", text }, ...others];
  const invocation = { ...context, rest, words: promptText(rest).trim() };
  const listed = conversation.commands.find((command) => command.name === name);
  const own = listed?.source === "custom" ? undefined : OWN.get(name);
  const delegated = listed?.source === "builtin" ? DELEGATED.get(name) : undefined;
  const send = (prompt: PromptPart[]): ReturnType<Conversation["send"]> =>
    conversation.send(turn.id, prompt, turn.signal);

  let reply: Reply;
  if (own) reply = await runOwn(name, own, invocation);
  else if (delegated) reply = await delegated(invocation);
  else if (listed?.source === "skill") reply = await send([{ type: "text", text: useSkill(name) }, ...rest]);
  else reply = await send(listed ? parts : [...parts, ...takeFindings(session)]);
  if (typeof reply === "string") turn.show({ type: "text", text: reply, messageId: turn.id });
  return reply === true;
}

/** What the user can mend is said as the command's answer, and not as a failed prompt. */
async function runOwn(name: string, command: OwnCommand, invocation: Invocation): Promise<Reply> {
  const { hint, needs, accepts = hint ? /^/ : /^$/ } = command;
  if (!accepts.test(invocation.words)) return `Usage: ${inline(usageOf(name, hint))}`;
  try {
    return await command.run(invocation);
  } catch (error) {
    const { kind, message } = toFailure(error, invocation.engine.redactor);
    if (kind === "unsupported" && needs) return `This ZCode cannot ${needs}; a newer build can.`;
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
