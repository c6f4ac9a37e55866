// The provider registry's two files: the user's providers, laid over ZCode's built-in templates and rules.
import { at, count, type JsonFile, type JsonObject, list, object, text, texts } from "./json-file.ts";
import {
  type Model,
  type Provider,
  type ProviderEntry,
  type ProviderKind,
  selectedFirst,
} from "./provider.ts";

const API_TYPES: Record<ProviderKind, string> = {
  anthropic: "anthropic-messages",
  openai: "openai-responses",
  "openai-compatible": "openai-chat-completions",
};
const KINDS = Object.keys(API_TYPES) as ProviderKind[];

export function registryEntries(personal: JsonFile, builtin: JsonObject): ProviderEntry[] {
  const config = personal.json.config;
  const templates = list(at(builtin, "config", "providerConfigRules", "templateRules"));
  const builtinRules = modelRulesOf(builtin);
  const overrides = new Map(
    ["providerModelRules", "manualProviderModelRules"]
      .flatMap((key) => list(at(config, "modelConfigRules", key)))
      .map((rule) => [`${text(at(rule, "providerId"))}\n${text(at(rule, "modelId"))}`, at(rule, "config")]),
  );
  const entries = providerRules(personal.json).flatMap((rule): ProviderEntry[] => {
    const id = text(at(rule, "providerId"));
    if (id === undefined) return [];
    const template = templates.find((each) => at(each, "templateId") === at(rule, "templateId"));
    const field = (...keys: string[]): unknown =>
      at(rule, "config", ...keys) ?? at(template, "config", ...keys);
    const offered = new Set([...texts(field("builtinModelIds")), ...texts(field("personalModelIds"))]);
    const ordered = new Set([...texts(field("modelOrder")).filter((name) => offered.has(name)), ...offered]);
    const models = [...ordered].flatMap((name) =>
      // The first built-in rule matches every name, so its limits are only a guess.
      readModel(name, [...builtinRules(name).slice(1), overrides.get(`${id}\n${name}`)]),
    );
    return [
      {
        id,
        name: text(at(rule, "providerName")) ?? id,
        kind: KINDS.find((kind) => API_TYPES[kind] === field("api", "type")) ?? "anthropic",
        baseUrl: text(field("api", "baseUrl")) ?? "",
        apiKey: text(field("access", "apiKey")) ?? "",
        models,
        origin: personal.path,
        enabled: at(rule, "enabled") !== false,
      },
    ];
  });
  const ranks = new Map(texts(at(config, "providerOrder")).map((id, rank) => [id, rank]));
  entries.sort((a, b) => (ranks.get(a.id) ?? ranks.size) - (ranks.get(b.id) ?? ranks.size));
  const selection = object(at(config, "defaultModelSelection"));
  const modelId = text(selection.modelId);
  // ZCode passes over a default whose model has gone.
  const selected = entries.find(
    ({ id, models }) => id === selection.providerId && models.some((model) => model.id === modelId),
  );
  return selectedFirst(entries, selected?.id, modelId);
}

/** The content of a personal file like `base`, with this provider and its first model as the default. */
export function withDefaultProvider(base: JsonObject, builtin: JsonObject, provider: Provider): JsonObject {
  const { id: providerId, models } = provider;
  const modelIds = models.map(({ id }) => id);
  const modelId = modelIds[0] ?? "";
  const rules = providerRules(base);
  const existing = rules.find((rule) => at(rule, "providerId") === providerId);
  const saved = registryEntries({ path: "", json: base, marked: false }, builtin).find(
    ({ id, baseUrl, apiKey }) =>
      id === providerId && baseUrl === provider.baseUrl && apiKey === provider.apiKey,
  );
  const rule = saved ? object(existing) : newRule(provider);
  const knownIds = new Set(saved?.models.map(({ id }) => id));
  const personalModelIds = new Set([
    ...texts(at(rule, "config", "personalModelIds")),
    ...modelIds.filter((id) => !knownIds.has(id)),
  ]);
  const levels = texts(last(modelRulesOf(builtin)(modelId), "optionSpecs", "reasoningLevel", "values"));
  return {
    schemaVersion: 1,
    ...base,
    config: {
      modelConfigRules: { providerModelRules: [], manualProviderModelRules: [] },
      ...object(base.config),
      providerConfigRules: {
        providerRules: [
          {
            ...rule,
            config: { ...object(rule.config), personalModelIds: [...personalModelIds], modelOrder: modelIds },
          },
          ...rules.filter((each) => each !== existing),
        ],
      },
      // Should ZCode refuse the level, it takes the first model in order, which is the same one.
      providerOrder: [...new Set([providerId, ...texts(at(base, "config", "providerOrder"))])],
      defaultModelSelection: { providerId, modelId, options: { reasoningLevel: levels.at(-1) ?? "enabled" } },
    },
  };
}

function newRule({ id, name, kind, baseUrl, apiKey }: Provider): JsonObject {
  return {
    providerId: id,
    providerName: name,
    enabled: true,
    config: {
      group: "standard-personal",
      access: { type: "api-key", apiKey },
      api: { type: API_TYPES[kind], baseUrl },
    },
  };
}

function providerRules(personal: JsonObject): unknown[] {
  return list(at(personal, "config", "providerConfigRules", "providerRules"));
}

/** Gives the built-in settings that apply to a model's name. Later ones win. */
function modelRulesOf(builtin: JsonObject): (modelId: string) => unknown[] {
  const rules = list(at(builtin, "config", "modelConfigRules", "modelRules")).flatMap((rule) => {
    try {
      return { pattern: new RegExp(`^(?:${at(rule, "modelMatch")})$`, "i"), config: at(rule, "config") };
    } catch {
      return [];
    }
  });
  return (modelId) => rules.filter(({ pattern }) => pattern.test(modelId)).map(({ config }) => config);
}

function readModel(id: string, layers: unknown[]): Model[] {
  if (last(layers, "enabled") === false) return [];
  return [
    {
      id,
      contextWindow: count(last(layers, "properties", "contextWindow")),
      maxOutputTokens: count(last(layers, "optionSpecs", "maxOutputTokens", "max")),
      supportsImages: last(layers, "properties", "inputFormat", "supportsImage") === true || undefined,
    },
  ];
}

function last(layers: unknown[], ...keys: string[]): unknown {
  return layers.map((layer) => at(layer, ...keys)).findLast((value) => value !== undefined);
}
