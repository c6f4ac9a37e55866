import * as z from "zod";
import { SCOPES } from "../project/diff.ts";
import { cwd, model, parameters } from "./parameters.ts";
import { review } from "./review-result.ts";
import { TASK_TOOLS } from "./tasks/tools.ts";

const MAX_FILES = 1000;
// Under the minute after which the least patient hosts give up on a call.
const MAX_WAIT_SECONDS = 50;

const reviewRequest = parameters({
  files: z
    .array(z.string().min(1))
    .max(MAX_FILES)
    .optional()
    .describe("Files or folders to review, absolute or relative to cwd."),
  code: z.string().optional().describe("Source text to review."),
  scope: z
    .enum(SCOPES)
    .optional()
    .describe("Reviews uncommitted work: all of it, new files included, or only what is staged."),
  taskId: z.string().optional().describe("Reviews only the changes of this task, in its own copy."),
  base: z
    .string()
    .optional()
    .describe("A git revision. Reviews what head changed since it branched from base."),
  head: z.string().optional().describe("The git revision to review against base. Default: HEAD."),
  focus: z
    .string()
    .optional()
    .describe("What to look for. Default: security, correctness and maintainability."),
  language: z
    .string()
    .optional()
    .describe("The language to answer in: pass the user's. Default: that of focus, else English."),
  cwd,
  model,
});

const jobId = z.string().describe("The id that zcode_review_start returned.");

const jobState = z.object({
  jobId: z.string(),
  status: z.enum(["running", "completed", "cancelled"]),
  activity: z.string().optional().describe("What a running review is doing."),
  ...review.partial().shape,
});

export type JobState = z.infer<typeof jobState>;

/** Every tool of the server, by name. */
export const TOOLS = {
  zcode_review: {
    title: "Review code with ZCode",
    description:
      "Has ZCode review uncommitted work, a git range, a task's changes, files or source text, and returns its findings by severity. " +
      "With none of them it reviews the project in cwd. It changes nothing and can take minutes: " +
      "if your calls time out, use zcode_review_start.",
    inputSchema: reviewRequest,
    outputSchema: review,
    annotations: { readOnlyHint: true, openWorldHint: true },
  },
  zcode_review_start: {
    title: "Start a ZCode review",
    description: "Starts zcode_review in the background and returns a job id for zcode_review_poll at once.",
    inputSchema: reviewRequest,
    outputSchema: jobState,
    annotations: { readOnlyHint: true, openWorldHint: true },
  },
  zcode_review_poll: {
    title: "Wait for a ZCode review",
    description: "Waits for a background review and returns its findings, or says that it is still running.",
    inputSchema: parameters({
      jobId,
      waitSeconds: z
        .number()
        .min(0)
        .max(MAX_WAIT_SECONDS)
        .default(25)
        .describe("How long to wait for the review to end."),
    }),
    outputSchema: jobState,
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  zcode_review_cancel: {
    title: "Cancel a ZCode review",
    description: "Stops a background review. A review that has ended keeps its result.",
    inputSchema: parameters({ jobId }),
    outputSchema: jobState,
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  ...TASK_TOOLS,
  get_zcode_capabilities: {
    title: "Describe the installed ZCode",
    description: "Describes, as JSON, what the installed ZCode can do and how to call it. Spends no quota.",
    inputSchema: parameters({
      section: z
        .string()
        .optional()
        .describe("One of overview, native_cli, app_server, ecosystem and environment. Default: all."),
    }),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
};
