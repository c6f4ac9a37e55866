import { chooseProvider, ENVIRONMENT } from "./credentials.ts";
import { type Host, variable } from "./host.ts";
import { findInstall } from "./install.ts";
import { isComplete, needsCaptcha, type Provider } from "./provider.ts";
import { readUserFiles } from "./user-files.ts";

export type { Model, Provider, ProviderKind } from "./provider.ts";

/** Every provider that can be called with its key, the preferred one first. ZCode need not be installed. */
export function readProviders(host: Host): Provider[] {
  const files = readUserFiles(host, builtinFile(host));
  const { provider } = chooseProvider(host.env, files, true);
  // Only a whole pair from the environment counts, so that no key goes to another's address.
  const own = provider?.id === ENVIRONMENT && provider.apiKey === variable(host.env, "ANTHROPIC_API_KEY");
  const providers = own ? [provider] : [];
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

function builtinFile(host: Host): string | undefined {
  try {
    return findInstall(host).builtinFile;
  } catch {
    return undefined;
  }
}
