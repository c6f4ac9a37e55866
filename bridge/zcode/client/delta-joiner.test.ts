import { expect, test } from "vitest";
import { DeltaJoiner } from "./delta-joiner.ts";

test("the first delta of a read passes at once, and later ones are joined within their stream", async () => {
  const passed = [];
  const joiner = new DeltaJoiner((event) => passed.push(event.text ?? event.type));
  const add = (text, { type = "text", messageId = "m", turnId = "t" } = {}) =>
    joiner.add({ type, text, messageId }, turnId);
  for (const text of "abc") add(text);
  expect(passed).toEqual(["a"]);
  add("d", { type: "thought" });
  add("e");
  add("f", { messageId: "n" });
  add("g", { messageId: "n", turnId: "u" });
  joiner.add({ type: "tool" }, "u");
  for (const text of "hi") add(text);
  await Promise.resolve();
  add("j");
  expect(passed).toEqual(["a", "bc", "d", "e", "f", "g", "tool", "hi", "j"]);
});
