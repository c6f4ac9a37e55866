// Which key goes to which address, for any mix of files and variables.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planLaunch } from "./launch-plan.ts";
import { memoryHost } from "./memory-host.test-support.ts";
import { readProviders } from "./providers.ts";

const APP = "/home/me/.zcode/v2/config.json";
const CLI = "/home/me/.zcode/cli/config.json";
const PERSONAL = "/home/me/.zcode/v2/provider_config.json";
const SETTINGS = "/home/me/.zcode/v2/setting.json";
const STORE = "/home/me/.zcode-bridge/providers.json";
const BUILTIN = "/opt/ZCode/resources/config/provider/zcode-builtin.json";
const ZAI = "https://api.z.ai/api/anthropic";
const ZAI_KEY = "0123456789abcdef0123456789abcdef.Unsaved";
const ANTHROPIC = "https://api.anthropic.com";
const PROXY = "https://proxy.test";

const urlOf = (id) => `https://${id.replace(":", "-")}.test/api`;
const entry = (id, more = {}, options = {}) => ({
  [id]: { options: { baseURL: urlOf(id), apiKey: `${id}.key`, ...options }, models: { m: {} }, ...more },
});
const config = (...entries) => ({ provider: Object.assign({}, ...entries) });
const rule = (providerId) => ({
  providerId,
  config: {
    access: { type: "api-key", apiKey: `${providerId}.key` },
    api: { baseUrl: urlOf(providerId), headers: { "x-of": providerId } },
    personalModelIds: ["m"],
  },
});
const personal = (...ids) => ({ config: { providerConfigRules: { providerRules: ids.map(rule) } } });
const store = (id) => ({
  formatVersion: 1,
  providers: [{ id, kind: "anthropic", baseUrl: urlOf(id), apiKey: `${id}.key`, models: [{ id: "m" }] }],
});

const configEra = (files, env = {}) =>
  memoryHost({ "/opt/ZCode/resources/glm/zcode.cjs": "", ...files }, { env });
const registryEra = (files, env = {}) => configEra({ [BUILTIN]: { config: {} }, ...files }, env);
const handedOver = (host, { env }) =>
  JSON.parse(host.volume.readFileSync(env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE, "utf8")).config;
const pairOf = (provider) => provider && [provider.baseUrl, provider.apiKey];

