// The JSON Schema of each file that a user keeps, made from the schema that reads it. They ship in dist/schemas.
import * as z from "zod";
import { matrixSchema } from "./conformance/report/matrix.ts";
import { verdictSchema } from "./conformance/report/verdict.ts";
import { buildFileSchema } from "./fake-zcode/builds/read.ts";

/** By the name of the schema's file. */
const FORMATS: Record<string, { title: string; schema: z.ZodType }> = {
  build: { title: "A ZCode build", schema: buildFileSchema() },
  matrix: { title: "The results of a conformance run", schema: matrixSchema },
  verdict: { title: "The verdict on a conformance run", schema: verdictSchema },
};

export function jsonSchemas(): Record<string, object> {
  return Object.fromEntries(
    Object.entries(FORMATS).map(([name, { title, schema }]) => [
      name,
      // Draft 7 is the one that every editor reads.
      { title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) },
    ]),
  );
}
