// The real MCP hosts: their pinned packages, and the settings that point each at the mock model.
// Nothing here mentions our server. It is added as `zcode-agent-help setup` says.
import { type Call, codexApi, geminiApi, type ModelApi, messagesApi } from "./apis.ts";
import type { Package } from "./install.ts";

export interface RealHost extends Package {
  /** The program's name. */
  name: string;
  api: ModelApi;
  /** The call with which its model must first load our tools. */
  search?: Omit<Call, "id">;
  env(url: string): Record<string, string>;
  /** The files of a home in which the host has been used before, by path. */
  files(url: string, project: string): Record<string, string>;
  /** For a host that shows forms: the command that opens its screen with our tools allowed, and the keys for yes. */
  screen?: { command: string; yes: string[] };
  /** The file that takes the printed entry, if no command adds the server. */
  entryFile?: string;
}

const KEY = "mock-key-of-the-host";
const json = JSON.stringify;
const allOn = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, "1"]));

const claude: RealHost = {
  name: "claude",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  hasInstallScript: true,
  api: messagesApi("mcp__zcode__"),
  search: { tool: "ToolSearch", input: { query: "zcode task", max_results: 10 } },
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    ...allOn(
      "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
      "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    ),
  }),
  files: (_url, project) => ({
    ".claude.json": json({
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [KEY], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
    ".claude/settings.json": json({ permissions: { defaultMode: "default" } }),
  }),
  // No form can be accepted with one key: the first Enter only moves to the Accept button.
  screen: { command: "claude PROMPT --allowedTools mcp__zcode", yes: ["Enter", "Enter"] },
};

const codex: RealHost = {
  name: "codex",
  package: "@openai/codex",
  version: "0.177.4",
  api: codexApi,
  env: () => ({ MOCK_KEY: KEY }),
  files: (url, project) => ({
    ".codex/config.toml": `model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none", trace_exporter = "none" }
features = { apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false, api_key_model_discovery = false }
projects.${json(project)}.trust_level = "trusted"
`,
  }),
  screen: {
    command: "codex -c mcp_servers.zcode.default_tools_approval_mode=approve PROMPT",
    yes: ["Enter"],
  },
  entryFile: ".codex/config.toml",
};

const opencode: RealHost = {
  name: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  hasInstallScript: true,
  api: messagesApi("zcode_"),
  env: () => ({
    npm_config_offline: "true",
    ...allOn(
      "OPENCODE_DISABLE_MODELS_FETCH",
      "OPENCODE_DISABLE_DEFAULT_PLUGINS",
      "OPENCODE_DISABLE_LSP_DOWNLOAD",
    ),
  }),
  files: (url) => ({
    ".config/opencode/opencode.json": json({
      autoupdate: false,
      share: "disabled",
      model: "mock/m",
      enabled_providers: ["mock"],
      provider: {
        mock: {
          npm: "@ai-sdk/anthropic",
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { m: { limit: { context: 200_000, output: 8000 } } },
        },
      },
    }),
  }),
};

const gemini: RealHost = {
  name: "gemini",
  package: "@google/gemini-cli",
  version: "0.72.0",
  api: geminiApi,
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: "gemini-2.5-pro" }),
  files: (_url, project) => ({
    ".gemini/settings.json": json({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    }),
    ".gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
  }),
};

export const HOSTS = [claude, codex, opencode, gemini];
