import * as z from "zod";
import { usage } from "./parameters.ts";

export const review = z.object({
  review: z.string().describe("The findings, as Markdown."),
  sessionId: z.string().describe("The review's conversation. Pass it to zcode_task as taskId to ask more."),
  reviewFile: z
    .string()
    .optional()
    .describe("A file with the whole review, if it is so long that a host may truncate it."),
  model: z.string().optional().describe("The model that wrote the review."),
  usage,
});

export type Review = z.infer<typeof review>;
