// What the schemas of reviews and tasks share.
import * as z from "zod";

/** Some models send null for each argument that they mean to leave out. */
export function parameters<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const withoutNulls = (input: object): object =>
    Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  return z.preprocess(withoutNulls, z.strictObject(shape));
}

export const cwd = z
  .string()
  .optional()
  .describe("The project's folder, as an absolute path. Default: the server's working directory.");

export const model = z
  .string()
  .min(1)
  .optional()
  .describe(
    "A model id, or provider/model. Default: ZCode's. An unknown model gives an error that lists the models.",
  );

export const usage = z
  .object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    totalTokens: z.number(),
    reasoningTokens: z.number(),
    cacheReadTokens: z.number(),
    cacheWriteTokens: z.number(),
  })
  .optional()
  .describe("Tokens spent, where ZCode reports them.");
