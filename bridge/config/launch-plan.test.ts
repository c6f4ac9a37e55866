import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planLaunch } from "./launch-plan.ts";
import { memoryHost } from "./memory-host.test-support.ts";
import { readCredentials, readProviders } from "./providers.ts";

const APP = "/home/me/.zcode/v2/config.json";
const CLI = "/home/me/.zcode/cli/config.json";
const PERSONAL = "/home/me/.zcode/v2/provider_config.json";
const BUILTIN = "/opt/ZCode/resources/config/provider/zcode-builtin.json";
const ZAI = "https://api.z.ai/api/anthropic";
const START = "https://zcode.z.ai/api/v1/zcode-plan/anthropic";
const BIGMODEL = "https://open.bigmodel.cn/api/anthropic";

const builtin = {
  config: {
    providerConfigRules: {
      templateRules: [
        {
          templateId: "zai-api",
          config: {
            api: { type: "anthropic-messages", baseUrl: ZAI },
            builtinModelIds: ["GLM-5.3", "GLM-5.3-Flash"],
          },
        },
      ],
    },
    modelConfigRules: {
      modelRules: [
        {
          modelMatch: ".*",
          config: {
            properties: { contextWindow: 9 },
            optionSpecs: { reasoningLevel: { values: ["disabled", "enabled"] } },
          },
        },
        {
          modelMatch: ".*glm-5\\.3.*",
          config: {
            properties: { contextWindow: 1_000_000 },
            optionSpecs: { reasoningLevel: { values: ["low", "max"] }, maxOutputTokens: { max: 128_000 } },
          },
        },
        { modelMatch: ".*-flash", config: { properties: { inputFormat: { supportsImage: true } } } },
      ],
    },
  },
};
const entry = (baseURL, apiKey, enabled = true) => ({
  enabled,
  options: { baseURL, apiKey },
  models: { "GLM-5.2": { limit: { context: 200_000, output: 64_000 } }, "glm-5-turbo": {} },
});
const app = { provider: { off: entry(BIGMODEL, "off.key", false), plan: entry(ZAI, "app.key") } };
const personal = {
  schemaVersion: 1,
  config: {
    providerConfigRules: {
      providerRules: [
        {
          providerId: "local",
          config: {
            access: { type: "api-key", apiKey: "local.key" },
            api: { type: "openai-chat-completions", baseUrl: "http://localhost:1/v1" },
            personalModelIds: ["org/qwen", "hidden"],
          },
        },
        {
          providerId: "zai",
          templateId: "zai-api",
          providerName: "Z.ai",
          config: { access: { apiKey: "zai.key" } },
        },
      ],
    },
    modelConfigRules: {
      providerModelRules: [{ providerId: "local", modelId: "hidden", config: { enabled: false } }],
    },
    defaultModelSelection: { providerId: "zai", modelId: "GLM-5.3-Flash" },
  },
};
const variables = {
  ZCODE_MODEL: "My-Model",
  ZCODE_BASE_URL: "https://proxy.test/x",
  ANTHROPIC_API_KEY: "env.key",
};

const named = (...ids) => ids.map((id) => ({ id }));
const configEra = (files, env = {}) =>
  memoryHost({ "/opt/ZCode/resources/glm/zcode.cjs": "", ...files }, { env });
const registryEra = (files, env = {}) => configEra({ [BUILTIN]: builtin, ...files }, env);
const handedOver = (host, { env }) =>
  JSON.parse(host.volume.readFileSync(env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE, "utf8")).config;

