// The config.json files of the desktop app and the CLI, from before the provider registry.
import { at, count, type JsonFile, object, text, texts } from "./json-file.ts";
import { type Model, type ProviderEntry, selectedFirst, splitModelName } from "./provider.ts";

export const FALLBACK_MODEL = "GLM-5.2";

export function configEntries(file: JsonFile): ProviderEntry[] {
  const saved = Object.entries(object(file.json.provider));
  // A custom provider may be active with no `enabled` key, but one that says so is the surer choice.
  saved.sort(([, a], [, b]) => Number(at(b, "enabled") === true) - Number(at(a, "enabled") === true));
  const entries = saved.map(([id, entry]): ProviderEntry => {
    const kind = at(entry, "kind");
    const models = Object.entries(object(at(entry, "models")))
      .filter(([name]) => text(name))
      .map(([name, model]) => readModel(name, model));
    return {
      id,
      name: text(at(entry, "name")) ?? id,
      kind: kind === "openai" || kind === "openai-compatible" ? kind : "anthropic",
      baseUrl: text(at(entry, "options", "baseURL")) ?? "",
      apiKey: text(at(entry, "options", "apiKey")) ?? "",
      models: models.length > 0 ? models : [{ id: FALLBACK_MODEL }],
      origin: file.path,
      codingPlan: /^builtin:.*coding-plan/.test(id) || undefined,
      enabled: Boolean(at(entry, "enabled") ?? true),
    };
  });
  const { providerId, modelId } = splitModelName(mainModel(file) ?? "");
  return selectedFirst(entries, providerId, modelId);
}

/** The CLI's own choice, as `provider/model`. */
export function mainModel(file: JsonFile): string | undefined {
  return text(at(file.json, "model", "main")) ?? text(file.json.model);
}

function readModel(id: string, model: unknown): Model {
  const inputs = texts(at(model, "modalities", "input"));
  return {
    id,
    contextWindow: count(at(model, "limit", "context")),
    maxOutputTokens: count(at(model, "limit", "output")),
    supportsImages: inputs.includes("image") || undefined,
    supportsPdf: inputs.includes("pdf") || undefined,
    supportsVideo: inputs.includes("video") || undefined,
  };
}
