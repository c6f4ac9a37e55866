// Commands that change or steer the session itself.

import { promptText, type Task } from "../../core/events.ts";
import { Failure, toFailure } from "../../core/failure.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { ERRORS } from "../../messages/errors.ts";
import { inline, plain } from "../markdown.ts";
import { promptParts } from "../prompt.ts";
import { type Invocation, noteUnsent, type OwnCommand, type Reply } from "./invocation.ts";
import { wordsAndAttachments } from "./parse.ts";

const GOAL_ACTIONS = /^(?:(show|pause|resume|clear)|(replace)\s+(.+))$/s;

export async function goal(invocation: Invocation): Promise<Reply> {
  const { engine, conversation, turn, command } = invocation;
  const words = promptText(promptParts(command.sentence)).trim();
  noteUnsent(invocation, COMMANDS.goalAttachment());
  const [, bare, replace, objective = words] = GOAL_ACTIONS.exec(words || "show") ?? [];
  try {
    return (await conversation.goal({ action: bare ?? replace ?? "set", objective }, turn.signal)) || false;
  } catch (error) {
    if (toFailure(error, engine.redactor).kind !== "unsupported") throw error;
    throw new Failure("unsupported", ERRORS.cannot(COMMANDS.pursuing()));
  }
}

export async function plan({ conversation, turn, command }: Invocation): Promise<Reply> {
  await conversation.configure({ mode: "plan" });
  if (!command.words) return false;
  return conversation.send(turn.id, promptParts(wordsAndAttachments(command)), turn.signal);
}

export const rename: OwnCommand = {
  description: COMMANDS.aboutRename,
  hint: "<title>",
  accepts: /./,
  needs: COMMANDS.renaming,
  async run({ session, command }) {
    const title = command.words.replace(/\s+/g, " ");
    await session.rename(title);
    return COMMANDS.renamed(plain(title));
  },
};

export const tasks: OwnCommand = {
  description: COMMANDS.aboutTasks,
  hint: "[stop <id>]",
  accepts: /^(stop\s+\S+)?$/,
  needs: COMMANDS.stopping,
  async run({ conversation, command: { words } }) {
    const running = conversation.tasks;
    if (running.length === 0) return COMMANDS.noTasks();
    const [, wanted = ""] = words.split(/\s+/);
    const task = running.find(({ id }, index) => [id, `${index + 1}`].includes(wanted));
    if (task) {
      await conversation.stopTask(task.id);
      return COMMANDS.stopped(describe(task));
    }
    const list = running.map((each, index) => `${index + 1}. ${describe(each)}, ${inline(each.id)}`);
    const unknown = wanted ? COMMANDS.noSuchTask(inline(wanted)) : "";
    return COMMANDS.taskList(list.join("\n"), unknown);
  },
};

function describe({ title, isCommand }: Task): string {
  return isCommand ? COMMANDS.theCommand(inline(title)) : COMMANDS.theSubagent(plain(title));
}
