// The file that keeps a task between calls and servers: `task.json` in its folder.
import * as z from "zod";
import { usage } from "../parameters.ts";
import { owner } from "./owner.ts";

export const ACCESS = ["worktree", "read", "in-place"] as const;
export const STATUSES = ["running", "waiting", "completed", "failed", "cancelled", "interrupted"] as const;

export const MAX_FILES_LISTED = 200;

/** The `tool` of the request for a task's `setup` and `check`. Its `command` has one of them on each line. */
export const OWN_COMMANDS = "setup and check";

const tree = z.string().regex(/^[0-9a-f]{40,64}$/);

export const access = z
  .enum(ACCESS)
  .describe("What the task may edit: a copy, nothing, or the user's files.");
export const status = z
  .enum(STATUSES)
  .describe("waiting needs an answer. interrupted means that its server ended.");

const call = {
  tool: z.string().describe("The tool's name."),
  command: z.string().optional().describe("The exact command."),
  path: z.string().optional().describe("The file that the tool acts on."),
  input: z.string().optional().describe("The input as JSON, unless it is a plain command."),
};

export const request = z.object({
  requestId: z.string().describe("The id for zcode_task_answer."),
  type: z.enum(["permission", "question"]).describe("A permission needs allow. A question needs answer."),
  ...call,
  cwd: z
    .string()
    .optional()
    .describe("The folder of the command or relative path, or a note that it is not known."),
  question: z.string().optional().describe("What ZCode asks."),
  options: z.array(z.string()).optional().describe("Suggested answers. Any other text is accepted too."),
  isRepeatable: z
    .boolean()
    .optional()
    .describe("The command can be allowed for the rest of the task, with forTask."),
});

export const refusal = z.object({ ...call, reason: z.string().describe("Why the call was denied.") });

const outcome = {
  command: z.string().describe("The shell command."),
  exitCode: z.int().optional().describe("Absent if it is not known."),
  output: z.string().describe("The end of its output."),
};

export const commandRun = z.object(outcome);

export const checkResult = z.object({
  ...outcome,
  passed: z.boolean().describe("Whether the command exited with 0."),
  rounds: z.int().describe("How often a failure was sent back to ZCode."),
  outputFile: z.string().optional().describe("The file that holds the whole output."),
});

export const taskRecord = z.object({
  formatVersion: z.literal(1),
  access,
  cwd: z.string().describe("The user's folder that the task is about."),
  root: z.string().describe("The root of the repository, or cwd if there is no repository."),
  commit: tree
    .optional()
    .describe("The repository's commit at the start. It identifies a project that has moved."),
  createdAt: z.iso.datetime().describe("When the task was created."),
  prompt: z.string().optional().describe("The first prompt. A review that was never continued has none."),
  sessionId: z.string().optional().describe("ZCode's conversation."),
  model: z.string().optional().describe("The task's model."),
  thoughtLevel: z.string().optional().describe("The thought level that the caller chose."),
  status,
  owner: owner.optional().describe("The server that runs it."),
  activity: z.string().optional().describe("What the task is doing."),
  request: request.optional().describe("The request that a waiting task needs an answer to."),
  text: z.string().describe("What the model said since the last prompt."),
  error: z.string().optional().describe("Why the task failed."),
  refused: z.array(refusal).describe("The tool calls that were denied."),
  usage,
  base: tree.optional().describe("The git tree that changes are counted from: the start, or the last apply."),
  result: tree.optional().describe("In place: the git tree at the end of the last turn."),
  ignored: z.array(z.string()).optional().describe("The ignored files that its turns changed."),
  commands: z.array(commandRun).optional().describe("The last commands that ZCode ran."),
  allowed: z.array(z.string()).optional().describe("The commands that were allowed for the whole task."),
  hasDependencies: z.boolean().optional().describe("The user's installed packages have been copied."),
  setup: z
    .object({ command: z.string(), isDone: z.boolean() })
    .optional()
    .describe("The setup command, and whether it has run."),
  checkCommand: z.string().optional().describe("The command that tests the work."),
  check: checkResult
    .extend({ tree: tree.optional().describe("The git tree that the check ran on.") })
    .optional()
    .describe("The result of the last check."),
  warnings: z.array(z.string()).optional().describe("What may make the result less reliable."),
  conflicts: z
    .array(z.object({ path: z.string(), savedAt: z.string().optional() }))
    .optional()
    .describe(
      "The files that the task must merge. If a file cannot hold conflict markers, savedAt is the path of the task's version.",
    ),
  checkout: z
    .object({ from: tree, to: tree })
    .optional()
    .describe("A change of the worktree that has begun, and must be finished before it is read."),
});

export type TaskRecord = z.infer<typeof taskRecord>;
export type Request = z.infer<typeof request>;
export type Refusal = z.infer<typeof refusal>;

export interface Task {
  id: string;
  /** Holds the record, the snapshots, the worktree and the patch. */
  folder: string;
  record: TaskRecord;
}

/** The end of a text, with a mark where it was cut. */
export function lastOf(text: string, length: number): string {
  return text.length > length ? `…${text.slice(-length).replace(/^\p{Cs}/u, "")}` : text;
}

export function isActive({ status }: TaskRecord): boolean {
  return status === "running" || status === "waiting";
}
