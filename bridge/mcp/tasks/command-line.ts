// `zcode-agent-help tasks`: lets a person take over the tasks that agents have left, with no server running.

import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { TASKS } from "../../messages/tasks.ts";
import { isSpare } from "./room.ts";
import { stateText } from "./state-text.ts";
import type { StoredTasks } from "./stored-tasks.ts";
import type { TaskListing } from "./tools.ts";

const HELP = `Usage: zcode-agent-help tasks [COMMAND] [--json]

Manages the tasks that agents have given to ZCode. No server needs to be running.

  list          List every task, newest first, with its number of unapplied files (the default)
  show ID       Show a task's status, check, changed files, commands and answer
  diff ID       Print a task's changes, as a patch for git apply
  apply ID      Apply a task's changes to your files: all of them, or none
  discard ID    Delete a task, and its unapplied changes
  clean         Delete every task that has ended and has nothing left to apply

  --cwd FOLDER  For apply: where the project is now, if it has moved
  --json        Print JSON instead of text
`;

export class UsageError extends Error {}

/** What a command prints, in each form. */
interface Output {
  json: unknown;
  text: string;
}

export async function runTasksCommand(args: string[], tasks: StoredTasks, stdout: Writable): Promise<void> {
  const { values, positionals } = parse(args);
  const [command = "list", id, ...extra] = positionals;
  if (values.help) return void stdout.write(HELP);
  const takesId = ["show", "diff", "apply", "discard"].includes(command);
  if (!takesId && command !== "list" && command !== "clean")
    throw new UsageError(TASKS.unknownCommand(command));
  if (extra.length > 0 || takesId !== (id !== undefined))
    throw new UsageError(TASKS.wrongArguments(command, takesId));
  await tasks.recover();
  if (command === "diff") return printPatch(tasks, id ?? "", Boolean(values.json), stdout);
  const { json, text } = await outputOf(tasks, command, id ?? "", values.cwd);
  stdout.write(values.json ? `${JSON.stringify(json, null, 2)}\n` : printable(text));
}

function parse(args: string[]): {
  values: { json?: boolean; help?: boolean; cwd?: string };
  positionals: string[];
} {
  const options = {
    json: { type: "boolean" },
    help: { type: "boolean", short: "h" },
    cwd: { type: "string" },
  } as const;
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

async function outputOf(tasks: StoredTasks, command: string, id: string, cwd?: string): Promise<Output> {
  if (command === "list") {
    const listing = await tasks.list("all");
    return { json: listing, text: listingText(listing) };
  }
  if (command === "show") {
    const state = await tasks.state(id, true);
    return { json: state, text: stateText(state) };
  }
  if (command === "apply") {
    const applied = await tasks.apply(id, cwd);
    const text = applied.length > 0 ? `${TASKS.applied()}\n${lines(applied)}` : `${TASKS.nothingToApply()}\n`;
    return { json: { taskId: id, applied }, text };
  }
  const discarded = command === "discard" ? [(await tasks.discard(id)).taskId] : await clean(tasks);
  return {
    json: { discarded },
    text: discarded.length > 0 ? `${TASKS.discarded()}\n${lines(discarded)}` : `${TASKS.noneDiscarded()}\n`,
  };
}

function clean(tasks: StoredTasks): Promise<string[]> {
  return tasks.exclusively(async () => {
    const removed: string[] = [];
    for (const task of tasks.store.all().tasks) {
      if (!(await isSpare(task))) continue;
      await tasks.store.remove(task);
      removed.push(task.id);
    }
    return removed;
  });
}

/** The patch is whole and byte for byte, so that `git apply` can read it. */
async function printPatch(
  tasks: StoredTasks,
  taskId: string,
  isJson: boolean,
  stdout: Writable,
): Promise<void> {
  const { files = [], patchFile, error } = (await tasks.state(taskId, true)).changes ?? {};
  if (error) throw new Error(error);
  if (isJson) {
    const patch = patchFile ? await readFile(patchFile, "utf8") : "";
    stdout.write(`${JSON.stringify({ taskId, files, patch, patchFile }, null, 2)}\n`);
  } else if (patchFile && "isTTY" in stdout) stdout.write(printable(await readFile(patchFile, "utf8")));
  else if (patchFile) await pipeline(createReadStream(patchFile), stdout, { end: false });
}

function listingText({ tasks, damaged = [] }: TaskListing): string {
  const entries = tasks.map(({ taskId, status, access, prompt, cwd, createdAt, unapplied, projectGone }) => {
    const left = unapplied === undefined ? TASKS.unreadable() : TASKS.unapplied(unapplied);
    const facts = [taskId, createdAt.slice(0, 10), status, access === "worktree" ? left : access];
    return `${facts.join("  ")}\n${lines([projectGone ? TASKS.gone(cwd ?? "") : (cwd ?? ""), prompt.replace(/\s+/g, " ")])}`;
  });
  return [...entries, ...damaged.map((reason) => `${reason}\n`)].join("\n") || `${TASKS.none()}\n`;
}

function lines(items: string[]): string {
  return items.map((item) => `  ${item}\n`).join("");
}

/** A task's text must not be able to move the cursor or hide a line. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, "\uFFFD");
}
