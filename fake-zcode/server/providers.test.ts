import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startFakeZCode } from "../index.ts";
import { serveModel } from "../model/serve.ts";
import { configuredHome, replies, say, scratchFolder, TestClient, tool } from "./test-client.ts";

const VARIABLES = {
  ZCODE_MODEL: "GLM-5.2",
  ZCODE_BASE_URL: "https://provider.invalid",
  ANTHROPIC_API_KEY: "key",
};
const GLM = { providerId: "fake", modelId: "GLM-5.3" };

async function failureOf(client) {
  await client.open();
  await client.prompt();
  return client.payloads("turn.failed")[0].error.message;
}

test("the config era takes its model from the three variables, and says what is missing", async () => {
  const start = (env) => new TestClient("0.16.1", [], { env: { HOME: scratchFolder(), ...env } });
  expect((await start(VARIABLES).open()).settings.model.current).toEqual({
    providerId: "anthropic",
    modelId: "GLM-5.2",
  });
  await expect(start({}).open()).rejects.toMatchObject({
    code: -32603,
    data: { code: "model_config_missing" },
  });
  expect(await failureOf(start({ ZCODE_MODEL: "m" }))).toBe(
    "Model provider is missing an API key: anthropic",
  );
});

test("the registry era exits without its built-in file", async () => {
  const fake = startFakeZCode({ build: "0.16.5+app3.12.3", env: { HOME: scratchFolder(), ...VARIABLES } });
  expect(await text(fake.stderr)).toContain("无法定位 CLI ZCode Built-in Provider Config");
  expect((await fake.exited).code).toBe(1);
});

test.each([
  { modelConfigRules: { modelRules: [{ modelMatch: ".*", config: { properties: { newer: true } } }] } },
  { providerConfigRules: { templateRules: [{ config: { api: { type: "newer" } } }] } },
  { newerRules: {} },
])("the registry era exits on a named table with %j", async (config) => {
  const env = configuredHome("0.18.0");
  writeFileSync(
    env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE,
    JSON.stringify({ schemaVersion: 1, revision: 2, config }),
  );
  const fake = startFakeZCode({ build: "0.18.0", env });
  expect(await text(fake.stderr)).toContain("Invalid ZCode Built-in Provider Config");
  expect((await fake.exited).code).toBe(1);
});

test("the registry era ignores the variables and a damaged personal file, without quoting it", async () => {
  const env = { ...configuredHome("0.18.0"), ...VARIABLES };
  writeFileSync(env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE, '{"apiKey":secret}');
  const client = new TestClient("0.18.0", [], { env });
  expect(await failureOf(client)).toBe("Select a model before continuing");
  expect(String(client.fake.stderr.read())).toMatch(/^Ignoring .*: not readable as JSON\n$/);
});

test("the registry era needs a reasoning level with a model, and create drops it", async () => {
  const client = new TestClient("0.18.0");
  const model = { ...GLM, options: { reasoningLevel: "low" } };
  expect((await client.open({ model })).settings.thoughtLevel.current).toBeUndefined();
  expect((await client.open({ model, thoughtLevel: "low" })).settings.thoughtLevel.current).toBe("low");
  await expect(client.call("session/setModel", { model: GLM })).rejects.toThrow(
    "Reasoning level is required for fake/GLM-5.3",
  );
  await expect(client.call("session/setThoughtLevel", { thoughtLevel: "nothink" })).rejects.toThrow(
    "is not supported by",
  );
  expect((await client.call("session/setModel", { model })).settings.model).toMatchObject({
    current: model,
    available: [{ ref: GLM }],
  });
});

test("an account counts only on the right revision, and asks for headers before a model request", async () => {
  const env = configuredHome("0.17.1");
  const client = new TestClient("0.17.1", [say("ok")], { env });
  const model = {
    providerId: "account:zai-start-plan",
    modelId: "GLM-5.3",
    options: { reasoningLevel: "max" },
  };
  const providers = { [model.providerId]: { access: { entitled: true }, builtinModelIds: [model.modelId] } };
  const push = (based) =>
    client.request("provider/updateAccountConfig", {
      revision: "r",
      basedOnZCodeBuiltinRevision: based,
      providers,
      states: {},
    });
  expect((await push("stale")).result.status).toBe("received");
  await expect(client.open({ model })).rejects.toThrow("Provider Registry");
  await push(
    `zcode-builtin:1:${createHash("sha256").update(env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE).digest("hex")}`,
  );
  await client.open({ model });
  const answers = [{ headersApplied: false, errorMessage: "needs a captcha" }, { headersApplied: true }];
  client.answers["interaction/requestProviderRuntimeHeaders"] = () => answers.shift();
  expect((await client.prompt()).projection.lastError.message).toBe("needs a captcha");
  expect(replies(await client.prompt())).toEqual(["ok"]);
});

