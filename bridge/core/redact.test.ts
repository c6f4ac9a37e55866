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

const GITHUB = "ghp_16C7e42F292c6912E7710c838347Ae178B4a";
const RANDOM = "Zm9v7aB3xQ9kLp2VtR8sWc4d";
const env = (name, value) => ({ env: [{ name, value }] });

test.each([
  ["production", env("NODE_ENV", "production")],
  ["disabled", env("AUTH_MODE", "disabled")],
  ["100000", env("MAX_TOKENS", "100000")],
  ["/srv/app/key.pem", env("SSH_KEY", "/srv/app/key.pem")],
  ["ollama", env("OPENAI_API_KEY", "ollama")],
  ["claude-sonnet-4-5-20250929", env("MODEL", "claude-sonnet-4-5-20250929")],
  ["db.internal", env("DATABASE_URL", "postgres://app:swordfish@db.internal/app")],
  ["application/json", { headers: [{ name: "Accept", value: "application/json" }] }],
  ["@scope/server-filesystem", { args: ["-y", "@scope/server-filesystem"] }],
  ["--verbose", { args: ["--no-auth", "--verbose"] }],
  ["readonly", { url: "https://mcp.invalid/v1?mode=readonly" }],
])("takes %s in a server's settings for no secret", (word, server) => {
  const redactor = new Redactor();
  redactor.learnFrom([server]);
  expect(redactor.text(`saw ${word} here`)).toBe(`saw ${word} here`);
});

test.each([
  ["swordfish", env("DB_PASSWORD", "swordfish")],
  ["swordfish", env("DATABASE_URL", "postgres://app:swordfish@db.internal/app")],
  [RANDOM, env("ACME", RANDOM)],
  [RANDOM, { env: { ACME: RANDOM } }],
  ["0b9d1c52-7a41-4e0e-9d0b-51c3f1a7e2aa", env("ACME", "0b9d1c52-7a41-4e0e-9d0b-51c3f1a7e2aa")],
  ["opensesame", { headers: [{ name: "Authorization", value: "Bearer opensesame" }] }],
  ["opensesame", { args: ["--token", "opensesame"] }],
  ["open-sesame", { args: ["--api-key=open-sesame"] }],
  ["opensesame", { args: ["run", "-e", "ACME_TOKEN=opensesame"] }],
  ["opensesame", { args: ["--header", "X-Auth: opensesame"] }],
  ["opensesame", { args: ["--header=Authorization: Bearer opensesame"] }],
  ["opensesame", { args: ["mcp-remote", "https://mcp.invalid/?token=opensesame"] }],
  [GITHUB, { args: [GITHUB] }],
  ["opensesame", { url: "https://mcp.invalid/v1?a=1&auth=opensesame" }],
  [RANDOM, { url: `https://mcp.invalid/s/${RANDOM}/mcp` }],
])("learns %s from %j", (secret, server) => {
  const redactor = new Redactor();
  redactor.learnFrom([server]);
  expect(redactor.known(`saw ${secret} here`)).toBe("saw <redacted> here");
});

test.each(["ollama", "lm-studio", "not-needed", "PLACEHOLDER"])("the key %s is no secret", (key) => {
  expect(new Redactor([key]).known(`run ${key} serve`)).toBe(`run ${key} serve`);
});
