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

/** What the fake reads of a rule for a model, here and in the personal file. */
export const modelConfig = z.lazy(() =>
  z.object({ properties: z.object({ contextWindow: z.number().optional() }).optional() }).optional(),
);

const tableFile = z.lazy(() => {
  const modelRules = z.array(z.object({ modelMatch: z.string(), config: modelConfig })).optional();
  const config = z.object({ modelConfigRules: z.object({ modelRules }).optional() }).optional();
  return z.object({ revision: z.number(), config });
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
