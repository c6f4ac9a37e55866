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
        id: name,
        name: name.optional(),
        kind: z.enum(KINDS).describe("The API: Messages, Responses or Chat Completions"),
        baseUrl: z.string().regex(/^https?:/),
        apiKey: name,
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
        codingPlan: z.boolean().optional(),
      }),
    )
    .describe("The providers. The first is the default."),
});
