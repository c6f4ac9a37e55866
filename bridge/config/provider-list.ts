// The providers of every file as one list, and the names that a user may call them by.
import { claimId, isUsable, type ProviderEntry, splitModelName, withDefaults } from "./provider.ts";
import type { UserFiles } from "./user-files.ts";

export interface Listed extends ProviderEntry {
  /** It is from the key store, or from a provider registry that this build reads. */
  isCurrent: boolean;
  /** The entries that it stands for: the one that it was made from, and that one's copies in other files. */
  entries: ProviderEntry[];
}

/** Each provider once and with an id of its own, the preferred one first. */
export function listProviders({ stored, personal, app, cli, registry }: UserFiles): Listed[] {
  const [registered, unread] = registry ? [personal, []] : [[], personal];
  const listed = new Map<ProviderEntry, Listed>();
  const byIdentity = new Map<string, Listed>();
  const taken = new Set<string>();
  // ZCode knows the registry's providers by their ids, so those are kept.
  for (const source of [registered, stored, app, cli, unread]) {
    const isCurrent = source === registered || source === stored;
    for (const entry of source) {
      const address = entry.baseUrl.replace(/\/+$/, "");
      const [sameKey, sameId] = [`${address} key ${entry.apiKey}`, `${address} id ${entry.id}`];
      // The app leaves its old file behind, with the same providers and perhaps older keys.
      const twin = byIdentity.get(sameKey) ?? (isCurrent ? undefined : byIdentity.get(sameId));
      const isCopy = twin !== undefined && twin.origin !== entry.origin && isUsable(entry);
      const own = isCopy ? twin : { ...entry, id: claimId(entry.id, taken), isCurrent, entries: [] };
      own.entries.push(entry);
      // `setup` saves only a key and its address, so the rest comes from the same provider in ZCode's files.
      if (isCopy && stored.includes(own.entries[0] ?? entry)) addSettings(own, entry);
      listed.set(entry, own);
      if (!isCopy && isUsable(entry)) byIdentity.set(sameKey, own).set(sameId, own);
    }
  }
  const ranked = [...stored, ...registered, ...app, ...cli, ...unread];
  return [...new Set(ranked.flatMap((entry) => listed.get(entry) ?? []))];
}

function addSettings(own: Listed, { kind, headers, options, models }: ProviderEntry): void {
  if (kind !== own.kind) return;
  own.headers ??= headers;
  own.options ??= options;
  own.models = own.models.map((model) =>
    withDefaults(
      model,
      models.find(({ id }) => id === model.id),
    ),
  );
}

/** An id that ZCode's registry takes for a user's provider. `builtin:` and `account:` are its own. */
export function plainId(id: string): string {
  return id.replace(/^(builtin|account):/, "").replace(/[:/\s]/g, "-");
}

/** The provider with this id, or else those that go by it in some file. */
export function providersNamed(name: string, providers: Listed[]): Listed[] {
  const exact = providers.filter(({ id }) => id === name);
  if (exact.length > 0) return exact;
  return providers.filter((provider) =>
    [provider, ...provider.entries]
      .flatMap(({ id, name }) => [id, plainId(id), name])
      .some((each) => each.toLowerCase() === name.toLowerCase()),
  );
}

/** The providers that `model` or `provider/model` can mean, each with the model's id. The surest reading wins. */
export function ownersOf(name: string, providers: Listed[]): [Listed, string][] {
  const listing = (matches: (id: string) => boolean): [Listed, string][] =>
    providers
      .filter(({ entries }) => entries.some(({ models }) => models.some(({ id }) => matches(id))))
      .map((provider) => [provider, name]);
  const { providerId, modelId } = splitModelName(name);
  const named = providerId === undefined ? [] : providersNamed(providerId, providers);
  const readings: [Listed, string][][] = [
    listing((id) => id === name),
    named.map((provider) => [provider, modelId]),
    listing((id) => id.toLowerCase() === modelId.toLowerCase()),
  ];
  return readings.find((owners) => owners.length > 0) ?? [];
}
