// The MCP servers of ZCode's own configuration, in the shape that a request to ZCode takes.
import { type Host, pathsOf } from "./host.ts";
import { at, count, list, object, readJsonFile, text } from "./json-file.ts";

type Pairs = { name: string; value: string }[];

type Server = { name: string; timeoutMs?: number } & (
  | { command: string; args: string[]; env: Pairs; cwd?: string }
  | { type: "http" | "sse"; url: string; headers: Pairs; oauth?: unknown }
);

export function readMcpServers(host: Host, project: string): { user: Server[]; project: Server[] } {
  const { join } = pathsOf(host);
  const read = (base: string, ...config: string[]): Server[] => {
    const own = Object.entries(object(at(readJsonFile(host, join(base, ...config)).json, "mcp", "servers")));
    const shared = (): unknown => readJsonFile(host, join(base, ".agents", "mcp.json")).json.mcpServers;
    return (own.length > 0 ? own : Object.entries(object(shared()))).flatMap(toServer);
  };
  return {
    user: read(host.home, ".zcode", "cli", "config.json"),
    project: read(project, ".zcode", "config.json"),
  };
}

function toServer([name, entry]: [string, unknown]): Server[] {
  const { enabled, type, headers, oauth, args, env, cwd, timeoutMs } = object(entry);
  const [url, command] = [text(at(entry, "url")), text(at(entry, "command"))];
  const common = { name, timeoutMs: count(timeoutMs) };
  if (enabled === false) return [];
  if (command) return [{ ...common, command, args: list(args).map(String), env: pairs(env), cwd: text(cwd) }];
  return url
    ? [{ ...common, type: type === "sse" ? "sse" : "http", url, headers: pairs(headers), oauth }]
    : [];
}

function pairs(record: unknown): Pairs {
  return Object.entries(object(record)).map(([name, value]) => ({ name, value: String(value) }));
}
