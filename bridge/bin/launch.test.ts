// The log and the recording are side channels: trouble with either must not cost a turn.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";

const TOKEN = "opensesame";

/** Runs one prompt through the bundled bridge, on the fake ZCode. */
async function promptOnce({ recordTo, closeStderr = false }) {
  const home = mkdtempSync(join(tmpdir(), "launch-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const recording = resolve(home, recordTo);
  const env = {
    ...{ PATH: process.env.PATH, HOME: home, USERPROFILE: home, ZCODE_BRIDGE_RECORD: recording },
    ...{ ZCODE_BIN: resolve("dist/fake-zcode.js"), FAKE_ZCODE_BUILD: "0.16.1" },
    ...{ ZCODE_MODEL: "m", ZCODE_BASE_URL: "https://provider.invalid", ANTHROPIC_API_KEY: "key-123456" },
  };
  const bridge = spawn(process.execPath, ["dist/zcode-acp-bridge.js"], { env });
  let stderr = "";
  if (closeStderr) bridge.stderr.destroy();
  else bridge.stderr.on("data", (text) => (stderr += text));
  const lines = createInterface(bridge.stdout)[Symbol.asyncIterator]();
  const call = async (method, params) => {
    bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.id === method) return message.result ?? message.error;
    }
    throw new Error(`The bridge ended before its reply to ${method}.`);
  };
  await call("initialize", { protocolVersion: 1 });
  const mcpServers = [{ name: "notes", command: "notes", args: ["--token", TOKEN], env: [] }];
  const { sessionId } = await call("session/new", { cwd: home, mcpServers });
  const reply = await call("session/prompt", { sessionId, prompt: [{ type: "text", text: "Hello" }] });
  bridge.stdin.end();
  await new Promise((resolve) => bridge.on("close", resolve));
  return { reply, stderr, recording };
}

test("a recording holds the turn, and not an MCP server's token", async () => {
  const text = readFileSync((await promptOnce({ recordTo: "run.jsonl" })).recording, "utf8");
  expect(text).toContain("turn.completed");
  expect(text).not.toContain(TOKEN);
});

test.runIf(existsSync("/dev/full"))("a full disk costs a warning, and the turn goes on", async () => {
  const { reply, stderr } = await promptOnce({ recordTo: "/dev/full" });
  expect(reply).toMatchObject({ stopReason: "end_turn" });
  expect(stderr).toMatch(/recording has stopped.*ENOSPC/);
});

test("a warning that nobody can read costs nothing", async () => {
  const { reply } = await promptOnce({ recordTo: "missing/run.jsonl", closeStderr: true });
  expect(reply).toMatchObject({ stopReason: "end_turn" });
});
