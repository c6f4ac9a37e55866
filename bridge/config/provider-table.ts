// ZCode's table of providers and models: the one that it shipped, or a later one that the app has cached.
import { type Host, listFolder, pathsOf } from "./host.ts";
import type { Install } from "./install.ts";
import { count, type JsonFile, readJsonFile } from "./json-file.ts";

const MAX_DEPTH = 16;
/** Fields that hold an enum value or an expression. ZCode must know each word in them. */
const WORD_FIELD = /\.(type|mode|group|visibility|accountType|map)$/;
/** Every build reads these fields of a model's rule, also where its own table does not use them. */
const BASIC_RULE = {
  modelMatch: "",
  config: {
    enabled: true,
    properties: {
      contextWindow: 1,
      inputFormat: { supportsImage: true, supportsPdf: true, supportsVideo: true },
    },
    optionSpecs: { reasoningLevel: { values: [""] }, maxOutputTokens: { max: 1 } },
  },
};

/**
 * The newest table that this ZCode can read. Its schema is strict and grows from one app to the next, and it exits
 * on a table that it rejects. All apps cache theirs in `runtime/provider/PLATFORM/VERSION/ENDPOINT`.
 */
export function readProviderTable(host: Host, install: Install, appFolder: string): JsonFile | undefined {
  if (install.builtinFile === undefined) return undefined;
  const shipped = readJsonFile(host, install.builtinFile);
  if (install.isBuiltinNamed) return shipped;
  const { join } = pathsOf(host);
  const inside = (folder: string): string[] => listFolder(host, folder).map((name) => join(folder, name));
  const revision = ({ json }: JsonFile): number => count(json.revision) ?? 0;
  const newer = inside(join(appFolder, "runtime", "provider"))
    .flatMap(inside)
    .flatMap(inside)
    .map((folder) => readJsonFile(host, join(folder, "zcode-builtin.json")))
    .filter((table) => !table.marked && revision(table) > revision(shipped))
    .sort((a, b) => revision(b) - revision(a));
  return newer.find((table) => hasSameSchema(table, shipped)) ?? shipped;
}

/** Whether a table has all sections of the shipped one, and no field, type or word that is new beside it. */
function hasSameSchema({ json: table }: JsonFile, { json: shipped }: JsonFile): boolean {
  const basic = { config: { modelConfigRules: { modelRules: [BASIC_RULE] } } };
  const [used, own] = [featuresOf(table), featuresOf(shipped)];
  const known = new Set([...own, ...featuresOf(basic)]);
  return (
    table.schemaVersion === shipped.schemaVersion &&
    [...used].every((feature) => known.has(feature)) &&
    [...own].every((feature) => feature.includes("[]") || used.has(feature))
  );
}

/** What a schema must allow to accept this value, such as `.config.rules[].enabled boolean`. */
function featuresOf(table: object): Set<string> {
  const features = new Set<string>();
  const visit = (value: unknown, path: string, depth: number): void => {
    features.add(`${path} ${Array.isArray(value) ? "array" : value === null ? "null" : typeof value}`);
    if (typeof value === "string" && WORD_FIELD.test(path)) {
      const withoutLiterals = value.replace(/"[^"]*"|'[^']*'/g, "");
      for (const word of withoutLiterals.match(/[a-z][\w-]*/gi) ?? []) features.add(`${path} = ${word}`);
    }
    if (typeof value !== "object" || value === null || depth === MAX_DEPTH) return;
    for (const [key, item] of Object.entries(value))
      visit(item, Array.isArray(value) ? `${path}[]` : `${path}.${key}`, depth + 1);
  };
  visit(table, "", 0);
  return features;
}
