// `zcode-agent-help tasks`: lets a person take over the tasks that agents have left, with no server running.
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { isSpare } from "./room.ts";
import { stateText } from "./state-text.ts";
import type { StoredTasks } from "./stored-tasks.ts";
import type { TaskListing } from "./tools.ts";

const HELP = `Usage: zcode-agent-help tasks [COMMAND] [--json]

Works on the tasks that agents have given to ZCode. It needs no running server.

  list          Every task, newest first, and how many of its files are not applied (the default)
  show ID       A task's status, check, changed files, commands and answer
  diff ID       Its changes, as a patch for git apply
  apply ID      Bring its changes into your files: all of them, or none
  discard ID    Delete it, with all that is not applied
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
    throw new UsageError(`Unknown command "tasks ${command}". See zcode-agent-help tasks --help.`);
  if (extra.length > 0 || takesId !== (id !== undefined))
    throw new UsageError(`"tasks ${command}" takes ${takesId ? "one task id" : "no argument"}.`);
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
    const text = applied.length > 0 ? `Applied:\n${lines(applied)}` : "The task has nothing to apply.\n";
    return { json: { taskId: id, applied }, text };
  }
  const discarded = command === "discard" ? [(await tasks.discard(id)).taskId] : await clean(tasks);
  return {
    json: { discarded },
    text: discarded.length > 0 ? `Discarded:\n${lines(discarded)}` : "No task was discarded.\n",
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
    const count = unapplied === 1 ? "1 file" : `${unapplied} files`;
    const left =
      unapplied === undefined
        ? "cannot be read"
        : unapplied > 0
          ? `${count} not applied`
          : "nothing to apply";
    const facts = [taskId, createdAt.slice(0, 10), status, access === "worktree" ? left : access];
    return `${facts.join("  ")}\n${lines([cwd + (projectGone ? " (gone)" : ""), prompt.replace(/\s+/g, " ")])}`;
  });
  return [...entries, ...damaged.map((reason) => `${reason}\n`)].join("\n") || "There are no tasks.\n";
}

function lines(items: string[]): string {
  return items.map((item) => `  ${item}\n`).join("");
}

/** A task's text must not be able to move the cursor or hide a line. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, "\uFFFD");
}
