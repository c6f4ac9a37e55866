import { expect, test } from "vitest";
import { say, tool } from "../server/test-client.ts";
import { cutResponses } from "./responses.ts";
import { scriptedModel } from "./scripted-model.ts";

const user = (text, steering) => ({ role: "user", text, steering });

async function respond(model, messages, source = "main_turn") {
  const events = [];
  for await (const event of model.respond({
    messages,
    tools: [],
    source,
    signal: new AbortController().signal,
  }))
    events.push(event);
  return { text: events.map(({ delta = "" }) => delta).join(""), callId: events.find(({ id }) => id)?.id };
}

test("a response ends after a row of tool calls", () => {
  const [a, b] = [tool("A", {}), tool("B", {})];
  expect(cutResponses([say("1"), a, b, say("2"), a])).toEqual([[say("1"), a, b], [say("2"), a], []]);
});

test("each group of turns plays in order and repeats its last", async () => {
  const turns = [
    { steps: [say("a")] },
    { when: "x", steps: [say("x1")] },
    { steps: [say("b")] },
    { when: "x", steps: [say("x2")] },
  ];
  const model = scriptedModel({ formatVersion: 1, turns });
  const said = [];
  for (const prompt of ["fix", "go", "go", "go", "x", "x"])
    said.push((await respond(model, [user(prompt)])).text);
  expect(said).toEqual(["x1", "a", "b", "b", "x2", "x2"]);
});

test("a turn goes on after its tools, past steering, unless a turn is addressed to the steering", async () => {
  const turns = [{ steps: [tool("A", {}), say("rest")] }, { when: "turn left", steps: [say("left")] }];
  const model = scriptedModel({ formatVersion: 1, turns });
  const result = { role: "tool", callId: (await respond(model, [user("go")])).callId };
  expect((await respond(model, [result])).text).toBe("rest");
  expect((await respond(model, [result, user("faster", true)])).text).toBe("rest");
  expect((await respond(model, [result, user("turn left", true)])).text).toBe("left");
  expect((await respond(model, [{ role: "assistant" }, user("faster", true)])).text).toBe("");
});

test("a compaction uses up no turn", async () => {
  const model = scriptedModel({ formatVersion: 1, turns: [{ steps: [say("first")] }, { steps: [] }] });
  await respond(model, [user("/compact")], "compact");
  expect((await respond(model, [user("go")])).text).toBe("first");
});
