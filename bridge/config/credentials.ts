// Which provider a launch uses: the environment's variables, laid over the user's files.
import { FALLBACK_MODEL } from "./config-format.ts";
import { type Env, variable } from "./host.ts";
import { isComplete, isUsable, needsCaptcha, type Provider, withDefaultModel } from "./provider.ts";
import { type Listed, listProviders, ownersOf, providersNamed } from "./provider-list.ts";
import type { UserFiles } from "./user-files.ts";

export const ENVIRONMENT = "environment";
/** The app exports this as ZCODE_BASE_URL to its shells. It serves no model. */
const PLATFORM_ORIGIN = /^https:\/\/zcode\.z\.ai\/?$/;
const MAX_CHOICES_SHOWN = 20;

export interface Credential {
  name: "ZCODE_MODEL" | "ZCODE_BASE_URL" | "ANTHROPIC_API_KEY";
  /** Empty if nothing gives one. */
  value: string;
  origin?: string;
  /** The variable's own value, where that was passed over, and why. */
  ignored?: { value: string; reason: keyof typeof URL_WARNINGS };
}

export interface Choice {
  /** The default provider, with the default model first. */
  provider?: Provider;
  /** The entry in the user's files that the variables were laid over. */
  base?: Listed;
  /** The entry that is the default when no variable is set. */
  usual?: Listed;
  /** The entries of the user's files that a session may use. */
  offered: Listed[];
  isPinned: boolean;
  credentials: [model: Credential, url: Credential, key: Credential];
  warnings: string[];
  problem?: string;
}

export function chooseProvider(env: Env, files: UserFiles): Choice {
  const pin = variable(env, "ZCODE_PROVIDER");
  const ownModel = variable(env, "ZCODE_MODEL");
  const ownUrl = variable(env, "ZCODE_BASE_URL");
  const ownKey = variable(env, "ANTHROPIC_API_KEY");
  const listed = listProviders(files);
  const usable = listed.filter(isUsable);
  const isPinned = pin !== undefined;
  const offered = isPinned ? providersNamed(pin, usable) : usable;
  // The old config.json files give the default only where no newer file has a key.
  const current = listed.filter(({ isCurrent, enabled, apiKey }) => isCurrent && enabled && apiKey);
  const usual = isPinned ? offered[0] : bestEntry(current.length > 0 ? current : listed);
  const owners = ownModel === undefined ? [] : ownersOf(ownModel, offered);
  const [base, modelId] = (owners.length === 1 && owners[0]) || [usual, ownModel];

  const neighbours = current.length > 0 ? files.personal : [...files.app, ...files.cli];
  const isUrlStale = ownUrl !== undefined && isStale(ownUrl, base, neighbours);
  // Beside a provider that works as it is, a lone key is most likely meant for another program.
  const needsPair = base !== undefined && (current.length > 0 || base !== usual);
  const isUnpaired = needsPair && (isUrlStale || ownUrl === undefined || ownKey === undefined);
  const keyReason = isPinned && base ? "pinned" : isUnpaired ? "unpaired" : undefined;
  const credential = (
    name: Credential["name"],
    own: string | undefined,
    saved: string | undefined,
    reason?: keyof typeof URL_WARNINGS,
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
    credential("ZCODE_BASE_URL", ownUrl, base?.baseUrl, isUrlStale ? "stale" : keyReason),
    credential("ANTHROPIC_API_KEY", ownKey, base?.apiKey, keyReason),
  ];
  const [, url] = credentials;
  const warnings = [...files.problems, ...(url.ignored ? [URL_WARNINGS[url.ignored.reason]] : [])];
  const choice = { usual, offered, isPinned, credentials, warnings };

  if (isPinned && offered.length !== 1 && !(pin === ENVIRONMENT && url.origin === ENVIRONMENT)) {
    return { ...choice, offered: [], problem: unclearProvider(pin, offered, usable) };
  }
  // A guess here would decide whose key is billed.
  if (ownModel !== undefined && owners.length !== 1 && offered.length > 1 && url.origin !== ENVIRONMENT) {
    return { ...choice, problem: unclearModel(ownModel, owners, offered) };
  }
  const provider = combine(env, base, credentials);
  if (provider && isComplete(provider) && !(files.registry && needsCaptcha(provider))) {
    // Older builds do not all ask for the captcha, so there ZCode gets to try.
    if (needsCaptcha(provider)) warnings.push(explain(provider, files));
    return { ...choice, provider, base };
  }
  // ZCode may know more than these files show: a newer template, or the key of the CLI's own login.
  const unsure = url.origin !== ENVIRONMENT && (files.registry ? current.length > 0 : files.cliHasModel);
  return { ...choice, problem: unsure ? undefined : explain(provider, files) };
}

