import { expect, test } from "vitest";
import { askUser } from "./asks.ts";

test("the chat does not promise that an MCP server will get the next message", async () => {
  const said = [];
  const dialog = { abilities: {}, toolCall: { name: "McpElicitation" }, say: (_, text) => said.push(text) };
  const questions = [{ question: "Which region?", options: [{ value: "eu", label: "Europe" }] }];
  expect(await askUser(dialog, { type: "questions", questions })).toMatchObject({ type: "unanswered" });
  expect(said).toEqual([expect.stringMatching(/Which region.*1\. Europe\n\nAn MCP server asked this/s)]);
});
