import fc from "fast-check";
import { expect, test } from "vitest";
import { shortenDataUrls } from "./data-urls.ts";

function filtered(text, sizes) {
  const pieces = [];
  const push = shortenDataUrls((piece) => pieces.push(piece));
  const bytes = Buffer.from(text);
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
    push(bytes.subarray(at, at + sizes[turn % sizes.length]));
  return JSON.parse(Buffer.concat(pieces).toString());
}

test("only the payload of a long data URL is cut, however the stream is split", () => {
  const image = `data:image/png;base64,${"QUJD".repeat(500)}==`;
  const kept = {
    text: JSON.stringify({ url: image }),
    short: { url: "data:,你好" },
    escaped: { url: 'data:,"a"' },
  };
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 }), (sizes) => {
      const { parts, ...rest } = filtered(
        JSON.stringify({ parts: [{ url: image }, { url: image }], ...kept }),
        sizes,
      );
      expect(parts).toEqual(Array(2).fill({ url: image.slice(0, "data:".length + 256) }));
      expect(rest).toEqual(kept);
    }),
    { seed: 1 },
  );
});
