import * as z from "zod";
import { findDefinitions, slashCommands } from "../commands.ts";
import { configuredServers, namedServers } from "../mcp-servers.ts";
import { factsOf } from "../providers.ts";
import type { SessionState, Workspace } from "../state/store.ts";
import { describeSettings } from "../wire/session-api/snapshot.ts";
import {
  adoptProvider,
  expectRevision,
  type Method,
  method,
  type Server,
  type Shapes,
  type WorkspaceDefaults,
} from "./method.ts";
import { usageOf } from "./sessions.ts";

const CAPABILITIES = [
  "sessionLifecycleWorkspace",
  "sessionWorkspaceRouting",
  "independentPlanState",
  "highspeedCardOwner",
  "historyFirst",
  "pluginDiscoveryUi",
  "sessionDirectorySource",
  "residentRowsRange",
  "genUiContext",
  "worktreeCwd",
  "extensionInputSource",
  "conversationQuoteComment",
  "pluginExtensionSummary",
];

export function defaultsOf({ defaults }: Server, { workspaceKey }: Workspace): WorkspaceDefaults {
  const held = defaults.get(workspaceKey) ?? { revision: 0 };
  defaults.set(workspaceKey, held);
  return held;
}

function stateOf(server: Server, workspace: Workspace): object {
  const { runtime } = server;
  const {
    revision,
    mode = "build",
    model = runtime.providers.defaultSelection,
    ...held
  } = defaultsOf(server, workspace);
  const thoughtLevel = held.thoughtLevel ?? factsOf(model).defaultLevel;
  const providers = [...runtime.providers.byId.values()].map(({ id, baseUrl, models }) => ({
    providerId: id,
    kind: "anthropic",
    baseURL: baseUrl,
    models: models.map((modelId) => ({ modelId })),
  }));
  return {
    workspace,
    settings: describeSettings(runtime, { mode, model, thoughtLevel }, true),
    modelCatalog: { revision, providers },
    slashCommands: slashCommands(runtime.host.home, workspace.workspacePath),
  };
}

/** A change to a workspace's defaults or providers, answered with its new state. */
function change<Shape extends z.ZodRawShape>(
  describe: (shapes: Shapes) => Shape,
  apply: (params: z.infer<z.ZodObject<Shape>>, server: Server) => Partial<WorkspaceDefaults>,
): Method {
  return method(
    (shapes): z.ZodRawShape => ({
      workspace: shapes.workspace,
      ...describe(shapes),
      expectedWorkspaceRevision: shapes.count.optional(),
    }),
    (params, server) => {
      const workspace = params.workspace as Workspace;
      const held = defaultsOf(server, workspace);
      expectRevision("Workspace", held.revision, params.expectedWorkspaceRevision);
      Object.assign(held, apply(params as z.infer<z.ZodObject<Shape>>, server)).revision++;
      return stateOf(server, workspace);
    },
  );
}

