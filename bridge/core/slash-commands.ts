// ZCode lists `/goal` and `/plan`, but leaves them to its client. Every other command is a prompt to it.
import { type Conversation, type PromptPart, promptText } from "../zcode/conversation.ts";
import type { Turn } from "./turn.ts";

interface Invocation {
  conversation: Conversation;
  turn: Turn;
  /** The prompt without the command's name. */
  rest: PromptPart[];
}

/** Runs a command, and gives what is left to send to ZCode, if anything. */
type Handler = (invocation: Invocation) => Promise<PromptPart[] | undefined>;

const GOAL_ACTIONS = /^(?:(show|pause|resume|clear)|(replace)\s+(.+))$/s;

const HANDLERS = new Map<string, Handler>([
  ["goal", goal],
  ["plan", plan],
]);

/** Gives what is left of the prompt to send, if anything. */
export async function runCommand(
  conversation: Conversation,
  turn: Turn,
  parts: PromptPart[],
): Promise<PromptPart[] | undefined> {
  const [first, ...others] = parts;
  const [, name = "", text = ""] = (first?.type === "text" && /^\/(\S+)\s*(.*)$/s.exec(first.text)) || [];
  const handler = conversation.commands.some((command) => command.name === name) && HANDLERS.get(name);
  return handler ? handler({ conversation, turn, rest: [{ type: "text", text }, ...others] }) : parts;
}

async function plan({ conversation, rest }: Invocation): Promise<PromptPart[] | undefined> {
  await conversation.configure({ mode: "plan" });
  return promptText(rest).trim() || rest.length > 1 ? rest : undefined;
}

async function goal({ conversation, turn, rest }: Invocation): Promise<undefined> {
  const words = promptText(rest).trim();
  const [, plain, replace, objective = words] = GOAL_ACTIONS.exec(words || "show") ?? [];
  const answer = await conversation.goal({ action: plain ?? replace ?? "set", objective }, turn.signal);
  if (answer) turn.show({ type: "text", text: answer });
}
