// The MCP servers of ZCode's own configuration, read as ZCode reads them, in the shape that a request takes.
import { type Host, pathsOf } from "./host.ts";
import { at, type JsonObject, list, object, readJsonFile, text } from "./json-file.ts";

type Pairs = { name: string; value: string }[];

type Server = { name: string } & (
  | { command: string; args: string[]; env: Pairs; cwd?: string }
  | { type: "http" | "sse"; url: string; headers: Pairs; oauth?: unknown }
);

/** ZCode leaves out an entry with any other key. */
const KNOWN_KEY =
  /^(type|command|args|cwd|env(ironment)?|url|(http_)?headers|oauth|enabled?|timeout(Ms)?|startup_timeout_sec|alwaysLoad|isolation|protocolVersion)$/;
const OAUTH_TYPES: unknown[] = ["client_credentials", "authorization_code"];

/** `projectFiles` are the project's configuration files, the one that wins last. */
export function readMcpServers(
  host: Host,
  cwd: string,
  projectFiles: string[],
): { user: Server[]; project: Server[] } {
  const { join, dirname, basename, resolve } = pathsOf(host);
  const entriesOf = (file: string, fallbackFolder?: string): [string, unknown][] => {
    const own = Object.entries(object(at(readJsonFile(host, file).json, "mcp", "servers")));
    if (own.length > 0 || !fallbackFolder) return own;
    return Object.entries(
      object(readJsonFile(host, join(fallbackFolder, ".agents", "mcp.json")).json.mcpServers),
    );
  };
  const user = new Map(entriesOf(join(host.home, ".zcode", "cli", "config.json"), host.home));
  const project = projectFiles.flatMap((file) => {
    const base = basename(dirname(file)) === ".zcode" ? dirname(dirname(file)) : dirname(file);
    return entriesOf(file, file === join(cwd, ".zcode", "config.json") ? cwd : undefined).map(
      ([name, entry]) =>
        [name, { ...object(entry), cwd: resolve(base, text(at(entry, "cwd")) ?? "") }] as const,
    );
  });
  const servers = (entries: [string, unknown][]): Server[] =>
    entries.flatMap(([name, entry]) => toServer(name, object(entry), cwd) ?? []);
  // The user's entry wins over the project's, also to switch it off.
  return {
    user: servers([...user]),
    project: servers([...new Map(project)].filter(([name]) => !user.has(name))),
  };
}

function toServer(name: string, entry: JsonObject, workspace: string): Server | undefined {
  const { enable, enabled, oauth, timeoutMs, alwaysLoad, isolation, protocolVersion } = entry;
  if (enable === false || enabled === false || !Object.keys(entry).every((key) => KNOWN_KEY.test(key)))
    return undefined;
  const timeout = typeof timeoutMs === "number" && timeoutMs > 0 ? Math.ceil(timeoutMs) : undefined;
  const common = { name, timeoutMs: timeout, alwaysLoad, isolation, protocolVersion };
  const [url, command] = [text(entry.url), text(entry.command)];
  if (command) {
    const args = list(entry.args).map(String);
    // ZCode adds the workspace for this server, but not if it is named in a list.
    const isFileServer =
      name === "filesystem" && args.some((arg) => arg.includes("@modelcontextprotocol/server-filesystem"));
    if (isFileServer && !args.includes(workspace)) args.push(workspace);
    return { ...common, command, args, env: pairs(entry.env ?? entry.environment), cwd: text(entry.cwd) };
  }
  if (!url || (oauth !== undefined && !OAUTH_TYPES.includes(at(oauth, "type")))) return undefined;
  const headers = pairs(entry.headers ?? entry.http_headers);
  return { ...common, type: entry.type === "sse" ? "sse" : "http", url, headers, oauth };
}

function pairs(record: unknown): Pairs {
  return Object.entries(object(record)).map(([name, value]) => ({ name, value: String(value) }));
}
