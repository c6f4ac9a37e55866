// Which MCP servers ZCode would start. The fake starts and contacts none.
import { join } from "node:path";
import * as z from "zod";
import type { Host } from "./host.ts";
import { readSettingsFile } from "./settings-file.ts";

export interface McpServer {
  name: string;
  transport: string;
  /** Why ZCode leaves it alone, if it does. */
  withheld?: "disabled" | "untrusted";
}

/** A server as a request names it. */
export interface NamedServer {
  name: string;
  type?: string;
}

const servers = z.lazy(() =>
  z.record(
    z.string(),
    z.object({
      type: z.string().optional(),
      url: z.string().optional(),
      enabled: z.boolean().optional(),
      enable: z.boolean().optional(),
    }),
  ),
);
const configFile = z.lazy(() => z.object({ mcp: z.object({ servers: servers.optional() }).optional() }));
const agentsFile = z.lazy(() => z.object({ mcpServers: servers.optional() }));

/** The project's servers and the user's. The user's wins where both have a name. */
export function configuredServers(host: Host, project: string, { agentsFiles = true } = {}): McpServer[] {
  const declared = (base: string, config: string, trusted: boolean): [string, McpServer][] => {
    const own = Object.entries(readSettingsFile(host, join(base, config), configFile)?.mcp?.servers ?? {});
    const fallback = agentsFiles && own.length === 0;
    const shared = fallback ? readSettingsFile(host, join(base, ".agents/mcp.json"), agentsFile) : undefined;
    return [...own, ...Object.entries(shared?.mcpServers ?? {})].map(
      ([name, { type, url, enabled, enable }]) => {
        const withheld =
          enabled === false || enable === false ? "disabled" : trusted ? undefined : "untrusted";
        return [name, { name, transport: type ?? (url ? "http" : "stdio"), withheld }];
      },
    );
  };
  const byName = new Map([
    ...declared(project, ".zcode/config.json", !host.has("project-mcp-needs-trust")),
    ...declared(host.home, ".zcode/cli/config.json", true),
  ]);
  return [...byName.values()];
}

export const namedServers = (named: NamedServer[]): McpServer[] =>
  named.map(({ name, type = "stdio" }) => ({ name, transport: type }));

/** A list replaces the configured servers, but an empty one counts as absent. */
export function serversOfSession(host: Host, project: string, named: NamedServer[] = []): McpServer[] {
  const all = named.length > 0 ? namedServers(named) : configuredServers(host, project);
  return all.filter(({ withheld }) => !withheld);
}

/** Whether a tool's name, `mcp__SERVER__TOOL`, is that of one of these servers. */
export const isServedBy = (all: McpServer[], tool: string): boolean =>
  all.some(({ name }) => tool.startsWith(`mcp__${name.replace(/[^\w-]/g, "_")}__`));
