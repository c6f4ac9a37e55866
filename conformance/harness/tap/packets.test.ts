import fc from "fast-check";
import { expect, test } from "vitest";
import { packet, splitPackets } from "./packets.ts";

test("packets come out as they went in, wherever the chunks end", () => {
  const packets = fc.array(fc.tuple(fc.string({ unit: "grapheme" }), fc.uint8Array({ maxLength: 300 })));
  const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });
  const property = fc.property(packets, sizes, (sent, sizes) => {
    const heard = [];
    const feed = splitPackets((header, body) => heard.push([header, new Uint8Array(body)]));
    let rest = Buffer.concat(sent.map(([header, body]) => packet(header, body)));
    for (let count = 0; rest.length > 0; count++) {
      const size = sizes[count % sizes.length];
      feed(rest.subarray(0, size));
      rest = rest.subarray(size);
    }
    expect(heard).toEqual(sent);
  });
  fc.assert(property, { seed: 1 });
});