describe.each([configEra, registryEra].map((era) => [era.name, era]))("in the %s", (_, era) => {
  const saved = { [APP]: config(entry("a"), entry("b")) };
  const keyless = { [APP]: config(entry("a", {}, { apiKey: "" })) };
  const three = (url, key) => ({ ZCODE_MODEL: "a/m", ZCODE_BASE_URL: url, ANTHROPIC_API_KEY: key });

  it.each([
    [saved, { ZCODE_API_KEY: "sk-ant-own" }, [urlOf("a"), "sk-ant-own"]],
    [saved, { ZCODE_API_KEY: "own", ZCODE_BASE_URL: "https://zcode.z.ai" }, [urlOf("a"), "own"]],
    [saved, { ZCODE_API_KEY: "own", ZCODE_BASE_URL: urlOf("b") }, [urlOf("b"), "own"]],
    [saved, { ZCODE_API_KEY: "own", ZCODE_PROVIDER: "b" }, [urlOf("b"), "own"]],
    [saved, { ZCODE_API_KEY: "own", ZCODE_PROVIDER: "b", ZCODE_BASE_URL: PROXY }, [urlOf("b"), "b.key"]],
    [saved, { ...three(PROXY, "other"), ZCODE_API_KEY: "own" }, [PROXY, "own"]],
    [saved, three(PROXY, "own"), [PROXY, "own"]],
    [saved, three(urlOf("a"), "unknown"), [urlOf("a"), "a.key"]],
    [saved, three(PROXY, "b.key"), [urlOf("a"), "a.key"]],
    [saved, { ...three(PROXY, "token"), ANTHROPIC_BASE_URL: "https://company.test" }, [urlOf("a"), "a.key"]],
    [saved, { ZCODE_BASE_URL: PROXY }, [urlOf("a"), "a.key"]],
    [keyless, { ZCODE_API_KEY: "own" }, [urlOf("a"), "own"]],
    [keyless, { ZCODE_API_KEY: "own", ZCODE_PROVIDER: "a" }, [urlOf("a"), "own"]],
    [keyless, { ZCODE_BASE_URL: urlOf("a"), ANTHROPIC_API_KEY: "unknown" }, undefined],
    [{}, three(ZAI, ZAI_KEY), [ZAI, ZAI_KEY]],
    [{}, three(ZAI, "sk-ant-1"), undefined],
    [{}, three(ANTHROPIC, ZAI_KEY), undefined],
    [{}, { ZCODE_MODEL: "m", ANTHROPIC_API_KEY: "sk-ant-1" }, [ANTHROPIC, "sk-ant-1"]],
    [{}, { ZCODE_MODEL: "m", ANTHROPIC_API_KEY: ZAI_KEY }, undefined],
    [{}, { ZCODE_MODEL: "m", ANTHROPIC_API_KEY: "token", ANTHROPIC_BASE_URL: PROXY }, [PROXY, "token"]],
    [{}, { ZCODE_MODEL: "m", ZCODE_API_KEY: "own", ANTHROPIC_BASE_URL: PROXY }, undefined],
  ])("case %# sends the right key to the right address, or none", (files, env, pair) => {
    const { providers, credentialProblem } = planLaunch(era(files, env));
    expect([pairOf(providers[0]), credentialProblem === undefined]).toEqual([pair, pair !== undefined]);
  });

  it("does not guess whether ZCODE_API_KEY is for the default provider or for an old plan's URL", () => {
    const files = { [APP]: config(entry("old", { enabled: false }), entry("a")) };
    const env = { ZCODE_API_KEY: "own", ZCODE_BASE_URL: urlOf("old") };
    expect(planLaunch(era(files, env))).toMatchObject({
      providers: [],
      credentialProblem: expect.stringContaining("ZCODE_PROVIDER=environment"),
    });
    const pinned = (ZCODE_PROVIDER) =>
      pairOf(planLaunch(era(files, { ...env, ZCODE_PROVIDER })).providers[0]);
    expect(pinned("environment")).toEqual([urlOf("old"), "own"]);
  });

  it("says how to keep using a key in ANTHROPIC_API_KEY", () => {
    expect(planLaunch(era(saved, { ANTHROPIC_API_KEY: ZAI_KEY })).warnings).toEqual([
      expect.stringContaining("set ZCODE_API_KEY"),
    ]);
  });

  const zai = (key, more = {}) => ({
    providerFamilyDomain: "zai",
    modelProviderFamilySelectedKeys: { zai: key },
    ...more,
  });
  it.each([
    [zai("preset:builtin:zai"), "builtin:zai"],
    [zai("coding-plan:builtin:zai-coding-plan"), "builtin:zai-coding-plan"],
    [zai("team-plan:builtin:zai-coding-plan:product:project"), "builtin:zai-coding-plan"],
    [
      zai("coding-plan:builtin:zai-coding-plan", { modelProviderFamilyModes: { zai: "apiKey" } }),
      "builtin:zai",
    ],
    [
      zai("preset:builtin:zai", {
        providerFamilyConnectionSelections: { zai: { kind: "individual-coding-plan" } },
      }),
      "builtin:zai-coding-plan",
    ],
    [zai("preset:builtin:zai", { providerFamilyDomain: undefined }), "builtin:zai"],
    [zai("preset:builtin:zai", { providerFamilyDomain: "bigmodel" }), "first"],
  ])("the app's settings %j select %s", (settings, id) => {
    const entries = ["first", "builtin:zai-coding-plan", "builtin:zai"].map((each) => entry(each));
    const host = era({ [APP]: config(...entries, entry("off", { enabled: false })), [SETTINGS]: settings });
    expect([planLaunch(host), readProviders(host)].map(({ providers }) => providers[0].apiKey)).toEqual([
      `${id}.key`,
      `${id}.key`,
    ]);
  });

  it.each([
    ["the app's selection", {}, zai("custom:keyless")],
    ["the default model", { model: "keyless/m" }, {}],
  ])("gives ZCODE_API_KEY to the keyless provider of %s, and bills no other", (_, more, settings) => {
    const providers = config(entry("a"), entry("b"), entry("keyless", {}, { apiKey: "" }));
    const files = { [APP]: { ...providers, ...more }, [SETTINGS]: settings };
    const [first] = planLaunch(era(files, { ZCODE_API_KEY: "own.key" })).providers;
    expect(first).toMatchObject({ baseUrl: urlOf("keyless"), apiKey: "own.key" });
    expect(planLaunch(era(files)).credentialProblem).toContain("keyless");
  });

  it("bills no later provider while the drive with the app's data is missing", () => {
    const files = { [CLI]: config(entry("a")), [SETTINGS]: { dataBaseDir: "/mnt/gone" } };
    expect(planLaunch(era(files)).credentialProblem).toContain("connect that drive");
  });

  it.each(["off", "keyless", "gone"])("does not guess when the app selects the provider %s", (id) => {
    const unusable = [entry("off", { enabled: false }), entry("keyless", {}, { apiKey: "" })];
    const two = config(entry("a"), entry("b"), ...unusable);
    const plan = (files, env) => planLaunch(era({ [SETTINGS]: zai(`custom:${id}`), ...files }, env));
    expect(plan({ [APP]: two })).toMatchObject({
      providers: [],
      credentialProblem: expect.stringContaining(`custom:${id}`),
    });
    expect(plan({ [APP]: config(entry("a"), ...unusable) })).toMatchObject({
      providers: [{ apiKey: "a.key" }],
      warnings: [expect.stringContaining(`custom:${id}`)],
    });
    for (const chosen of [
      plan({ [APP]: two }, { ZCODE_PROVIDER: "b" }),
      plan({ [APP]: { ...two, model: "b/m" } }),
      plan({ [APP]: two, [STORE]: store("b") }),
    ])
      expect([chosen.providers[0].apiKey, chosen.warnings]).toEqual(["b.key", []]);
  });

  it.each([STORE, SETTINGS].flatMap((path) => ["{", "", "\ufeff\r\n"].map((content) => [path, content])))(
    "bills nobody while %s, which may name the default, holds %j",
    (path, content) => {
      const files = { ...saved, [path]: content };
      expect(planLaunch(era(files))).toMatchObject({
        providers: [],
        credentialProblem: expect.stringContaining(path),
      });
      expect(planLaunch(era(files, { ZCODE_PROVIDER: "b" })).providers[0].apiKey).toBe("b.key");
      expect(planLaunch(era({ ...saved, [CLI]: "{" })).providers[0].apiKey).toBe("a.key");
    },
  );

  it("never pairs a key or a header with another's address, and lets ZCode inherit no other key", () => {
    const headers = (id) => ({ headers: { "x-of": id } });
    const files = fc.subarray([
      [APP, config(entry("a", headers("a")), entry("off", { enabled: false }), entry("b", headers("b")))],
      [CLI, { ...config(entry("anthropic")), model: { main: "anthropic/m" } }],
      [PERSONAL, personal("p")],
      [STORE, store("s")],
    ]);
    const ids = ["a", "b", "off", "anthropic", "p", "s"];
    const variables = fc.record(
      {
        ZCODE_MODEL: fc.constantFrom("m", "b/m", "new"),
        ZCODE_PROVIDER: fc.constantFrom(...ids, "environment"),
        ZCODE_BASE_URL: fc.constantFrom(...ids.map(urlOf), PROXY, "https://zcode.z.ai"),
        ZCODE_API_KEY: fc.constant("own"),
        ANTHROPIC_API_KEY: fc.constantFrom("sk-ant-1", ...ids.map((id) => `${id}.key`)),
        ANTHROPIC_AUTH_TOKEN: fc.constant("sk-ant-2"),
        openai_api_key: fc.constant("sk-proj-1"),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(files, variables, (content, env) => {
        const host = era(Object.fromEntries(content), env);
        const plan = planLaunch(host);
        const inVariables = { baseUrl: plan.env.ZCODE_BASE_URL, apiKey: plan.env.ANTHROPIC_API_KEY };
        const all = [
          ...plan.providers,
          ...readProviders(host).providers,
          ...(inVariables.apiKey ? [inVariables] : []),
        ];
        for (const { baseUrl, apiKey, headers } of all) {
          if (headers) expect(baseUrl).toBe(urlOf(headers["x-of"]));
          const hasUrl = env.ZCODE_BASE_URL && env.ZCODE_BASE_URL !== "https://zcode.z.ai";
          if (apiKey === "own") expect(hasUrl ? [env.ZCODE_BASE_URL] : ids.map(urlOf)).toContain(baseUrl);
          else if (apiKey === "sk-ant-1") expect(baseUrl).toBe(ANTHROPIC);
          else if (JSON.stringify(content).includes(`"${apiKey}"`))
            expect(baseUrl).toBe(urlOf(apiKey.split(".")[0]));
          else expect([baseUrl, apiKey]).toEqual([env.ZCODE_BASE_URL, env.ANTHROPIC_API_KEY]);
        }
        expect(Object.keys(plan.env).filter((name) => /key|token/i.test(name))).toEqual(
          plan.env.ZCODE_BASE_URL ? ["ANTHROPIC_API_KEY"] : [],
        );
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

it("a provider from the shell function's variables keeps the id that stored sessions have", () => {
  const env = { ZCODE_MODEL: "m", ZCODE_BASE_URL: urlOf("a"), ANTHROPIC_API_KEY: "a.key" };
  const { providers } = planLaunch(
    registryEra({ [APP]: config(entry("a")), [PERSONAL]: personal("p") }, env),
  );
  expect(providers.map(({ id }) => id)).toEqual(["zcode-bridge", "p"]);
});

describe("what else the user set on a provider", () => {
  const models = {
    alias: {
      id: "m",
      contextWindow: 9000,
      tool_call: false,
      reasoning: { levels: ["low", "high"], defaultLevel: "low" },
    },
    gone: { deleted: true },
  };
  const app = config(entry("a", { models, headers: { "x-a": "1" } }, { headers: { "x-b": "2" } }));

  it.each([{}, { [STORE]: store("a") }])("reaches the registry, also beside %j", (files) => {
    const host = registryEra({ [APP]: app, ...files });
    expect(handedOver(host, planLaunch(host))).toMatchObject({
      providerConfigRules: {
        providerRules: [
          { config: { api: { headers: { "x-a": "1", "x-b": "2" } }, personalModelIds: ["m"] } },
        ],
      },
      modelConfigRules: {
        providerModelRules: [
          {
            config: {
              properties: { contextWindow: 9000, supportsToolCall: false },
              optionSpecs: { reasoningLevel: { values: ["low", "high"] } },
            },
          },
        ],
      },
      defaultModelSelection: { modelId: "m", options: { reasoningLevel: "low" } },
    });
  });

  it("stays in a saved rule whose key ZCODE_API_KEY replaces", () => {
    const host = registryEra({ [PERSONAL]: personal("p") }, { ZCODE_API_KEY: "own" });
    expect(handedOver(host, planLaunch(host)).providerConfigRules.providerRules).toMatchObject([
      { providerId: "p", config: { ...rule("p").config, access: { type: "api-key", apiKey: "own" } } },
    ]);
  });

  it("includes that it needs no key", () => {
    const local = entry("local", {}, { apiKey: undefined, apiKeyRequired: false });
    const { providers } = planLaunch(configEra({ [APP]: config(local, entry("paid")) }));
    expect(pairOf(providers[0])).toEqual([urlOf("local"), "none"]);
  });
});

describe("a cached provider table", () => {
  const template = (type, more = {}) => ({ templateId: "t", config: { api: { type }, ...more } });
  const table = (revision, templateRules, map = 'level == "off" ? null : level', more = {}) => ({
    schemaVersion: 1,
    revision,
    config: {
      providerConfigRules: { templateRules },
      modelConfigRules: {
        modelRules: [{ modelMatch: `m${revision}`, config: { optionSpecs: { reasoningLevel: { map } } } }],
      },
      ...more,
    },
  });
  const cached = (version) =>
    `/home/me/.zcode/v2/runtime/provider/linux-x86_64/${version}/e/zcode-builtin.json`;
  const known = [template("anthropic-messages")];

  it.each([
    ["a new field", table(3, [template("anthropic-messages", { limits: {} })])],
    ["a new enum value", table(3, [template("gemini")])],
    ["another type", table(3, [template(["anthropic-messages"])])],
    ["a new function", table(3, known, "lookup(level)")],
    ["a new section", table(3, known, undefined, { routingRules: [] })],
    ["a section less", table(3, known, undefined, { providerConfigRules: undefined })],
    ["another schemaVersion", { ...table(3, known), schemaVersion: 2 }],
  ])("with %s gives way to the newest that is like the shipped one", (_, newest) => {
    const usable = table(2, [...known, ...known], 'level == "none" ? null : level');
    const files = { [BUILTIN]: table(1, known), [cached("3.14.0")]: usable, [cached("5.0.0")]: newest };
    expect(planLaunch(configEra(files)).env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE).toBe(cached("3.14.0"));
  });
});
