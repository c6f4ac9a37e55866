// Which provider a launch uses. A key and its address come from one source: one file, or the environment.
import { PROVIDERS } from "../messages/providers.ts";
import { unmatchedAppChoice } from "./app-selection.ts";
import { FALLBACK_MODEL } from "./config-format.ts";
import { type Env, variable } from "./host.ts";
import { isSameOrigin, issuerOf } from "./key-owner.ts";
import { type GivenKey, PLATFORM_ORIGIN, readGivenKey } from "./key-variables.ts";
import {
  isComplete,
  isSameAddress,
  isUsable,
  type Model,
  needsCaptcha,
  type Provider,
  withDefaultModel,
} from "./provider.ts";
import { type Listed, listProviders, ownersOf, providersNamed } from "./provider-list.ts";
import { savedEntries, type UserFiles } from "./user-files.ts";

export const ENVIRONMENT = "environment";
const MAX_CHOICES_SHOWN = 20;

/** Why a variable was not used, and the fix. */
const WARNINGS = {
  stale: PROVIDERS.stale,
  unpaired: PROVIDERS.unpaired,
  pinned: PROVIDERS.pinned,
  foreign: PROVIDERS.foreign,
};

export interface Credential {
  name: "ZCODE_MODEL" | "ZCODE_BASE_URL" | "ZCODE_API_KEY" | "ANTHROPIC_API_KEY";
  /** Empty if nothing gives one. */
  value: string;
  origin?: string;
  /** The variable's own value, where that was passed over, and why. */
  ignored?: { value: string; reason: keyof typeof WARNINGS };
}

