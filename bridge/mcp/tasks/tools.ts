import * as z from "zod";
import { cwd, model, parameters, usage } from "../parameters.ts";
import { ACCESS, access, checkResult, commandRun, refusal, request, status } from "./record.ts";

const MAX_PROMPT_LENGTH = 1_000_000;
const MAX_COMMAND_LENGTH = 10_000;
const MAX_TASKS_POLLED = 16;
// Under the 300 seconds after which Codex gives up on a call.
const MAX_WAIT_SECONDS = 280;

const taskId = z.string().describe("The id that zcode_task returned.");
const prompt = z.string().max(MAX_PROMPT_LENGTH).regex(/\S/, "The prompt is empty");
const waitSeconds = z
  .number()
  .min(0)
  .max(MAX_WAIT_SECONDS)
  .optional()
  .describe(
    "How long to wait for the task to end, or to need an answer. Default: as long as this host allows.",
  );
const command = z.string().trim().max(MAX_COMMAND_LENGTH).optional();

const changes = z.object({
  files: z.array(z.string()).describe("The changed paths, from the top of the repository."),
  patch: z.string().optional().describe("A git patch, read from the disk. Absent while the task runs."),
  patchFile: z.string().optional().describe("The file that holds the whole patch."),
  truncated: z.boolean().optional().describe("files or patch was truncated: read patchFile."),
  ignored: z
    .array(z.string())
    .optional()
    .describe("Files that the task wrote and git ignores. They are not in the patch, and are never applied."),
  error: z.string().optional().describe("Why the changes could not be read."),
});

const state = z.object({
  taskId: z.string().describe("The task's id."),
  status,
  access,
  worktree: z.string().optional().describe("The folder of the task's own copy."),
  check: checkResult
    .extend({ stale: z.boolean().optional().describe("The files have changed since the check ran.") })
    .optional()
    .describe("The last result of the check command, which the server ran itself."),
  warnings: z.array(z.string()).optional().describe("What may make the result less reliable than it seems."),
  text: z
    .string()
    .describe("What the model said since your last prompt. It may be wrong: see check, changes and refused."),
  model: z.string().optional().describe("The task's model."),
  activity: z.string().describe("What the task is doing."),
  request: request.optional().describe("What a waiting task needs from zcode_task_answer."),
  error: z
    .string()
    .optional()
    .describe("Why the task failed. Its changes are kept, and it can be continued."),
  changes: changes.optional().describe("In a worktree: what has not been applied yet."),
  refused: z.array(refusal).describe("The tool calls that were denied. That work was not done."),
  commands: z.array(commandRun).optional().describe("The commands that ZCode ran."),
  usage,
  truncated: z.boolean().optional().describe("This state was truncated: read wholeFile."),
  wholeFile: z.string().optional().describe("A text file with the whole state."),
});

const applied = z.array(z.string()).describe("The paths that this call applied.");

const listing = z.object({
  tasks: z
    .array(
      z.object({
        ...state.pick({ taskId: true, status: true, access: true }).shape,
        prompt,
        cwd,
        createdAt: z.string(),
        unapplied: z.int().optional().describe("How many changed files are not applied yet."),
        projectGone: z.boolean().optional().describe("Its cwd no longer exists, so every project lists it."),
      }),
    )
    .describe("With no taskId: the project's tasks, newest first."),
  damaged: z.array(z.string()).optional().describe("Why other tasks cannot be read."),
});

const taskInput = parameters({
  prompt: prompt.describe(
    "What to do. ZCode sees nothing of your conversation, so include all that it needs.",
  ),
  taskId: z
    .string()
    .optional()
    .describe("Continues this task, or steers it while it runs. A review's sessionId works too."),
  cwd,
  access: z
    .enum(ACCESS)
    .optional()
    .describe(
      "worktree (default): edits a copy, until zcode_task_apply. read: only reads, to answer a question. " +
        "in-place: edits the user's own files at once.",
    ),
  check: command.describe(
    "A shell command that tests the work, such as npm test. The server runs it when ZCode ends its turn, and " +
      "sends a failure back for up to three rounds. It needs the user's approval, like any command.",
  ),
  setup: command.describe(
    "A shell command that runs once in the new copy, such as uv sync. node_modules is there already.",
  ),
  model,
  thoughtLevel: z
    .string()
    .min(1)
    .optional()
    .describe("How hard the model thinks. The levels depend on the model."),
  waitSeconds,
});

const answerInput = parameters({
  taskId,
  requestId: z.string().describe("From the state's request."),
  allow: z.boolean().optional().describe("For a permission: whether the call may run once."),
  forTask: z.boolean().optional().describe("With allow: the same command may run again in this task."),
  answer: z.string().min(1).max(MAX_PROMPT_LENGTH).optional().describe("For a question: the answer."),
  waitSeconds,
});

export type TaskInput = z.infer<typeof taskInput>;
export type Changes = z.infer<typeof changes>;
export type AnswerInput = z.infer<typeof answerInput>;
export type TaskState = z.infer<typeof state> & { applied?: string[] };
export type TaskListing = z.infer<typeof listing>;

export const TASK_TOOLS = {
  zcode_task: {
    title: "Delegate a task to ZCode",
    description:
      "Starts a coding task, or continues or steers one, and returns its state. By default it works in a copy " +
      "of the project, uncommitted files included, and the user's files do not change until zcode_task_apply. " +
      "Pass check to get a tested patch. While status is running, call zcode_task_poll. While it is waiting, call zcode_task_answer.",
    inputSchema: taskInput,
    outputSchema: state,
    // In place it overwrites the user's files, and an approved command can do anything.
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  },
  zcode_task_poll: {
    title: "Wait for a ZCode task",
    description:
      "Waits for a task and returns its state. While it runs, the state has only what is new since the last one. " +
      "With no taskId, lists the project's tasks.",
    inputSchema: parameters({
      taskId: taskId.optional(),
      taskIds: z
        .array(z.string())
        .min(1)
        .max(MAX_TASKS_POLLED)
        .optional()
        .describe(
          "Waits until one of these tasks has ended or needs an answer, and returns each one's state in states.",
        ),
      patch: z
        .boolean()
        .optional()
        .describe("true gives the whole state and the patch also while it runs. false leaves the patch out."),
      cwd,
      waitSeconds,
    }),
    outputSchema: z.object({
      ...state.partial().shape,
      ...listing.partial().shape,
      states: z.array(z.looseObject({ taskId })).optional(),
    }),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  zcode_task_answer: {
    title: "Answer a ZCode task",
    description:
      "Answers the request of a waiting task, and returns its state. An allowed command runs with the user's " +
      "rights, without a sandbox: allow only what you could run yourself without asking.",
    inputSchema: answerInput,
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
        .describe("Also deletes the task and its worktree, including unapplied changes."),
    }),
    outputSchema: state,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  },
  zcode_task_apply: {
    title: "Apply a ZCode task's changes",
    description:
      "Applies a task's changes to the user's files, unstaged. If there is a conflict, it applies nothing. " +
      "Read the patch first. The task can be continued and applied again.",
    inputSchema: parameters({
      taskId,
      cwd: z.string().optional().describe("Where the project is now, if it has moved since the task began."),
    }),
    outputSchema: state.extend({ applied }),
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  },
};
