// Adds a provider to the key store.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";
import type { Host } from "../config/host.ts";
import { list, object } from "../config/json-file.ts";
import { FORMAT_VERSION, keyStorePath, readKeyStore } from "../config/key-store.ts";
import { claimId, isSameAddress } from "../config/provider.ts";
import { writeAtomically } from "../wire/atomic-write.ts";
import type { NewProvider } from "./presets.ts";

/** Waits for longer than the lock of a killed process takes to go stale. */
const LOCK_OPTIONS = { realpath: false, stale: 5000, retries: { retries: 100, factor: 1, minTimeout: 100 } };

/** Makes a provider the first in the store. Resolves to a sentence that says what was done. */
export async function storeProvider(host: Host, provider: NewProvider): Promise<string> {
  const path = keyStorePath(host);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const release = await lockfile.lock(path, LOCK_OPTIONS);
    try {
      return addProvider(host, provider);
    } finally {
      await release();
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new Error(`${path} cannot be written (${code}). Check its folder.`) : error;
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
  writeAtomically(
    path,
    `${JSON.stringify({ ...json, formatVersion: FORMAT_VERSION, providers }, null, 2)}\n`,
    0o600,
  );
  return `${replaced ? "Replaced" : "Stored"} the key for ${name} in ${path}, under the id ${id}`;
}

/** A second provider on one host gets a number in its id, and its API in its name. */
function withFreeId(provider: NewProvider, taken: Set<string>): NewProvider {
  const id = claimId(provider.id, taken);
  if (id === provider.id) return provider;
  return { ...provider, id, name: `${provider.baseUrl.replace(/^https?:\/\//, "")} (${provider.kind})` };
}
