// From no key to a first answer, with the bundled programs.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { serveModel } from "../../fake-zcode/model/serve.ts";
import { agentHelp, listen, machine, startBridge } from "./machine.test-support.ts";

const STORE = ".zcode-bridge/providers.json";
const KEY = "opaque.key";
const stored = (env) => JSON.parse(readFileSync(join(env.HOME, STORE), "utf8"));
const setup = (env, args, key = KEY) => agentHelp(env, ["setup", "--key-stdin", ...args], key);

/** A provider that gives one answer to everything, and keeps what it was asked. */
async function provider(status, body) {
  const calls = [];
  const url = await listen(async (request, response) => {
    calls.push({ url: request.url, key: request.headers.authorization, ...(await json(request)) });
    response.writeHead(status).end(JSON.stringify(body));
  });
  return { url, calls };
}

test("tries the key once, stores it for its owner alone, and prints each installed editor's settings", async () => {
  const { url, calls } = await provider(200, { content: [] });
  const env = machine("0.18.0", { ".cursor/x": "", ".jetbrains/x": "" });
  const run = await setup(env, ["--preset", "zai-coding-plan", "--base-url", url], `\ufeff${KEY}\r\n`);
  expect(calls).toMatchObject([
    { url: "/v1/messages", key: `Bearer ${KEY}`, model: "GLM-5.3", max_tokens: 1 },
  ]);
  expect(stored(env)).toMatchObject({
    formatVersion: 1,
    providers: [{ id: "zai-coding-plan", apiKey: KEY }],
  });
  if (process.platform !== "win32") expect(statSync(join(env.HOME, STORE)).mode & 0o777).toBe(0o600);
  const start = (program) => ({ command: process.execPath, args: [resolve(`dist/${program}.js`)] });
  expect(run.stdout.match(/^\{.*/gm).map(JSON.parse)).toMatchObject([
    { agent_servers: { ZCode: start("zcode-acp-bridge") } },
    { mcpServers: { zcode: start("zcode-mcp-server") } },
  ]);
  expect([run.status, JSON.stringify(run).includes(KEY)]).toEqual([0, false]);
});

test.for([
  [401, { error: { message: `Bad key ${KEY}` } }, 1, "Bad key"],
  [200, { code: 1000, msg: "Authentication failed" }, 1, "Authentication failed"],
  [400, { error: { message: "API key not valid" } }, 1, "API key not valid"],
  [400, { error: { message: "The model m does not exist" } }, 1, "does not exist"],
  [400, { error: { message: "Only stream mode is supported for this model" } }, 0, "could not be tested"],
  [422, "Unprocessable", 0, "could not be tested"],
  [200, "<html>", 1, "answered HTTP 200"],
  [429, { error: { code: "1113", message: "No balance" } }, 1, "No balance"],
  [429, { error: { code: "1308", message: "Usage limit reached" } }, 0, "cannot be used just now"],
])("after HTTP %s with %j it exits %s", async ([status, body, exit, words]) => {
  const env = machine("0.18.0");
  const run = await setup(env, ["--base-url", (await provider(status, body)).url, "--model", "m"]);
  expect([run.status, existsSync(join(env.HOME, STORE))]).toEqual([exit, exit === 0]);
  expect(run.stdout + run.stderr).toContain(words);
  expect(run.stdout + run.stderr).not.toContain(KEY);
});

test.for([
  [[], "", "The key is empty"],
  [[], "two words", "Copy the key alone"],
  [[], Buffer.from(KEY, "utf16le"), "UTF-16"],
  [[KEY], KEY, "Do not pass the key as an argument"],
  [["--preset", "zai"], KEY, "Choose from: zai-coding-plan"],
  [["--preset", "openai"], KEY, "needs --base-url"],
])("refuses %j with the key %j in one line", async ([args, key, cause]) => {
  const { status, stderr } = await setup(machine("0.18.0"), ["--no-verify", ...args], key);
  expect([status, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(cause)]]);
});

test("keeps the other keys of a store of format 1, also one saved with a byte-order mark and CRLF", async () => {
  const old = {
    id: "old",
    kind: "openai",
    baseUrl: "https://old.invalid",
    apiKey: "k",
    models: [{ id: "m" }],
  };
  const text = JSON.stringify({ formatVersion: 1, providers: [old] }, null, 2).replaceAll("\n", "\r\n");
  const env = machine("0.18.0", { [STORE]: `\ufeff${text}` });
  await setup(env, ["--no-verify"], "first");
  await setup(env, ["--no-verify"], "second");
  expect(stored(env).providers).toMatchObject([{ id: "zai-coding-plan", apiKey: "second" }, old]);
});

