// Imports a user's module, and isolates its checks from all other checks.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { checkFormat, readText } from "../../fake-zcode/index.ts";
import { type Check, fail, holds, same, unsupported, type Verdict } from "../model/check.ts";
import { exchanges, sent } from "../model/query.ts";
import type { Frame } from "../model/transcript.ts";
import type { Additions, Kit, Check as UsersCheck } from "./api.ts";
import { DESCRIPTION, scenarioSchema } from "./scenario-format.ts";
import { publicTranscript } from "./transcripts.ts";

const MAX_MEBIBYTES = 16;

const KIT = { same, holds, unsupported, sent, exchanges } as Kit;

function additionsSchema(): z.ZodType<Additions> {
  const check = z.strictObject({
    ...DESCRIPTION,
    sentence: DESCRIPTION.sentence.unwrap(),
    scenarios: z.array(z.string()).min(1).optional(),
    judge: z.custom<UsersCheck["judge"]>((value) => typeof value === "function", "Expected a function"),
  });
  return z
    .strictObject({ scenarios: z.array(scenarioSchema()).optional(), checks: z.array(check).optional() })
    .refine(({ scenarios, checks }) => scenarios?.length || checks?.length, "Expected a scenario or a check");
}

const verdictsSchema = z.array(
  z.discriminatedUnion("status", [
    z.object({ status: z.literal("pass") }),
    z.object({ status: z.literal("unsupported"), reason: z.string() }),
    z.object({
      status: z.literal("fail"),
      expected: z.string(),
      actual: z.string(),
      frame: z.custom<Frame>().optional(),
    }),
  ]),
);

/** The error's text, with the line of the module at which it was thrown. */
function withLineNumber(error: unknown, path: string): string {
  const file = realpathSync(path);
  const lineIn = (trace: string): string | undefined =>
    [pathToFileURL(file).href, file]
      .map((name) => /^\d+/.exec(trace.split(`${name}:`)[1] ?? "")?.[0])
      .find(Boolean);
  // The stack of an ES module's syntax error has no line number. `node --check` prints it.
  const line =
    lineIn(String(Object(error).stack)) ??
    (error instanceof SyntaxError
      ? lineIn(spawnSync(process.execPath, ["--check", file], { encoding: "utf8" }).stderr)
      : undefined);
  return `${line ? `at line ${line}, ` : ""}${String(error)}`;
}

export async function importModule(path: string): Promise<Additions> {
  // Gives the usual error for a file that is missing, too large or not text.
  readText(path, MAX_MEBIBYTES);
  const rethrow = (error: unknown): never => {
    throw new Error(withLineNumber(error, path));
  };
  const { default: define } = await import(pathToFileURL(path).href).catch(rethrow);
  if (typeof define !== "function")
    throw new Error("its default export is not a function that takes the kit");
  return checkFormat(additionsSchema(), await Promise.resolve(KIT).then(define).catch(rethrow));
}

/**
 * Gives the user's judge a copy of the transcript. It is an error if the judge returns anything but verdicts.
 */
export function guarded(judge: UsersCheck["judge"], path: string): Check["judge"] {
  return (transcript) => {
    const copy = publicTranscript(transcript);
    const originals = new Map(copy.frames.map((frame, index) => [frame, transcript.frames[index]]));
    let returned: unknown;
    try {
      returned = judge(copy);
    } catch (error) {
      throw new Error(`${path}: ${withLineNumber(error, path)}`);
    }
    const all = [returned].flat();
    // An async judge that rejects would end the whole run.
    void Promise.allSettled(all);
    const { data } = verdictsSchema.safeParse(all);
    if (!data) throw new Error(`${path}: judge must return a verdict or a list of them, and cannot be async`);
    return data.map(
      (verdict): Verdict =>
        verdict.status === "fail"
          ? fail(verdict.expected, verdict.actual, verdict.frame && originals.get(verdict.frame))
          : verdict,
    );
  };
}
