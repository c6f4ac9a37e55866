// The one verdict on a run, as data. The exit code and every report only render it.
import * as z from "zod";
import { type Matrix, STATUSES, sideSchema } from "../model/matrix.ts";

/** In the order of a report. A setback fails the gate. */
export const CHANGES = {
  regressed: { heading: "Regressed", setback: "regressed" },
  lost: { heading: "Lost features", setback: "lost support" },
  vanished: { heading: "Vanished", setback: "vanished" },
  recovered: { heading: "Recovered", setback: undefined },
  added: { heading: "New", setback: undefined },
  revised: { heading: "Changed by this release", setback: undefined },
  untested: { heading: "Not tested this time", setback: undefined },
} as const;

export type ChangeKind = keyof typeof CHANGES;

const resultIdSchema = z.object({ check: z.string(), target: z.string() });

const causeSchema = z.object({
  side: z.enum([...sideSchema.options, "list"]),
  sentence: z.string(),
  /** The results that fail the run for this cause, the clearest first. */
  results: z.array(resultIdSchema),
});

const changeSchema = z.object({
  kind: z.enum(Object.keys(CHANGES) as ChangeKind[]),
  check: z.string(),
  feature: z.string(),
  /** Absent where that run has no result. */
  before: z.enum(STATUSES).optional(),
  after: z.enum(STATUSES).optional(),
  why: z.string().optional(),
});

const pairSchema = z.object({
  /** The id of the baseline's column. Absent if it has none to compare with. */
  before: z.string().optional(),
  after: z.string(),
  /** The two ZCodes, as people would name them. */
  builds: z.object({ before: z.string(), after: z.string() }).optional(),
  changes: z.array(changeSchema),
  /** How the fingerprints differ. `breaking` marks what could break a client. */
  drift: z.array(z.object({ text: z.string(), breaking: z.boolean() })),
});

export const verdictSchema = z.object({
  formatVersion: z.literal(1),
  passed: z.boolean().describe("Whether the run exits 0."),
  sentence: z.string().describe("The verdict in words."),
  advice: z
    .string()
    .optional()
    .describe("Whether to upgrade. Only if there is a baseline, and ZCode differs from it."),
  causes: z.array(causeSchema).describe("Why the run failed. Each failing result is under one cause."),
  affected: z.string().optional().describe("Which users would notice."),
  untested: z.array(z.string()).describe("What the run could not test."),
  flaky: z
    .array(resultIdSchema)
    .optional()
    .describe("The results that failed in only one of two runs, if any."),
  next: z.string().optional().describe("What to do next."),
  comparison: z
    .object({ pairs: z.array(pairSchema), leftOut: z.array(z.string()) })
    .optional()
    .describe("The changes against the baseline, if there is one."),
});

export type Verdict = z.infer<typeof verdictSchema>;
export type SavedComparison = NonNullable<Verdict["comparison"]>;
export type ResultId = z.infer<typeof resultIdSchema>;

/** What every report is made from. */
export interface Report {
  matrix: Matrix;
  verdict: Verdict;
}
