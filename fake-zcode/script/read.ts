import * as z from "zod";
import { checkFormat, readJson } from "../files.ts";
import type { Script, Step } from "./script.ts";

const MIB = 1024 * 1024;
const LIMITS = {
  mebibytes: 64,
  repeat: 10_000_000,
  /** Characters that one step says, with its repeats. */
  speech: 256 * MIB,
  frameBytes: 256 * MIB,
  waitMs: 86_400_000,
  /** ZCode gives up at its eleventh attempt. */
  retries: 10,
};

export function scriptSchema(): z.ZodObject<{ [Key in keyof Script]-?: z.ZodType<Script[Key]> }> {
  const waitMs = z.number().min(0).max(LIMITS.waitMs);
  const count = z.int().min(0);
  const words = z.string().min(1);
  const anyFields = z.record(z.string(), z.unknown());
  const step = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
    z.strictObject({ type: z.literal(type), ...shape });
  const speech = z
    .strictObject({
      type: z.enum(["text", "reasoning"]),
      text: z.union([z.string(), z.array(z.string())], "Expected a string or an array of strings"),
      repeat: count.max(LIMITS.repeat).optional(),
    })
    .refine(
      ({ text, repeat = 1 }) => ([text].flat().join(" ").length + 1) * repeat <= LIMITS.speech,
      `The repeated text is over the limit of ${LIMITS.speech} characters`,
    );
  const todo = z.strictObject({
    content: words,
    status: z.enum(["pending", "in_progress", "completed"]),
    priority: z.enum(["high", "medium", "low"]),
  });
  const question = z.strictObject({
    question: words,
    header: words,
    options: z.array(z.strictObject({ label: words, description: z.string().optional() })),
    multiSelect: z.boolean().optional(),
  });
  const providerError = {
    status: count.max(599),
    code: words.optional(),
    message: z.string(),
    retryAfterSeconds: z.number().min(0).optional(),
    stockHeadline: z.boolean().optional(),
  };
  const nested = z.lazy(() => steps);
  const steps: z.ZodType<Step[]> = z.array(
    z.discriminatedUnion("type", [
      speech,
      step("tool", {
        name: words,
        input: anyFields,
        progress: z.array(z.string()).optional(),
        output: z.string().optional(),
        error: z.string().optional(),
        exitCode: count.max(255).optional(),
        durationMs: waitMs.optional(),
        endsIn: words.optional(),
        writes: z.strictObject({ file_path: words, content: z.string() }).optional(),
        hooks: z
          .strictObject({ preToolUse: anyFields.optional(), permissionRequest: anyFields.optional() })
          .optional(),
      }),
      step("todos", { todos: z.array(todo) }),
      step("question", { questions: z.array(question).min(1) }),
      step("plan", { plan: z.string() }),
      step("usage", { inputTokens: count, outputTokens: count }),
      step("delay", { ms: waitMs }),
      step("error", providerError),
      step("retry", {
        ...providerError,
        attempts: z.int().min(1).max(LIMITS.retries).optional(),
        delayMs: waitMs.optional(),
      }),
      step("compaction", {
        overflow: z.boolean().optional(),
        durationMs: waitMs.optional(),
        tokensAfter: count.optional(),
      }),
      step("broken-stream", {}),
      step("output-limit", {}),
      step("stop-hook", { reason: words.optional() }),
      step("subagent", {
        description: words.optional(),
        prompt: words.optional(),
        background: z.boolean().optional(),
        steps: nested,
        report: nested.optional(),
      }),
      step("background", { afterMs: waitMs.optional(), steps: nested }),
      z.discriminatedUnion("fault", [
        step("fault", {
          fault: z.enum([
            "crash",
            "hang",
            "junk-line",
            "non-object-line",
            "invalid-utf8",
            "unknown-event",
            "unknown-request",
            "lose-next-event",
            "repeat-next-event",
            "delay-next-event",
            "lose-turn-end",
            "lose-rest-of-turn",
            "unload-after-turn",
          ]),
        }),
        step("fault", { fault: z.literal("huge-frame"), bytes: count.max(LIMITS.frameBytes) }),
        step("fault", { fault: z.literal("frame"), frame: anyFields }),
        step("fault", { fault: z.literal("request"), method: words, params: anyFields.optional() }),
      ]),
    ]),
  );
  return z.strictObject({
    $schema: z.string().optional(),
    formatVersion: z.literal(1, "Expected 1, the only script format that this release reads"),
    turns: z
      .array(
        z.strictObject({
          when: words.optional().describe("The turn answers prompts that contain this text."),
          steps: steps.describe("What the model does in this turn, in order."),
        }),
      )
      .describe("What the model does, turn by turn."),
    faults: z
      .strictObject({
        slowStartMs: waitMs.optional(),
        slowStorageMs: waitMs.optional(),
        slowExitMs: waitMs.optional(),
        slowReleaseMs: waitMs.optional(),
        slowTurnStartMs: waitMs.optional(),
        failBeforeStart: z.string().min(1).optional(),
        repeatStoredMessages: z.boolean().optional(),
        chunkBytes: z.array(z.int().min(1)).min(1).optional(),
        ignoreStop: z.boolean().optional(),
        refuseExit: z.boolean().optional(),
        idleUnloadMs: waitMs.optional(),
        unmetGoalChecks: z.int().min(0).optional(),
        failMethods: z
          .array(
            z.strictObject({
              method: words,
              code: z.int().optional(),
              message: words.optional(),
              times: count.optional(),
            }),
          )
          .optional(),
      })
      .optional()
      .describe("Faults of the whole process, such as a slow start."),
  });
}

let schema: z.ZodType<Script> | undefined;

function load(name: string, read: () => unknown): Script {
  schema ??= scriptSchema();
  try {
    return checkFormat(schema, read());
  } catch (error) {
    throw new Error(`${name}: ${(error as Error).message}. See docs/fake-zcode.md for the format.`);
  }
}

/** Checks a parsed script. The error is one line that names the first wrong place. */
export function parseScript(value: unknown, name = "Script"): Script {
  return load(name, () => value);
}

export function readScript(file: string): Script {
  return load(`Script ${file}`, () => readJson(file, LIMITS.mebibytes));
}
