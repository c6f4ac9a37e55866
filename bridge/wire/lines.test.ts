import fc from "fast-check";
import { expect, test } from "vitest";
import { LineReader } from "./lines.ts";

function read(bytes, sizes, limit) {
  const seen = [];
  const reader = new LineReader({ line: (line) => seen.push(line), overflow: () => seen.push(null) }, limit);
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    reader.push(bytes.subarray(at, at + size));
    at += size;
  }
  reader.end();
  return seen;
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

test("any bytes in any chunks give the same lines, and one refusal for each long line", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.constantFrom("\n", "\r\n").map((end) => Buffer.from(end)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), chunkSizes, (pieces, sizes) => {
      const bytes = Buffer.concat(pieces);
      const expected = bytes
        .toString("latin1")
        .split("\n")
        .map((line) => (line.length > 24 ? null : Buffer.from(line, "latin1").toString().trim()))
        .filter((line) => line !== "");
      expect(read(bytes, sizes, 24)).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a byte-order mark, CRLF and blank lines read as clean lines do", () => {
  expect(read(Buffer.from("\ufeff你好\r\n\r\n世界"), [1])).toEqual(["你好", "世界"]);
});

test("a long line is refused before it ends", () => {
  const seen = [];
  const reader = new LineReader({ line: (line) => seen.push(line), overflow: () => seen.push(null) }, 4);
  reader.push(Buffer.from("12345"));
  expect(seen).toEqual([null]);
});
