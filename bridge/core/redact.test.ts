import { expect, test } from "vitest";
import { safeLine } from "./failure.ts";
import { Redactor } from "./redact.ts";

test.each([
  ["sk-ant-api03-abcdefgh", "bad key sk-ant-api03-abcdefgh."],
  ["AbCdEfGh12345678", `bad key ${"0f".repeat(16)}.AbCdEfGh12345678`],
  ["hunter2!", '{"apiKey":"hunter2!"}'],
  ["hunter2!", '{"apiKey":{"source":"inline","value":"hunter2!"}}'],
  ["hunter2!", JSON.stringify(JSON.stringify({ "x-api-key": "hunter2!" }))],
  ["abcdefgh12345678", "authorization: Bearer abcdefgh12345678"],
  ["abcdefgh12345678", "ANTHROPIC_API_KEY=abcdefgh12345678 zcode"],
  ["hunter2", "https://me:hunter2@example.com/v1"],
])("masks %s in %s without having been told of it", (key, text) => {
  const masked = new Redactor().text(text);
  expect(masked).not.toContain(key);
  expect(masked).toContain("<redacted>");
});

test.each([
  "Model provider is missing an API key: builtin:zai-coding-plan",
  "Session not found: sess_5e8753c0-7913-4a6a-9790-ef86f8d814e6",
  "task-runner failed",
])("leaves %s as it is", (text) => {
  expect(new Redactor().text(text)).toBe(text);
});

test("learns keys of any shape from a request, but not its names or short values", () => {
  const redactor = new Redactor();
  redactor.learnFrom({
    provider: { providerId: "provider-one", apiKey: { source: "inline", value: "plain words" } },
    env: [
      { name: "SOME_TOKEN", value: "other words" },
      { name: "DEBUG", value: "1" },
    ],
  });
  expect(redactor.known("provider-one inline plain words SOME_TOKEN other words 1")).toBe(
    "provider-one inline <redacted> SOME_TOKEN <redacted> 1",
  );
});

test("a key that straddles the cut of a long message leaves no part behind", () => {
  const line = safeLine(
    `${"x".repeat(1995)}\nunusual-key${"y".repeat(100_000)}`,
    new Redactor(["unusual-key"]),
  );
  expect(line).toMatch(/^x{1995} <red…$/);
});
