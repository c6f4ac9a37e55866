// The provider registry's two files: the user's providers, laid over ZCode's built-in templates and rules.
import { appChoiceFirst } from "./app-selection.ts";
import {
  at,
  count,
  headersOf,
  type JsonFile,
  type JsonObject,
  list,
  object,
  stated,
  text,
  texts,
} from "./json-file.ts";
import {
  isSameAddress,
  KINDS,
  type Model,
  type Provider,
  type ProviderEntry,
  type ProviderKind,
  selectedFirst,
  withDefaults,
} from "./provider.ts";

const API_TYPES: Record<ProviderKind, string> = {
  anthropic: "anthropic-messages",
  openai: "openai-responses",
  "openai-compatible": "openai-chat-completions",
};

export function registryEntries(
  personal: JsonFile,
  builtin: JsonObject,
  appSettings: JsonObject = {},
): ProviderEntry[] {
  const config = personal.json.config;
  const templates = templatesOf(builtin);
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
        headers: headersOf(field("api", "headers")),
        models,
        origin: personal.path,
        codingPlan: field("access", "type") === "zhipu-coding-plan-api-key" || undefined,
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
  return selectedFirst(appChoiceFirst(entries, appSettings), selected?.id, modelId);
}

/** Gives a model what the built-in table knows of its name, where its own file says nothing. */
export function describedBy(builtin: JsonObject): (model: Model) => Model {
  const builtinRules = modelRulesOf(builtin);
  return (model) => withDefaults(model, readModel(model.id, builtinRules(model.id).slice(1))[0]);
}

/** What the built-in table says of the provider at this address. */
export function templateAt(
  builtin: JsonObject,
  baseUrl: string,
): { models: Model[]; keyPage?: string } | undefined {
  const config = templatesOf(builtin)
    .map((template) => at(template, "config"))
    .find((each) => isSameAddress(text(at(each, "api", "baseUrl")) ?? "", baseUrl));
  if (!config) return undefined;
  const builtinRules = modelRulesOf(builtin);
  return {
    models: texts(at(config, "builtinModelIds")).flatMap((id) => readModel(id, builtinRules(id).slice(1))),
    keyPage: text(at(config, "access", "apiKeyManagementUrl")),
  };
}

export interface Additions {
  /** Each replaces a saved provider of the same id. */
  added: Provider[];
  /** One of those or of the saved ones. Its first model becomes the default. */
  chosen: Provider;
  /** Switches every other provider off. */
  isPinned: boolean;
}

/** The content of a personal file like `base`, with these changes. */
export function withProviders(
  base: JsonObject,
  builtin: JsonObject,
  { added, chosen, isPinned }: Additions,
): JsonObject {
  const addedIds = new Set<unknown>(added.map(({ id }) => id));
  const isKept = (rule: unknown): boolean => !addedIds.has(at(rule, "providerId"));
  const config = object(base.config);
  const saved = registryEntries({ path: "", json: base, marked: false }, builtin);
  const rules = providerRules(base)
    .filter(isKept)
    .map((rule) => {
      if (at(rule, "providerId") !== chosen.id) return isPinned ? { ...object(rule), enabled: false } : rule;
      const known = saved.find(({ id }) => id === chosen.id)?.models ?? [];
      return withModels(chosen.keyOrigin ? withKey(object(rule), chosen) : object(rule), chosen, known);
    });
  const modelRules = (key: string): unknown[] => list(at(config, "modelConfigRules", key)).filter(isKept);
  return {
    schemaVersion: 1,
    ...base,
    config: {
      ...config,
      providerConfigRules: { providerRules: [...rules, ...added.map(newRule)] },
      modelConfigRules: {
        ...object(config.modelConfigRules),
        providerModelRules: [
          ...modelRules("providerModelRules"),
          ...added.flatMap((each) => newModelRules(each, builtin)),
        ],
        manualProviderModelRules: modelRules("manualProviderModelRules"),
      },
      // Should ZCode refuse the level, it takes the first model in order, which is the same one.
      providerOrder: [...new Set([chosen.id, ...texts(config.providerOrder)])],
      defaultModelSelection: selectionOf(chosen, object(config.defaultModelSelection), builtin),
    },
  };
}

