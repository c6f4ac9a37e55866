import { existsSync, readFileSync } from "node:fs";
import * as z from "zod";
import type { Host } from "./host.ts";

/** One of the user's JSON files. One that is damaged is ignored, with a warning. */
export function readSettingsFile<Value>(
  host: Host,
  file: string,
  schema: z.ZodType<Value>,
): Value | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))), { jitless: true });
  } catch (error) {
    // A syntax error's message quotes the file, which holds keys.
    const cause =
      error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, " ") : "not readable as JSON";
    host.warn(`Ignoring ${file}: ${cause}`);
    return undefined;
  }
}
