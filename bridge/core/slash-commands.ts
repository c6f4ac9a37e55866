import { fields, text } from "../wire/json.ts";
import type { PromptPart } from "./events.ts";
import { manageGoal } from "./extensions.ts";
import type { Session } from "./session.ts";

const GOAL_ACTIONS = /^(?:(show|pause|resume|clear)|(replace)\s+(.+))$/s;

/**
 * ZCode lists `/goal` and `/plan` but leaves them to its client; every other command is a prompt to
 * it. Gives what is left to send, if anything.
 */
export async function runCommand(
  session: Session,
  parts: PromptPart[],
  cancelled: AbortSignal,
): Promise<PromptPart[] | undefined> {
  const [first, ...others] = parts;
  const [, name, rest = ""] =
    (first?.type === "text" && /^\/(goal|plan)(?:\s+(.*))?$/s.exec(first.text)) || [];
  if (!session.commands.some((command) => command.name === name)) return parts;
  const words = [rest, ...others.map((part) => (part.type === "text" ? part.text : ""))].join("").trim();
  if (name === "plan") {
    await session.setMode("plan");
    return words || others.length > 0 ? [{ type: "text", text: rest }, ...others] : undefined;
  }
  const [, plain, replace, objective = words] = GOAL_ACTIONS.exec(words || "show") ?? [];
  const params = { action: plain ?? replace ?? "set", objective };
  const reply = await session.use((loaded) => manageGoal(loaded, params, cancelled));
  const response = text(fields(reply).response);
  if (response && !cancelled.aborted && fields(reply).startedTurn !== true) {
    session.host.update({ type: "text", text: response }, session.id);
  }
  return undefined;
}
