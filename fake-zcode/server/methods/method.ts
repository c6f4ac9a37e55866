import * as z from "zod";
import type { Build } from "../../builds/index.ts";
import { RpcError } from "../errors.ts";
import type { Selection } from "../providers.ts";
import type { Runtime } from "../runtime.ts";
import type { Session, SessionRuntime } from "../state/session.ts";
import type { Subscription } from "../wire/v4/subscription.ts";
import { paramsSchema, parseParams } from "./params.ts";

export interface WorkspaceDefaults {
  revision: number;
  mode?: string;
  model?: Selection;
  thoughtLevel?: string;
}

export interface Ack {
  commandId: string;
  status: string;
  revisionAtDecision: number;
  reasonCode?: string;
  message?: string;
  result?: unknown;
  memoryEnabled?: boolean;
}

/** What the methods of one app-server share. */
export interface Server {
  runtime: Runtime;
  defaults: Map<string, WorkspaceDefaults>;
  /** Model calls outside turns that can be cancelled, by the client's id for them. */
  operations: Map<string, AbortController>;
  /** By session: the acks of its v4 commands, and the command that runs last. */
  inboxes: Map<string | null, { acks: Map<string, Ack>; last: Promise<unknown> }>;
  subscriptions: Map<string, Subscription>;
  /** How many there have been. */
  subscriptionCount: number;
}

export interface Method {
  (server: Server, name: string, params: unknown): unknown;
  /** The params that any build may take, if they are strict. */
  shapeOn?(build: Build): z.ZodRawShape;
}

/** The shapes that methods share, as this build has them. */
function shapesFor(build: Build) {
  const id = z.string().trim().min(1);
  const count = z.int().min(0);
  const pairs = z.array(z.strictObject({ name: id, value: z.string() }));
  const serverOptions = {
    timeoutMs: count.optional(),
    alwaysLoad: z.boolean().optional(),
    isolation: z.enum(["session", "workspace"]).optional(),
    protocolVersion: z.enum(["auto", "legacy", "2026-07-28"]).optional(),
  };
  const refinement = build.quirks.includes("provider-registry")
    ? { options: z.strictObject({ reasoningLevel: id.optional() }).optional() }
    : { variant: id.optional() };
  const model = z.strictObject({ providerId: id, modelId: id, ...refinement }) as z.ZodType<Selection>;
  const apiKey = z.union([
    z.strictObject({ source: z.literal("inline"), value: id }),
    z.object({ source: z.enum(["credential", "env", "server-config"]), value: z.undefined().optional() }),
  ]);
  // Third parties list only some of a provider's keys, so the others are let through.
  const provider = z.object({
    providerId: id,
    kind: z.enum(["anthropic", "openai", "openai-compatible"]),
    baseURL: z.string().optional(),
    apiKey: apiKey.optional(),
    headers: z.record(z.string(), z.string()).optional(),
    models: z.array(z.object({ modelId: id, contextWindow: count.optional() })).min(1),
  });
  return {
    id,
    count,
    model,
    provider,
    mode: z.enum(build.modes),
    /** The modes that a v4 command can choose. */
    userMode: z.enum(build.modes.filter((mode) => mode !== "auto")),
    tools: z.array(id).optional(),
    limit: z.int().min(1).optional(),
    deliveryKind: z.enum(["desktop-continuous", "web-remote-replayable"]),
    workspace: z.strictObject({
      workspacePath: id,
      workspaceKey: id,
      workspaceIdentity: id.optional(),
      remoteSessionId: id.optional(),
    }),
    runtimeModel: z.strictObject({
      revision: id,
      generatedAt: count,
      model,
      provider,
      thoughtLevel: id.optional(),
    }),
    mcpServers: z
      .array(
        z.union([
          z.strictObject({
            name: id,
            command: id,
            args: z.array(z.string()),
            env: pairs,
            cwd: id.optional(),
            ...serverOptions,
          }),
          z.strictObject({
            name: id,
            type: z.enum(["http", "sse"]),
            url: id,
            headers: pairs,
            oauth: z.object({}).optional(),
            ...serverOptions,
          }),
        ]),
      )
      .optional(),
  };
}

export type Shapes = ReturnType<typeof shapesFor>;
type Parsed<Shape extends keyof Shapes> = z.infer<Shapes[Shape]>;

const shapesByBuild = new Map<Build, Shapes>();

export function shapesOf(build: Build): Shapes {
  const shapes = shapesByBuild.get(build) ?? shapesFor(build);
  shapesByBuild.set(build, shapes);
  return shapes;
}

/**
 * A method with strict params. Its shape lists the keys of every build; those that the running build
 * lacks are left out. The schema is built on first use, which keeps start-up short.
 */
export function method<Shape extends z.ZodRawShape>(
  describe: (shapes: Shapes) => Shape,
  run: (params: z.infer<z.ZodObject<Shape>>, server: Server) => unknown,
): Method {
  const schemas = new Map<Build, z.ZodObject>();
  const answer: Method = (server, name, params = {}) => {
    const { build } = server.runtime.host;
    const schema = schemas.get(build) ?? paramsSchema(build, name, describe(shapesOf(build)));
    schemas.set(build, schema);
    return run(parseParams(build, name, schema, params) as z.infer<z.ZodObject<Shape>>, server);
  };
  return Object.assign(answer, { shapeOn: (build: Build) => describe(shapesFor(build)) });
}

/** A method on a loaded session. If its shape has `expectedRevision`, that is checked. */
export function sessionMethod<Shape extends z.ZodRawShape>(
  describe: (shapes: Shapes) => Shape,
  run: (session: Session, params: z.infer<z.ZodObject<Shape>>, server: Server) => unknown,
): Method {
  return method(
    (shapes): z.ZodRawShape => ({ sessionId: shapes.id, ...describe(shapes) }),
    (params, server) => {
      const session = server.runtime.session(String(params.sessionId));
      expectRevision("Session", session.revision, params.expectedRevision);
      return run(session, params as z.infer<z.ZodObject<Shape>>, server);
    },
  );
}

export function expectRevision(of: string, actualRevision: number, expectedRevision: unknown): void {
  if (expectedRevision === undefined || expectedRevision === actualRevision) return;
  throw new RpcError(-32009, `${of} state revision mismatch`, { actualRevision, expectedRevision });
}

export function adoptProvider(
  { providers }: SessionRuntime,
  { providerId: id, baseURL, apiKey, headers, models }: Parsed<"provider">,
): void {
  // A key that is not inline comes from where ZCode already had it.
  const key = apiKey && (apiKey.value ?? providers.byId.get(id)?.apiKey);
  providers.byId.set(id, {
    id,
    baseUrl: baseURL,
    apiKey: key,
    headers,
    models: models.map(({ modelId }) => modelId),
    windows: new Map(models.map(({ modelId, contextWindow }) => [modelId, contextWindow])),
    pushed: true,
  });
}

/** A `runtimeModel` replaces its provider wholly, and makes a resumed session usable. */
export function adoptRuntimeModel(session: Session, runtimeModel: Parsed<"runtimeModel"> | undefined): void {
  if (!runtimeModel) return;
  adoptProvider(session.runtime, runtimeModel.provider);
  session.selectModel(runtimeModel.model);
  session.suggestThoughtLevel(runtimeModel.thoughtLevel);
  session.modelUnavailable = false;
}
