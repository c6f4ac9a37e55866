// The config.json files of the desktop app and the CLI, from before the provider registry.
import { appChoiceFirst } from "./app-selection.ts";
import {
  at,
  count,
  flag,
  headersOf,
  type JsonFile,
  type JsonObject,
  object,
  stated,
  text,
  texts,
} from "./json-file.ts";
import { type Model, type ProviderEntry, selectedFirst, splitModelName } from "./provider.ts";

export const FALLBACK_MODEL = "GLM-5.2";
/** For a server that wants no key. With none at all, ZCode would send it a key from its environment. */
const NO_KEY = "none";

export function configEntries(file: JsonFile, appSettings: JsonObject = {}): ProviderEntry[] {
  const saved = Object.entries(object(file.json.provider));
  // A custom provider may be active with no `enabled` key, but one that says so is the surer choice.
  saved.sort(([, a], [, b]) => Number(at(b, "enabled") === true) - Number(at(a, "enabled") === true));
  const entries = saved.map(([id, entry]): ProviderEntry => {
    const kind = at(entry, "kind");
    const { baseURL, apiKey, apiKeyRequired, headers, ...options } = object(at(entry, "options"));
    const models = Object.entries(object(at(entry, "models")))
      .filter(
        ([name, model]) => text(name) && at(model, "deleted") !== true && at(model, "disabled") !== true,
      )
      .map(([name, model]) => ({
        ...readModel(name, object(model)),
        // The app writes the levels of its own providers, and ZCode knows those models better.
        reasoning: id.startsWith("builtin:") ? undefined : readReasoning(at(model, "reasoning")),
      }));
    return {
      id,
      name: text(at(entry, "name")) ?? id,
      kind: kind === "openai" || kind === "openai-compatible" ? kind : "anthropic",
      baseUrl: text(baseURL) ?? "",
      apiKey: text(apiKey) ?? (apiKeyRequired === false ? NO_KEY : ""),
      headers: headersOf(at(entry, "headers"), headers),
      options: stated(options),
      models: models.length > 0 ? models : [{ id: FALLBACK_MODEL }],
      origin: file.path,
      codingPlan: /^builtin:.*coding-plan/.test(id) || undefined,
      enabled: Boolean(at(entry, "enabled") ?? true) && !text(at(entry, "systemDisabledReason")),
    };
  });
  const { providerId, modelId } = splitModelName(mainModel(file) ?? "");
  return selectedFirst(appChoiceFirst(entries, appSettings), providerId, modelId);
}

/** The CLI's own choice, as `provider/model`. */
export function mainModel(file: JsonFile): string | undefined {
  return text(at(file.json, "model", "main")) ?? text(file.json.model);
}

function readModel(name: string, model: JsonObject): Model {
  const inputs = texts(at(model, "modalities", "input"));
  return {
    id: text(model.id) ?? name,
    contextWindow: count(model.contextWindow) ?? count(at(model, "limit", "context")),
    maxOutputTokens: count(model.maxOutputTokens) ?? count(at(model, "limit", "output")),
    supportsImages: flag(model.supportsImages) ?? (inputs.length > 0 ? inputs.includes("image") : undefined),
    supportsPdf: flag(model.supportsPdf) ?? (inputs.includes("pdf") || undefined),
    supportsVideo: flag(model.supportsVideo) ?? (inputs.includes("video") || undefined),
    supportsTools: flag(model.supportsToolCall ?? model.tool_call),
    supportsStructuredOutput: flag(model.supportsJsonSchemaOutput ?? model.structured_output),
    options: stated(object(model.options)),
    headers: headersOf(model.headers),
  };
}

/** The CLI's file says `levels`, and the app's `variants`. */
function readReasoning(reasoning: unknown): Model["reasoning"] {
  const spec = object(reasoning);
  const enabled = reasoning !== false && spec.enabled !== false;
  const levels = [...new Set(texts(spec.levels ?? spec.variants))];
  if (enabled && levels.length === 0) return undefined;
  const defaultLevel = levels.find((level) => level === (spec.defaultLevel ?? spec.defaultVariant));
  return {
    enabled,
    levels,
    defaultLevel,
    providerOptionsByLevel: stated(object(spec.providerOptionsByLevel)),
  };
}
