import { expect, test } from "vitest";
import { parseLatency } from "./latency.ts";
import { replies, say, TestClient, tool } from "./test-client.ts";

test("a slow fake says the same, later", async () => {
  const latency = { firstModelCallMs: 200, commandMs: 300, jitterMs: 20 };
  const client = new TestClient("0.18.0", [tool("Bash", { command: "ls" }), say("done")], { latency });
  await client.open({ mode: "yolo" });
  const began = performance.now();
  expect(replies(await client.prompt()).at(-1)).toBe("done");
  expect(performance.now() - began).toBeGreaterThan(490);
});

test.each(["500", "{", '{"jitter":5}', '{"jitterMs":-1}'])("the latency %s is refused", (json) => {
  expect(() => parseLatency(json)).toThrow(/FAKE_ZCODE_LATENCY .* jitterMs/);
});