export interface Choice {
  /** The default provider, with the default model first. */
  provider?: Provider;
  /** Its entry in the user's files. Absent if the environment gives an address that no file has. */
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

/** What there is to choose from. */
interface Candidates {
  /** The value of ZCODE_PROVIDER. */
  pin?: string;
  listed: Listed[];
  offered: Listed[];
  usual?: Listed;
}

/** What the variables make of the candidates. */
interface Selection {
  provider?: Provider;
  base?: Listed;
  /** The key from the variables, if it is used. */
  given?: GivenKey;
  /** The value of ZCODE_MODEL, and the providers that it can mean. */
  model?: string;
  owners: [Listed, string][];
  /** A variable says which provider is meant. */
  isNamed: boolean;
}

export function chooseProvider(env: Env, files: UserFiles): Choice {
  const inVariables = readGivenKey(env, savedEntries(files));
  const candidates = findCandidates(files, variable(env, "ZCODE_PROVIDER"), inVariables);
  const selection = select(candidates, variable(env, "ZCODE_MODEL"), inVariables);
  const { pin, usual, offered } = candidates;
  const { provider, base, given } = selection;
  const credentials = credentialsOf(env, files, selection);
  const warnings = [...files.problems, ...credentials.flatMap(warningOf)];
  const choice = { usual, offered, isPinned: pin !== undefined, credentials, warnings };

  const badPin = pinProblem(candidates, selection);
  if (badPin) return { ...choice, offered: [], problem: badPin };
  const doubt = billingDoubt(files, candidates, selection);
  if (doubt) return { ...choice, problem: doubt };
  if (!provider || !isComplete(provider) || (files.registry && needsCaptcha(provider))) {
    const mayWork = !given && mayZCodeKnowMore(files, candidates);
    return { ...choice, problem: mayWork ? undefined : explain(provider, files) };
  }
  // Older builds do not all ask for the captcha, so there ZCode gets to try.
  if (needsCaptcha(provider)) warnings.push(explain(provider, files));
  const passedOver = passedOverSelection(files, candidates, selection);
  if (passedOver) warnings.push(PROVIDERS.onlyOne(passedOver, provider.name));
  return { ...choice, provider, base, offered: base && given ? [...new Set([...offered, base])] : offered };
}

function findCandidates(files: UserFiles, pin: string | undefined, given: GivenKey | undefined): Candidates {
  const listed = listProviders(files);
  // A provider without a key can be used once the environment gives one.
  const usableWithKey = listed.filter((each) => isUsable({ ...each, apiKey: given?.apiKey ?? each.apiKey }));
  if (pin !== undefined) {
    const offered = providersNamed(pin, usableWithKey);
    return { pin, listed, offered, usual: offered[0] };
  }
  // The old config.json files give the default only where no newer file has a key.
  const current = listed.filter(hasCurrentKey);
  // A key with no address is for the provider that the user has selected, also if that has no key saved.
  const first = usableWithKey.find((each) => isUsable(each) || each.isSelected);
  const keyless = first && !isUsable(first) && !given?.baseUrl ? first : undefined;
  const usual = keyless ?? bestEntry(current.length > 0 ? current : listed, usableWithKey);
  return { listed, offered: listed.filter(isUsable), usual };
}

function hasCurrentKey({ isCurrent, enabled, apiKey }: Listed): boolean {
  return isCurrent && enabled && apiKey !== "";
}

/** The provider is the one that the key names, else the one that the model names, else the usual one. */
function select(candidates: Candidates, model: string | undefined, key: GivenKey | undefined): Selection {
  const { pin, listed, offered, usual } = candidates;
  const isPinned = pin !== undefined;
  const keyed = key && entryFor(key, isPinned ? offered : listed);
  // A pin rules out any other address, and with it the key for that address.
  const given = isPinned && usual && key?.baseUrl && !keyed ? undefined : key;
  const owners = model === undefined ? [] : ownersOf(model, keyed ? [keyed] : offered);
  const [entry, modelId] = (owners.length === 1 && owners[0]) || [keyed ?? usual, model];
  const base = given?.baseUrl ? keyed : entry;
  const models = entry?.models ?? [{ id: modelId ?? FALLBACK_MODEL }];
  const described = base ? withKey(base, given) : fromVariables(given, models);
  const provider = described && modelId ? withDefaultModel(described, modelId) : described;
  const isNamed = isPinned || owners.length === 1 || keyed !== undefined || given?.baseUrl !== undefined;
  return { provider, base, given, model, owners, isNamed };
}

function pinProblem({ pin, listed, offered }: Candidates, { given }: Selection): string | undefined {
  if (pin === undefined || offered.length === 1 || (pin === ENVIRONMENT && given?.baseUrl)) return undefined;
  return unclearProvider(pin, offered, listed.filter(isUsable));
}

/** Why the selection would be a guess at whose key is billed. */
function billingDoubt(files: UserFiles, candidates: Candidates, selection: Selection): string | undefined {
  const { pin, listed, offered } = candidates;
  const { base, given, model, owners, isNamed } = selection;
  if (!isNamed && model !== undefined && offered.length > 1) return unclearModel(model, owners, offered);
  if (pin === undefined && given && offered.length > 0 && isOldPlanUrl(given, listed))
    return PROVIDERS.unclearUrl();
  if (isNamed || !base || !isUsable(base)) return undefined;
  const unread = unreadBefore(base, files, offered);
  if (unread) return PROVIDERS.untilRead(unread);
  const passedOver = offered.length > 1 ? passedOverSelection(files, candidates, selection) : undefined;
  const ids = some(offered.map(({ id }) => id));
  return passedOver && PROVIDERS.chooseAnother(passedOver, ids);
}

/** Says that the selected provider cannot be used, unless the user has chosen `base` in another way. */
function passedOverSelection(
  { stored, appSettings }: UserFiles,
  { listed, offered }: Candidates,
  { base, isNamed }: Selection,
): string | undefined {
  const isChosen = base?.entries.some((entry) => entry.isSelected || stored.includes(entry));
  if (isNamed || isChosen || !base || !isUsable(base)) return undefined;
  const skipped = listed.slice(0, listed.indexOf(base)).find((each) => each.isSelected && !isUsable(each));
  const usable = offered.flatMap(({ entries }) => entries);
  const name = unmatchedAppChoice(usable, appSettings.json) ?? skipped?.id;
  return name && PROVIDERS.selectedUnusable(name);
}

/** ZCode may know more than these files show: a newer template, or the key of the CLI's own login. */
function mayZCodeKnowMore(files: UserFiles, { listed }: Candidates): boolean {
  return files.registry ? listed.some(hasCurrentKey) : files.cliHasModel;
}

function bestEntry(entries: Listed[], usableWithKey: Listed[]): Listed | undefined {
  const enabled = entries.filter((entry) => entry.enabled);
  const lacksOnlyKey = (entry: Listed): boolean => usableWithKey.includes(entry);
  return enabled.find(isUsable) ?? enabled.find(lacksOnlyKey) ?? enabled.find(isComplete) ?? enabled[0];
}

/** The saved provider that has the given key, or else the given address. */
function entryFor({ apiKey, baseUrl }: GivenKey, listed: Listed[]): Listed | undefined {
  const there = listed.filter((each) => !baseUrl || isSameAddress(each.baseUrl, baseUrl));
  const withThatKey = there.find(({ entries }) => entries.some((each) => each.apiKey === apiKey));
  return withThatKey ?? (baseUrl ? (there.find(isUsable) ?? there[0]) : undefined);
}

/** Whether the URL's host has only switched-off providers, with another key. A shell may have kept that URL. */
function isOldPlanUrl({ apiKey, baseUrl = "" }: GivenKey, listed: Listed[]): boolean {
  const there = listed.filter((each) => each.apiKey && isSameOrigin(each.baseUrl, baseUrl));
  return there.length > 0 && there.every((each) => !each.enabled && each.apiKey !== apiKey);
}

function withKey(saved: Listed, given: GivenKey | undefined): Provider {
  if (!given || given.apiKey === saved.apiKey) return saved;
  return { ...saved, apiKey: given.apiKey, keyOrigin: ENVIRONMENT };
}

/** It takes only the models from a saved provider, since headers can hold that provider's secrets. */
function fromVariables(given: GivenKey | undefined, models: Model[]): Provider | undefined {
  if (!given?.baseUrl) return undefined;
  const { apiKey, baseUrl } = given;
  // The variables have always meant Anthropic's format.
  return {
    id: ENVIRONMENT,
    name: "Environment",
    kind: "anthropic",
    baseUrl,
    apiKey,
    models,
    origin: ENVIRONMENT,
  };
}

/** The problem of an unreadable file that may name another default than `base`. */
function unreadBefore(
  base: Listed,
  { ranked, appSettings }: UserFiles,
  offered: Listed[],
): string | undefined {
  const rank = ranked.findIndex(({ path }) => base.entries.some(({ origin }) => origin === path));
  // The app's settings only choose among providers.
  return ranked.slice(0, rank).find((file) => file.problem && (file !== appSettings || offered.length > 1))
    ?.problem;
}

function credentialsOf(
  env: Env,
  files: UserFiles,
  { provider, base, given }: Selection,
): Choice["credentials"] {
  const credential = (name: Credential["name"], value = "", isGiven: unknown): Credential => ({
    name,
    value,
    origin: isGiven ? ENVIRONMENT : value ? (base ?? provider)?.origin : undefined,
  });
  const unlessUsed = (used: Credential, reason: keyof typeof WARNINGS): Credential => {
    const value = variable(env, used.name);
    return !value || isSameAddress(value, used.value) ? used : { ...used, ignored: { value, reason } };
  };
  const [ownModel, ownUrl = ""] = [variable(env, "ZCODE_MODEL"), variable(env, "ZCODE_BASE_URL")];
  // After a change of plan, the app's shells still export the old plan's address.
  const isStale =
    PLATFORM_ORIGIN.test(ownUrl) ||
    (!isSameOrigin(ownUrl, provider?.baseUrl ?? "") &&
      savedEntries(files).some(({ baseUrl }) => isSameOrigin(baseUrl, ownUrl)));
  const refusal = base && variable(env, "ZCODE_PROVIDER") ? "pinned" : "unpaired";
  const keyName = variable(env, "ZCODE_API_KEY") ? "ZCODE_API_KEY" : "ANTHROPIC_API_KEY";
  return [
    credential("ZCODE_MODEL", provider?.models[0]?.id ?? ownModel, ownModel),
    unlessUsed(credential("ZCODE_BASE_URL", provider?.baseUrl, given?.baseUrl), isStale ? "stale" : refusal),
    unlessUsed(
      credential(keyName, provider?.apiKey ?? given?.apiKey, given),
      keyName === "ZCODE_API_KEY" ? "pinned" : "foreign",
    ),
  ];
}

function warningOf({ name, ignored }: Credential): string[] {
  // Claude Code passes its own key to every server that it starts, which needs no warning.
  if (!ignored || name === "ZCODE_API_KEY" || issuerOf(ignored.value) === "Anthropic") return [];
  return [WARNINGS[ignored.reason]()];
}

function unclearProvider(pin: string, matches: Listed[], usable: Listed[]): string {
  const cause = matches.length > 1 ? PROVIDERS.namesSeveral() : PROVIDERS.namesNone();
  const ids = (matches.length > 1 ? matches : usable).map(({ id }) => id);
  const fix = ids.length > 0 ? PROVIDERS.setToOneOf(some(ids)) : PROVIDERS.addOne();
  return PROVIDERS.unclearProvider(pin, cause, fix);
}

function unclearModel(model: string, owners: [Listed, string][], offered: Listed[]): string {
  const names =
    owners.length > 0
      ? owners.map(([{ id }, modelId]) => `${id}/${modelId}`)
      : offered.flatMap(({ id, models }) => models.map((each) => `${id}/${each.id}`));
  const cause = owners.length > 0 ? PROVIDERS.offeredBySeveral() : PROVIDERS.listedByNone();
  return PROVIDERS.unclearModel(model, cause, some(names));
}

function some(names: string[]): string {
  const rest = names.length - MAX_CHOICES_SHOWN;
  return names.slice(0, MAX_CHOICES_SHOWN).join(", ") + (rest > 0 ? PROVIDERS.more(rest) : "");
}

function explain(provider: Provider | undefined, files: UserFiles): string {
  const fix = PROVIDERS.addKey();
  if (provider && needsCaptcha(provider)) {
    return PROVIDERS.startPlan(fix);
  }
  if (provider?.apiKey) {
    return PROVIDERS.noAddress(provider.origin);
  }
  if (files.problems.length > 0) return PROVIDERS.unreadable(files.problems.join(" "));
  if (files.signedIn) return PROVIDERS.onlyLogin(fix);
  if (provider) return PROVIDERS.noKey(provider.origin, fix);
  return PROVIDERS.none(files.registry ? files.personalFile.path : files.appPath, fix);
}
