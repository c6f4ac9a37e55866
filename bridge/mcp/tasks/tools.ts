import * as z from "zod";
import { cwd, model, parameters, usage } from "../parameters.ts";
import { ACCESS, refusal, request, STATUSES } from "./record.ts";

const MAX_PROMPT_LENGTH = 1_000_000;
// Under the 300 seconds after which Codex gives up on a call.
const MAX_WAIT_SECONDS = 280;

const taskId = z.string().describe("The id that zcode_task returned.");
const prompt = z.string().max(MAX_PROMPT_LENGTH).regex(/\S/, "The prompt is empty");
const waitSeconds = z
  .number()
  .min(0)
  .max(MAX_WAIT_SECONDS)
  .default(25)
  .describe("How long to wait for the task to end, or to need an answer. It runs on afterwards.");

const changes = z.object({
  files: z.array(z.string()).describe("The changed paths, from the top of the repository."),
  patch: z.string().describe("A git patch, read from the disk."),
  patchFile: z.string().optional().describe("The file that holds the whole patch."),
  truncated: z.boolean().optional().describe("files or patch was cut: read patchFile."),
  ignored: z
    .array(z.string())
    .optional()
    .describe("What the task wrote that git ignores. It is in no patch, and is never applied."),
  error: z.string().optional().describe("Why the changes could not be read."),
});

const state = z.object({
  taskId: z.string(),
  status: z.enum(STATUSES),
  access: z.enum(ACCESS),
  worktree: z.string().optional().describe("The folder of the task's own copy."),
  text: z.string().describe("What the model said in its last turn. It is a claim: see changes and refused."),
  model: z.string().optional(),
  activity: z.string(),
  request: request.optional().describe("What a waiting task needs from zcode_task_answer."),
  error: z.string().optional().describe("Why it failed. Its changes are kept, and it can be continued."),
  changes: changes.describe("In a worktree: what has not been applied yet."),
  refused: z.array(refusal).describe("The calls that were denied, so work that was not done."),
  usage,
});

const listing = z.object({
  tasks: z
    .array(
      z.object({
        ...state.pick({ taskId: true, status: true, access: true }).shape,
        prompt,
        cwd,
        createdAt: z.string(),
        projectGone: z.boolean().optional().describe("Its cwd no longer exists, so every project lists it."),
      }),
    )
    .describe("With no taskId: the project's tasks, newest first."),
  damaged: z.array(z.string()).optional().describe("Why other tasks cannot be read."),
});

const taskInput = parameters({
  prompt: prompt.describe("What to do. ZCode sees nothing of your conversation, so it must stand alone."),
  taskId: z
    .string()
    .optional()
    .describe("Continues this task, or steers it while it runs. A review's sessionId is taken too."),
  cwd,
  access: z
    .enum(ACCESS)
    .optional()
    .describe(
      "worktree (default): edits a copy, until zcode_task_apply. read: only reads, to answer a question. " +
        "in-place: edits the user's own files at once.",
    ),
  model,
  thoughtLevel: z
    .string()
    .min(1)
    .optional()
    .describe("How hard the model thinks. The levels depend on the model."),
  waitSeconds,
});

export type TaskInput = z.infer<typeof taskInput>;
export type Changes = z.infer<typeof changes>;
export type TaskState = z.infer<typeof state>;
export type TaskListing = z.infer<typeof listing>;

export const TASK_TOOLS = {
  zcode_task: {
    title: "Hand a task to ZCode",
    description:
      "Starts a coding task, or continues or steers one, and returns its state. By default it works in a copy " +
      "of the project, uncommitted files included, and changes nothing of the user's until zcode_task_apply. " +
      "While status is running, call zcode_task_poll. While it is waiting, call zcode_task_answer.",
    inputSchema: taskInput,
    outputSchema: state,
    // In place it overwrites the user's files, and an approved command can do anything.
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  },
  zcode_task_poll: {
    title: "Wait for a ZCode task",
    description:
      "Waits for a task and returns its state, with its patch. With no taskId, lists the project's tasks.",
    inputSchema: parameters({ taskId: taskId.optional(), cwd, waitSeconds }),
    outputSchema: z.object({ ...state.partial().shape, ...listing.partial().shape }),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  zcode_task_answer: {
    title: "Answer a ZCode task",
    description:
      "Settles the request of a waiting task, and returns its state. An allowed command runs with the user's " +
      "rights, in no sandbox: allow only what you could run yourself without asking.",
    inputSchema: parameters({
      taskId,
      requestId: z.string().describe("From the state's request."),
      allow: z.boolean().optional().describe("For a permission: whether the call may run, this once."),
      answer: z.string().min(1).max(MAX_PROMPT_LENGTH).optional().describe("For a question: the answer."),
      waitSeconds,
    }),
    outputSchema: state,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
  },
  zcode_task_cancel: {
    title: "Stop or discard a ZCode task",
    description: "Stops a task. It keeps its changes and can be continued, unless you discard it.",
    inputSchema: parameters({
      taskId,
      discard: z
        .boolean()
        .default(false)
        .describe("Also deletes the task and its worktree, with all that is not applied."),
    }),
    outputSchema: state,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  },
  zcode_task_apply: {
    title: "Apply a ZCode task's changes",
    description:
      "Brings a task's changes into the user's files, unstaged: all of them, or on a conflict none. " +
      "Read the patch first. The task can be continued and applied again.",
    inputSchema: parameters({
      taskId,
      cwd: z.string().optional().describe("Where the project is now, if it has moved since the task began."),
    }),
    outputSchema: state.extend({
      applied: z.array(z.string()).describe("The paths that this call brought in."),
    }),
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  },
};
