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
const SETTINGS = ".zcode/v2/setting.json";

/** A provider that refuses every request, and keeps each as `KEY MODEL`. As a proxy, it is asked for whole URLs. */
async function provider() {
  const calls = [];
  const url = await listen(async (request, response) => {
    const via = request.url.startsWith("http") ? "proxied " : "";
    calls.push(`${via}${request.headers["x-api-key"]} ${(await json(request)).model}`);
    response.writeHead(400).end("{}");
  });
  return { url, calls };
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