describe("before the registry", () => {
  it("passes the first enabled provider in the three variables", () => {
    expect(planLaunch(configEra({ [APP]: app }, { TERM: "xterm" }))).toMatchObject({
      registry: false,
      env: { TERM: "xterm", ZCODE_MODEL: "GLM-5.2", ZCODE_BASE_URL: ZAI, ANTHROPIC_API_KEY: "app.key" },
      providers: [
        { id: "anthropic", kind: "anthropic", models: named("GLM-5.2", "glm-5-turbo"), origin: APP },
      ],
      secrets: ["app.key", "off.key"],
      warnings: [],
    });
  });

  it.each([
    ["ZCODE_MODEL", "ZCODE_MODEL"],
    ["ZCODE_API_KEY", "ANTHROPIC_API_KEY"],
  ])("lets %s beat the file, unless it is empty", (name, handedAs) => {
    const saved = planLaunch(configEra({ [APP]: app })).env;
    expect(planLaunch(configEra({ [APP]: app }, { [name]: "own" })).env).toEqual({
      ...saved,
      [handedAs]: "own",
    });
    expect(planLaunch(configEra({ [APP]: app }, { [name]: "" })).env).toEqual(saved);
  });

  it("knows a model with a prefix by that provider id", () => {
    const plan = planLaunch(configEra({}, { ...variables, ZCODE_MODEL: "zai/GLM-5.2" }));
    expect(plan).toMatchObject({
      env: { ZCODE_MODEL: "zai/GLM-5.2" },
      providers: [{ id: "zai", models: named("GLM-5.2") }],
    });
  });

  it("skips keyless providers and a Start Plan, keeping key and URL together", () => {
    const provider = { a: entry(BIGMODEL, ""), b: entry(START, "start.key"), c: entry(ZAI, "c.key") };
    expect(planLaunch(configEra({ [APP]: { provider } })).providers[0]).toMatchObject({
      baseUrl: ZAI,
      apiKey: "c.key",
    });
  });

  it("leaves the CLI's own configuration to the CLI", () => {
    const cli = {
      provider: { a: entry(BIGMODEL, "a.key"), b: entry(ZAI, "b.key") },
      model: { main: "b/glm-5-turbo" },
    };
    const plan = planLaunch(configEra({ [CLI]: cli }, { ZCODE_MODEL: "" }));
    expect(plan.env).toEqual({});
    expect(plan.providers[0]).toMatchObject({
      id: "b",
      apiKey: "b.key",
      models: named("glm-5-turbo", "GLM-5.2"),
    });
  });

  it.each([
    ["https://open.bigmodel.cn", "is stale"],
    [BIGMODEL, "is stale"],
    ["https://zcode.z.ai", "is stale"],
    ["https://api.z.ai/other", "Set ZCODE_API_KEY"],
    ["https://open.bigmodel.cn:8443", "Set ZCODE_API_KEY"],
  ])("passes over a lone ZCODE_BASE_URL=%s", (ZCODE_BASE_URL, warning) => {
    const plan = planLaunch(configEra({ [APP]: app }, { ZCODE_BASE_URL }));
    expect([plan.env.ZCODE_BASE_URL, plan.warnings]).toEqual([ZAI, [expect.stringContaining(warning)]]);
  });
});

