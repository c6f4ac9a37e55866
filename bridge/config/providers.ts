import { type Choice, chooseProvider, ENVIRONMENT } from "./credentials.ts";
import type { Host } from "./host.ts";
import { tryFindInstall } from "./install.ts";
import type { SavedKey } from "./key-owner.ts";
import { type Network, readNetwork } from "./network.ts";
import type { Model, Provider } from "./provider.ts";
import { describedBy } from "./registry-format.ts";
import { readUserFiles, savedEntries } from "./user-files.ts";

export interface Providers {
  /** Every provider that can be called with its key, the preferred one first. */
  providers: Provider[];
  /** Every key of the user's files and of ZCode's variables, in use or not. */
  keys: SavedKey[];
  /** Adds what ZCode's table of models knows of a name. */
  describe(model: Model): Model;
  network: Network;
  warnings: string[];
}

/** What a program needs to call the user's providers by itself. ZCode need not be installed. */
export function readProviders(host: Host): Providers {
  const files = readUserFiles(host, tryFindInstall(host));
  const choice = chooseProvider(host.env, { ...files, registry: true });
  const { provider, offered, isPinned, problem } = choice;
  const [, , key] = choice.credentials;
  const own = provider && key.origin === ENVIRONMENT ? [provider] : [];
  const saved = offered.filter(({ id }) => id !== own[0]?.id);
  const describe = describedBy(files.builtin);
  const network = readNetwork(host, files.appSettings);
  return {
    providers: [...own, ...saved].map((each) => ({ ...each, models: each.models.map(describe) })),
    keys: [...own, ...savedEntries(files)],
    describe,
    network,
    warnings: [...choice.warnings, ...network.warnings, ...(isPinned && problem ? [problem] : [])],
  };
}

/** The model, URL and key that a launch would use, and where each comes from. */
export function readCredentials(host: Host): Choice & { fileProblems: string[] } {
  const files = readUserFiles(host, tryFindInstall(host));
  return { ...chooseProvider(host.env, files), fileProblems: files.problems };
}
