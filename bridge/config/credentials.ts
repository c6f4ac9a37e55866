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
  /** The variable's value, where that was passed over as stale. */
  stale?: string;
}

export interface Choice {
  provider?: Provider;
  /** The entry in the user's files that the variables were laid over. */
  base?: ProviderEntry;
  credentials: Credential[];
  warnings: string[];
  problem?: string;
}

export function chooseProvider(env: Env, files: UserFiles, registry: boolean): Choice {
  const warnings: string[] = [];
  let model = variable(env, "ZCODE_MODEL");
  let url = variable(env, "ZCODE_BASE_URL");
  let key = variable(env, "ANTHROPIC_API_KEY");
  const personal = registry ? files.personal.filter((entry) => entry.enabled && entry.apiKey !== "") : [];
  const entries = personal.length > 0 ? personal : [...files.app, ...files.cli];
  let base = bestEntry(entries);

  const stale = url !== undefined && isStale(url, base, entries) ? url : undefined;
  if (stale) {
    url = undefined;
    warnings.push(
      `ZCODE_BASE_URL=${originOf(stale)} is stale: it is not the enabled provider's address, so it was ` +
        "passed over. Unset it, or enable that provider in ZCode.",
    );
  }
  if (personal.length > 0 && url !== undefined && key !== undefined) {
    base = { ...(base as ProviderEntry), kind: "anthropic" };
  } else if (personal.length > 0) {
    // ANTHROPIC_API_KEY alone is most likely meant for another program, and must not go to this provider.
    if (url !== undefined && url !== base?.baseUrl) {
      warnings.push(
        `ZCODE_BASE_URL was passed over, since ${base?.origin} has a provider. ` +
          "Set ANTHROPIC_API_KEY as well to use it.",
      );
    }
    [url, key] = [undefined, undefined];
    if (model !== undefined) [base, model] = ownerOf(model, personal) ?? [base, model];
  }

  const credential = (name: Credential["name"], own: string | undefined, saved = ""): Credential => ({
    name,
    value: own ?? saved,
    origin: own !== undefined ? ENVIRONMENT : saved === "" ? undefined : base?.origin,
  });
  const credentials = [
    credential("ZCODE_MODEL", model, base?.models[0]?.id),
    { ...credential("ZCODE_BASE_URL", url, base?.baseUrl), stale },
    credential("ANTHROPIC_API_KEY", key, base?.apiKey),
  ];
  const provider = combine(env, base, model, url, key);
  const blocked = provider !== undefined && registry && needsCaptcha(provider);
  if (provider && isComplete(provider) && !blocked) return { provider, base, credentials, warnings };
  // ZCode may know more than these files show: a newer template, or a key of the CLI's own login.
  const unsure = url === undefined && (registry ? personal.length > 0 : files.cliHasModel);
  return { credentials, warnings, problem: unsure ? undefined : explain(provider, files, registry) };
}

function bestEntry(entries: ProviderEntry[]): ProviderEntry | undefined {
  const enabled = entries.filter((entry) => entry.enabled);
  const complete = enabled.filter(isComplete);
  return complete.find((entry) => !needsCaptcha(entry)) ?? complete[0] ?? enabled[0];
}

/** After a change of plan, the app's shells still export the old plan's address. */
function isStale(url: string, base: Provider | undefined, entries: Provider[]): boolean {
  const origin = originOf(url);
  if (PLATFORM_ORIGIN.test(url)) return true;
  if (!base?.baseUrl || origin === undefined || origin === originOf(base.baseUrl)) return false;
  return entries.some((entry) => originOf(entry.baseUrl) === origin);
}

function originOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

/** The provider that offers a model, named `model` or `provider/model`. */
function ownerOf(name: string, entries: ProviderEntry[]): [ProviderEntry, string] | undefined {
  const offering = entries.find(({ models }) => models.some(({ id }) => id === name));
  if (offering) return [offering, name];
  const named = entries.find(({ id }) => name.startsWith(`${id}/`));
  return named && [named, name.slice(named.id.length + 1)];
}

function combine(
  env: Env,
  base?: Provider,
  model?: string,
  url?: string,
  key?: string,
): Provider | undefined {
  if (!base && model === undefined && url === undefined) return undefined;
  const provider: Provider = {
    id: url === undefined && base ? base.id : ENVIRONMENT,
    name: url === undefined && base ? base.name : "Environment",
    kind: base?.kind ?? "anthropic",
    baseUrl: url ?? base?.baseUrl ?? variable(env, "ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com",
    apiKey: key ?? base?.apiKey ?? "",
    models: base?.models ?? (model === undefined ? [{ id: FALLBACK_MODEL }] : []),
    origin: url === undefined && key === undefined && base ? base.origin : ENVIRONMENT,
  };
  return model === undefined ? provider : withDefaultModel(provider, model);
}

function explain(provider: Provider | undefined, files: UserFiles, registry: boolean): string {
  const fix =
    "Add a provider with an API key in the ZCode app's model settings, " +
    "or set ZCODE_MODEL, ZCODE_BASE_URL and ANTHROPIC_API_KEY.";
  if (provider && needsCaptcha(provider)) {
    return `The only provider is a Start Plan, which needs a captcha that only the desktop app can show. ${fix}`;
  }
  if (provider?.apiKey) {
    return `The address of the provider from ${provider.origin} is not a URL. Correct it, or set ZCODE_BASE_URL.`;
  }
  if (files.problems.length > 0) return `No model provider could be read. ${files.problems.join(" ")}`;
  if (files.signedIn) return `ZCode has only a desktop login, which a bridge cannot use. ${fix}`;
  if (provider) return `The provider from ${provider.origin} has no API key. ${fix}`;
  return `No model provider is configured in ${registry ? files.personalFile.path : files.appPath}. ${fix}`;
}