function selectionOf(
  { id: providerId, models }: Provider,
  saved: JsonObject,
  builtin: JsonObject,
): JsonObject {
  const modelId = models[0]?.id ?? "";
  if (saved.providerId === providerId && saved.modelId === modelId) return saved;
  const own = models[0] && ownLevels(models[0], builtin);
  const levels =
    own?.levels ?? texts(last(modelRulesOf(builtin)(modelId), "optionSpecs", "reasoningLevel", "values"));
  return {
    providerId,
    modelId,
    options: { reasoningLevel: own?.defaultLevel ?? levels.at(-1) ?? "enabled" },
  };
}

/** The user's levels for a model. The table's win if it knows the model, since its request mapping uses them. */
function ownLevels(model: Model, builtin: JsonObject): Model["reasoning"] {
  if (!model.reasoning?.enabled) return undefined;
  return describedBy(builtin)(model).reasoningLevels ? undefined : model.reasoning;
}

function withKey(rule: JsonObject, { apiKey, codingPlan }: Provider): JsonObject {
  const type = codingPlan ? "zhipu-coding-plan-api-key" : "api-key";
  const access = { type, ...object(at(rule, "config", "access")), apiKey };
  return { ...rule, config: { ...object(rule.config), access } };
}

/** A saved rule that also offers the provider's models that it did not know, in the provider's order. */
function withModels(rule: JsonObject, { models }: Provider, known: Model[]): JsonObject {
  const knownIds = new Set(known.map(({ id }) => id));
  const modelOrder = models.map(({ id }) => id);
  const ids = [
    ...texts(at(rule, "config", "personalModelIds")),
    ...modelOrder.filter((id) => !knownIds.has(id)),
  ];
  return {
    ...rule,
    enabled: true,
    config: { ...object(rule.config), personalModelIds: [...new Set(ids)], modelOrder },
  };
}

function newRule({ id, name, kind, baseUrl, apiKey, headers, models }: Provider): JsonObject {
  const modelIds = models.map((model) => model.id);
  return {
    providerId: id,
    providerName: name,
    enabled: true,
    config: {
      group: "standard-personal",
      access: { type: "api-key", apiKey },
      api: { type: API_TYPES[kind], baseUrl, headers },
      personalModelIds: modelIds,
      modelOrder: modelIds,
    },
  };
}

/** A rule is laid over the built-in ones, so it names only what the model's own file stated. */
function newModelRules({ id: providerId, models }: Provider, builtin: JsonObject): JsonObject[] {
  return models.flatMap((model) => {
    const { id: modelId, contextWindow, maxOutputTokens: max, supportsPdf, supportsVideo } = model;
    const values = ownLevels(model, builtin)?.levels;
    const config = stated({
      properties: stated({
        contextWindow,
        inputFormat: stated({ supportsImage: model.supportsImages, supportsPdf, supportsVideo }),
        supportsToolCall: model.supportsTools,
        supportsJsonSchemaOutput: model.supportsStructuredOutput,
      }),
      optionSpecs: stated({ maxOutputTokens: max && { max }, reasoningLevel: values && { values } }),
    });
    return config ? [{ providerId, modelId, config }] : [];
  });
}

function templatesOf(builtin: JsonObject): unknown[] {
  return list(at(builtin, "config", "providerConfigRules", "templateRules"));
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
  const takes = (input: string): true | undefined =>
    last(layers, "properties", "inputFormat", input) === true || undefined;
  const levels = texts(last(layers, "optionSpecs", "reasoningLevel", "values"));
  return [
    {
      id,
      contextWindow: count(last(layers, "properties", "contextWindow")),
      maxOutputTokens: count(last(layers, "optionSpecs", "maxOutputTokens", "max")),
      supportsImages: takes("supportsImage"),
      supportsPdf: takes("supportsPdf"),
      supportsVideo: takes("supportsVideo"),
      reasoningLevels: levels.length > 0 ? levels : undefined,
    },
  ];
}

function last(layers: unknown[], ...keys: string[]): unknown {
  return layers.map((layer) => at(layer, ...keys)).findLast((value) => value !== undefined);
}
