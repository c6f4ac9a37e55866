import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Build, sourceOf } from "../builds/index.ts";
import type { Script } from "../script/script.ts";
import type { Latency } from "./latency.ts";

export interface FakeProvider {
  id: string;
  /** The fake calls it only if it is a loopback address and there is no script. */
  baseUrl: string;
  apiKey: string;
  /** The first is the default. */
  models: string[];
}

const DEFAULT_PROVIDER: FakeProvider = {
  id: "fake",
  baseUrl: "https://provider.invalid/api/anthropic",
  apiKey: "0123456789abcdef0123456789abcdef.FakeProviderKey0",
  models: ["GLM-5.2", "GLM-5.3"],
};
export const INSTALLED_BUNDLE = "installed-fake.mjs";
const MARKER = "// fake-zcode: a stand-in for ZCode, from zob-conformance";
const PROVIDER_FILES = {
  app: ".zcode/v2/config.json",
  cli: ".zcode/cli/config.json",
  personal: ".zcode/v2/provider_config.json",
};
const BUILTIN_PROVIDERS = { schemaVersion: 1, revision: 1, config: {} };

function writeJson(file: string, value: unknown): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  return file;
}

const builtinFileOf = (entry: string): string => join(entry, "../../config/provider/zcode-builtin.json");

/** Whether this entry file is an installed fake rather than a real ZCode. */
export function isFakeZCode(entry: string): boolean {
  return readFileSync(entry).subarray(0, 200).includes(MARKER);
}

interface Install {
  build: Build;
  script?: Script;
  timeScale?: number;
  latency?: Latency;
  bundle: URL;
}

/** Returns the entry file. */
export function layOutInstall(dir: string, { build, script, timeScale, latency, bundle }: Install): string {
  const entry = join(dir, "resources", "glm", "zcode.cjs");
  if (existsSync(entry) && !isFakeZCode(entry)) {
    throw new Error(`${entry} is not a fake, and is left as it is. Install into another folder.`);
  }
  mkdirSync(dirname(entry), { recursive: true });
  copyFileSync(bundle, join(entry, "..", INSTALLED_BUNDLE));
  if (script) writeJson(join(entry, "../script.json"), script);
  if (build.quirks.includes("provider-registry")) writeJson(builtinFileOf(entry), BUILTIN_PROVIDERS);
  else rmSync(builtinFileOf(entry), { force: true });
  const source = sourceOf(build);
  if (typeof source !== "string") writeJson(join(entry, "../build.json"), source);
  const lines = [
    "#!/usr/bin/env node",
    MARKER,
    `process.env.FAKE_ZCODE_BUILD = ${typeof source === "string" ? `"${source}"` : '__dirname + "/build.json"'};`,
    script && 'process.env.FAKE_ZCODE_SCRIPT ||= __dirname + "/script.json";',
    timeScale && `process.env.FAKE_ZCODE_TIME_SCALE ||= "${timeScale}";`,
    latency && `process.env.FAKE_ZCODE_LATENCY ||= ${JSON.stringify(JSON.stringify(latency))};`,
    `import("./${INSTALLED_BUNDLE}");\n`,
  ];
  writeFileSync(entry, lines.filter(Boolean).join("\n"), { mode: 0o755 });
  return entry;
}

/** What the entry of an install with a script sets before it starts the fake. */
export function variablesOfInstall(entry: string, build: Build): Record<string, string> {
  const source = sourceOf(build);
  return {
    FAKE_ZCODE_BUILD: typeof source === "string" ? source : join(entry, "../build.json"),
    FAKE_ZCODE_SCRIPT: join(entry, "../script.json"),
  };
}

interface Configuration {
  build: Build;
  provider?: Partial<FakeProvider>;
  entry?: string;
}

/** Marks a HOME as the fake's, unless it already holds somebody's ZCode configuration. */
function claimHome(home: string): void {
  const mark = join(home, ".zcode", "fake-zcode.json");
  const held = Object.values(PROVIDER_FILES).find((file) => existsSync(join(home, file)));
  if (held && !existsSync(mark)) {
    throw new Error(
      `${join(home, held)} is not the fake's, and is left as it is. Name an empty folder as HOME.`,
    );
  }
  writeJson(mark, { formatVersion: 1 });
}

/** Writes what a user of this build has after setting up one provider. Returns the environment to run in. */
export function writeProviderFiles(
  home: string,
  { build, provider, entry }: Configuration,
): Record<string, string> {
  const { id, baseUrl, apiKey, models } = { ...DEFAULT_PROVIDER, ...provider };
  claimHome(home);
  const env = { HOME: home, USERPROFILE: home };
  if (!build.quirks.includes("provider-registry")) {
    const options = { baseURL: baseUrl, apiKey };
    const listed = Object.fromEntries(models.map((model) => [model, {}]));
    const providers = { [id]: { enabled: true, name: id, kind: "anthropic", options, models: listed } };
    writeJson(join(home, PROVIDER_FILES.app), { provider: providers });
    writeJson(join(home, PROVIDER_FILES.cli), {
      provider: providers,
      model: { main: `${id}/${models[0]}` },
    });
    return env;
  }
  const config = {
    group: "standard-personal",
    access: { type: "api-key", apiKey },
    api: { type: "anthropic-messages", baseUrl },
    personalModelIds: models,
  };
  return {
    ...env,
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: entry
      ? builtinFileOf(entry)
      : writeJson(join(home, "zcode-builtin.json"), BUILTIN_PROVIDERS),
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: writeJson(join(home, PROVIDER_FILES.personal), {
      schemaVersion: 1,
      config: {
        providerConfigRules: { providerRules: [{ providerId: id, providerName: id, enabled: true, config }] },
        modelConfigRules: { providerModelRules: [], manualProviderModelRules: [] },
        defaultModelSelection: { providerId: id, modelId: models[0] },
      },
    }),
  };
}
