// Random interleavings of reviews, jobs, cancels, polls and pings on two servers that share a lock.
// `../common/reviews.ts` computes the expected result of each review.
import fc from "fast-check";
import type { ScriptedTurn, Step } from "../../../../fake-zcode/index.ts";
import { MAX_RETRIES, REVISIONS } from "../../../harness/drivers/mcp.ts";
import type { Case, Property } from "../../../harness/scenario.ts";
import { atTimes, processFaults, survivable, waits } from "../../acp/generated/scripts.ts";
import { attempts, ENDLESS, REFUSALS, read, say } from "../common/steps.ts";
import { FORMS, hostCase, type PlannedReview } from "./host.ts";

const { rate, overload, quota, balance, key } = REFUSALS;
// Overload is chosen more often, because its retry wait is shorter.
const transientRefusal = fc.constantFrom(overload, overload, overload, rate);

/** Makes a review and its turns, given a label that no other review has. */
type Draft = (label: string) => { review: PlannedReview; turns: ScriptedTurn[] };

function drafts(longestMs: number): fc.Arbitrary<Draft> {
  const delay = waits(longestMs).map((ms): Step => ({ type: "delay", ms }));
  return fc
    .record({
      onSecondServer: fc.constantFrom(false, false, false, true),
      form: fc.constantFrom(...FORMS),
      followUps: fc.array(fc.tuple(fc.constantFrom("probe", "cancel"), fc.nat(7), waits(longestMs)), {
        maxLength: 2,
      }),
      refusals: fc.oneof(
        ...[0, MAX_RETRIES + 1].map((maxLength) => fc.array(transientRefusal, { maxLength })),
      ),
      steps: fc.array(fc.oneof(fc.constant(read("main.py")), survivable, delay), { maxLength: 3 }),
      /** What delays or prevents the model's answer. */
      obstacle: atTimes(fc.constantFrom<Step>(ENDLESS, ENDLESS, ENDLESS, quota, balance, key)),
      words: fc.array(fc.string({ unit: "grapheme", minLength: 1 }), { maxLength: 4 }),
    })
    .map(({ refusals, steps, obstacle, words, ...review }) => (focus) => ({
      review: { focus, endless: obstacle === ENDLESS, ...review },
      turns: attempts(focus, ...refusals.map((step) => [step]), [
        ...steps,
        obstacle ?? say("<", ...words, `${focus}>`),
      ]),
    }));
}

/** `longestMs` bounds each scripted wait. */
export function hostCases(longestMs: number): fc.Arbitrary<Case> {
  return fc
    .tuple(
      fc.array(drafts(longestMs), { minLength: 1, maxLength: 5 }),
      processFaults(longestMs),
      fc.constantFrom(...REVISIONS),
    )
    .map(([chosen, faults, revision]) => {
      const made = chosen.map((draft, index) => draft(`[review ${index}]`));
      return hostCase(
        { formatVersion: 1, turns: made.flatMap(({ turns }) => turns), faults },
        { revision, reviews: made.map(({ review }) => review) },
      );
    });
}

export const ANY_CALLS: Property = {
  id: "mcp.any-calls",
  runs: 1,
  fakeOnly: "needs scripted faults",
  cases: hostCases(300),
};