/** What needs no session and calls no model. */
export const WORKSPACE_METHODS: Record<string, Method> = {
  "workspace/readState": method(
    (shapes) => ({ workspace: shapes.workspace, runtimeModel: shapes.runtimeModel.optional() }),
    ({ workspace }, server) => stateOf(server, workspace),
  ),
  "workspace/setDefaultMode": change(
    ({ mode }) => ({ mode }),
    ({ mode }) => ({ mode }),
  ),
  "workspace/setDefaultThoughtLevel": change(
    ({ id }) => ({ thoughtLevel: id }),
    ({ thoughtLevel }) => ({ thoughtLevel }),
  ),
  "workspace/setDefaultModel": change(
    ({ model, runtimeModel }) => ({ model, runtimeModel: runtimeModel.optional() }),
    ({ model, runtimeModel }, { runtime }) => {
      if (runtimeModel) adoptProvider(runtime, runtimeModel.provider);
      runtime.providers.check(model);
      return { model };
    },
  ),
  "workspace/upsertModelProvider": change(
    ({ provider }) => ({ provider }),
    ({ provider }, { runtime }) => {
      adoptProvider(runtime, provider);
      return {};
    },
  ),
  "workspace/removeModelProvider": change(
    ({ id }) => ({ providerId: id }),
    ({ providerId }, { runtime }) => {
      runtime.providers.byId.delete(providerId);
      return {};
    },
  ),

  "workspace/updateProviderRegistry": method(
    ({ workspace, id, count, provider }) => ({
      workspace,
      registry: z.strictObject({ revision: id, generatedAt: count, providers: z.array(provider) }),
      includeWorkspaceState: z.boolean().optional(),
    }),
    ({ workspace, registry, includeWorkspaceState }, server) => {
      for (const provider of registry.providers) adoptProvider(server.runtime, provider);
      defaultsOf(server, workspace).revision++;
      return {
        workspace,
        appliedProviderRevision: registry.revision,
        status: "applied",
        providerCount: registry.providers.length,
        workspaceState: includeWorkspaceState ? stateOf(server, workspace) : undefined,
      };
    },
  ),

  "workspace/readPresentation": method(
    ({ workspace }) => ({ workspace }),
    ({ workspace }, { runtime }) => ({
      workspace,
      mode: "build",
      slashCommands: slashCommands(runtime.host.home, workspace.workspacePath),
    }),
  ),

  "provider/updateAccountConfig": method(
    ({ id }) => ({
      revision: id,
      basedOnZCodeBuiltinRevision: id,
      providers: z.record(
        id,
        z.object({
          access: z.object({ entitled: z.boolean().optional() }).optional(),
          builtinModelIds: z.array(id).default([]),
        }),
      ),
      states: z.record(id, z.object({})),
    }),
    ({ revision, basedOnZCodeBuiltinRevision, providers: accounts }, { runtime: { providers } }) => {
      // A push on the wrong revision is acknowledged like any other, and ignored.
      const applied = basedOnZCodeBuiltinRevision === providers.table?.revision ? accounts : {};
      for (const [id, { access, builtinModelIds }] of Object.entries(applied)) {
        providers.byId.set(id, { id, models: access?.entitled ? builtinModelIds : [], pushed: true });
      }
      return { receivedRevision: revision, providerCount: Object.keys(accounts).length, status: "received" };
    },
  ),

  "provider/refreshRegistry": method(
    ({ id }) => ({ reason: id }),
    (_params, { runtime }) => {
      runtime.providers.readPersonalFile();
      return { refreshed: true };
    },
  ),

  "runtime/capabilities": method(
    () => ({}),
    // Only the newest build's flags are known. Earlier ones report what the fake gives them.
    (_params, { runtime: { host } }) =>
      Object.fromEntries(
        (host.has("lifecycle-errors") ? CAPABILITIES : ["independentPlanState"]).map((name) => [name, true]),
      ),
  ),

  "mcp/list": method(
    ({ workspace, mcpServers }) => ({
      workspace,
      mcpServers,
      mode: z.enum(["connect", "status"]).optional(),
    }),
    // Unlike a session, this takes an empty list at its word, and reads no `.agents/mcp.json`.
    ({ workspace, mcpServers, mode }, { runtime: { host } }) => {
      const servers = mcpServers
        ? namedServers(mcpServers)
        : configuredServers(host, workspace.workspacePath, { agentsFiles: false });
      const updatedAt = new Date().toISOString();
      const usual = mode === "status" ? "disconnected" : "connected";
      const statuses = servers.map(({ name, transport, withheld }) => [
        name,
        { status: withheld ?? usual, transport, toolCount: 0, updatedAt },
      ]);
      return { statuses: Object.fromEntries(statuses) };
    },
  ),

  "skills/referenceCatalog": method(
    ({ workspace, id }) => ({ workspace, sessionId: id.optional() }),
    ({ workspace, sessionId }, { runtime }) => {
      const { workspacePath } = sessionId ? runtime.session(sessionId).state.workspace : workspace;
      const skills = findDefinitions("skills", runtime.host.home, workspacePath).map((skill) => {
        const { name, description, path } = skill;
        const scope = skill.scope === "project" ? "workspace" : "user";
        return { id: `glm:${scope}:${path}`, name, description, path, scope, enabled: true };
      });
      return { authority: sessionId ? "session" : "workspace", skills };
    },
  ),

  "usage/stats": method(
    ({ id }) => ({ range: z.enum(["7d", "30d", "all"]), timeZone: id.default("UTC") }),
    ({ range, timeZone }, { runtime }) => {
      const generatedAt = Date.now();
      const since = range === "all" ? 0 : generatedAt - Number.parseInt(range, 10) * 86_400_000;
      const states = runtime.store.states().filter(({ updatedAt }) => updatedAt >= since);
      const sum = (key: keyof SessionState["usage"]): number =>
        states.reduce((total, { usage }) => total + usage[key], 0);
      const usage = {
        inputTokens: sum("inputTokens"),
        outputTokens: sum("outputTokens"),
        modelRequestCount: sum("modelRequestCount"),
        modelErrorCount: sum("modelErrorCount"),
      };
      return { range, generatedAt, timeZone, summary: { ...usageOf(usage), totalSessions: states.length } };
    },
  ),
};
