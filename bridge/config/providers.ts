import { type Choice, chooseProvider, ENVIRONMENT } from "./credentials.ts";
import type { Host } from "./host.ts";
import { tryFindInstall } from "./install.ts";
import { isComplete, needsCaptcha, type Provider } from "./provider.ts";
import { readUserFiles } from "./user-files.ts";

export type { Model, Provider, ProviderKind } from "./provider.ts";

/** Every provider that can be called with its key, the preferred one first. ZCode need not be installed. */
export function readProviders(host: Host): Provider[] {
  const files = readUserFiles(host, tryFindInstall(host));
  const { provider, credentials } = chooseProvider(host.env, { ...files, registry: true });
  // Only a whole pair from the environment counts, so that no key goes to another's address.
  const [, url, key] = credentials;
  const providers = provider && url.origin === ENVIRONMENT && key.origin === ENVIRONMENT ? [provider] : [];
  for (const entries of [files.personal, files.app, files.cli]) {
    // The app leaves its old file behind, with the same providers and perhaps older keys.
    const taken = new Set(providers.flatMap(({ id, baseUrl }) => [id, baseUrl]));
    for (const { enabled, ...entry } of entries) {
      const usable = enabled && isComplete(entry) && !needsCaptcha(entry);
      if (usable && !taken.has(entry.id) && !taken.has(entry.baseUrl)) providers.push(entry);
    }
  }
  return providers;
}

/** The model, URL and key that a launch would use, and where each comes from. */
export function readCredentials(host: Host): Pick<Choice, "credentials" | "problem"> {
  return chooseProvider(host.env, readUserFiles(host, tryFindInstall(host)));
}
