import fc from "fast-check";
import { expect, test } from "vitest";
import { catchUp, deliver, NOTHING } from "./delivered.ts";

test("snapshots take over from events at any point without losing or repeating text", () => {
  const speech = fc.record({
    type: fc.constantFrom("text", "thought"),
    text: fc.string({ unit: "grapheme" }),
  });
  fc.assert(
    fc.property(fc.array(speech), fc.nat(), fc.array(fc.nat()), (pieces, heard, polls) => {
      const events = [];
      let delivered = NOTHING;
      const pass = ([next, output]) => {
        delivered = next;
        events.push(...output);
      };
      const upTo = (count) => pieces.slice(0, count % (pieces.length + 1));
      for (const piece of upTo(heard)) pass(deliver(delivered, piece));
      for (const count of [...polls, pieces.length])
        pass(catchUp(delivered, [{ role: "assistant", content: upTo(count) }]));
      expect(events).toEqual(pieces.filter(({ text }) => text));
    }),
    { seed: 1 },
  );
});
