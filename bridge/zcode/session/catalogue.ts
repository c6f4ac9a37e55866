// What a build and a workspace offer to a session: modes, skills and MCP servers.
import { count, fields, rows, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import { workspaceAt } from "../extensions.ts";
import type { Command, McpServer, ServerStatus, SessionOptions } from "../vocabulary.ts";

const COMMON_MODES = ["build", "edit", "plan", "yolo"];

const modesByProcess = new WeakMap<Backend, Promise<string[]>>();

/** No reply lists the modes, but the refusal of a call without one does. */
export function listModes(backend: Backend): Promise<string[]> {
  const modes =
    modesByProcess.get(backend) ??
    backend.call("session/setMode", {}).then(
      () => COMMON_MODES,
      ({ message }: Error) => (/\bguarded\b/.test(message) ? [...COMMON_MODES, "guarded"] : COMMON_MODES),
    );
  modesByProcess.set(backend, modes);
  return modes;
}

export async function listSkills(backend: Backend, cwd: string): Promise<Command[]> {
  const catalogue = await backend.callIfPresent("skills/referenceCatalog", { workspace: workspaceAt(cwd) });
  return rows(catalogue?.skills)
    .filter(({ enabled }) => enabled !== false)
    .map(({ name, description }) => ({
      name: String(name),
      description: text(description) ?? "",
      source: "skill",
    }));
}

/** Without `mcpServers`, those of the user's configuration. `connect` starts each of them. */
export async function listServers(
  backend: Backend,
  cwd: string,
  mode: "connect" | "status",
  mcpServers?: McpServer[],
): Promise<ServerStatus[]> {
  const params = { workspace: workspaceAt(cwd), mcpServers, mode };
  const { statuses } = await backend.call("mcp/list", params);
  return Object.entries(fields(statuses)).map(([name, entry]) => {
    const { status, toolCount, error } = fields(entry);
    return { name, status: String(status), toolCount: count(toolCount) ?? 0, error: text(error) };
  });
}

/** The list to give ZCode, if any. It replaces the configured servers, so it must name them too. */
export async function serversFor(
  backend: Backend,
  options: SessionOptions,
): Promise<McpServer[] | undefined> {
  const { cwd, mcpServers, addedMcpServers = [] } = options;
  if (addedMcpServers.length === 0) return mcpServers;
  const { user, project } = backend.configuredServers(cwd);
  // Named in the list, a project's server would start even if the user has not trusted it.
  const statuses = project.length > 0 ? await listServers(backend, cwd, "status").catch(() => []) : [];
  const trusted = project.filter(({ name }) =>
    statuses.some((each) => each.name === name && !/untrusted|disabled/.test(each.status)),
  );
  return [
    ...new Map([...trusted, ...user, ...addedMcpServers].map((server) => [server.name, server])).values(),
  ];
}
