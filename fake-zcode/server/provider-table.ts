// The built-in provider table of the registry era.
import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod";
import { digest } from "./digest.ts";
import type { Host } from "./host.ts";
import { readSettingsFile } from "./settings-file.ts";

export interface ProviderTable {
  /** What `provider/updateAccountConfig` must be based on. */
  revision: string;
  /** The context window that the table's rules give a model. The last rule that matches wins. */
  contextWindow(modelId: string): number | undefined;
}

const FILE_NAME = "zcode-builtin.json";

/** What the fake reads of a rule for a model in the personal file. */
export const modelConfig = z.lazy(() =>
  z.object({ properties: z.object({ contextWindow: z.number().optional() }).optional() }).optional(),
);

/** ZCode rejects a table with a key or an enum value that it does not know. The fake checks the outer levels. */
const tableFile = z.lazy(() => {
  const unchecked = z.unknown().optional();
  const uncheckedKeys = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, unchecked]));
  const api = z.strictObject({
    type: z.enum(["anthropic-messages", "openai-chat-completions", "openai-responses"]).nullish(),
    ...uncheckedKeys("baseUrl", "headers"),
  });
  const template = z.object({
    config: z.strictObject({ api: api.nullish(), ...uncheckedKeys("logo", "access", "builtinModelIds") }),
  });
  const properties = z.strictObject({
    contextWindow: z.number().optional(),
    ...uncheckedKeys("inputFormat", "outputFormat", "requiresMfjsToolSchema", "supportsToolCall"),
    ...uncheckedKeys("supportsJsonSchemaOutput", "supportsNativeWebSearch", "supportsMidConversationSystem"),
  });
  const modelRule = z.strictObject({
    modelMatch: z.string(),
    config: z.strictObject({ properties: properties.optional(), ...uncheckedKeys("enabled", "optionSpecs") }),
  });
  const providerConfigRules = z.strictObject({
    templateRules: z.array(template).optional(),
    providerRules: unchecked,
  });
  const modelConfigRules = z.strictObject({
    modelRules: z.array(modelRule).optional(),
    ...uncheckedKeys("modelApiRules", "providerSiteRules", "templateModelRules", "builtinProviderModelRules"),
  });
  const config = z.strictObject({ providerConfigRules, modelConfigRules }).partial().optional();
  return z.strictObject({ schemaVersion: z.literal(1).optional(), revision: z.number(), config });
});

export const dataFolderOf = ({ launch, home }: Host): string =>
  join(launch.env.ZCODE_DATA_BASE_DIR?.trim() || home, ".zcode", "v2");

/** The copies that the App has downloaded for its version. */
function refreshedCopies(host: Host): string[] {
  const root = join(dataFolderOf(host), "runtime", "provider");
  return (existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [])
    .filter((file) => file.endsWith(FILE_NAME) && file.split(sep)[1] === host.build.app)
    .map((file) => join(root, file));
}

/** The newest table, or the named one if both files are named. Throws where ZCode would exit at start. */
export function readProviderTable(host: Host): ProviderTable {
  const { env } = host.launch;
  const read = (path: string) => {
    const table = readSettingsFile(host, path, tableFile);
    return table ? [{ path, ...table }] : [];
  };
  const named = env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE;
  const [shipped] = named ? read(named) : [];
  if (!shipped && named && existsSync(named))
    throw new Error(`Invalid ZCode Built-in Provider Config: ${named}`);
  if (!shipped)
    throw new Error(`无法定位 CLI ZCode Built-in Provider Config：${named || `provider/${FILE_NAME}`}`);
  const copies = env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE ? [] : refreshedCopies(host).flatMap(read);
  const { path, revision, config } = copies.reduce((a, b) => (b.revision > a.revision ? b : a), shipped);
  const rules = config?.modelConfigRules?.modelRules ?? [];
  return {
    revision: `zcode-builtin:${revision}:${digest(path)}`,
    contextWindow: (modelId) =>
      rules
        .filter(({ modelMatch }) => new RegExp(`^(?:${modelMatch})$`, "i").test(modelId))
        .flatMap((rule) => rule.config?.properties?.contextWindow ?? [])
        .at(-1),
  };
}
