import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { TestClient, tool, toolStates } from "../test-client.ts";

const env = { FAKE_ZCODE_RUN_COMMANDS: "1", PATH: process.env.PATH };
const bash = (command, scripted = {}) => tool("Bash", { command }, scripted);

async function opened(steps, options = { env }, mode = "yolo") {
  const client = new TestClient("0.18.0", steps, options);
  await client.open({ mode });
  return client;
}

test("a command runs in the workspace, and its own output and exit code replace the script's", async () => {
  const client = await opened([
    bash("pwd; echo 错 >&2; echo last; exit 3", { output: "All pass", exitCode: 0 }),
    bash("kill -TERM $$"),
    bash("yes | head -c 1000000"),
    bash("sleep 1000 & echo started"),
  ]);
  expect(toolStates(await client.prompt()).map(({ output }) => output)).toEqual([
    `Exit code 3\n${client.cwd}\n错\nlast`,
    "Exit code 143\n",
    "y\n".repeat(15_000).trimEnd(),
    "started",
  ]);
  const codes = client.payloads("result").map(({ result }) => result.perf.detail.command.exitCode);
  expect(codes).toEqual([3, 143, 0, 0]);
});

test.each([
  ["the variable is not 1", { ...env, FAKE_ZCODE_RUN_COMMANDS: "0" }, "yolo"],
  ["the client denies it", env, "build"],
])("nothing runs if %s", async (_, env, mode) => {
  const client = await opened([bash("touch ran")], { env }, mode);
  client.answers["interaction/requestPermission"] = () => ({ decision: "deny" });
  expect(toolStates(await client.prompt())).toHaveLength(1);
  expect(existsSync(join(client.cwd, "ran"))).toBe(false);
});

test.each([
  ["a stop", (client) => client.command("stop", {})],
  ["the fake's end", (client) => client.fake.kill("SIGKILL")],
])("%s ends the command", async (_, end) => {
  const client = await opened([bash("echo $$ > pid.tmp; mv pid.tmp pid; sleep 1000")]);
  await client.call("session/send", { content: "go" });
  const pid = await vi.waitFor(() => Number(readFileSync(join(client.cwd, "pid"), "utf8")), 10_000);
  await end(client);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 10_000);
});
