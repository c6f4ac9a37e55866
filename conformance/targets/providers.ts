// Gives the ZCode in a sandbox a provider: the scripted model, or a copy of the user's own settings.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Json } from "../transcript/transcript.ts";
import type { Prepared } from "./target.ts";

type Setting = Pick<Prepared, "env" | "secrets">;

/** Shaped like a Z.AI key, which no `sk-` pattern finds. A script may quote it to tempt a leak. */
export const PLANTED_KEY = "5f1d0c9e7b3a48e2a6c4d8f0b2e19a73.PlantedKey000001";

const CLI_CONFIG = ".zcode/cli/config.json";
const APP_CONFIG = ".zcode/v2/config.json";
const PERSONAL_PROVIDERS = ".zcode/v2/provider_config.json";
/** Names that no built-in rule knows, so that every build gives them its defaults. */
const MODELS = ["scripted-1", "scripted-2"] as const;
const USERS_VARIABLES =
  /^(ZCODE_(MODEL|BASE_URL|ENDPOINT_ORIGIN)|ANTHROPIC_(API_KEY|BASE_URL)|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export function writeText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o600 });
}

function registryVariables(home: string, builtin: string): Record<string, string> {
  const copy = join(home, "zcode-builtin.json");
  copyFileSync(builtin, copy);
  return {
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: copy,
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: join(home, PERSONAL_PROVIDERS),
  };
}

function personalProviders(baseUrl: string): Json {
  const providerId = "scripted";
  const config = {
    group: "standard-personal",
    access: { type: "api-key", apiKey: PLANTED_KEY },
    api: { type: "anthropic-messages", baseUrl },
    personalModelIds: MODELS,
  };
  const withImages = { properties: { inputFormat: { supportsImage: true } } };
  return {
    schemaVersion: 1,
    config: {
      providerConfigRules: {
        providerRules: [{ providerId, providerName: "Scripted", enabled: true, config }],
      },
      modelConfigRules: {
        providerModelRules: MODELS.map((modelId) => ({ providerId, modelId, config: withImages })),
        manualProviderModelRules: [],
      },
      defaultModelSelection: { providerId, modelId: MODELS[0], options: { reasoningLevel: "disabled" } },
    },
  };
}

/** @param builtin The install's table of providers, if it is of the registry era. */
export function useScriptedProvider(home: string, url: string, builtin: string | undefined): Setting {
  const env: Record<string, string> = {
    ZCODE_DATA_BASE_DIR: home,
    // ZCode's calls to its own platform get the model's 404.
    ZCODE_ENDPOINT_ORIGIN: url,
    ZCODE_MODEL_RETRY_MAX_RETRIES: "0",
    ZCODE_MODEL_TELEMETRY_ENABLED: "false",
  };
  if (builtin) {
    writeText(join(home, PERSONAL_PROVIDERS), JSON.stringify(personalProviders(url)));
    return { env: { ...env, ...registryVariables(home, builtin) }, secrets: [PLANTED_KEY] };
  }
  // The variables always mean the provider `anthropic`, so under that name the files agree with them.
  const models = Object.fromEntries(MODELS.map((model) => [model, {}]));
  const options = { baseURL: url, apiKey: PLANTED_KEY };
  const provider = { anthropic: { enabled: true, kind: "anthropic", options, models } };
  writeText(join(home, CLI_CONFIG), JSON.stringify({ provider, model: { main: `anthropic/${MODELS[0]}` } }));
  writeText(join(home, APP_CONFIG), JSON.stringify({ provider }));
  const variables = { ZCODE_MODEL: MODELS[0], ZCODE_BASE_URL: url, ANTHROPIC_API_KEY: PLANTED_KEY };
  return { env: { ...env, ...variables }, secrets: [PLANTED_KEY] };
}

/** Copies providers and nothing else, so that the user's hooks and MCP servers stay out and their files stay shut. */
export function useOwnProvider(home: string, builtin: string | undefined): Setting {
  const { ZCODE_DATA_BASE_DIR, ZCODE_PERSONAL_PROVIDER_CONFIG_FILE, ANTHROPIC_API_KEY } = process.env;
  const originals = {
    [CLI_CONFIG]: join(homedir(), CLI_CONFIG),
    [APP_CONFIG]: join(homedir(), APP_CONFIG),
    [PERSONAL_PROVIDERS]:
      ZCODE_PERSONAL_PROVIDER_CONFIG_FILE || join(ZCODE_DATA_BASE_DIR || homedir(), PERSONAL_PROVIDERS),
  };
  const secrets = [ANTHROPIC_API_KEY];
  const noteKeys = (name: string, value: unknown): unknown => {
    if (/api[-_]?key$|authorization|token$/i.test(name) && typeof value === "string") secrets.push(value);
    return value;
  };
  for (const [name, original] of Object.entries(originals).filter(([, path]) => existsSync(path))) {
    try {
      const { provider, model, schemaVersion, config } = JSON.parse(
        new TextDecoder().decode(readFileSync(original)),
      );
      writeText(join(home, name), JSON.stringify({ provider, model, schemaVersion, config }, noteKeys));
    } catch {
      // The parser's own message may quote a key.
      throw new Error(`--live cannot read ${original} as JSON. Repair it, or run without --live.`);
    }
  }
  const variables = Object.entries(process.env).filter(([name]) => USERS_VARIABLES.test(name));
  return {
    env: {
      ...Object.fromEntries(variables),
      ...(builtin && registryVariables(home, builtin)),
    } as Setting["env"],
    // A short stand-in such as "none" is no secret, and would be found in any text.
    secrets: secrets.filter((secret): secret is string => (secret ?? "").length >= 8),
  };
}
