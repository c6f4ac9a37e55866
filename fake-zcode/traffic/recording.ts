// A recording is JSON Lines: a header, then what passed between a client and each ZCode process, in order.

import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { nestsDeeper, oneLine, readText } from "../files.ts";
import { type Frame, isObject, type Traffic } from "./frames.ts";

/** Begins the line on stderr with which a player says that its client did something else than was recorded. */
export const LEFT_RECORDING = "The client left the recording";

const MAX_MEBIBYTES = 256;
const MAX_NESTING = 200;

/** With no `..`, so that a stranger's recording cannot reach out of the workspace. */
const RELATIVE_PATH = /^(?!\/|(.*\/)?\.\.(\/|$))[^\\:\n\r\u2028\u2029]+$/;

export const headerSchema = z.object({
  formatVersion: z.literal(1),
  build: z.string().min(1).describe("The build that was recorded."),
  evidence: z
    .enum(["captured", "reconstructed"])
    .describe("Whether it came from a real ZCode or from the fake."),
  source: z.string().describe("What made the recording, and from what."),
  providerRegistry: z
    .boolean()
    .optional()
    .describe("Whether providers came from the registry. A client must know this before launch."),
  files: z
    .record(z.string().regex(RELATIVE_PATH), z.string())
    .optional()
    .describe("What ZCode wrote in the workspace. Checks see these files; the player writes none."),
});

/** A line of the protocol that is not a JSON object is kept as its text. */
const trafficSchema = z.union([z.record(z.string(), z.unknown()), z.string()]);

export const LINE_SCHEMAS = {
  launch: z
    .array(z.string())
    .describe("The arguments of a ZCode process. The lines up to the next `launch` belong to that process."),
  client: trafficSchema.describe("A frame from the client, or the text of a line that is not a JSON object."),
  zcode: trafficSchema.describe("A frame from ZCode, or the text of a line that is not a JSON object."),
  stderr: z.string().describe("A line of ZCode's stderr."),
  exit: z
    .int()
    .min(0)
    .max(255)
    .describe("The process's exit code. Without this line, the process exits 0 when its stdin ends."),
};

export type Header = z.infer<typeof headerSchema>;
export type Entry = { client: Traffic } | { zcode: Traffic } | { stderr: string } | { exit: number };

export interface RecordedProcess {
  args: string[];
  entries: (Entry & { line: number })[];
}

export interface Recording {
  /** What messages call it: its path, as a rule. */
  name: string;
  header: Header;
  processes: RecordedProcess[];
}

/** An object of a JSON Lines file, with the number of its line. */
export type JsonLine = [value: Record<string, unknown>, line: number];

export class RecordingError extends Error {}

/** All the frames that ZCode sent. */
export function saidByZCode({ entries }: RecordedProcess): Frame[] {
  return entries.flatMap((entry) =>
    "zcode" in entry && typeof entry.zcode !== "string" ? [entry.zcode] : [],
  );
}

/** An error that names a line of a recording or a log. */
export function faultAt(
  name: string,
  line: number,
  cause: string,
  remedy = "Correct the line or record again.",
): RecordingError {
  return new RecordingError(`${name}:${line}: ${oneLine(cause)}. ${remedy}`);
}

/** Parses one line at a time. */
export function* jsonLines(text: string, name: string): Generator<JsonLine> {
  for (const [index, content] of text.split("\n").entries()) {
    if (content.trim() === "") continue;
    const line = index + 1;
    let value: unknown;
    try {
      value = JSON.parse(content);
    } catch {
      throw faultAt(name, line, "not JSON (the file must be UTF-8, with one JSON object on each line)");
    }
    if (!isObject(value)) throw faultAt(name, line, "not a JSON object");
    if (nestsDeeper(value, MAX_NESTING))
      throw faultAt(name, line, `nested deeper than the limit of ${MAX_NESTING} levels`);
    yield [value, line];
  }
}

/** @param name What errors call the recording. */
export function parseRecording(text: string, name: string): Recording {
  return recordingOf(jsonLines(text, name), name);
}

export function recordingOf(lines: Iterable<JsonLine>, name: string): Recording {
  let header: Header | undefined;
  const processes: RecordedProcess[] = [];
  /** The last launch of each `pid`. Lines have one only where several processes share a file. */
  const latest = new Map<unknown, RecordedProcess>();

  for (const [value, line] of lines) {
    const refusal = (cause: string, remedy?: string): RecordingError => faultAt(name, line, cause, remedy);
    const check = <T>(schema: z.ZodType<T>, value: unknown, subject: string): T => {
      const { data, error } = schema.safeParse(value);
      const issue = error?.issues[0];
      if (issue) throw refusal(`${[subject, ...issue.path].join(".")}: ${issue.message}`);
      return data as T;
    };

    if (!header) {
      if (typeof value.formatVersion === "number" && value.formatVersion > 1) {
        throw refusal("written in a newer format than version 1", "Upgrade zob-conformance.");
      }
      header = check(headerSchema, value, "header");
      continue;
    }

    // Two processes that start a log at once may both write its header.
    if (isDeepStrictEqual(value, header)) continue;
    const { pid, ...entry } = value;
    const [kind = "", ...others] = Object.keys(entry);
    if (others.length > 0 || !Object.hasOwn(LINE_SCHEMAS, kind)) {
      throw refusal(`a line has exactly one of the keys ${Object.keys(LINE_SCHEMAS).join(", ")}`);
    }
    check<unknown>(LINE_SCHEMAS[kind as keyof typeof LINE_SCHEMAS], value[kind], kind);
    if (kind === "launch") {
      const launched = { args: value.launch as string[], entries: [] };
      processes.push(launched);
      latest.set(pid, launched);
      continue;
    }
    const entries = latest.get(pid)?.entries;
    if (!entries || "exit" in (entries.at(-1) ?? {})) {
      throw refusal("no process is running here", 'Put a {"launch":[...]} line before it.');
    }
    entries.push({ ...(entry as Entry), line });
  }

  if (!header) throw new RecordingError(`${name}:1: the recording is empty. Record again.`);
  return { name, header, processes };
}

/** The text of a recording or a log. */
export function readLines(path: string): string {
  try {
    return readText(path, MAX_MEBIBYTES);
  } catch (error) {
    const { message } = error as Error;
    const goodStart = message.includes("UTF-8") && readFileSync(path, "utf8").split("\ufffd", 1)[0];
    const line = typeof goodStart === "string" ? `:${goodStart.split("\n").length}` : "";
    throw new RecordingError(`${path}${line}: cannot read the file: ${message}.`);
  }
}

export function readRecording(path: string): Recording {
  return parseRecording(readLines(path), path);
}
