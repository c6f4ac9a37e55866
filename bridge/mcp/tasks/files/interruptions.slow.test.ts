import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { arrange, expectAllOrNone, singleFaults } from "./interruptions.test-support.ts";

describe("an apply is all or none", { timeout: 1_800_000 }, () => {
  test("when any one step fails, or is the last before a kill", async () => {
    const setting = await arrange();
    expect([setting.steps.length > 60, setting.applied.length >= 8]).toEqual([true, true]);
    for (const faults of singleFaults(setting)) await expectAllOrNone(setting, faults);
  });

  test("when its roll-back fails or is killed too", async () => {
    const setting = await arrange();
    const faults = fc
      .tuple(fc.nat(setting.steps.length), fc.integer({ min: 1, max: 12 }), fc.constantFrom("kill", "EIO"))
      .map(([step, later, second]) => ({ [step]: "EIO", [step + later]: second }));
    for (const each of fc.sample(faults, { seed: 1, numRuns: 150, unbiased: true }))
      await expectAllOrNone(setting, each);
  });
});
