// Changes the key store.

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";
import { type Host, isFile } from "../config/host.ts";
import { type JsonObject, list, object } from "../config/json-file.ts";
import { FORMAT_VERSION, keyStorePath, readKeyStore } from "../config/key-store.ts";
import { claimId, isSameAddress } from "../config/provider.ts";
import { SETUP } from "../messages/setup.ts";
import { writeAtomically } from "../wire/atomic-write.ts";
import type { NewProvider } from "./presets.ts";

/** Waits for longer than the lock of a killed process takes to go stale. */
const LOCK_OPTIONS = { realpath: false, stale: 5000, retries: { retries: 100, factor: 1, minTimeout: 100 } };

/** Makes a provider the first in the store. Resolves to a sentence that says what was done. */
export function storeProvider(host: Host, provider: NewProvider): Promise<string> {
  return withLock(host, () => addProvider(host, provider));
}

/** Removes every key that `setup` has stored. False if there was none. An unreadable store stays as it is. */
export async function clearStore(host: Host): Promise<boolean> {
  if (!isFile(host, keyStorePath(host))) return false;
  return withLock(host, () => {
    const { path, json, entries, problem } = readKeyStore(host);
    if (problem) throw new Error(problem);
    if (entries.length > 0) saveProviders(path, json, []);
    return entries.length > 0;
  });
}

async function withLock<T>(host: Host, change: () => T): Promise<T> {
  const path = keyStorePath(host);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const release = await lockfile.lock(path, LOCK_OPTIONS);
    try {
      return change();
    } finally {
      await release();
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new Error(SETUP.unwritable(path, code)) : error;
  }
}

/** A key replaces only the one for the same API at the same address. */
function addProvider(host: Host, provider: NewProvider): string {
  const { path, json, entries, problem } = readKeyStore(host);
  // Writing over a file that could not be read would lose its other keys.
  if (problem) throw new Error(problem);
  const index = entries.findIndex(
    ({ id, kind, baseUrl }) =>
      id.startsWith(provider.id) && kind === provider.kind && isSameAddress(baseUrl, provider.baseUrl),
  );
  const replaced = entries[index];
  const { id, name } = replaced ?? withFreeId(provider, new Set(entries.map((entry) => entry.id)));
  const saved = list(json.providers);
  const providers = [
    { ...object(saved[index]), ...provider, id, name },
    ...saved.filter((_, at) => at !== index),
  ];
  saveProviders(path, json, providers);
  return (replaced ? SETUP.replaced : SETUP.stored)(name, path, id);
}

function saveProviders(path: string, json: JsonObject, providers: unknown[]): void {
  const store = { ...json, formatVersion: FORMAT_VERSION, providers };
  writeAtomically(path, `${JSON.stringify(store, null, 2)}\n`, 0o600);
}

/** A second provider on one host gets a number in its id, and its API in its name. */
function withFreeId(provider: NewProvider, taken: Set<string>): NewProvider {
  const id = claimId(provider.id, taken);
  if (id === provider.id) return provider;
  return { ...provider, id, name: `${provider.baseUrl.replace(/^https?:\/\//, "")} (${provider.kind})` };
}
