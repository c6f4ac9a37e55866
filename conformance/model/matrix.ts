// The result of a run. It holds all that a report or a diff needs, so a matrix written by any release
// opens without that release's checks. It holds no time of day or duration: equal runs give equal bytes.
import * as z from "zod";

/** The `target` of results that do not depend on ZCode. It is not a column, so `targets` omits it. */
export const ANY_BUILD = "any";

export const STATUSES = ["pass", "fail", "error", "unsupported", "skipped"] as const;

const name = z.string().min(1);
const names = z.array(z.string());
/** A path is dotted, such as `usage.inputTokens`. */
const pathsByName = z.record(z.string(), names);

/** What a ZCode was seen to do, with every list sorted. An absent list was not probed: it is not empty. */
const fingerprintSchema = z.object({
  version: z.string().optional(),
  /** The hash of the entry file. Absent if there is no install, as on a fake build or a recording. */
  sha256: z.string().optional(),
  nearestBuild: z.string().optional(),
  methods: names.optional(),
  reverseRequests: names.optional(),
  /** Each method, with the params that it accepts of those that were tried. */
  params: pathsByName.optional(),
  /** Each method, with the fields of its result. */
  results: pathsByName.optional(),
  /** Each event type, with the fields of its payload. */
  events: pathsByName.optional(),
  /** Each of ZCode's own requests and notifications, with the fields of its params. */
  messages: pathsByName.optional(),
  /** For each result, event and message, the top-level fields that were always present. */
  constant: pathsByName.optional(),
  flags: names.optional(),
  tools: names.optional(),
  /** Behaviour that no list shows, each as a plain statement: "`session/stop` has no effect". */
  traits: names.optional(),
});

const columnSchema = z.object({
  id: name.describe("The column's name."),
  evidence: z
    .enum(["live", "captured", "reconstructed"])
    .describe("A real ZCode ran, a recording of one was replayed, or a fake answered."),
  description: z.string().optional().describe("One line on what the column stands for."),
  fingerprint: fingerprintSchema.optional().describe("What this ZCode was seen to do."),
});

const checkInfoSchema = z.object({
  id: name.describe("Starts with its suite, as in `acp.cancel.stop-reason`."),
  tier: z.enum(["must", "should"]).describe("With no baseline, only a failed `must` check fails the run."),
  feature: name.describe("The check's row in the table of features. Suites may share a feature."),
  sentence: z.string().describe("What must be true. It is for people: its wording may change."),
  source: z.string().describe("Where the rule is written."),
  subjects: names.optional().describe("The methods, fields, tools and values that the check is about."),
});

const excerptFrameSchema = z.object({
  /** `client`, `bridge`, `zcode`, `model` and the like. */
  from: z.string(),
  to: z.string(),
  /** The frame as one line, clipped, with volatile ids and paths masked. */
  text: z.string(),
  /** Set on the frame that the check objects to. */
  offending: z.boolean().optional(),
});

/** One way in which a check failed. */
const symptomSchema = z.object({ scenario: z.string().optional(), expected: z.string(), actual: z.string() });

/** Something unscripted that ZCode did before a failure. */
const incidentSchema = z.object({
  kind: z.enum(["refusal", "exit", "silence", "bad-line", "failed-turn", "unasked"]),
  /** The method or the tool. */
  method: z.string().optional(),
  /** What was observed, such as the error that ZCode sent or its exit code. */
  detail: z.string().optional(),
  sentence: z.string(),
});

export const sideSchema = z.enum(["bridge", "zcode", "harness", "client"]);

const failureSchema = z.object({
  side: sideSchema,
  ...symptomSchema.shape,
  /** The check could not run, because its scenario stopped or showed nothing to judge. */
  unreached: z.boolean().optional(),
  incident: incidentSchema.optional(),
  /** What the side at fault did, as a sentence whose subject is left out. */
  conduct: z.string().optional(),
  /** The other ways in which it failed on this target. */
  others: z.array(symptomSchema).optional(),
  frames: z.array(excerptFrameSchema),
  /** A shrunk counterexample, as the text of a script that `fake-zcode` can play. */
  script: z.string().optional(),
  /** What the client did beside that script, as JSON. */
  plan: z.string().optional(),
  /** A shell command that repeats this check alone. */
  command: z.string().optional(),
});

const resultSchema = z.object({
  check: name.describe("The id of a check."),
  target: name.describe("The id of a target, or `any` for a suite that needs no ZCode."),
  status: z
    .enum(STATUSES)
    .describe("`error` is a fault of the harness. `unsupported` means that the build lacks the feature."),
  playedOn: name
    .optional()
    .describe("The build on which the deciding scenario ran, if it was not the target."),
  reason: z.string().optional().describe("Why the check is `unsupported` or `skipped`."),
  unseen: z
    .boolean()
    .optional()
    .describe("An invariant was skipped because no scenario gave it anything to judge."),
  known: z.string().optional().describe("The reason under which `--expected` lists this result."),
  lacks: z
    .array(z.string())
    .optional()
    .describe("For an `unsupported` check: the params or fields that the build lacks."),
  failure: failureSchema.optional().describe("What went wrong, for `fail` and `error`."),
  flaky: failureSchema
    .optional()
    .describe("What went wrong in only one of two runs. A safety check has `failure` too."),
});

export const matrixSchema = z.object({
  formatVersion: z.literal(1),
  seed: z.int().describe("The seed of the generated runs."),
  edition: z
    .string()
    .optional()
    .describe("A digest of the release's checks and scenarios. The first release has none."),
  bridges: z
    .object({ acp: z.string().optional(), mcp: z.string().optional() })
    .optional()
    .describe("The commands that were tested in place of the bundled bridges."),
  name: z.string().optional().describe("What was tested, for the titles of the reports."),
  profile: z.string().optional().describe("The profile of the run. Without one, all checks ran."),
  scenarios: names
    .optional()
    .describe("The globs of `--scenario`. A check may fail in a scenario that they left out."),
  shard: z
    .object({ index: z.int().min(1), count: z.int().min(1), plan: z.string() })
    .optional()
    .describe("Only in a part of a run. `plan` is a digest of the whole run's options."),
  targets: z.array(columnSchema).describe("The columns: one for each ZCode."),
  checks: z.array(checkInfoSchema).default([]).describe("The rows: one for each check."),
  results: z.array(resultSchema).describe("The status of each check on each target."),
});

export type Matrix = z.infer<typeof matrixSchema>;
export type Column = z.infer<typeof columnSchema>;
export type Evidence = Column["evidence"];
export type Fingerprint = z.infer<typeof fingerprintSchema>;
export type CheckInfo = z.infer<typeof checkInfoSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Status = Result["status"];
export type Failure = z.infer<typeof failureSchema>;
export type Side = Failure["side"];
export type Symptom = z.infer<typeof symptomSchema>;
export type Incident = z.infer<typeof incidentSchema>;
export type ExcerptFrame = z.infer<typeof excerptFrameSchema>;
