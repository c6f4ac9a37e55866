// How to add the MCP server to each command-line host. `npm run hosts` follows these steps in the real hosts.

import { type Host, pathsOf, variable } from "../config/host.ts";
import { NETWORK_VARIABLES } from "../config/network.ts";
import { VARIABLES } from "../config/settings.ts";
import { SETUP } from "../messages/setup.ts";

/** How an editor or a host starts one of the bridges. */
export interface Start {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** An editor or a host. It counts as installed if one of its folders exists. */
export interface Client {
  folders: string[];
  instructions: string;
}

/** Codex passes on only the variables that its entry names. Another company's key is not among them. */
const CODEX_VARIABLES = [
  ...Object.keys(VARIABLES).filter((name) => name.startsWith("ZCODE_")),
  "ZCODE_DATA_BASE_DIR",
  "ZCODE_BUILTIN_PROVIDER_CONFIG_FILE",
  "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE",
  ...NETWORK_VARIABLES,
];

export function mcpHosts(host: Host, start: Start): Client[] {
  const { join } = pathsOf(host);
  const { home, env } = host;
  const line = (...words: string[]): string => words.map((word) => quote(word, host.platform)).join(" ");
  const program = line(start.command, ...start.args);
  const variables = Object.entries(start.env)
    .map(([name, value]) => ` --env ${line(`${name}=${value}`)}`)
    .join("");
  const codex = variable(env, "CODEX_HOME") ?? join(home, ".codex");
  const describe = (folder: string, step: string, text: string, headless: string): Client => ({
    folders: [folder],
    instructions: `${step}\n${text}\n${SETUP.headless()}\n${headless}`,
  });
  return [
    describe(
      variable(env, "CLAUDE_CONFIG_DIR") ?? join(home, ".claude"),
      SETUP.runThis("Claude Code"),
      `claude mcp add --scope user zcode${variables} -- ${program}`,
      "claude -p PROMPT --allowedTools mcp__zcode",
    ),
    describe(
      codex,
      SETUP.addTo("Codex", join(codex, "config.toml")),
      codexEntry(start),
      "codex exec -c mcp_servers.zcode.default_tools_approval_mode=approve PROMPT",
    ),
    describe(
      join(variable(env, "XDG_CONFIG_HOME") ?? join(home, ".config"), "opencode"),
      SETUP.runThis("OpenCode"),
      `opencode mcp add zcode${variables} -- ${program}`,
      "opencode run PROMPT",
    ),
    describe(
      join(variable(env, "GEMINI_CLI_HOME") ?? home, ".gemini"),
      SETUP.runThis("Gemini CLI"),
      `gemini mcp add${variables} --scope user zcode ${program}`,
      "gemini -p PROMPT --allowed-mcp-server-names zcode",
    ),
  ];
}

/** `codex mcp add` can set neither the variables to pass on nor the time limits. */
function codexEntry({ command, args, env }: Start): string {
  const toml = JSON.stringify;
  return [
    "[mcp_servers.zcode]",
    `command = ${toml(command)}`,
    `args = ${toml(args)}`,
    ...Object.entries(env).map(([name, value]) => `env.${name} = ${toml(value)}`),
    `env_vars = ${toml(CODEX_VARIABLES)}`,
    "required = true # Otherwise Codex starts without the tools if the server is slow.",
    "tool_timeout_sec = 1800 # A review can take longer than the default of 300.",
  ].join("\n");
}

/** Quotes a word for a POSIX shell, or for both cmd and PowerShell. A Windows path has no double quote. */
function quote(word: string, platform: NodeJS.Platform): string {
  if (/^[\w@+=:./-]+$/.test(word)) return word;
  return platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
