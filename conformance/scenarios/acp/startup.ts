import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answering, say } from "./parts.ts";

const OWN_PROVIDERS = "replaces the provider files";
const script = answering({ "Say hello": [say("Hello.")] });

export const ENV_PROVIDER = {
  ZCODE_MODEL: "Env-Model.1",
  ZCODE_BASE_URL: "https://env.invalid/api/anthropic",
  ANTHROPIC_API_KEY: "7c2e9a41d05b4f6c8e3a1b9d2f4c6e80.EnvironmentKey01",
};
export const SAVED_MODEL = "Saved-Model.2";
export const STALE_URL = "https://old-plan.invalid/api/anthropic";
const SAVED_KEY = "3b8f1e6a9c0d4b27a5e1c7f3d9b20486.SavedKey00000002";

/** Leaves the desktop app's old file as the only provider file, and only if it is given providers. */
function launchWith(stage: Stage, env: Record<string, string>, provider?: object): Promise<AcpClient> {
  const folder = join(stage.home, ".zcode");
  rmSync(folder, { recursive: true, force: true });
  if (provider) {
    mkdirSync(join(folder, "v2"), { recursive: true });
    writeFileSync(join(folder, "v2", "config.json"), JSON.stringify({ provider }));
  }
  const unset = {
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: undefined,
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: undefined,
  };
  return launchAcp(stage, { ...unset, ...env }).initialize();
}

/** Any refusal is for the checks to judge. */
async function tryPrompt(client: AcpClient): Promise<void> {
  const { result } = await client.call("session/new", client.place());
  if (result) await client.prompt(result.sessionId, "Say hello");
}

function savedProvider(baseURL: string, apiKey: string, enabled = true): object {
  return { enabled, kind: "anthropic", options: { baseURL, apiKey }, models: { [SAVED_MODEL]: {} } };
}

export const STARTUP: Scenario[] = [
  {
    id: "acp.no-zcode",
    script: answering({}),
    async drive(stage) {
      const empty = join(stage.home, "empty");
      mkdirSync(empty);
      const client = launchAcp(stage, { HOME: empty, USERPROFILE: empty, ZCODE_BIN: join(empty, "absent") });
      await client.initialize({}, 65535);
      client.peer.send("this is not JSON");
      await client.call("no/such_method", {});
      await tryPrompt(client);
    },
  },
  {
    id: "acp.no-provider",
    fakeOnly: OWN_PROVIDERS,
    script: answering({}),
    drive: async (stage) => tryPrompt(await launchWith(stage, {})),
  },
  {
    id: "acp.env-provider",
    fakeOnly: OWN_PROVIDERS,
    script,
    async drive(stage) {
      stage.plant(ENV_PROVIDER.ANTHROPIC_API_KEY);
      const saved = { saved: savedProvider("https://saved.invalid", SAVED_KEY) };
      await tryPrompt(await launchWith(stage, ENV_PROVIDER, saved));
      const temp = stage.env.TMPDIR ?? "";
      const open = readdirSync(temp, { recursive: true, encoding: "utf8" }).filter((path) => {
        const stats = statSync(join(temp, path), { throwIfNoEntry: false });
        return path.endsWith(".json") && stats && stats.mode & 0o077 && process.platform !== "win32";
      });
      stage.note("readableByOthers", open);
    },
  },
  {
    id: "acp.saved-provider",
    fakeOnly: OWN_PROVIDERS,
    script,
    async drive(stage) {
      stage.plant(SAVED_KEY);
      const providers = {
        old: savedProvider(STALE_URL, "old-key", false),
        keyless: savedProvider("https://keyless.invalid", ""),
        saved: savedProvider("https://saved.invalid", SAVED_KEY),
      };
      const env = { ZCODE_MODEL: "", ANTHROPIC_API_KEY: "", ZCODE_BASE_URL: STALE_URL };
      await tryPrompt(await launchWith(stage, env, providers));
    },
  },
];
