import fc from "fast-check";
import { expect, test } from "vitest";
import { dialogueOf } from "./exchanges.ts";
import { stepsOf } from "./scripting.ts";
import { tracksOf } from "./tracks.ts";

const processOf = (...entries) => ({
  args: ["app-server"],
  entries: entries.map((entry, index) => ({ ...entry, line: index + 1 })),
});

test("replies find their requests in any order, and an unreadable line gets ZCode's error", () => {
  const { exchanges } = dialogueOf(
    processOf(
      { client: { id: 1, method: "slow" } },
      { client: "not JSON" },
      { client: { id: 2, method: "quick" } },
      { zcode: { id: "parse-error", error: { code: -32700 } } },
      { zcode: { id: 2, result: {} } },
      { zcode: { id: 1, result: {} } },
    ),
  );
  expect(exchanges.map(({ line, reply }) => [line, reply.id])).toEqual([
    [1, 1],
    [2, "parse-error"],
    [3, 2],
  ]);
});

test("a question that ZCode repeats is one ask, with the first answer that ZCode can read", () => {
  const ask = (id) => ({
    zcode: { id, method: "interaction/requestPermission", params: { requestId: "r" } },
  });
  const { asks } = dialogueOf(
    processOf(
      ask("server-1"),
      ask("server-2"),
      { client: { jsonrpc: "2.0", id: "server-1", result: { decision: "deny" } } },
      { client: { id: "server-2", result: { decision: "allow" } } },
      { client: { id: "server-1", result: { decision: "deny" } } },
    ),
  );
  expect(asks).toMatchObject([{ line: 1, answer: { result: { decision: "allow" } } }]);
});

test("frames whose fields have the wrong types are read without an error", () => {
  const junk = fc.constantFrom(null, 7, "text", true, [], [null], {});
  const oneOf = (...values) => fc.oneof(fc.constantFrom(...values), junk);
  const object = (fields) =>
    fc.oneof({ weight: 4, arbitrary: fc.record(fields, { requiredKeys: [] }) }, junk);
  const list = (item) => fc.oneof(fc.array(item, { maxLength: 2 }), junk);
  const event = {
    sessionId: oneOf("s"),
    turnId: oneOf("t"),
    type: oneOf("turn.started", "model.streaming", "tool.updated", "turn.failed"),
    payload: object({ kind: oneOf("text_delta", "result"), toolCallId: junk, result: junk, error: junk }),
  };
  const message = object({
    info: object({ role: oneOf("user", "assistant"), error: junk }),
    parts: list(junk),
  });
  const rows = object({ payload: object({ deltas: list(object({ row: junk, patch: junk })) }) });
  const frame = fc.record(
    {
      id: oneOf(1),
      method: oneOf("session/send", "session/read", "session/event", "v4/conversation/frame"),
      params: object({ ...event, content: junk, frame: rows }),
      result: object({ events: list(object(event)), messages: list(message) }),
    },
    { requiredKeys: [] },
  );
  const entry = fc.oneof(fc.record({ client: frame }), fc.record({ zcode: frame }));
  const isRead = (entries) =>
    tracksOf([processOf(...JSON.parse(JSON.stringify(entries)))]).turns.every(({ summary }) =>
      stepsOf(summary).every(({ text = [] }) => [text].flat().every((delta) => typeof delta === "string")),
    );
  fc.assert(fc.property(fc.array(entry, { maxLength: 12, size: "max" }), isRead), { seed: 1, numRuns: 1000 });
});
