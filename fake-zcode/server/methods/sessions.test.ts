import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { configuredHome, say, TestClient, tool, toolStates } from "../test-client.ts";

const PREFERENCES = "session/requestRuntimePreferences";
const server = (name) => ({ name, command: "never-run", args: [], env: [] });

function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

/** A second process that has the first one's HOME and session id. */
function restart(build, first, env, steps = [say("Again")]) {
  const second = new TestClient(build, steps, { env, cwd: first.cwd });
  second.sessionId = first.sessionId;
  return second;
}

test("a session is stored at its first prompt, and until then its id can be used again", async () => {
  const env = configuredHome("0.18.0");
  const first = new TestClient("0.18.0", [], { env });
  await first.open({ sessionId: "sess_mine" });
  const second = restart("0.18.0", first, env);
  await expect(second.call("session/resume")).rejects.toMatchObject({ code: -32004 });
  await second.open({ sessionId: "sess_mine" });
  await second.prompt();
  await expect(restart("0.18.0", first, env).open({ sessionId: "sess_mine" })).rejects.toThrow(
    "already exists",
  );
});

test("a resume asks for both scopes of preferences, and the next prompt for none", async () => {
  const env = configuredHome("0.17.1");
  const first = new TestClient("0.17.1", [], { env });
  const { traceId } = (await first.open()).session;
  await first.prompt();
  const second = restart("0.17.1", first, env);
  await second.call("session/resume");
  const asked = () => second.frames.filter(({ method }) => method === PREFERENCES);
  expect(asked()).toMatchObject([
    { params: { scope: "runtime-materialization" }, trace: { traceId } },
    { params: { scope: "user-execution" }, trace: { traceId } },
  ]);
  await second.call("session/subscribe", { deliveryKind: "desktop-continuous" });
  await second.prompt();
  expect(asked()).toHaveLength(2);
});

test("plan over yolo runs MCP tools unasked, and a cold resume drops the plan", async () => {
  const env = configuredHome("0.18.0");
  const steps = [tool("mcp__db__drop", {}), tool("Write", { file_path: "a", content: "" })];
  const first = new TestClient("0.18.0", steps, { env });
  await first.open({ mode: "yolo", mcpServers: [server("db")] });
  await first.call("session/setMode", { mode: "plan" });
  expect(toolStates(await first.prompt())).toMatchObject([{ status: "completed" }, { status: "error" }]);
  const second = restart("0.18.0", first, env, steps);
  await second.call("session/resume");
  await second.call("session/subscribe", { deliveryKind: "desktop-continuous" });
  expect(toolStates(await second.prompt()).slice(2)).toMatchObject([
    { error: "Tool not found: mcp__db__drop" },
    { status: "completed" },
  ]);
});

test.each([
  ["0.17.1", undefined, ["user", "project"]],
  ["0.17.1", [], ["user", "project"]],
  ["0.17.1", [server("named")], ["named"]],
  ["0.18.0", [], ["user"]],
])("on %s, mcpServers %j starts %j", async (build, mcpServers, started) => {
  const names = ["user", "off", "project", "named"];
  const env = configuredHome(build);
  const client = new TestClient(
    build,
    names.map((name) => tool(`mcp__${name}__run`, {})),
    { env },
  );
  const servers = { user: { command: "never-run" }, off: { command: "never-run", enabled: false } };
  put(join(env.HOME, ".zcode/cli/config.json"), { mcp: { servers } });
  put(join(client.cwd, ".agents/mcp.json"), { mcpServers: { project: { command: "never-run" } } });
  await client.open({ mode: "yolo", mcpServers });
  const states = toolStates(await client.prompt());
  expect(names.filter((_, index) => states[index].status === "completed")).toEqual(started);
});

test("the lists of MCP servers and skills come from the user's and the project's files", async () => {
  const env = configuredHome("0.18.0");
  const client = new TestClient("0.18.0", [], { env });
  const { workspace, cwd } = client;
  put(join(env.HOME, ".zcode/cli/config.json"), {
    mcp: { servers: { docs: { url: "http://docs.invalid" } } },
  });
  put(join(cwd, ".zcode/config.json"), { mcp: { servers: { db: { command: "never-run" } } } });
  put(join(cwd, ".agents/skills/ship/SKILL.md"), "---\ndescription: Ships it\n---\n");
  expect((await client.request("mcp/list", { workspace, mode: "status" })).result.statuses).toMatchObject({
    docs: { status: "disconnected", transport: "http" },
    db: { status: "untrusted", transport: "stdio" },
  });
  expect((await client.request("mcp/list", { workspace, mcpServers: [] })).result.statuses).toEqual({});
  expect((await client.request("skills/referenceCatalog", { workspace })).result).toMatchObject({
    authority: "workspace",
    skills: [{ name: "ship", description: "Ships it", scope: "workspace" }],
  });
});