describe("with the registry", () => {
  it("passes both of the user's files, and trusts them over their copy in the old one", () => {
    const old = { provider: { off: app.provider.off, zai: app.provider.plan } };
    const host = registryEra({ [PERSONAL]: personal, [APP]: old });
    const plan = planLaunch(host);
    expect(plan.env).toEqual({
      ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: BUILTIN,
      ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: PERSONAL,
    });
    expect(plan.providers[0]).toMatchObject({
      id: "zai",
      baseUrl: ZAI,
      models: named("GLM-5.3-Flash", "GLM-5.3"),
    });
    expect(plan.secrets.sort()).toEqual(["app.key", "local.key", "off.key", "zai.key"]);
    expect(host.volume.readdirSync("/tmp")).toEqual([]);
  });

  it.each([
    ["the old file", { [APP]: app }, {}, ZAI, "app.key", "GLM-5.2"],
    ["the three variables", {}, variables, "https://proxy.test/x", "env.key", "My-Model"],
    [
      "variables beside its own file",
      { [PERSONAL]: personal },
      variables,
      "https://proxy.test/x",
      "env.key",
      "My-Model",
    ],
  ])(
    "hands over %s in a private file, never in ZCODE_BASE_URL",
    (_, files, env, baseUrl, apiKey, modelId) => {
      const host = registryEra(files, env);
      const before = host.volume.toJSON();
      const plan = planLaunch(host);
      const { providerConfigRules, defaultModelSelection } = handedOver(host, plan);
      expect(plan.env.ZCODE_BASE_URL).toBeUndefined();
      expect(host.volume.statSync(plan.env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE).mode & 0o777).toBe(0o600);
      expect(providerConfigRules.providerRules.at(-1)).toMatchObject({
        providerId: plan.providers[0].id,
        config: {
          group: "standard-personal",
          access: { type: "api-key", apiKey },
          api: { type: "anthropic-messages", baseUrl },
          personalModelIds: expect.arrayContaining([modelId]),
        },
      });
      expect(defaultModelSelection).toEqual({
        providerId: plan.providers[0].id,
        modelId,
        options: { reasoningLevel: "enabled" },
      });
      plan.cleanup();
      expect(host.volume.toJSON()).toEqual(before);
    },
  );

  it.each([
    ["GLM-5.3", "zai", "GLM-5.3", "max", []],
    ["org/qwen", "local", "org/qwen", "enabled", ["org/qwen", "hidden"]],
    ["local/new", "local", "new", "enabled", ["org/qwen", "hidden", "new"]],
    ["zai/GLM-6", "zai", "GLM-6", "enabled", ["GLM-6"]],
  ])(
    "makes ZCODE_MODEL=%s the default in a copy",
    (ZCODE_MODEL, providerId, modelId, reasoningLevel, own) => {
      const host = registryEra({ [PERSONAL]: personal }, { ZCODE_MODEL });
      const { defaultModelSelection, providerConfigRules } = handedOver(host, planLaunch(host));
      expect(defaultModelSelection).toEqual({ providerId, modelId, options: { reasoningLevel } });
      const rule = providerConfigRules.providerRules.find((each) => each.providerId === providerId);
      expect(rule.config.personalModelIds).toEqual(own);
    },
  );

  it("does not guess which of several providers serves a model that none lists", () => {
    expect(
      planLaunch(registryEra({ [PERSONAL]: personal }, { ZCODE_MODEL: "GLM-6" })).credentialProblem,
    ).toMatch(/GLM-6 is listed by no provider.*zai\/GLM-5.3.*local\/org\/qwen/);
  });

  it.each(["ANTHROPIC_API_KEY", "ZCODE_BASE_URL"])("never pairs a lone %s with a saved provider", (name) => {
    const host = registryEra({ [PERSONAL]: personal }, { [name]: variables[name] });
    const plan = planLaunch(host);
    expect(plan.providers[0]).toMatchObject({ baseUrl: ZAI, apiKey: "zai.key" });
    expect(plan.env.ZCODE_BASE_URL).toBeUndefined();
    expect(readCredentials(host).credentials.find((each) => each.name === name).ignored.reason).toBe(
      name === "ZCODE_BASE_URL" ? "unpaired" : "foreign",
    );
  });

  it("gives ZCode a clean copy of a file with a byte-order mark, which it could not parse", () => {
    const host = registryEra({
      [PERSONAL]: `\uFEFF${JSON.stringify(personal, null, 2).replaceAll("\n", "\r\n")}`,
    });
    expect(handedOver(host, planLaunch(host))).toEqual(personal.config);
  });

  it("lets a bridge that ZCode itself started name another provider", () => {
    const host = registryEra({ [APP]: app });
    const inner = planLaunch({ ...host, env: { ...planLaunch(host).env, ...variables } });
    expect(handedOver(host, inner).providerConfigRules.providerRules).toMatchObject([
      { config: { access: { apiKey: "env.key" }, api: { baseUrl: "https://proxy.test/x" } } },
    ]);
  });

  it("works on Windows, and follows ZCODE_DATA_BASE_DIR", () => {
    const host = memoryHost(
      {
        "D:\\z\\glm\\zcode.cjs": "",
        "D:\\z\\config\\provider\\zcode-builtin.json": builtin,
        "D:\\data\\.zcode\\v2\\config.json": app,
      },
      { platform: "win32", env: { ZCODE_BIN: "D:/z/glm/zcode.cjs", ZCODE_DATA_BASE_DIR: "D:\\data" } },
    );
    const { env, providers } = planLaunch(host);
    expect(providers[0].apiKey).toBe("app.key");
    expect(env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE).toMatch(/^C:\\Temp\\[\w-]+\\provider_config.json$/);
  });

  it("removes the private file of a killed bridge at the next launch, and no other", () => {
    const host = registryEra({ [APP]: app, "/tmp/zcode-bridge-1/notes": "" });
    const [killed, alive] = [1, 2].map(
      (pid) => planLaunch({ ...host, pid }).env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE,
    );
    planLaunch({ ...host, isRunning: (pid) => pid !== 1 });
    expect([killed, alive, "/tmp/zcode-bridge-1/notes"].map((path) => host.volume.existsSync(path))).toEqual([
      false,
      true,
      true,
    ]);
  });

  it("names the fix when the private file cannot be written", () => {
    expect(() => planLaunch({ ...registryEra({ [APP]: app }), tmp: "/missing" })).toThrow(
      /ENOENT.*Set TMPDIR/,
    );
  });
});

