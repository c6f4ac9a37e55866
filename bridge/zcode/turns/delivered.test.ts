import fc from "fast-check";
import { expect, test } from "vitest";
import { Delivered } from "./delivered.ts";

test("snapshots take over from events at any point without losing or repeating text", () => {
  const speech = fc.record({
    type: fc.constantFrom("text", "thought"),
    text: fc.string({ unit: "grapheme" }),
  });
  fc.assert(
    fc.property(fc.array(speech), fc.nat(), fc.array(fc.nat()), (pieces, heard, polls) => {
      const events = [];
      const delivered = new Delivered((content) => events.push(content));
      const upTo = (count) => pieces.slice(0, count % (pieces.length + 1));
      for (const piece of upTo(heard)) delivered.add(piece);
      for (const count of [...polls, pieces.length])
        delivered.catchUp([{ role: "assistant", content: upTo(count) }]);
      expect(events).toEqual(pieces.filter(({ text }) => text));
    }),
    { seed: 1 },
  );
});
