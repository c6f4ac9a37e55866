// Whose key a prompt spends, and by which route, as the provider sees it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { resolveBuild } from "../../fake-zcode/index.ts";
import { agentHelp, listen, machine, save, startBridge } from "./machine.test-support.ts";

const [BEFORE_REGISTRY, REGISTRY] = ["0.16.5", "0.18.0"];
const APP = ".zcode/v2/config.json";
const PERSONAL = ".zcode/v2/provider_config.json";
const CLI = ".zcode/cli/config.json";
const ANTHROPIC_KEY = "sk-ant-api03-of-another-program";
const SETTINGS = ".zcode/v2/setting.json";

/** A provider that refuses every request, and keeps each as `KEY MODEL`. As a proxy, it is asked for whole URLs. */
async function provider() {
  const [calls, headers] = [[], []];
  const url = await listen(async (request, response) => {
    const via = request.url.startsWith("http") ? "proxied " : "";
    calls.push(`${via}${request.headers["x-api-key"]} ${(await json(request)).model}`);
    headers.push(request.headers);
    response.writeHead(400).end("{}");
  });
  return { url, calls, headers };
}

const app = (baseURL, apiKey, models = { "GLM-5.3": {} }, more = { enabled: true }) => ({
  provider: { "builtin:zai-coding-plan": { ...more, options: { baseURL, apiKey }, models } },
});
const personal = (baseUrl, personalModelIds = ["paid-1"]) => ({
  schemaVersion: 1,
  config: {
    providerConfigRules: {
      providerRules: [
        {
          providerId: "paid",
          config: {
            group: "standard-personal",
            access: { type: "api-key", apiKey: "paid.key" },
            api: { type: "anthropic-messages", baseUrl },
            personalModelIds,
          },
        },
      ],
    },
    modelConfigRules: { providerModelRules: [], manualProviderModelRules: [] },
  },
});

async function open(env, method = "session/new", params = {}) {
  const { call, seen, end } = startBridge(env);
  await call("initialize", { protocolVersion: 1 });
  const opened = await call(method, { cwd: env.HOME, mcpServers: [], ...params });
  const { sessionId } = { ...params, ...opened };
  return {
    ...{ opened, seen, end, sessionId },
    offered: opened.models?.availableModels.map(({ modelId }) => modelId),
    prompt: () => call("session/prompt", { sessionId, prompt: [{ type: "text", text: "Hello" }] }),
    pick: (modelId) => call("session/set_model", { sessionId, modelId }),
  };
}

