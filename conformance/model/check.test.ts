import { expect, test } from "vitest";
import { mentions, same } from "./check.ts";
import { symptomKey } from "./symptoms.ts";

test("an empty text is shown as a pair of quotes, and is not taken to hold them", () => {
  expect(same("Done.", "")).toMatchObject({ expected: "Done.", actual: '""' });
  expect(same("", "Done.")).toMatchObject({ expected: '""', actual: "Done." });
  expect(mentions('"', "")).toMatchObject({ status: "fail", actual: '""' });
});

test("a baseline that shows an empty text as nothing has the same symptom", () => {
  expect(symptomKey({ expected: 'steps[0]: ""', actual: '""' })).toBe(
    symptomKey({ expected: "steps[0]: ", actual: "" }),
  );
});
