// The settings that start the bridges, for each editor and MCP host on this machine.

import { absolute, type Host, pathsOf, variable } from "../config/host.ts";
import { SETUP } from "../messages/setup.ts";
import { type Client, mcpHosts, type Start } from "./hosts.ts";
import { editorPlugins } from "./plugins.ts";

/** The bundled programs, by absolute path. */
export interface Programs {
  acp: string;
  mcp: string;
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

  // An editor does not have this shell's variables either.
  const named = variable(env, "ZCODE_BIN");
  const ZCODE_BIN = named && (/[\\/]/.test(named) ? absolute(host, named) : named);
  const start = (program: string): Start => ({
    command: host.execPath,
    args: [program],
    env: ZCODE_BIN ? { ZCODE_BIN } : {},
  });
  const json = (section: string, name: string, entry: object): string =>
    `{ "${section}": { "${name}": ${JSON.stringify(entry)} } }`;
  const acp = json("agent_servers", "ZCode", { type: "custom", ...start(programs.acp) });
  const mcp = json("mcpServers", "zcode", start(programs.mcp));
  const editor = (name: string, folders: string[], file: string, settings: string): Client => ({
    folders,
    instructions: `${SETUP.addTo(name, file)}\n${settings}`,
  });

  // biome-ignore format: a table
  const editors = [
    editor("Zed", [zed], join(zed, "settings.json"), acp),
    editor("JetBrains IDEs", [join(apps, "JetBrains"), join(home, ".jetbrains")], join(home, ".jetbrains", "acp.json"), json("agent_servers", "ZCode", start(programs.acp))),
    editor("Cursor", [join(home, ".cursor")], join(home, ".cursor", "mcp.json"), mcp),
    editor("VS Code", [join(apps, "Code", "User")], join(apps, "Code", "User", "mcp.json"), json("servers", "zcode", { type: "stdio", ...start(programs.mcp) })),
  ];
  const installed = (clients: Client[]): string[] =>
    clients
      .filter(({ folders }) => folders.some((folder) => isFolder(host, folder)))
      .map(({ instructions }) => instructions);
  const hosts = installed(mcpHosts(host, start(programs.mcp)));
  const found = [
    ...installed([...editors, ...editorPlugins(host, start(programs.acp))]),
    ...hosts,
    ...(hosts.length > 0 ? [SETUP.allowList()] : []),
  ];
  if (found.length > 0) return found.join("\n\n");
  return SETUP.noEditor(acp, mcp);
}

function isFolder(host: Host, path: string): boolean {
  try {
    return host.fs.statSync(path).isDirectory();
  } catch {
    return false;
  }
}