const URL_WARNINGS = {
  stale:
    "ZCODE_BASE_URL is stale (left over from another provider or plan), so it was passed over. " +
    "Unset it, or switch to that provider in ZCode.",
  unpaired:
    "ZCODE_BASE_URL was passed over, since ZCode has a provider of its own. Set ANTHROPIC_API_KEY too to use it.",
  pinned: "ZCODE_BASE_URL was passed over, since ZCODE_PROVIDER names a saved provider. Unset one of them.",
};

function bestEntry(entries: Listed[]): Listed | undefined {
  const enabled = entries.filter((entry) => entry.enabled);
  return enabled.find(isUsable) ?? enabled.find(isComplete) ?? enabled[0];
}

function unclearProvider(pin: string, matches: Listed[], usable: Listed[]): string {
  const cause = matches.length > 1 ? "names several providers" : "names no provider with an API key";
  const ids = (matches.length > 1 ? matches : usable).map(({ id }) => id);
  const fix = ids.length > 0 ? `Set it to one of: ${some(ids)}.` : "Run `zcode-agent-help setup` to add one.";
  return `ZCODE_PROVIDER=${pin} ${cause}. ${fix}`;
}

function unclearModel(model: string, owners: [Listed, string][], offered: Listed[]): string {
  const names =
    owners.length > 0
      ? owners.map(([{ id }, modelId]) => `${id}/${modelId}`)
      : offered.flatMap(({ id, models }) => models.map((each) => `${id}/${each.id}`));
  const cause = owners.length > 0 ? "is offered by several providers" : "is listed by no provider";
  return `ZCODE_MODEL=${model} ${cause}. Set ZCODE_PROVIDER, or name both as in: ${some(names)}.`;
}

function some(names: string[]): string {
  const rest = names.length - MAX_CHOICES_SHOWN;
  return names.slice(0, MAX_CHOICES_SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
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
    codingPlan: sameService?.codingPlan,
  };
  return model.value || !base ? withDefaultModel(provider, model.value || FALLBACK_MODEL) : provider;
}

function explain(provider: Provider | undefined, files: UserFiles): string {
  const fix =
    "Run `zcode-agent-help setup` to add an API key, or set ZCODE_MODEL, ZCODE_BASE_URL and ANTHROPIC_API_KEY.";
  if (provider && needsCaptcha(provider)) {
    return `The only provider is a Start Plan, which needs a captcha that only the desktop app can show. ${fix}`;
  }
  if (provider?.apiKey) {
    return `The provider from ${provider.origin} has no http or https address. Correct it, or set ZCODE_BASE_URL.`;
  }
  if (files.problems.length > 0) return `No model provider could be read. ${files.problems.join(" ")}`;
  if (files.signedIn)
    return `ZCode has only a desktop login, and no API key. A bridge cannot use the login, but a key of the same plan works. ${fix}`;
  if (provider) return `The provider from ${provider.origin} has no API key. ${fix}`;
  return `No model provider is configured in ${files.registry ? files.personalFile.path : files.appPath}. ${fix}`;
}
