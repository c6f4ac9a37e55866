// The JSON Schema of each file that a user keeps, made from the schema that reads it. They ship in dist/schemas.
import * as z from "zod";
import { keyStoreSchema } from "./bridge/config/key-store-schema.ts";
import { taskRecord } from "./bridge/mcp/tasks/record.ts";
import { State } from "./bridge/zed/tokens.ts";
import { fingerprintFileSchema } from "./conformance/harness/targets/recorded.ts";
import { expectedSchema } from "./conformance/kit/expected.ts";
import { scenarioFileSchema } from "./conformance/kit/scenario-format.ts";
import { transcriptSchema } from "./conformance/kit/transcripts.ts";
import { matrixSchema } from "./conformance/model/matrix.ts";
import { verdictSchema } from "./conformance/report/verdict.ts";
import { buildFileSchema } from "./fake-zcode/builds/read.ts";
import { scriptSchema } from "./fake-zcode/script/read.ts";
import { headerSchema, LINE_SCHEMAS } from "./fake-zcode/traffic/recording.ts";

const recordingLine = z.union([
  headerSchema,
  ...Object.entries(LINE_SCHEMAS).map(([key, value]) => z.strictObject({ [key]: value })),
]);

/** By the name of the schema's file. */
const FORMATS: Record<string, { title: string; schema: z.ZodType }> = {
  build: { title: "A ZCode build", schema: buildFileSchema() },
  script: { title: "A script for the fake ZCode", schema: scriptSchema() },
  "recording-line": { title: "One line of a recording", schema: recordingLine },
  fingerprint: { title: "The fingerprint in a folder of recordings", schema: fingerprintFileSchema },
  matrix: { title: "The results of a conformance run", schema: matrixSchema },
  verdict: { title: "The verdict on a conformance run", schema: verdictSchema },
  expected: { title: "A list of known failures", schema: expectedSchema },
  scenario: { title: "A scenario for --load", schema: scenarioFileSchema() },
  transcript: { title: "The transcript of a scenario", schema: transcriptSchema() },
  task: { title: "A task of the MCP server", schema: taskRecord },
  "key-store": { title: "The providers that setup has stored", schema: keyStoreSchema },
  "gateway-state": { title: "The Zed gateway's state", schema: State },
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
