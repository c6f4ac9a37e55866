import fc from "fast-check";
import { expect, test } from "vitest";
import { FRAME_LIMITS, LargeFrame, LEFT_OUT } from "./large-frame.ts";

function parse(text, { size = 1000, ...limits } = {}) {
  const isExpendable = (path) => path[0] === "old";
  const reader = new LargeFrame({ isExpendable, keepsWhole: true, limits: { ...FRAME_LIMITS, ...limits } });
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
  return reader.end();
}

test("any JSON in any pieces reads as JSON.parse reads it", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), fc.integer({ min: 1, max: 40 }), (json, size) => {
      const text = `{"value":${json}}`;
      expect(parse(text, { size }).frame).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("only the earliest long strings in expendable places are left out, and the whole frame keeps them", () => {
  const [a, b, c] = ["a", "b", "你"].map((letter) => letter.repeat(600));
  const sent = { input: { old: a }, old: [a, { name: "Read", output: b }, c], text: a };
  const { frame, whole } = parse(JSON.stringify(sent), { expendable: 1000 });
  expect(frame).toEqual({ ...sent, old: [LEFT_OUT, { name: "Read", output: LEFT_OUT }, c] });
  expect(whole).toEqual(sent);
});

test.each([
  ['{"a":1', {}, /incomplete/],
  ["plain words", {}, /cannot parse/],
  [JSON.stringify({ old: "x".repeat(2 ** 20) }), { line: 2 ** 20 }, /limit of 1 MiB$/],
  [JSON.stringify({ text: "x".repeat(2 ** 20) }), { essential: 2 ** 20 }, /limit of 1 MiB, not counting/],
  [JSON.stringify({ old: Array(100_000).fill(0) }), { essential: 2 ** 20 }, /limit of 1 MiB, not counting/],
])("a bad or oversized line is refused with its cause, case %#", (text, limits, cause) => {
  expect(() => parse(text, limits)).toThrow(cause);
});
