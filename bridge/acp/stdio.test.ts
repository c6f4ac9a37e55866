import { PassThrough, Writable } from "node:stream";
import { setImmediate as nextTask } from "node:timers/promises";
import { expect, test } from "vitest";
import { messageStream } from "./stdio.ts";

test("the first of a burst of messages leaves at once, and the rest in one write", async () => {
  const writes = [];
  const output = new Writable({
    writev(chunks, done) {
      writes.push(chunks.map(({ chunk }) => JSON.parse(chunk).method));
      done();
    },
  });
  const writer = messageStream(new PassThrough(), output, {}).writable.getWriter();

  await writer.write({ method: "a" });
  expect(writes).toEqual([["a"]]);
  for (const method of ["b", "c"]) await writer.write({ method });
  expect(writes).toEqual([["a"]]);
  await nextTask();
  await writer.write({ method: "d" });
  expect(writes).toEqual([["a"], ["b", "c"], ["d"]]);
});
