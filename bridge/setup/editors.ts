// The settings that start the bridges, for each editor and MCP host on this machine.
import { absolute, type Host, pathsOf, variable } from "../config/host.ts";

/** The bundled programs, by absolute path. */
export interface Programs {
  acp: string;
  mcp: string;
}

interface Editor {
  name: string;
  /** It counts as installed if one of these exists. */
  folders: string[];
  file: string;
  settings: string;
}

/** Paths are absolute and name Node, since an editor started from the desktop has neither on its PATH. */
export function editorSettings(host: Host, programs: Programs): string {
  const { join } = pathsOf(host);
  const { home, env, platform } = host;
  const xdg = variable(env, "XDG_CONFIG_HOME") ?? join(home, ".config");
  const roaming = variable(env, "APPDATA") ?? join(home, "AppData", "Roaming");
  const apps =
    platform === "darwin"
      ? join(home, "Library", "Application Support")
      : platform === "win32"
        ? roaming
        : xdg;
  const zed =
    platform === "win32"
      ? join(roaming, "Zed")
      : join(platform === "darwin" ? join(home, ".config") : xdg, "zed");
  const codex = variable(env, "CODEX_HOME") ?? join(home, ".codex");

  // An editor does not have this shell's variables either.
  const named = variable(env, "ZCODE_BIN");
  const ZCODE_BIN = named && (/[\\/]/.test(named) ? absolute(host, named) : named);
  const start = (program: string): object => ({
    command: host.execPath,
    args: [program],
    env: ZCODE_BIN ? { ZCODE_BIN } : {},
  });
  const json = (section: string, name: string, entry: object): string =>
    `{ "${section}": { "${name}": ${JSON.stringify(entry)} } }`;
  const acp = json("agent_servers", "ZCode", { type: "custom", ...start(programs.acp) });
  const mcp = json("mcpServers", "zcode", start(programs.mcp));
  const toml = [
    "[mcp_servers.zcode]",
    `command = ${JSON.stringify(host.execPath)}`,
    `args = [${JSON.stringify(programs.mcp)}]`,
    // Codex ends a call after 300 s, and a review can take longer.
    "tool_timeout_sec = 1800",
    ...(ZCODE_BIN ? [`env = { ZCODE_BIN = ${JSON.stringify(ZCODE_BIN)} }`] : []),
  ].join("\n");

  // biome-ignore format: a table
  const editors: Editor[] = [
    { name: "Zed", folders: [zed], file: join(zed, "settings.json"), settings: acp },
    { name: "JetBrains IDEs", folders: [join(apps, "JetBrains"), join(home, ".jetbrains")], file: join(home, ".jetbrains", "acp.json"), settings: json("agent_servers", "ZCode", start(programs.acp)) },
    { name: "Claude Code", folders: [join(home, ".claude")], file: "a project's .mcp.json", settings: mcp },
    { name: "Cursor", folders: [join(home, ".cursor")], file: join(home, ".cursor", "mcp.json"), settings: mcp },
    { name: "Codex", folders: [codex], file: join(codex, "config.toml"), settings: toml },
    { name: "VS Code", folders: [join(apps, "Code", "User")], file: join(apps, "Code", "User", "mcp.json"), settings: json("servers", "zcode", { type: "stdio", ...start(programs.mcp) }) },
  ];
  const found = editors.filter(({ folders }) => folders.some((folder) => isFolder(host, folder)));
  if (found.length > 0)
    return found.map(({ name, file, settings }) => `${name}: add this to ${file}\n${settings}`).join("\n\n");
  return `No editor was found. For one that speaks ACP, such as Zed:\n${acp}\n\nFor an MCP host:\n${mcp}`;
}

function isFolder(host: Host, path: string): boolean {
  try {
    return host.fs.statSync(path).isDirectory();
  } catch {
    return false;
  }
}
