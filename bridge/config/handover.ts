// How the chosen providers reach ZCode, in each of its two eras.
import { type Choice, type Credential, ENVIRONMENT } from "./credentials.ts";
import { type Host, pathsOf } from "./host.ts";
import { at } from "./json-file.ts";
import { writePrivateFolder } from "./private-folder.ts";
import { claimId, isSameAddress, type Provider, splitModelName } from "./provider.ts";
import { plainId } from "./provider-list.ts";
import { withProviders } from "./registry-format.ts";
import type { UserFiles } from "./user-files.ts";

/**
 * The provider from the variables, or else the default one from an old config.json.
 * ZCode stores the id with each session, so it must be the same at every launch.
 */
const PRIVATE_PROVIDER_ID = "zcode-bridge";
const PRIVATE_FILE = "provider_config.json";

export interface Handover {
  env: Record<string, string | undefined>;
  /** Under the ids that ZCode will know them by, the default first. Empty if there is no default. */
  providers: Provider[];
  cleanup?(): void;
}

/** The variables hold the default provider. A session that picks another brings it along. */
export function throughVariables(
  files: UserFiles,
  { provider, base, offered, credentials }: Choice,
): Handover {
  const own = ({ origin }: Credential): boolean => origin === ENVIRONMENT;
  const others = offered.filter(({ id }) => id !== provider?.id);
  // The CLI reads its own file, and then knows the provider by the id that it has there.
  const [first] = files.cli;
  const isCliDefault = files.cliHasModel && base?.entries[0] === first && base?.id === first?.id;
  if (!provider || (base && isCliDefault && !credentials.some(own))) {
    const [model] = credentials;
    const env = { ZCODE_MODEL: own(model) ? model.value : undefined };
    return { env, providers: provider ? [provider, ...others] : [] };
  }
  const [model, ...rest] = provider.models;
  const name = model?.id ?? "";
  // A slash in a saved model's id, as in `org/model`, does not end a provider's id.
  const isSavedModel = base?.entries.some(({ models }) => models.some(({ id }) => id === name));
  const { providerId: wanted = "anthropic", modelId } = isSavedModel
    ? { modelId: name }
    : splitModelName(name);
  // Under an id that the CLI's file has too, ZCode would send that entry's key and headers to this address.
  const isOthers = files.cli.some(
    (each) =>
      each.id === wanted &&
      !(each.apiKey === provider.apiKey && isSameAddress(each.baseUrl, provider.baseUrl)),
  );
  const providerId = isOthers ? PRIVATE_PROVIDER_ID : wanted;
  const ZCODE_MODEL = isOthers || name.includes("/") ? `${providerId}/${modelId}` : name;
  const described = rest.find(({ id }) => id === modelId) ?? { ...model, id: modelId };
  const taken = new Set([providerId]);
  return {
    env: { ZCODE_MODEL, ZCODE_BASE_URL: provider.baseUrl, ANTHROPIC_API_KEY: provider.apiKey },
    providers: [
      { ...provider, id: providerId, models: [described, ...rest.filter((each) => each !== described)] },
      ...others.map((each) => ({ ...each, id: claimId(each.id, taken) })),
    ],
  };
}

/** The user's own provider file if it says everything, or else a private copy that has the rest too. */
export function throughRegistry(host: Host, files: UserFiles, choice: Choice): Handover {
  const { personalFile, personal, builtin } = files;
  const { provider, usual, offered, isPinned } = choice;
  // ZCODE_BASE_URL is left out: here it would redirect ZCode's calls to its own platform.
  const env = { ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: personalFile.path };
  if (!provider) return { env, providers: [] };

  const isSaved = ({ origin }: Provider): boolean => origin === personalFile.path;
  const [, url] = choice.credentials;
  const isFromVariables = url.origin === ENVIRONMENT && !isSaved(provider);
  const privateId = isFromVariables ? provider.id : !isPinned && !usual?.isCurrent && usual?.id;
  const taken = new Set([PRIVATE_PROVIDER_ID, ...personal.map(({ id }) => id)]);
  const idOf = (each: Provider): string => {
    if (isSaved(each)) return each.id;
    return each.id === privateId ? PRIVATE_PROVIDER_ID : claimId(plainId(each.id), taken);
  };
  // The ids are given in the files' order, so that they do not change with the default.
  const ids = new Map(offered.map((each) => [each.id, idOf(each)]));
  const chosen = { ...provider, id: (!isFromVariables && ids.get(provider.id)) || PRIVATE_PROVIDER_ID };
  const others = offered
    .map((each) => ({ ...each, id: ids.get(each.id) ?? each.id }))
    .filter(({ id }) => id !== chosen.id);
  const providers = [chosen, ...others];
  const added = providers.filter((each) => !isSaved(each));

  const hasVariable = isPinned || choice.credentials.some(({ origin }) => origin === ENVIRONMENT);
  // After a login the default is an account's model, which an app-server does not have.
  const savedDefault = at(personalFile.json, "config", "defaultModelSelection", "providerId");
  const asSaved = added.length === 0 && !hasVariable && provider.id === savedDefault;
  if (asSaved && !personalFile.marked) return { env, providers };
  const saved = isSaved(chosen) || personal.some(({ apiKey }) => apiKey) ? personalFile.json : {};
  const content = asSaved ? saved : withProviders(saved, builtin, { added, chosen, isPinned });
  const { path, remove } = writePrivateFolder(host, { [PRIVATE_FILE]: content });
  const file = pathsOf(host).join(path, PRIVATE_FILE);
  return { env: { ...env, ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: file }, providers, cleanup: remove };
}
