import fc from "fast-check";
import { expect, test } from "vitest";
import { OMITTED, omitUnread } from "./unread.ts";

function filtered(text, sizes) {
  const pieces = [];
  const push = omitUnread((piece) => pieces.push(piece));
  const bytes = Buffer.from(text);
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
    push(bytes.subarray(at, at + sizes[turn % sizes.length]));
  return Buffer.concat(pieces).toString();
}

const anySizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });

test("only a long data URL or a repeated answer is dropped, however the stream is split", () => {
  const image = `data:image/png;base64,${"QUJD".repeat(500)}==`;
  const kept = {
    text: JSON.stringify({ url: image }),
    short: { url: "data:,你好" },
    escaped: { url: 'data:,"a"\\' },
    payload: { content: 'a "short" answer' },
  };
  const frame = {
    parts: [{ url: image }, { url: image }],
    end: { payload: { response: '"世\\\n'.repeat(30_000) } },
    ...kept,
  };
  fc.assert(
    fc.property(anySizes, (sizes) => {
      expect(JSON.parse(filtered(JSON.stringify(frame), sizes))).toEqual({
        parts: Array(2).fill({ url: `data:${OMITTED}` }),
        end: { payload: { response: OMITTED } },
        ...kept,
      });
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("a line that breaks off inside such a string does not swallow the next", () => {
  const lines = '{"url":"data:,cut\\\n{"id":1}\n';
  expect(filtered(lines, [3])).toBe(lines);
});
