// Before the provider registry, ZCode starts with one provider, and a client hands it any other.
import type { Fields } from "../../wire/json.ts";
import type { Backend, Provider } from "../backend.ts";
import { type ModelRef, modelName, type Settings } from "../vocabulary.ts";

/** What ZCode's own table assumes of a model that it does not know. */
const DEFAULT_CONTEXT_WINDOW = 200_000;

/** The parts of `runtimeModel` that later builds added. */
export const RUNTIME_MODEL_EXTRAS = ["supportsImages", "supportsPdf", "supportsVideo"].map(
  (key) => `runtimeModel.provider.models.${key}`,
);

/** A model with its whole provider: the wanted one, or else the default. Undefined if none is handed over. */
export function runtimeModel({ providers }: Backend, wanted?: ModelRef): Fields | undefined {
  // A key goes with its own provider only.
  const provider = providers.find(({ id }) => id === wanted?.providerId) ?? providers[0];
  if (!provider) return undefined;
  const modelId = (provider.id === wanted?.providerId ? wanted.modelId : provider.models[0]?.id) ?? "";
  const isListed = provider.models.some(({ id }) => id === modelId);
  return {
    revision: "zcode-bridge",
    generatedAt: Date.now(),
    model: { providerId: provider.id, modelId },
    provider: {
      providerId: provider.id,
      kind: provider.kind,
      baseURL: provider.baseUrl,
      apiKey: { source: "inline", value: provider.apiKey },
      models: [...(isListed ? [] : [{ id: modelId }]), ...provider.models].map(encodeModel),
    },
  };
}

function encodeModel(model: Provider["models"][number]): Fields {
  const { id, contextWindow, maxOutputTokens, supportsImages, supportsPdf, supportsVideo } = model;
  return {
    modelId: id,
    // Left out, the window of any but Z.AI's own models is zero, and every request compacts.
    contextWindow: contextWindow ?? (/^glm-/i.test(id) ? undefined : DEFAULT_CONTEXT_WINDOW),
    ...{ maxOutputTokens, supportsImages, supportsPdf, supportsVideo },
  };
}

/** Variables name one model, with no limits, and no API format but Anthropic's. */
export function needsRuntimeModel({ providers }: Backend): boolean {
  const [first] = providers;
  if (!first?.byVariables) return false;
  const models = providers.flatMap((provider) => provider.models);
  const isDescribed = Object.values({ ...models[0], id: undefined }).some(Boolean);
  return models.length > 1 || isDescribed || first.kind !== "anthropic";
}

/** The settings with the models that can be handed over too, and without those that a pin rules out. */
export function withOffered(backend: Backend, settings: Settings): Settings {
  const { providers, pinnedProviderId: pinned } = backend;
  const listed = settings.models.filter(({ ref }) => pinned === undefined || ref.providerId === pinned);
  if (backend.rejects("session/create", "runtimeModel")) return { ...settings, models: listed };
  const names = new Set(listed.map(({ ref }) => modelName(ref)));
  const added = providers
    .flatMap(({ id: providerId, name, models }) =>
      models.map(({ id }) => ({ ref: { providerId, modelId: id }, label: id, providerLabel: name })),
    )
    .filter(({ ref }) => !names.has(modelName(ref)));
  return { ...settings, models: [...listed, ...added] };
}
