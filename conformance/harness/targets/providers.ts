// Gives the ZCode in a sandbox a provider: the scripted model, or a copy of the user's own settings.
import { isUtf8 } from "node:buffer";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Script, serveModel, type Visits } from "../../../fake-zcode/index.ts";
import type { Json } from "../../model/transcript.ts";
import type { Scenario } from "../scenario.ts";
import { findBuiltinProviders } from "./find.ts";
import type { Prepared } from "./target.ts";

type Setting = Pick<Prepared, "env" | "secrets">;

/** Shaped like a Z.AI key, which no `sk-` pattern finds. A script may quote it to tempt a leak. */
export const PLANTED_KEY = "5f1d0c9e7b3a48e2a6c4d8f0b2e19a73.PlantedKey000001";

/** A provider with its own address and key. Its model has the same name as one of the first provider's. */
export const SECOND_PROVIDER = {
  id: "second",
  key: "a7c2e4f6b8d0491385b7d9f1a3c5e702.PlantedKey000002",
  model: "scripted-2",
} as const;

const CLI_CONFIG = ".zcode/cli/config.json";
const APP_CONFIG = ".zcode/v2/config.json";
const PERSONAL_PROVIDERS = ".zcode/v2/provider_config.json";
const APP_SETTINGS = ".zcode/v2/setting.json";
const KEY_STORE = ".zcode-bridge/providers.json";
/** Names that no built-in rule knows, so that every build gives them its defaults. */
const MODELS = ["scripted-1", "scripted-2"] as const;
const USERS_VARIABLES =
  /^(ZCODE_(PROVIDER|MODEL|BASE_URL|API_KEY|ENDPOINT_ORIGIN)|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
/** These name ZCode's provider only beside ZCODE_MODEL. Otherwise they are another program's. */
const SHARED_VARIABLES = /^ANTHROPIC_(API_KEY|BASE_URL)$/i;
/** The app's settings that say which provider is selected. */
const SELECTION_SETTING = /^(model)?providerFamily/i;
const SECRET_NAME = /(key|token|secret|authorization|cookie)$/i;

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

interface ScriptedProvider {
  id: string;
  name: string;
  baseUrl: string;
  apiKey: string;
  models: readonly string[];
}

/** The first provider is the default. */
function personalProviders(providers: ScriptedProvider[]): Json {
  const providerRules = providers.map(({ id, name, baseUrl, apiKey, models }) => ({
    providerId: id,
    providerName: name,
    enabled: true,
    config: {
      group: "standard-personal",
      access: { type: "api-key", apiKey },
      api: { type: "anthropic-messages", baseUrl },
      personalModelIds: models,
    },
  }));
  const providerId = providers[0]?.id;
  const withImages = { properties: { inputFormat: { supportsImage: true } } };
  return {
    schemaVersion: 1,
    config: {
      providerConfigRules: { providerRules },
      modelConfigRules: {
        providerModelRules: providers.flatMap(({ id, models }) =>
          models.map((modelId) => ({ providerId: id, modelId, config: withImages })),
        ),
        manualProviderModelRules: [],
      },
      defaultModelSelection: { providerId, modelId: MODELS[0], options: { reasoningLevel: "disabled" } },
    },
  };
}

/** @param builtin The install's table of providers, if it is of the registry era. */
export function useScriptedProvider(
  home: string,
  url: string,
  builtin: string | undefined,
  withSecond = false,
): Setting {
  // Before the registry, the variables always mean the provider `anthropic`, so the files use that name too.
  const first = {
    id: builtin ? "scripted" : "anthropic",
    name: "Scripted",
    baseUrl: url,
    apiKey: PLANTED_KEY,
    models: MODELS,
  };
  const { id, key, model } = SECOND_PROVIDER;
  const second = { id, name: "Second", baseUrl: `${url}/${id}`, apiKey: key, models: [model] };
  const providers: ScriptedProvider[] = withSecond ? [first, second] : [first];
  const secrets = providers.map(({ apiKey }) => apiKey);
  const env: Record<string, string> = {
    ZCODE_DATA_BASE_DIR: home,
    // ZCode's calls to its own platform get the model's 404.
    ZCODE_ENDPOINT_ORIGIN: url,
    ZCODE_MODEL_RETRY_MAX_RETRIES: "0",
    ZCODE_MODEL_TELEMETRY_ENABLED: "false",
  };
  if (builtin) {
    writeText(join(home, PERSONAL_PROVIDERS), JSON.stringify(personalProviders(providers)));
    return { env: { ...env, ...registryVariables(home, builtin) }, secrets };
  }
  const provider = Object.fromEntries(
    providers.map(({ id, baseUrl: baseURL, apiKey, models }) => [
      id,
      {
        enabled: true,
        kind: "anthropic",
        options: { baseURL, apiKey },
        models: Object.fromEntries(models.map((name) => [name, {}])),
      },
    ]),
  );
  writeText(join(home, CLI_CONFIG), JSON.stringify({ provider, model: { main: `anthropic/${MODELS[0]}` } }));
  writeText(join(home, APP_CONFIG), JSON.stringify({ provider }));
  const variables = { ZCODE_MODEL: MODELS[0], ZCODE_BASE_URL: url, ANTHROPIC_API_KEY: PLANTED_KEY };
  return { env: { ...env, ...variables }, secrets };
}

/** Turns ZCode's retries on, if the script has some. */
function retryVariables({ turns }: Script): Record<string, string> {
  const retries = turns.flatMap(({ steps }) => steps.filter((step) => step.type === "retry"));
  if (retries.length === 0) return {};
  return {
    ZCODE_MODEL_RETRY_MAX_RETRIES: String(Math.max(...retries.map(({ attempts = 1 }) => attempts))),
    ZCODE_MODEL_RETRY_BASE_DELAY_MS: String(Math.min(...retries.map(({ delayMs = 1000 }) => delayMs))),
  };
}

/** Serves the scenario's script as a model, and makes that model the provider of this install. */
export async function prepareOnServedModel(
  entry: string,
  { script, watchesModel }: Scenario,
  home: string,
  onClose?: (visits: Visits) => void,
): Promise<Prepared> {
  const model = await serveModel(script);
  const { env, secrets } = useScriptedProvider(home, model.url, findBuiltinProviders(entry), watchesModel);
  return {
    entry,
    env: { ...env, ...retryVariables(script) },
    secrets,
    model: model.watcher,
    async close(): Promise<void> {
      await model.close();
      onClose?.(model.visits);
    },
  };
}

function readUsersFile(path: string): Json {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Error(`--live cannot read ${path}, which is not UTF-8. Save it as UTF-8.`);
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes).trim() || "{}") };
  } catch {
    // The parser's own message may quote a key.
    throw new Error(`--live cannot read ${path} as JSON. Repair it, or run without --live.`);
  }
}