test.for([
  ["openai", 400, (body) => "max_tokens" in body],
  ["openai", 500, (body) => "max_tokens" in body || "max_completion_tokens" in body],
  ["anthropic", 400, (body) => body.max_tokens < 1024],
])(
  "--preset %s judges the key though the gateway refuses a token limit with %s",
  async ([preset, status, refuses]) => {
    const url = await listen(async (request, response) => {
      const reply = (code, body) => response.writeHead(code).end(JSON.stringify(body));
      if (refuses(await json(request)))
        reply(status, { error: { message: "Unsupported parameter: 'max_tokens'" } });
      else if (request.headers.authorization === `Bearer ${KEY}`) reply(200, { choices: [], content: [] });
      else reply(401, { error: { message: "Bad key" } });
    });
    const run = (key) =>
      setup(machine("0.18.0"), ["--preset", preset, "--base-url", url, "--model", "m"], key);
    expect(await run(KEY)).toMatchObject({ status: 0, stdout: expect.stringContaining("The key works") });
    expect(await run("wrong.key")).toMatchObject({ status: 1, stderr: expect.stringContaining("Bad key") });
  },
);

test("keeps a key for each API of one host, also when set-ups run at once, and replaces only the same API's", async () => {
  const env = machine("0.18.0");
  const store = ([preset, path, key]) =>
    setup(
      env,
      ["--no-verify", "--preset", preset, "--base-url", `https://h.invalid${path}`, "--model", "m"],
      key,
    );
  const apis = [
    ["anthropic", "/a", "k1"],
    ["anthropic", "/b", "k2"],
    ["openai", "/a", "k3"],
    ["zai-coding-plan", "/c", "k4"],
    ["zai-coding-plan", "/d", "k5"],
  ];
  await Promise.all(apis.map(store));
  await store(["anthropic", "/b/", "k6"]);
  const values = (field) => stored(env).providers.map((each) => each[field]);
  expect(values("apiKey").sort()).toEqual(["k1", "k3", "k4", "k5", "k6"]);
  expect([new Set(values("id")).size, new Set(values("name")).size]).toEqual([5, 5]);
});

