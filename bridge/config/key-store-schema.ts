// The key store as a schema, for editors. Its reader does without zod, which would delay every launch.
import * as z from "zod";
import { KINDS } from "./provider.ts";

const name = z.string().min(1);
const tokens = z.int().positive().optional();

export const keyStoreSchema = z.object({
  formatVersion: z.literal(1),
  providers: z
    .array(
      z.object({
        id: name.describe("The provider's id, as ZCODE_PROVIDER takes it."),
        name: name.optional().describe("The name that pickers show."),
        kind: z.enum(KINDS).describe("The API: Messages, Responses or Chat Completions."),
        baseUrl: z
          .string()
          .regex(/^https?:/)
          .describe("The provider's URL."),
        apiKey: name.describe("The key, as plain text."),
        models: z
          .array(
            z.object({
              id: name,
              contextWindow: tokens,
              maxOutputTokens: tokens,
              supportsImages: z.boolean().optional(),
            }),
          )
          .min(1)
          .describe("The models. The first is the default."),
        codingPlan: z.boolean().optional().describe("Whether the key is for a Coding Plan."),
      }),
    )
    .describe("The providers. The first is the default."),
});