describe.each([BEFORE_REGISTRY, REGISTRY])("on %s", (build) => {
  const both = (url, paidModels) => ({ [APP]: app(url, "plan.key"), [PERSONAL]: personal(url, paidModels) });

  test("a bare model goes to the provider that lists it, and the other is a pick away", async () => {
    const { url, calls } = await provider();
    const env = { ...machine(build, both(url)), ZCODE_MODEL: "GLM-5.3" };
    const session = await open(env);
    await session.prompt();
    expect(await session.pick("paid/paid-1")).toEqual({});
    await session.prompt();
    await session.end();
    await (await open(env, "session/resume", { sessionId: session.sessionId })).prompt();
    expect(calls).toEqual(["plan.key GLM-5.3", "paid.key paid-1", "paid.key paid-1"]);
    expect(session.offered).toHaveLength(2);
  });

  test("a model that two providers list is an error, until ZCODE_PROVIDER pins one", async () => {
    const { url, calls } = await provider();
    const env = { ...machine(build, both(url, ["GLM-5.3"])), ZCODE_MODEL: "GLM-5.3" };
    const { message } = (await open(env)).opened;
    expect(message).toContain("paid/GLM-5.3");
    expect(message).toContain("zai-coding-plan/GLM-5.3");
    const pinned = await open({ ...env, ZCODE_PROVIDER: "zai-coding-plan" });
    await pinned.prompt();
    expect([calls, pinned.offered.length]).toEqual([["plan.key GLM-5.3"], 1]);
    expect((await open({ ...env, ZCODE_PROVIDER: "nobody" })).opened.message).toMatch(/nobody.*one of.*paid/);
  });

  test.for([
    ["alone", () => ({})],
    ["beside the URL that the app exports", (url) => ({ ZCODE_BASE_URL: url })],
    ["beside the app's own address", () => ({ ZCODE_BASE_URL: "https://zcode.z.ai" })],
    ["beside a URL and a model", (url) => ({ ZCODE_BASE_URL: url, ZCODE_MODEL: "GLM-5.3" })],
  ])("another program's ANTHROPIC_API_KEY, %s, is not sent", async ([, more]) => {
    const { url, calls } = await provider();
    const env = machine(build, { [APP]: app(url, "plan.key") });
    await (await open({ ...env, ...more(url), ANTHROPIC_API_KEY: ANTHROPIC_KEY })).prompt();
    expect(calls).toEqual(["plan.key GLM-5.3"]);
  });

  test("ZCODE_API_KEY replaces the default provider's key, and no other", async () => {
    const { url, calls } = await provider();
    const env = { ...machine(build, both(url)), ZCODE_MODEL: "paid-1", ZCODE_API_KEY: "own.key" };
    const session = await open(env);
    await session.prompt();
    await session.pick(session.offered.find((id) => id.endsWith("/GLM-5.3")));
    await session.prompt();
    expect(calls).toEqual(["own.key paid-1", "plan.key GLM-5.3"]);
  });

  test("the three values that zcode-open-bridge's shell function exports select their provider", async () => {
    const [plan, paid] = [await provider(), await provider()];
    const env = machine(build, { [APP]: app(plan.url, "plan.key"), [PERSONAL]: personal(paid.url) });
    const exported = { ZCODE_MODEL: "GLM-5.3", ZCODE_BASE_URL: plan.url, ANTHROPIC_API_KEY: "plan.key" };
    const session = await open({ ...env, ...exported });
    await session.prompt();
    expect([plan.calls, paid.calls, session.seen.stderr]).toEqual([["plan.key GLM-5.3"], [], ""]);
  });

  test("the provider that the app has selected is billed, with its headers and its model's full name", async () => {
    const [first, second] = [await provider(), await provider()];
    const options = { baseURL: second.url, apiKey: "second.key", headers: { "x-team": "blue" } };
    const env = machine(build, {
      [APP]: {
        provider: { ...app(first.url, "first.key").provider, mine: { options, models: { "org/m": {} } } },
      },
      [SETTINGS]: { providerFamilyDomain: "zai", modelProviderFamilySelectedKeys: { zai: "custom:mine" } },
    });
    await (await open(env)).prompt();
    expect([first.calls, second.calls]).toEqual([[], ["second.key org/m"]]);
    expect(second.headers).toMatchObject([{ "x-team": "blue" }]);
  });

  test("a key in the CLI's file does not meet the app's URL", async () => {
    const { url, calls } = await provider();
    const anthropic = {
      options: { baseURL: "https://other.invalid", apiKey: ANTHROPIC_KEY },
      models: { c: {} },
    };
    const env = machine(build, { [APP]: app(url, "plan.key"), [CLI]: { provider: { anthropic } } });
    await (await open({ ...env, ZCODE_PROVIDER: "zai-coding-plan" })).prompt();
    expect(calls).toEqual(["plan.key GLM-5.3"]);
  });

  test("a provider with no key gets nobody else's", async () => {
    const [plan, keyless] = [await provider(), await provider()];
    const local = { options: { baseURL: keyless.url }, models: { m: {} } };
    const cli = { provider: { local }, model: { main: "local/m" } };
    const session = await open(machine(build, { [APP]: app(plan.url, "plan.key"), [CLI]: cli }));
    await session.pick("local/m");
    await session.prompt();
    const alone = await open({ ...machine(build, { [CLI]: cli }), ANTHROPIC_API_KEY: ANTHROPIC_KEY });
    await alone.prompt();
    expect([plan.calls, keyless.calls]).toEqual([["plan.key GLM-5.3"], []]);
  });

  test("the key is the one in the folder that the app has moved its data to", async () => {
    const { url, calls } = await provider();
    const env = machine(build, { [APP]: app(url, "stale.key"), [`数据/${APP}`]: app(url, "current.key") });
    save(env.HOME, { [SETTINGS]: { dataBaseDir: join(env.HOME, "数据") } });
    await (await open(env)).prompt();
    expect(calls).toEqual(["current.key GLM-5.3"]);
  });

  test("a provider with no enabled key is used, with its model's own window", async () => {
    const models = {
      custom: { limit: { context: 64_000, output: 8_000 }, modalities: { input: ["image"] } },
    };
    const env = machine(build, { [APP]: app("https://provider.invalid", "plan.key", models, {}) });
    env.ZCODE_BRIDGE_RECORD = join(env.HOME, "run.jsonl");
    const session = await open(env);
    expect(await session.prompt()).toMatchObject({ stopReason: "end_turn" });
    expect(session.seen.updates.findLast(({ size }) => size)?.size).toBe(64_000);
    await session.end();
    if (build !== BEFORE_REGISTRY) return;
    expect(readFileSync(env.ZCODE_BRIDGE_RECORD, "utf8")).toContain(
      '{"modelId":"custom","contextWindow":64000,"maxOutputTokens":8000,"supportsImages":true}',
    );
  });
});

