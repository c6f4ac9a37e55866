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

const call = {
  tool: z.string(),
  command: z.string().optional().describe("The exact command."),
  path: z.string().optional().describe("The file that the tool acts on."),
  input: z.string().optional().describe("The input as JSON, unless it is a plain command."),
};

export const request = z.object({
  requestId: z.string(),
  type: z.enum(["permission", "question"]),
  ...call,
  cwd: z
    .string()
    .optional()
    .describe("Where the command runs or a relative path starts, or that it is not known."),
  question: z.string().optional(),
  options: z.array(z.string()).optional().describe("Suggested answers. Any other text is taken too."),
  isRepeatable: z.boolean().optional().describe("It can be allowed for the rest of the task, with forTask."),
});

export const refusal = z.object({ ...call, reason: z.string() });

const outcome = {
  command: z.string(),
  exitCode: z.int().optional().describe("Absent if it is not known."),
  output: z.string().describe("The end of its output."),
};

export const commandRun = z.object(outcome);

export const checkResult = z.object({
  ...outcome,
  passed: z.boolean(),
  rounds: z.int().describe("How often a failure was sent back to ZCode."),
  outputFile: z.string().optional().describe("The file that holds the whole output."),
});

export const taskRecord = z.object({
  formatVersion: z.literal(1),
  access: z.enum(ACCESS),
  cwd: z.string().describe("The user's folder that the task is about."),
  root: z.string().describe("The top of its repository, else the same folder."),
  commit: tree
    .optional()
    .describe("The repository's commit at the start. It identifies a project that has moved."),
  createdAt: z.iso.datetime(),
  prompt: z.string().optional().describe("The first prompt. A review that was never continued has none."),
  sessionId: z.string().optional().describe("ZCode's conversation."),
  model: z.string().optional(),
  thoughtLevel: z.string().optional(),
  status: z.enum(STATUSES),
  owner: owner.optional().describe("The server that runs it."),
  activity: z.string().optional(),
  request: request.optional(),
  text: z.string(),
  error: z.string().optional(),
  refused: z.array(refusal),
  usage,
  base: tree.optional().describe("The git tree that changes are counted from: the start, or the last apply."),
  result: tree.optional().describe("In place: the git tree at the end of the last turn."),
  ignored: z.array(z.string()).optional().describe("The ignored files that its turns changed."),
  commands: z.array(commandRun).optional().describe("The last commands that ZCode ran."),
  allowed: z.array(z.string()).optional().describe("The commands that were allowed for the whole task."),
  hasDependencies: z.boolean().optional().describe("The user's installed packages have been copied."),
  setup: z.object({ command: z.string(), isDone: z.boolean() }).optional(),
  checkCommand: z.string().optional(),
  check: checkResult
    .extend({ tree: tree.optional() })
    .optional()
    .describe("The last check, and the tree that it judged."),
  warnings: z.array(z.string()).optional(),
  conflicts: z
    .array(z.object({ path: z.string(), savedAt: z.string().optional() }))
    .optional()
    .describe(
      "The files that the task must merge. savedAt holds its own version of one that has no markers.",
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
