import { expect, test } from "vitest";
import { KeyedQueue } from "./keyed-queue.ts";
import { deferred } from "./waiting.ts";

test("a job waits only for its own key, also behind one that fails, and a finished key is forgotten", async () => {
  const queue = new KeyedQueue();
  const release = deferred();
  const ran = [];
  const first = queue.run("a", () => release.promise.then(() => Promise.reject(new Error("failed"))));
  void queue.run("a", () => ran.push("a"));
  await queue.run("b", () => ran.push("b"));
  expect([ran, queue.has("a"), queue.has("b")]).toEqual([["b"], true, false]);

  release.resolve();
  await expect(first).rejects.toThrow("failed");
  await queue.drained("a");
  expect([ran, queue.has("a")]).toEqual([["b", "a"], false]);
});