test("workspace defaults and providers shape later sessions, under a revision check", async () => {
  const client = new TestClient("0.15.0");
  const change = (name, params) =>
    client.request(`workspace/${name}`, { workspace: client.workspace, ...params });
  const model = { providerId: "own", modelId: "m" };
  const provider = {
    providerId: "own",
    kind: "openai",
    apiKey: { source: "inline", value: "secret" },
    models: [{ modelId: "m" }],
  };
  expect(
    (await change("upsertModelProvider", { provider: { ...provider, apiKey: "secret" } })).error.code,
  ).toBe(-32602);
  expect(JSON.stringify(await change("upsertModelProvider", { provider }))).not.toContain("secret");
  await change("setDefaultModel", { model });
  await change("setDefaultThoughtLevel", { thoughtLevel: "disabled" });
  expect((await change("setDefaultMode", { mode: "yolo", expectedWorkspaceRevision: 0 })).error.code).toBe(
    -32009,
  );
  await change("setDefaultMode", { mode: "edit", expectedWorkspaceRevision: 3 });
  expect((await client.open()).settings).toMatchObject({
    mode: { current: "edit" },
    model: { current: model },
    thoughtLevel: { current: "disabled" },
  });
  await change("removeModelProvider", { providerId: "own" });
  await expect(client.prompt()).rejects.toMatchObject({ code: -32031 });
  await change("updateProviderRegistry", {
    registry: { revision: "r", generatedAt: 1, providers: [provider] },
  });
  expect(replies(await client.prompt())).toEqual([""]);
});

test.each([
  ["0.15.0", { modelRef: GLM }],
  ["0.18.0", { selection: { ...GLM, options: { reasoningLevel: "max" } } }],
])("generateText on %s takes %j", async (build, chosen) => {
  const client = new TestClient(build, [say("a", "b")]);
  const { result } = await client.request("workspace/generateText", {
    workspace: client.workspace,
    prompt: "p",
    querySource: "test",
    ...chosen,
  });
  expect(result).toMatchObject({ text: "ab", ...chosen });
});

test("a started enhancement reports its result later, or that it was cancelled", async () => {
  const turns = [{ steps: [say("better")] }, { when: "slow", steps: [{ type: "delay", ms: 600_000 }] }];
  const client = new TestClient("0.15.2", [], { script: { formatVersion: 1, turns } });
  for (const prompt of ["slow", "quick"])
    await client.request("prompt/enhance/start", { workspace: client.workspace, prompt, requestId: prompt });
  expect((await client.seen("prompt/enhance/result")).params).toEqual({
    requestId: "quick",
    status: "completed",
    enhanced: "better",
  });
  expect((await client.request("prompt/enhance/cancel", { requestId: "slow" })).result.cancelled).toBe(true);
  expect((await client.until(({ params }) => params?.requestId === "slow")).params.status).toBe("cancelled");
});

test.each(["0.15.0", "0.18.0"])(
  "with no script, %s calls a loopback provider and no other",
  async (build) => {
    const steps = [say("over"), tool("Glob", { pattern: "*" }), say("HTTP")];
    const served = await serveModel({ formatVersion: 1, turns: [{ steps }] });
    onTestFinished(() => served.close());
    const repliesFrom = async (baseUrl) => {
      const client = new TestClient(build, [], {
        script: undefined,
        env: configuredHome(build, { baseUrl }),
      });
      await client.open();
      return replies(await client.prompt());
    };
    expect(await repliesFrom(served.url)).toEqual(["over", "HTTP"]);
    expect(await repliesFrom("https://provider.invalid")).toEqual([expect.stringContaining("fake ZCode")]);
  },
);

test("the provider is sent a prompt's image, and after it a block that names the image's file", async () => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(JSON.parse(await text(request)));
    response.writeHead(400).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const env = configuredHome("0.18.0", { baseUrl: `http://127.0.0.1:${server.address().port}` });
  const client = new TestClient("0.18.0", [], { script: undefined, env });
  await client.open();
  await client.prompt("Look", {
    attachments: [{ kind: "image", mimeType: "image/png", dataBase64: "b25l" }],
  });
  expect(bodies.find(({ tools }) => tools.length > 0).messages[0].content).toEqual([
    { type: "text", text: expect.stringContaining("<system-reminder>") },
    { type: "text", text: "Look" },
    { type: "image", source: { type: "base64", media_type: "image/png", data: "b25l" } },
    { type: "text", text: expect.stringMatching(/^\[Image: source: \/.+\]$/) },
  ]);
});
