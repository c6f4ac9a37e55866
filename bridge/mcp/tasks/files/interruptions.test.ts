// An apply that is stopped. The slow test beside this one tries every step.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filesIn } from "../../../project/repository.test-support.ts";
import { recoverApply } from "./apply.ts";
import { write } from "./files.test-support.ts";
import { arrange, expectAllOrNone, singleFaults, treeOf, withFaults } from "./interruptions.test-support.ts";

test("an apply is all or none after a sample of faults", async () => {
  const setting = await arrange();
  for (const faults of fc.sample(fc.constantFrom(...singleFaults(setting)), {
    seed: 1,
    numRuns: 8,
    unbiased: true,
  }))
    await expectAllOrNone(setting, faults);
});

describe("an edit of the user's is kept", () => {
  test("if it comes while the new files are written", async () => {
    const { root, task, reset, before } = await arrange();
    reset();
    const edit = (_, name) => void (name === "chmodSync" && write(root, { "src/key": "just now\n" }));
    const { reply } = await withFaults(task.apply, edit);
    expect(reply.message).toMatch(/^Nothing was applied.*src\/key changed during the apply/);
    expect(treeOf(root)).toEqual({ ...before, "src/key": [before["src/key"][0], "just now\n"] });
  });

  test("if it comes between a kill and the recovery", async () => {
    const { root, task, reset } = await arrange();
    reset();
    await withFaults(task.apply, () => (filesIn(root).both.includes("task") ? "kill" : undefined));
    const edited = filesIn(root).both.replace("5", "later");
    write(root, { both: edited });
    recoverApply(task.stored());
    await task.apply();
    expect(filesIn(root)).toMatchObject({ both: edited, "src/key": "uncommitted\ntask\n" });
  });
});