describe("without a usable model", () => {
  it.each([
    [{}, {}, "No model provider is configured"],
    [{}, { ANTHROPIC_API_KEY: "for.another.program" }, "No model provider is configured"],
    [{ "/home/me/.zcode/v2/credentials.json": "" }, {}, "only a desktop login"],
    [{ [APP]: { provider: { a: entry(ZAI, "") } } }, {}, "has no API key"],
    [{}, { ...variables, ZCODE_BASE_URL: "localhost:8080" }, "no http or https address"],
    [{ [APP]: '{"apiKey": secret.key}' }, {}, `${APP} is not valid JSON`],
    [{ [APP]: "[]" }, {}, "does not hold a JSON object"],
    [{ [APP]: Buffer.from(`\uFEFF${JSON.stringify(app)}`, "utf16le") }, {}, "save it as UTF-8"],
    // 智谱 in GBK, as Notepad saves it on a Chinese Windows.
    [
      { [APP]: Buffer.from(JSON.stringify({ ...app, name: "\xd6\xc7\xc6\xd7" }), "latin1") },
      {},
      "is not UTF-8",
    ],
    [{ [APP]: " ".repeat(8 * 2 ** 20 + 1) }, {}, "limit of 8 MiB"],
    [{ [`${APP}/inner`]: "" }, {}, "is not a file"],
  ])("names cause %# in either era, and no key", (files, env, cause) => {
    for (const era of [configEra, registryEra]) {
      const { credentialProblem, providers } = planLaunch(era(files, env));
      expect(providers).toEqual([]);
      expect(credentialProblem).toContain(cause);
      expect(credentialProblem).not.toMatch(/\.key|\n/);
    }
  });

  it("does not work around a Start Plan's captcha", () => {
    const host = registryEra({
      [APP]: { provider: { "builtin:zai-start-plan": entry(START, "start.key") } },
    });
    expect(planLaunch(host).credentialProblem).toMatch(/captcha.*API key/);
    expect(host.volume.readdirSync("/tmp")).toEqual([]);
  });

  it("leaves the verdict to ZCode where it may know more", () => {
    const rule = { providerId: "p", templateId: "newer", config: { access: { apiKey: "k" } } };
    const hosts = [
      registryEra({ [PERSONAL]: { config: { providerConfigRules: { providerRules: [rule] } } } }),
      configEra({ [CLI]: { model: { main: "zai/GLM-5.2" } } }),
    ];
    expect(hosts.map((host) => planLaunch(host).credentialProblem)).toEqual([undefined, undefined]);
  });
});

