import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const HEADER = { formatVersion: 1, build: "0.18.0", evidence: "reconstructed", source: "a test" };
const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

function recorded(...lines) {
  const HOME = mkdtempSync(join(tmpdir(), "replay-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  const env = { HOME, USERPROFILE: HOME, FAKE_ZCODE_RECORDING: join(HOME, "r.jsonl") };
  writeFileSync(env.FAKE_ZCODE_RECORDING, jsonLines([HEADER, ...lines]));
  return (args, ...frames) =>
    spawnSync(process.execPath, ["dist/fake-zcode.js", ...args], {
      env,
      input: jsonLines(frames),
      encoding: "utf8",
    });
}

test("each launch plays the next process that was recorded with its arguments", () => {
  const text = "one\u2028line";
  const run = recorded(
    { launch: ["app-server", "--stdio"] },
    { client: { id: 1, method: "first", params: { text } } },
    { zcode: { id: 1, result: 1 } },
    { launch: ["--prompt", "hi", "--cwd", "<workspace>"] },
    { zcode: "in <workspace>" },
    { stderr: "failed" },
    { exit: 3 },
    { launch: ["app-server"] },
    { zcode: { method: "second" } },
  );
  expect(run(["--prompt", "hi", "--cwd", "/w"])).toMatchObject({
    stdout: "in /w\n",
    stderr: "failed\n",
    status: 3,
  });
  const first = run(["app-server"], { id: 9, method: "first", params: { text } });
  expect(first).toMatchObject({ stdout: '{"id":9,"result":1}\n', status: 0 });
  expect(run(["app-server"]).stdout).toBe('{"method":"second"}\n');
});

test("a client that leaves the recording is told where, in its reply and on stderr", () => {
  const run = recorded({ launch: ["app-server"] }, { client: { id: 1, method: "a" } });
  const { stdout, stderr, status } = run(["app-server"], { id: 5, method: "b" });
  const message = 'at line 3. Expected {"id":1,"method":"a"}, got {"id":5,"method":"b"}.';
  expect(JSON.parse(stdout)).toEqual({
    id: 5,
    error: { code: -32603, message: expect.stringContaining(message) },
  });
  expect([stderr, status]).toEqual([expect.stringContaining(message), 1]);
  expect(run(["--version"]).stderr).toContain('got {"launch":["--version"]}');
});

test("a broken recording exits 2 with its line", () => {
  expect(recorded({ zcode: {} })(["app-server"])).toMatchObject({
    stderr: expect.stringMatching(/^fake-zcode: .*r\.jsonl:2: no process is running here[^\n]*\n$/),
    status: 2,
  });
});
