// Before the provider registry, ZCode starts with one provider, and a client hands it any other.
import type { Fields } from "../../wire/json.ts";
import type { Backend, Provider } from "../backend.ts";
import { type ModelRef, modelName, type Settings } from "../vocabulary.ts";

/** What ZCode's own table assumes of a model that it does not know. */
const DEFAULT_CONTEXT_WINDOW = 200_000;

/** The parts of `runtimeModel` that a build may lack. */
export const RUNTIME_MODEL_EXTRAS = [
  "providerOptions",
  ...["supportsImages", "supportsPdf", "supportsVideo", "supportsTools", "supportsStructuredOutput"].map(
    (key) => `models.${key}`,
  ),
  "models.reasoning",
  "models.providerOptions",
].map((key) => `runtimeModel.provider.${key}`);

/** A model with its whole provider: the wanted one, or else the default. Undefined if none is handed over. */
export function runtimeModel({ providers }: Backend, wanted?: ModelRef): Fields | undefined {
  // A key goes with its own provider only.
  const provider = providers.find(({ id }) => id === wanted?.providerId) ?? providers[0];
  if (!provider) return undefined;
  const modelId = (provider.id === wanted?.providerId ? wanted.modelId : provider.models[0]?.id) ?? "";
  const listed = provider.models.find(({ id }) => id === modelId);
  const headers = { ...provider.headers, ...listed?.headers };
  return {
    revision: "zcode-bridge",
    generatedAt: Date.now(),
    model: { providerId: provider.id, modelId },
    provider: {
      providerId: provider.id,
      kind: provider.kind,
      baseURL: provider.baseUrl,
      apiKey: { source: "inline", value: provider.apiKey },
      headers: Object.keys(headers).length > 0 ? headers : undefined,
      providerOptions: provider.options,
      models: [...(listed ? [] : [{ id: modelId }]), ...provider.models].map(encodeModel),
    },
  };
}

function encodeModel(model: Provider["models"][number]): Fields {
  const { id, contextWindow, maxOutputTokens, supportsImages, supportsPdf, supportsVideo } = model;
  const { supportsTools, supportsStructuredOutput, reasoning, options } = model;
  return {
    modelId: id,
    // Left out, the window of any but Z.AI's own models is zero, and every request compacts.
    contextWindow: contextWindow ?? (/^glm-/i.test(id) ? undefined : DEFAULT_CONTEXT_WINDOW),
    ...{
      maxOutputTokens,
      supportsImages,
      supportsPdf,
      supportsVideo,
      supportsTools,
      supportsStructuredOutput,
    },
    reasoning: reasoning && {
      ...reasoning,
      levels: reasoning.levels.map((value) => ({ value, label: value })),
    },
    providerOptions: options,
  };
}

/** Variables name one model, with no limits or options, and no API format but Anthropic's. */
export function needsRuntimeModel({ providers }: Backend): boolean {
  const [first] = providers;
  if (!first?.byVariables) return false;
  const models = providers.flatMap((provider) => provider.models);
  const isDescribed = [first.headers, first.options, ...Object.values({ ...models[0], id: undefined })].some(
    (value) => value !== undefined,
  );
  return models.length > 1 || isDescribed || first.kind !== "anthropic";
}

/** The settings with the models that can be handed over too, and without those that are not allowed. */
export function withOffered(backend: Backend, settings: Settings): Settings {
  const { providers, allowsProvider } = backend;
  const listed = settings.models.filter(({ ref }) => allowsProvider(ref.providerId));
  if (backend.rejects("session/create", "runtimeModel")) return { ...settings, models: listed };
  const names = new Set(listed.map(({ ref }) => modelName(ref)));
  const added = providers
    .flatMap(({ id: providerId, name, models }) =>
      models.map(({ id }) => ({ ref: { providerId, modelId: id }, label: id, providerLabel: name })),
    )
    .filter(({ ref }) => !names.has(modelName(ref)));
  return { ...settings, models: [...listed, ...added] };
}
