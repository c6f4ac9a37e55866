// The ways in which one check failed, so that a known failure cannot hide a new one.
import type { Failure, Result, Symptom } from "./matrix.ts";
import { withoutVolatile } from "./text.ts";

/** Texts are clipped after masking, so two runs may clip the same text at different places. */
const COMPARED_LENGTH = 300;

export function symptomsOf({ scenario, expected, actual, others = [] }: Failure): Symptom[] {
  return [{ scenario, expected, actual }, ...others];
}

/** Equal for two symptoms that are the same, even if an earlier release masked one of them less. */
export function symptomKey({ scenario, expected, actual }: Symptom): string {
  // Earlier releases showed an empty text as nothing.
  const texts = [expected, actual].map((text) =>
    withoutVolatile(text.replace(/""$/, "")).slice(0, COMPARED_LENGTH),
  );
  return JSON.stringify([scenario, ...texts]);
}

/** The first way in which a check fails now and did not before. */
export function newSymptom(before: Failure, after: Failure): Symptom | undefined {
  const known = symptomsOf(before);
  const keys = new Set(known.map(symptomKey));
  // Each build gets generated cases of its own, so the texts of a property's failures always differ.
  const isSameProperty = ({ scenario }: Symptom): boolean =>
    Boolean(after.script) && scenario === after.scenario && known.some((old) => old.scenario === scenario);
  return symptomsOf(after).find((symptom) => !keys.has(symptomKey(symptom)) && !isSameProperty(symptom));
}

/** Whether it fails by something that happened in only one of two plays. Nothing can accept such a failure. */
export function isFlakyFailure({ failure, flaky }: Pick<Result, "failure" | "flaky">): boolean {
  return Boolean(failure && flaky && symptomsOf(failure).map(symptomKey).includes(symptomKey(flaky)));
}
