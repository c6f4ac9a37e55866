// The providers that `zcode-agent-help setup` saves: the one file of providers that is ours to write.
import { FILES } from "../messages/files.ts";
import { type Host, pathsOf } from "./host.ts";
import { at, count, type JsonFile, list, readJsonFile, text } from "./json-file.ts";
import { isComplete, KINDS, type ProviderEntry } from "./provider.ts";

export const FORMAT_VERSION = 1;

export interface KeyStore extends JsonFile {
  /** The one saved last comes first. */
  entries: ProviderEntry[];
}

export function keyStorePath(host: Host): string {
  return pathsOf(host).join(host.home, ".zcode-bridge", "providers.json");
}

export function readKeyStore(host: Host): KeyStore {
  const file = readJsonFile(host, keyStorePath(host));
  const { formatVersion, providers } = file.json;
  const unusable = (problem: string): KeyStore => ({ ...file, entries: [], problem });
  if (Object.keys(file.json).length === 0) return { ...file, entries: [] };
  if ((count(formatVersion) ?? 0) > FORMAT_VERSION) {
    return unusable(FILES.newerStore(file.path, formatVersion));
  }
  if (formatVersion !== FORMAT_VERSION || !Array.isArray(providers)) {
    return unusable(FILES.notStore(file.path, FORMAT_VERSION));
  }
  const entries = providers.map((provider) => readEntry(provider, file.path));
  const broken = entries.indexOf(undefined);
  if (broken < 0) return { ...file, entries: entries.flatMap((entry) => entry ?? []) };
  return unusable(FILES.brokenEntry(file.path, KINDS, broken + 1));
}

function readEntry(provider: unknown, origin: string): ProviderEntry | undefined {
  const id = text(at(provider, "id"));
  const kind = KINDS.find((each) => each === at(provider, "kind"));
  if (!id || !kind) return undefined;
  const entry: ProviderEntry = {
    id,
    name: text(at(provider, "name")) ?? id,
    kind,
    baseUrl: text(at(provider, "baseUrl")) ?? "",
    apiKey: text(at(provider, "apiKey")) ?? "",
    models: list(at(provider, "models")).map((model) => ({
      id: text(at(model, "id")) ?? "",
      contextWindow: count(at(model, "contextWindow")),
      maxOutputTokens: count(at(model, "maxOutputTokens")),
      supportsImages: at(model, "supportsImages") === true || undefined,
    })),
    codingPlan: at(provider, "codingPlan") === true || undefined,
    origin,
    enabled: true,
  };
  return isComplete(entry) && entry.models.every((model) => model.id) ? entry : undefined;
}