test("a store that 0.2.0 wrote opens whole, and a new key keeps its provider's id", async () => {
  const sample = readFileSync(new URL("../config/samples/providers-1.json", import.meta.url), "utf8");
  const [gateway, plan] = JSON.parse(sample).providers;
  const env = machine("0.18.0", { [STORE]: sample });
  expect(await agentHelp(env, ["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Provider +gateway.invalid: .*\nAlso offered zai-coding-plan: /),
  });
  await setup(env, ["--no-verify", "--preset", "openai", "--base-url", gateway.baseUrl, "--model", "m"]);
  expect(stored(env).providers).toEqual([{ ...gateway, apiKey: KEY }, plan]);
});

test.for(["{", '{"formatVersion": 2}'])("leaves the store %s as it is", async (text) => {
  const env = machine("0.18.0", { [STORE]: text });
  expect(await setup(env, ["--no-verify"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("providers.json"),
  });
  expect(readFileSync(join(env.HOME, STORE), "utf8")).toBe(text);
});

test("doctor points a user with only a login to setup, and is content after it", async () => {
  const env = machine("0.18.0", { ".zcode/v2/credentials.json": {} });
  expect(await agentHelp(env, ["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/only a desktop login.*zcode-agent-help setup/),
  });
  await setup(env, ["--no-verify"]);
  expect((await agentHelp(env, ["doctor"])).status).toBe(0);
});

test("a client without terminal auth is offered none", async () => {
  const { authMethods } = await startBridge(machine("0.18.0")).call("initialize", { protocolVersion: 1 });
  expect(authMethods).toEqual([
    { id: "zcode", name: expect.any(String), description: expect.stringContaining("setup") },
  ]);
});

test.for([
  ["0.18.0", ["dist/zob-conformance.js", "acp"], { auth: { terminal: true } }],
  ["0.16.5", ["dist/zcode-acp-bridge.js"], { auth: { terminal: true } }],
  ["0.15.2", ["dist/zob-conformance.js", "acp"], { _meta: { "terminal-auth": true } }],
])(
  "on %s, terminal auth takes a running %j to its first answer",
  async ([build, program, clientCapabilities]) => {
    const model = await serveModel({
      formatVersion: 1,
      turns: [{ steps: [{ type: "text", text: "你好" }] }],
    });
    onTestFinished(() => model.close());
    const env = machine(build);
    const { call, seen } = startBridge(env, program);
    const [method] = (await call("initialize", { protocolVersion: 1, clientCapabilities })).authMethods;
    const open = () => call("session/new", { cwd: env.HOME, mcpServers: [] });
    expect(await open()).toMatchObject({ code: -32000 });

    const args = method._meta?.["terminal-auth"].args ?? [...program, ...method.args];
    const answers = ["--key-stdin", "--base-url", model.url, "--model", "m"];
    const terminal = promisify(execFile)(process.execPath, [...args, ...answers], { env });
    terminal.child.stdin.end(KEY);
    await terminal;

    const { sessionId } = await open();
    const reply = await call("session/prompt", { sessionId, prompt: [{ type: "text", text: "Hello" }] });
    expect(reply).toMatchObject({ stopReason: "end_turn" });
    expect(seen.updates).toContainEqual(expect.objectContaining({ content: { type: "text", text: "你好" } }));
  },
);

test("a key that replaces a refused one is used by the open session", async () => {
  const { url, calls } = await provider(401, { error: { type: "authentication_error", message: "Bad key" } });
  const env = machine("0.18.0");
  const store = (key) => setup(env, ["--no-verify", "--base-url", url, "--model", "m"], key);
  await store("first.key");
  const { call } = startBridge(env);
  await call("initialize", { protocolVersion: 1 });
  const { sessionId } = await call("session/new", { cwd: env.HOME, mcpServers: [] });
  const prompt = () => call("session/prompt", { sessionId, prompt: [{ type: "text", text: "Hello" }] });
  expect(await prompt()).toMatchObject({ code: -32000 });
  await store("second.key");
  await prompt();
  expect(calls.map(({ key }) => key)).toEqual(["Bearer first.key", "Bearer second.key"]);
});

test("a preset takes its models from the installed ZCode's table", async () => {
  const config = {
    api: { baseUrl: "https://api.z.ai/api/anthropic/" },
    builtinModelIds: ["GLM-9", "GLM-9-Air"],
  };
  const modelRules = [".*", "GLM-9"].map((modelMatch) => ({
    modelMatch,
    config: { properties: { contextWindow: 5 } },
  }));
  const table = { providerConfigRules: { templateRules: [{ config }] }, modelConfigRules: { modelRules } };
  const env = machine("0.18.0", { "table.json": { revision: 1, config: table } });
  env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE = join(env.HOME, "table.json");
  await setup(env, ["--no-verify", "--preset", "zai-coding-plan"]);
  await setup(env, ["--no-verify", "--preset", "bigmodel-coding-plan"]);
  const [notInTable, inTable] = stored(env).providers;
  expect(inTable.models).toEqual([{ id: "GLM-9", contextWindow: 5 }, { id: "GLM-9-Air" }]);
  expect(notInTable.models[0].id).toBe("GLM-5.3");
});

test("prints the settings of Neovim's and Emacs's plugins, and turns avante's approval of everything off", async () => {
  const env = machine("0.18.0", { ".config/nvim/init.lua": "", ".emacs.d/init.el": "" });
  const { stdout } = await setup(env, ["--no-verify"]);
  const [codeCompanion, avante, agentShell] = stdout.split("\n\n");
  for (const settings of [codeCompanion, avante, agentShell]) {
    expect(settings).toContain(JSON.stringify(resolve("dist/zcode-acp-bridge.js")));
    expect(settings).toContain("ZCODE_BIN");
  }
  expect(avante).toContain(JSON.stringify(env.HOME));
  expect(avante).toMatch(/auto_approve_tool_permissions = false.*Warning: .*approves every/s);
});

test("--print gives the same settings, and neither needs nor stores a key", async () => {
  const env = machine("0.18.0", { ".cursor/x": "" });
  const printed = await agentHelp(env, ["setup", "--print"]);
  expect([printed.status, existsSync(join(env.HOME, STORE))]).toEqual([0, false]);
  expect(printed.stdout).toContain("mcpServers");
  expect((await setup(env, ["--no-verify"])).stdout).toContain(printed.stdout);
});

test.for([["--key-stdin"], ["--model", "m"]])("--print refuses %s, which it would ignore", async (args) => {
  const { status, stderr } = await agentHelp(machine("0.18.0"), ["setup", "--print", ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("--print takes no other option")]);
});
