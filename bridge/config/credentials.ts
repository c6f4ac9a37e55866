// Which provider a launch uses: the environment's three variables, laid over the user's files.
import { FALLBACK_MODEL } from "./config-format.ts";
import { type Env, variable } from "./host.ts";
import { isComplete, needsCaptcha, type Provider, type ProviderEntry, withDefaultModel } from "./provider.ts";
import type { UserFiles } from "./user-files.ts";

export const ENVIRONMENT = "environment";
/** The app exports this as ZCODE_BASE_URL to its shells. It serves no model. */
const PLATFORM_ORIGIN = /^https:\/\/zcode\.z\.ai\/?$/;

export interface Credential {
  name: "ZCODE_MODEL" | "ZCODE_BASE_URL" | "ANTHROPIC_API_KEY";
  /** Empty if nothing gives one. */
  value: string;
  origin?: string;
  /** The variable's own value, where that was passed over, and why. */
  ignored?: { value: string; reason: "stale" | "unpaired" };
}

export interface Choice {
  provider?: Provider;
  /** The entry in the user's files that the variables were laid over. */
  base?: ProviderEntry;
  credentials: [model: Credential, url: Credential, key: Credential];
  warnings: string[];
  problem?: string;
}

export function chooseProvider(env: Env, files: UserFiles): Choice {
  const personal = files.registry ? files.personal.filter(({ enabled, apiKey }) => enabled && apiKey) : [];
  const entries = personal.length > 0 ? files.personal : [...files.app, ...files.cli];
  const ownModel = variable(env, "ZCODE_MODEL");
  const ownUrl = variable(env, "ZCODE_BASE_URL");
  const ownKey = variable(env, "ANTHROPIC_API_KEY");
  const [base, modelId] = ownerOf(ownModel, personal) ?? [
    bestEntry(personal.length > 0 ? personal : entries),
    ownModel,
  ];
  const stale = ownUrl !== undefined && isStale(ownUrl, base, entries);
  // Beside a provider that works as it is, a lone key is most likely meant for another program.
  const unpaired = personal.length > 0 && (stale || ownUrl === undefined || ownKey === undefined);

  const credential = (
    name: Credential["name"],
    own: string | undefined,
    saved: string | undefined,
    reason?: "stale" | "unpaired",
  ): Credential =>
    own !== undefined && !reason
      ? { name, value: own, origin: ENVIRONMENT }
      : {
          name,
          value: saved ?? "",
          origin: saved ? base?.origin : undefined,
          ignored: own && reason && own !== saved ? { value: own, reason } : undefined,
        };
  const credentials: Choice["credentials"] = [
    credential("ZCODE_MODEL", modelId, base?.models[0]?.id),
    credential("ZCODE_BASE_URL", ownUrl, base?.baseUrl, stale ? "stale" : unpaired ? "unpaired" : undefined),
    credential("ANTHROPIC_API_KEY", ownKey, base?.apiKey, unpaired ? "unpaired" : undefined),
  ];
  const [, url] = credentials;
  const warnings = url.ignored ? [URL_WARNINGS[url.ignored.reason]] : [];
  const provider = combine(env, base, credentials);
  if (provider && isComplete(provider) && !(files.registry && needsCaptcha(provider))) {
    // Older builds do not all ask for the captcha, so there ZCode gets to try.
    if (needsCaptcha(provider)) warnings.push(explain(provider, files));
    return { provider, base, credentials, warnings };
  }
  // ZCode may know more than these files show: a newer template, or the key of the CLI's own login.
  const unsure = url.origin !== ENVIRONMENT && (files.registry ? personal.length > 0 : files.cliHasModel);
  return { credentials, warnings, problem: unsure ? undefined : explain(provider, files) };
}

const URL_WARNINGS = {
  stale:
    "ZCODE_BASE_URL is stale (left over from another provider or plan), so it was passed over. " +
    "Unset it, or switch to that provider in ZCode.",
  unpaired:
    "ZCODE_BASE_URL was passed over, since ZCode has a provider of its own. Set ANTHROPIC_API_KEY too to use it.",
};

function bestEntry(entries: ProviderEntry[]): ProviderEntry | undefined {
  const enabled = entries.filter((entry) => entry.enabled);
  const complete = enabled.filter(isComplete);
  return complete.find((entry) => !needsCaptcha(entry)) ?? complete[0] ?? enabled[0];
}

/** After a change of plan, the app's shells still export the old plan's address. */
function isStale(url: string, base: Provider | undefined, entries: Provider[]): boolean {
  if (PLATFORM_ORIGIN.test(url)) return true;
  const origin = originOf(url);
  if (!base?.baseUrl || origin === undefined || origin === originOf(base.baseUrl)) return false;
  return entries.some((entry) => originOf(entry.baseUrl) === origin);
}

function originOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

/** The provider that offers a model, named `model` or `provider/model`. */
function ownerOf(name: string | undefined, entries: ProviderEntry[]): [ProviderEntry, string] | undefined {
  if (name === undefined) return undefined;
  const offering = entries.find(({ models }) => models.some(({ id }) => id === name));
  if (offering) return [offering, name];
  const named = entries.find(({ id }) => name.startsWith(`${id}/`));
  return named && [named, name.slice(named.id.length + 1)];
}

function combine(
  env: Env,
  base: Provider | undefined,
  [model, url, key]: Choice["credentials"],
): Provider | undefined {
  if (!base && !model.value && !url.value) return undefined;
  const sameService = url.origin === ENVIRONMENT && url.value !== base?.baseUrl ? undefined : base;
  const provider: Provider = {
    id: sameService?.id ?? ENVIRONMENT,
    name: sameService?.name ?? "Environment",
    // The three variables have always meant Anthropic's format.
    kind: sameService?.kind ?? "anthropic",
    baseUrl:
      base || url.value ? url.value : (variable(env, "ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com"),
    apiKey: key.value,
    models: base?.models ?? [],
    origin: base && url.origin !== ENVIRONMENT && key.origin !== ENVIRONMENT ? base.origin : ENVIRONMENT,
  };
  return model.value || !base ? withDefaultModel(provider, model.value || FALLBACK_MODEL) : provider;
}

function explain(provider: Provider | undefined, files: UserFiles): string {
  const fix =
    "Add a provider with an API key in the ZCode app's model settings, " +
    "or set ZCODE_MODEL, ZCODE_BASE_URL and ANTHROPIC_API_KEY.";
  if (provider && needsCaptcha(provider)) {
    return `The only provider is a Start Plan, which needs a captcha that only the desktop app can show. ${fix}`;
  }
  if (provider?.apiKey) {
    return `The provider from ${provider.origin} has no http or https address. Correct it, or set ZCODE_BASE_URL.`;
  }
  if (files.problems.length > 0) return `No model provider could be read. ${files.problems.join(" ")}`;
  if (files.signedIn) return `ZCode has only a desktop login, which a bridge cannot use. ${fix}`;
  if (provider) return `The provider from ${provider.origin} has no API key. ${fix}`;
  return `No model provider is configured in ${files.registry ? files.personalFile.path : files.appPath}. ${fix}`;
}