describe("readProviders", () => {
  it("lists the usable providers of both eras with their limits, the default first", () => {
    const old = { provider: { ...app.provider, start: entry(START, "s"), big: entry(BIGMODEL, "big.key") } };
    const limits = { contextWindow: 1_000_000, maxOutputTokens: 128_000 };
    expect(readProviders(registryEra({ [PERSONAL]: personal, [APP]: old })).providers).toMatchObject([
      {
        id: "zai",
        name: "Z.ai",
        kind: "anthropic",
        baseUrl: ZAI,
        apiKey: "zai.key",
        origin: PERSONAL,
        models: [
          { id: "GLM-5.3-Flash", ...limits, supportsImages: true },
          { id: "GLM-5.3", ...limits },
        ],
      },
      { id: "local", kind: "openai-compatible", models: named("org/qwen") },
      { id: "plan", apiKey: "app.key" },
      {
        id: "big",
        models: [{ id: "GLM-5.2", contextWindow: 200_000, maxOutputTokens: 64_000 }, { id: "glm-5-turbo" }],
      },
    ]);
  });

  it("needs no ZCode, and takes the environment's URL and key only as a pair", () => {
    const pairs = (env) =>
      readProviders(memoryHost({ [APP]: app }, { env })).providers.map((each) => [each.baseUrl, each.apiKey]);
    expect(pairs(variables)).toEqual([
      ["https://proxy.test/x", "env.key"],
      [ZAI, "app.key"],
    ]);
    expect(pairs({ ZCODE_BASE_URL: "https://proxy.test/x" })).toEqual([[ZAI, "app.key"]]);
    expect(pairs({ ANTHROPIC_API_KEY: "env.key" })).toEqual([[ZAI, "app.key"]]);
  });
});

describe("any content in the files", () => {
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("(", "a\0b", { toString: 1 }));
  // The document, with parts of it replaced by junk.
  const damaged = (value) => {
    const parts = Array.isArray(value)
      ? fc.tuple(...value.map(damaged))
      : typeof value === "object"
        ? fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, damaged(part)])))
        : fc.constant(value);
    return fc.oneof({ arbitrary: parts, weight: 15 }, { arbitrary: junk, weight: 1 });
  };
  const file = (value) =>
    fc.oneof(
      { arbitrary: damaged(value).map(JSON.stringify), weight: 9 },
      { arbitrary: fc.uint8Array(), weight: 1 },
    );
  const files = fc.record(
    { [APP]: file(app), [CLI]: file(app), [PERSONAL]: file(personal), [BUILTIN]: file(builtin) },
    { requiredKeys: [] },
  );

  it("gives a plan that can be spawned, with its key among the secrets, and changes no file", () => {
    fc.assert(
      fc.property(files, fc.subarray(Object.entries(variables)), (content, env) => {
        const host = configEra(content, Object.fromEntries(env));
        const before = host.volume.toJSON();
        const plan = planLaunch(host);
        expect(
          Object.values(plan.env).filter((value) => typeof value !== "string" || value.includes("\0")),
        ).toEqual([]);
        if (plan.registry) expect(plan.env.ZCODE_BASE_URL).toBeUndefined();
        if (plan.providers[0]) expect(plan.credentialProblem).toBeUndefined();
        for (const { apiKey } of [...readProviders(host).providers, ...plan.providers]) {
          expect(plan.secrets).toContain(apiKey);
        }
        plan.cleanup();
        expect(host.volume.toJSON()).toEqual(before);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("copes with deep nesting", () => {
    const deep = JSON.stringify(personal).replace("{", `{"x":${"[".repeat(100_000)}${"]".repeat(100_000)},`);
    expect(planLaunch(registryEra({ [PERSONAL]: deep })).providers[0].id).toBe("zai");
  });
});
