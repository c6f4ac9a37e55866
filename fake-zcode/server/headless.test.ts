import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startFakeZCode } from "../index.ts";
import { configuredHome, replies, say, scratchFolder, TestClient, tool } from "./test-client.ts";

async function run(build, args, steps = [], options = {}) {
  const fake = startFakeZCode({
    build,
    args,
    script: { formatVersion: 1, turns: [{ steps }] },
    cwd: scratchFolder(),
    ...options,
  });
  const [stdout, stderr, { code }] = await Promise.all([text(fake.stdout), text(fake.stderr), fake.exited]);
  return { stdout, stderr, code };
}

test("--json has the keys of a real run, in their order", async () => {
  const result = JSON.parse((await run("0.15.0", ["--prompt", "hi", "--json"], [say("OK")])).stdout);
  expect(Object.keys(result)).toEqual([
    "sessionId",
    "traceId",
    "turnId",
    "response",
    "usage",
    "eventCount",
    "projection",
  ]);
  expect(result.projection).toEqual({
    status: "idle",
    turnCount: 1,
    totalTokenCount: 110,
    contextUsed: 110,
    contextWindow: 1_000_000,
  });
});

test("a run waits for the turns of its background work", async () => {
  const steps = [say("first"), { type: "background", afterMs: 10, steps: [say("second")] }];
  expect(await run("0.18.0", ["-p", "hi"], steps)).toEqual({
    stdout: "first\n\nsecond\n",
    stderr: "",
    code: 0,
  });
  const lines = (await run("0.18.0", ["-p", "hi", "--output-format", "stream-json"], steps)).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.filter(({ type }) => type === "turn.completed")).toHaveLength(2);
  expect(lines.at(-1)).toMatchObject({
    type: "result",
    response: "second",
    turnResponses: ["first", "second"],
  });
});

test.each([
  [[], ["a.txt"]],
  [["--mode", "build"], []],
  [["--disallowed-tools", "Bash(git push),Edit", "Write", "--json"], []],
])("with %j a Write leaves %j", async (args, files) => {
  const cwd = scratchFolder();
  const { code } = await run(
    "0.18.0",
    ["-p", "hi", "--cwd", cwd, ...args],
    [tool("Write", { file_path: "a.txt", content: "" })],
  );
  expect([code, readdirSync(cwd)]).toEqual([0, files]);
});

test("a provider error is dumped above a last line that does not name it", async () => {
  const { stdout, stderr, code } = await run(
    "0.16.1",
    ["-p", "hi", "--json"],
    [{ type: "error", status: 429, code: "1308", message: "[1308][Limit]" }],
  );
  expect([stdout, code]).toEqual(["", 1]);
  expect(stderr).toMatch(
    /^ProviderBusinessError: \[1308\].*providerCode: '1308'.*\nError: Turn execution failed \(traceId: \S+\)\n$/s,
  );
});

test.each([
  ["0.15.2", ["--max-turns", "1"], /^Unknown option '--max-turns'.*Options:.*--max-turns/s],
  ["0.16.1", ["-p", "x", "--output-format", "json"], /^Unknown option '--output-format'/],
  ["0.18.0", ["-p", "x", "--mode", "auto"], /^Unsupported --mode value: auto/],
  ["0.18.0", ["-p", " "], /^--prompt requires non-empty text/],
  ["0.18.0", ["-p", "x", "--disallowed-tools"], /requires at least one tool/],
  ["0.18.0", ["-p", "x", "--resume", "../none"], /^Error: Session not found/],
  ["0.18.0", ["serve"], /^Unknown command: serve/],
])("%s refuses %j", async (build, args, message) => {
  expect(await run(build, args)).toEqual({ stdout: "", stderr: expect.stringMatching(message), code: 1 });
});

test("headless runs and the app-server share sessions", async () => {
  const options = { env: configuredHome("0.18.0"), cwd: scratchFolder() };
  const { sessionId } = JSON.parse(
    (await run("0.18.0", ["-p", "hi", "--json"], [say("one")], options)).stdout,
  );
  await run("0.18.0", ["-p", "more", "--continue"], [say("two")], options);
  expect(replies(await new TestClient("0.18.0", [], options).call("session/resume", { sessionId }))).toEqual([
    "one",
    "two",
  ]);
});

test("version, doctor and the lists need no provider", async () => {
  const HOME = scratchFolder();
  mkdirSync(join(HOME, ".zcode/skills/guide"), { recursive: true });
  writeFileSync(
    join(HOME, ".zcode/skills/guide/SKILL.md"),
    "---\r\nname: guide\r\ndescription: Guides.\r\n---\r\n",
  );
  const print = async (...args) => (await run("0.16.5+app3.12.3", args, [], { env: { HOME } })).stdout;
  expect(await print("--version")).toBe("0.16.5\n");
  expect(JSON.parse(await print("doctor", "--json")).cli.version).toBe("0.16.5");
  expect(JSON.parse(await print("skills", "list", "--json")).skills).toMatchObject([
    { name: "guide", description: "Guides.", scope: "user" },
  ]);
  expect(JSON.parse(await print("commands", "list", "--json"))).toEqual({ commands: [] });
});