/** ZCode's model calls read only its own variables, so the app's proxy or the usual one is put there. */
function proxyVariables({ httpProxy, httpProxyNoProxy, httpProxyCaCertPath }: Json): Record<string, string> {
  const { env } = process;
  const usual =
    env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY || env.all_proxy || env.ALL_PROXY;
  const exempt = httpProxy ? httpProxyNoProxy : env.no_proxy || env.NO_PROXY;
  const variables = {
    ZCODE_HTTP_PROXY: env.ZCODE_HTTP_PROXY || httpProxy || usual,
    ZCODE_NO_PROXY: env.ZCODE_NO_PROXY || exempt,
    ZCODE_AGENT_CA_CERT: env.ZCODE_AGENT_CA_CERT || httpProxyCaCertPath,
  };
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
}

/** Copies providers and nothing else, so that the user's hooks and MCP servers stay out and their files stay shut. */
export function useOwnProvider(home: string, builtin: string | undefined): Setting {
  const {
    ZCODE_DATA_BASE_DIR,
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE,
    ZCODE_MODEL,
    ZCODE_API_KEY,
    ANTHROPIC_API_KEY,
  } = process.env;
  const settings = readUsersFile(join(homedir(), APP_SETTINGS));
  const dataHome = ZCODE_DATA_BASE_DIR || settings.dataBaseDir || homedir();
  const originals = {
    [KEY_STORE]: join(homedir(), KEY_STORE),
    [CLI_CONFIG]: join(homedir(), CLI_CONFIG),
    [APP_CONFIG]: join(dataHome, APP_CONFIG),
    [PERSONAL_PROVIDERS]: ZCODE_PERSONAL_PROVIDER_CONFIG_FILE || join(dataHome, PERSONAL_PROVIDERS),
  };
  const proxy = proxyVariables(settings);
  const secrets = [ZCODE_API_KEY, ANTHROPIC_API_KEY, URL.parse(proxy.ZCODE_HTTP_PROXY ?? "")?.password];
  const noteKeys = (name: string, value: unknown): unknown => {
    if (SECRET_NAME.test(name) && typeof value === "string") secrets.push(value);
    return value;
  };
  for (const [name, original] of Object.entries(originals).filter(([, path]) => existsSync(path))) {
    const { provider, model, schemaVersion, config, formatVersion, providers } = readUsersFile(original);
    const kept = { provider, model, schemaVersion, config, formatVersion, providers };
    writeText(join(home, name), JSON.stringify(kept, noteKeys));
  }
  const selection = Object.entries(settings).filter(([name]) => SELECTION_SETTING.test(name));
  writeText(join(home, APP_SETTINGS), JSON.stringify(Object.fromEntries(selection)));
  const variables = Object.entries(process.env).filter(
    ([name]) => USERS_VARIABLES.test(name) || (ZCODE_MODEL && SHARED_VARIABLES.test(name)),
  );
  return {
    env: {
      ...Object.fromEntries(variables),
      ...proxy,
      ...(builtin && registryVariables(home, builtin)),
    } as Setting["env"],
    // A short stand-in such as "none" is no secret, and would be found in any text.
    secrets: secrets.filter((secret): secret is string => (secret ?? "").length >= 8),
  };
}
