// The format of a user's scenario, in a JSON file or in a module.
import * as z from "zod";
import { scriptSchema } from "../../fake-zcode/index.ts";
import { CLIENT_PROFILES, type ClientName } from "../harness/drivers/acp-profiles.ts";
import { suiteOf } from "../model/check.ts";
import type { ClientStep, Scenario } from "./api.ts";

const MAX_STEPS = 200;

/** The steps that the client of each suite can take. */
const STEP_TYPES: Record<string, ClientStep["type"][]> = {
  acp: ["prompt", "call", "restart"],
  mcp: ["tool", "call"],
  zcode: ["prompt", "call"],
};

const words = z.string().min(1);
const fields = z.record(z.string(), z.unknown());
export const partySchema = z.enum(["client", "bridge", "zcode", "model"]);

export const DESCRIPTION = {
  id: z
    .string()
    .max(100)
    .regex(
      /^(acp|mcp|zcode)(\.[\w-]+)+$/,
      "Expected acp., mcp. or zcode. and then letters, digits, dots and dashes, as in acp.mine.greeting",
    )
    .describe("Starts with its suite: `acp.`, `mcp.`, or `zcode.` for ZCode with no bridge."),
  sentence: words.optional().describe("What must be true, for the reports."),
  tier: z.enum(["must", "should"]).optional().describe("Default: `must`."),
  feature: words.max(60).optional().describe("Its row in the reports."),
};

export const isInside = (path: string): boolean =>
  path.split("/").every((part) => /^[^\\:\0]+$/.test(part) && part !== ".." && part !== ".");

function filesOf<Content extends z.ZodType>(content: Content): z.ZodRecord<z.ZodString, Content> {
  return z.record(z.string(), content).superRefine((files, context) => {
    const paths = Object.keys(files);
    const folders = new Set(
      paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))),
    );
    for (const path of paths) {
      const refuse = (message: string): void => context.addIssue({ code: "custom", path: [path], message });
      if (!isInside(path)) refuse("Expected a path inside the workspace, with forward slashes");
      else if (folders.has(path)) refuse("Another path uses this one as a folder");
    }
  });
}

const expectation = z
  .strictObject({
    text: z.string().optional(),
    contains: z.array(words).optional(),
    result: z.unknown().optional(),
    error: z.unknown().optional(),
    messages: z.array(fields).optional(),
  })
  .refine(
    ({ result, error }) => result === undefined || error === undefined,
    "Expected result or error, not both",
  )
  .optional();

const step = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("prompt"),
    text: words,
    permission: z.enum(["allow", "reject"]).optional(),
    cancelOn: words.optional(),
    expect: expectation,
  }),
  z.strictObject({ type: z.literal("call"), method: words, params: fields.optional(), expect: expectation }),
  z.strictObject({ type: z.literal("tool"), name: words, arguments: fields.optional(), expect: expectation }),
  z.strictObject({ type: z.literal("restart"), expect: expectation }),
]);

const frame = z.strictObject({
  from: partySchema.optional(),
  to: partySchema.optional(),
  message: fields,
  count: z.int().min(0).optional(),
});

function refuseForeignSteps({ id, steps, client }: Scenario, context: z.RefinementCtx): void {
  const suite = suiteOf({ id });
  if (client && suite !== "acp")
    context.addIssue({
      code: "custom",
      path: ["client"],
      message: "Only an acp scenario has a client profile",
    });
  const types = STEP_TYPES[suite];
  for (const [index, one] of steps.entries()) {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: ["steps", index, key], message });
    if (types && !types.includes(one.type))
      refuse("type", `Expected one of the steps of the ${suite} suite: ${types.join(", ")}`);
    if ("cancelOn" in one && suite !== "acp") refuse("cancelOn", "Only an acp scenario can cancel");
  }
}

/** @param head The keys that only a file has. */
function scenarioWith(head: z.ZodRawShape): z.ZodType<Scenario> {
  return z
    .strictObject({
      ...head,
      ...DESCRIPTION,
      script: scriptSchema().partial({ formatVersion: true }).describe("What the model does."),
      files: filesOf(z.string()).optional().describe("The workspace at the start, as text by relative path."),
      client: z
        .enum(Object.keys(CLIENT_PROFILES) as ClientName[])
        .optional()
        .describe("In `acp`: the client profile that takes the steps. Default: `zed`."),
      steps: z.array(step).min(1).max(MAX_STEPS).describe("What the client does."),
      expect: z
        .strictObject({
          files: filesOf(z.string().nullable())
            .optional()
            .describe("The text of each file, or `null` for no file."),
          frames: z
            .array(frame)
            .optional()
            .describe(
              "`[{from?, to?, message, count?}]`. Each pattern must match `count` frames, or at least one.",
            ),
        })
        .optional()
        .describe("What must be true at the end."),
    })
    .superRefine(refuseForeignSteps);
}

export const scenarioSchema = (): z.ZodType<Scenario> => scenarioWith({});

export const scenarioFileSchema = (): z.ZodType<Scenario> =>
  scenarioWith({ $schema: z.string().optional(), formatVersion: z.literal(1) });