test("before the registry, a provider's options and a model's go along, and a header's secret is masked", async () => {
  const reasoning = { levels: ["low"], providerOptionsByLevel: { low: { effort: "low" } } };
  const options = {
    baseURL: "https://provider.invalid",
    apiKey: "own.key",
    timeout: 5,
    headers: { "x-token": "header.secret" },
  };
  const own = { options, models: { m: { reasoning, options: { topK: 3 } } } };
  const env = machine(BEFORE_REGISTRY, { [APP]: { provider: { own } } });
  env.ZCODE_BRIDGE_RECORD = join(env.HOME, "run.jsonl");
  await (await open(env)).end();
  const recording = readFileSync(env.ZCODE_BRIDGE_RECORD, "utf8");
  for (const part of [
    '"providerOptions":{"timeout":5}',
    '"providerOptions":{"topK":3}',
    '{"low":{"effort":"low"}}',
  ])
    expect(recording).toContain(part);
  expect(recording).not.toContain("header.secret");
});

describe("before the registry, a provider with no key that ZCode would call by itself", () => {
  const local = (options) => ({ local: { options: { baseURL: "http://127.0.0.1:9", ...options } } });
  const lite = { model: { main: "local/m", lite: "local/m" } };
  const start = (files) => {
    const env = machine(BEFORE_REGISTRY, { [APP]: app("https://provider.invalid", "plan.key"), ...files });
    save(env.HOME, { "project/.git/HEAD": "", "project/sub/a.txt": "" });
    return open(env, "session/new", { cwd: join(env.HOME, "project", "sub") });
  };

  test.for([
    { [CLI]: { provider: local(), ...lite } },
    { [CLI]: { provider: local({ apiKeyRequired: false }), ...lite } },
    { "project/zcode.json": { provider: local() } },
    { "project/sub/.zcode/config.json": { provider: local({ apiKeyRequired: false }) } },
    { [CLI]: { provider: local() }, "project/zcode.json": lite },
  ])("stops the session: %j", async (files) => {
    expect((await start(files)).opened.message).toMatch(/"local".*\.json.*apiKey/);
  });

  test.for([
    { [CLI]: { provider: local({ apiKey: "local.key" }), ...lite } },
    {
      [CLI]: { provider: local({ apiKey: "local.key" }) },
      "project/zcode.json": { provider: { local: {} } },
    },
    { "project/zcode.json": { provider: local({ baseURL: "https://provider.invalid/v1" }) } },
  ])("is not seen in %j", async (files) => {
    expect((await start(files)).sessionId).toBeDefined();
  });
});

test("ZCode calls its model through the app's proxy", async () => {
  const [direct, proxy] = [await provider(), await provider()];
  const files = { [APP]: app(direct.url, "plan.key"), [SETTINGS]: { httpProxy: proxy.url } };
  await (await open(machine(REGISTRY, files))).prompt();
  expect([direct.calls, proxy.calls]).toEqual([[], ["proxied plan.key GLM-5.3"]]);
});

test("the provider table that the app has refreshed wins over the shipped one", async () => {
  const modelRules = [{ modelMatch: "paid-1", config: { properties: { contextWindow: 77_000 } } }];
  const table = `.zcode/v2/runtime/provider/linux-x86_64/${resolveBuild(REGISTRY).app}/endpoint/zcode-builtin.json`;
  const env = machine(REGISTRY, {
    [PERSONAL]: personal("https://provider.invalid"),
    [table]: { schemaVersion: 1, revision: 9_999, config: { modelConfigRules: { modelRules } } },
  });
  const session = await open(env);
  await session.prompt();
  expect(session.seen.updates.findLast(({ size }) => size)?.size).toBe(77_000);
});

test.for([false, true])("a table that a newer app cached is not handed over (named: %s)", async (isNamed) => {
  const modelRules = [{ modelMatch: ".*", config: { properties: { supportsSomethingNew: true } } }];
  const table = ".zcode/v2/runtime/provider/linux-x86_64/99.0.0/endpoint/zcode-builtin.json";
  const env = machine("0.16.9", {
    [PERSONAL]: personal("https://provider.invalid"),
    [table]: { schemaVersion: 1, revision: 9_999, config: { modelConfigRules: { modelRules } } },
  });
  if (isNamed) env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE = join(env.HOME, table);
  expect(await (await open(env)).prompt()).toMatchObject({ stopReason: "end_turn" });
});

test("--print-injected-env warns of a file that it could not read", async () => {
  const env = machine(REGISTRY, { [APP]: app("https://provider.invalid", "plan.key"), [PERSONAL]: "{" });
  expect((await agentHelp(env, ["--print-injected-env"])).stdout).toMatch(
    /provider.invalid.*Warning: \S+provider_config.json is not valid JSON/s,
  );
});

test("a mistyped command exits 2 with one line", async () => {
  expect(await agentHelp(machine(REGISTRY), ["docter"])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^.*"docter".*doctor.*\n$/),
  });
});
