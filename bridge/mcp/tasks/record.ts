// The file that keeps a task between calls and servers: `task.json` in its folder.
import * as z from "zod";
import { usage } from "../parameters.ts";
import { owner } from "./owner.ts";

export const ACCESS = ["worktree", "read", "in-place"] as const;
export const STATUSES = ["running", "waiting", "completed", "failed", "cancelled", "interrupted"] as const;

export const MAX_FILES_LISTED = 200;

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
});

export const refusal = z.object({ ...call, reason: z.string() });

export const taskRecord = z.object({
  formatVersion: z.literal(1),
  access: z.enum(ACCESS),
  cwd: z.string().describe("The user's folder that the task is about."),
  root: z.string().describe("The top of its repository, else the same folder."),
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
  ignored: z.array(z.string()).optional().describe("In place: the ignored files that its turns changed."),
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

export function isActive({ status }: TaskRecord): boolean {
  return status === "running" || status === "waiting";
}
