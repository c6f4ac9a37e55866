// A transcript as users get it: in a module's check, or as a file under --transcripts.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { scriptSchema } from "../../fake-zcode/index.ts";
import type { Transcript } from "../model/transcript.ts";
import type { Transcript as PublicTranscript } from "./api.ts";
import { partySchema } from "./scenario-format.ts";

export function transcriptSchema(): z.ZodType<PublicTranscript> {
  const frame = z.object({
    from: partySchema.describe("The sender."),
    to: partySchema.describe("The receiver."),
    link: z.int().describe("The index in `launches` of its process. Request ids are unique within one."),
    at: z.number().describe("Milliseconds since the scenario began."),
    message: z.record(z.string(), z.unknown()).describe("The message, as parsed JSON."),
    text: z.string().optional().describe("A line that was not a JSON object. Its message is empty."),
  });
  const exit = z.object({ code: z.int().nullable(), signal: z.string().nullable() });
  return z.object({
    formatVersion: z.literal(1),
    scenario: z.string().describe("The scenario's id."),
    script: scriptSchema().describe("What the model did."),
    workspace: z.string().describe("The folder in which the scenario ran."),
    frames: z.array(frame).describe("Each protocol message in order, with its `from`, `to` and `message`."),
    launches: z
      .array(
        z.object({
          party: partySchema,
          args: z.array(z.string()),
          stderr: z.string(),
          exit: exit.optional(),
        }),
      )
      .describe("One `{party, args, stderr, exit?}` for each process."),
    files: z.record(z.string(), z.string()).describe("The text of each file in the workspace at the end."),
    stopped: z.string().optional().describe("Why the scenario did not reach its end."),
  });
}

/** A copy, in which each key is `<key>`. */
export function publicTranscript(transcript: Transcript): PublicTranscript {
  const { scenario, script, workspace, frames, files, stopped, secrets } = transcript;
  const launches = transcript.launches.map(({ party, args, stderr, exit }) => ({
    party,
    args,
    stderr,
    exit,
  }));
  const whole = {
    formatVersion: 1,
    scenario,
    script,
    workspace,
    frames,
    launches,
    files,
    stopped: stopped?.reason,
  };
  return JSON.parse(JSON.stringify(whole), (_, value) =>
    typeof value === "string"
      ? secrets.reduce((rest, secret) => rest.replaceAll(secret, "<key>"), value)
      : value,
  );
}

/**
 * Returns a function that writes `TARGET/SCENARIO.json`. Later runs of a property are `SCENARIO.2.json` and
 * so on.
 */
export function transcriptWriter(folder: string): (transcript: Transcript, target: string) => void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new Error(`Cannot write transcripts (${(error as Error).message}). Give --transcripts a folder.`);
  }
  const counts = new Map<string, number>();
  return (transcript, target) => {
    // A column may be named by a path.
    const own = join(folder, target.replace(/^\.|[^\w.+-]/g, "_"));
    const stem = join(own, transcript.scenario);
    const count = (counts.get(stem) ?? 0) + 1;
    counts.set(stem, count);
    mkdirSync(own, { recursive: true });
    writeFileSync(
      `${stem}${count > 1 ? `.${count}` : ""}.json`,
      `${JSON.stringify(publicTranscript(transcript))}\n`,
    );
  };
}
