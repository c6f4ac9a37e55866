import * as z from "zod";
import { usage } from "./parameters.ts";

export const review = z.object({
  review: z.string().describe("The findings, as Markdown."),
  sessionId: z.string().describe("The review's conversation. Pass it to zcode_task as taskId to ask more."),
  reviewFile: z.string().optional().describe("Holds a review that is so long that a host may cut it."),
  model: z.string().optional().describe("The model that wrote it."),
  usage,
});

export type Review = z.infer<typeof review>;
