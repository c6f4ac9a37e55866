import type * as acp from "@agentclientprotocol/sdk";
import manifest from "../../package.json" with { type: "json" };
import type { Engine } from "../core/engine.ts";
import type { McpServer, SessionHost, SessionOptions } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import type { Session } from "../core/session.ts";
import { count } from "../wire/json.ts";
import { askUser } from "./asks.ts";
import { authMethods, RETRY_METHOD, SETUP_METHOD } from "./auth.ts";
import { Outbox } from "./outbox.ts";
import { configOptions, type Pickers, pickers } from "./pickers.ts";
import { promptParts } from "./prompt.ts";
import { describeCall } from "./tool-calls.ts";
import { commandsUpdate } from "./updates.ts";

const PAGE_SIZE = 50;
/** Editors drop an update that comes before they have set the session up from our reply. */
const COMMANDS_DELAY_MS = 50;

export type OpenRequest = Pick<
  acp.ResumeSessionRequest,
  "cwd" | "mcpServers" | "additionalDirectories" | "systemPrompt"
>;

/** ACP's methods, in terms of the core. */
export class Agent {
  private readonly engine: Engine;
  private readonly defaultMode: string;
  private readonly outbox: Outbox;
  private readonly host: SessionHost;
  private readonly commandTimers = new Map<Session, NodeJS.Timeout>();
  private hasForms = false;
  private wasKeyRefused = false;

  constructor(engine: Engine, client: acp.AgentContext, defaultMode: string) {
    this.engine = engine;
    this.defaultMode = defaultMode;
    const folderOf = (sessionId: string): string => engine.find(sessionId)?.options.cwd ?? "/";
    this.outbox = new Outbox(client, folderOf);
    this.host = {
      update: (event, sessionId) => this.outbox.add(event, sessionId),
      ask: async (ask, call, sessionId, signal) => {
        await this.outbox.flushed(sessionId);
        if (signal.aborted) return undefined;
        const toolCall = describeCall(call, folderOf(sessionId));
        return askUser({ client, hasForms: this.hasForms, sessionId, toolCall, signal }, ask);
      },
    };
  }

  initialize({ clientCapabilities }: acp.InitializeRequest): acp.InitializeResponse {
    this.hasForms = Boolean(clientCapabilities?.elicitation?.form);
    this.outbox.hasNotices = Boolean(clientCapabilities?.session?.notices);
    const sessionCapabilities = { list: {}, resume: {}, close: {}, fork: {} };
    return {
      protocolVersion: 1,
      agentInfo: { name: "zcode-acp-bridge", title: "ZCode", version: manifest.version },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities,
      },
      authMethods: authMethods(clientCapabilities),
    };
  }

  async authenticate({ methodId }: acp.AuthenticateRequest): Promise<acp.AuthenticateResponse> {
    if (methodId !== RETRY_METHOD.id && methodId !== SETUP_METHOD.id)
      throw new Failure("invalid", `There is no such methodId. Use "${RETRY_METHOD.id}".`);
    this.retryKeys();
    await this.engine.checkCredentials();
    return {};
  }

  async create(request: OpenRequest): Promise<acp.NewSessionResponse> {
    this.retryKeys();
    const session = await this.engine.create(
      { ...sessionOptions(request), mode: this.defaultMode },
      this.host,
    );
    return { sessionId: session.id, ...this.opened(session) };
  }

  async resume(request: acp.ResumeSessionRequest, withHistory = false): Promise<Pickers> {
    const session = await this.engine.resume(request.sessionId, sessionOptions(request), this.host);
    if (withHistory) await session.replay();
    await this.outbox.flushed(session.id);
    return this.opened(session);
  }

  async fork(request: acp.ResumeSessionRequest): Promise<acp.NewSessionResponse> {
    const options = sessionOptions(request);
    const source =
      this.engine.find(request.sessionId) ??
      (await this.engine.resume(request.sessionId, options, this.host));
    const session = await this.engine.fork(source, options);
    return { sessionId: session.id, ...this.opened(session) };
  }

  /** ZCode has no cursor, so each page asks for everything up to its own end. */
  async list({ cwd, cursor, _meta }: acp.ListSessionsRequest): Promise<acp.ListSessionsResponse> {
    if (cursor && !/^\d{1,6}$/.test(cursor))
      throw new Failure("invalid", "The cursor is not one that session/list gave.");
    const start = Number(cursor ?? 0);
    const end = start + (count(_meta?.limit) || PAGE_SIZE);
    const includeArchived = _meta?.includeArchived === true || undefined;
    const found = await this.engine.list({ cwd: cwd ?? undefined, limit: end + 1, includeArchived });
    return {
      sessions: found.slice(start, end).map(({ id, cwd, title, updatedAt }) => ({
        sessionId: id,
        cwd,
        title,
        updatedAt: updatedAt === undefined ? undefined : new Date(updatedAt).toJSON(),
      })),
      nextCursor: found.length > end ? String(end) : undefined,
    };
  }

  async close({ sessionId }: acp.CloseSessionRequest): Promise<acp.CloseSessionResponse> {
    const session = this.engine.find(sessionId);
    if (session) this.sendCommands(session);
    await session?.close();
    await this.outbox.flushed(sessionId);
    return {};
  }

  async prompt({ sessionId, prompt }: acp.PromptRequest, signal: AbortSignal): Promise<acp.PromptResponse> {
    const session = this.session(sessionId);
    this.sendCommands(session);
    this.retryKeys();
    let mayReply: Promise<void> | undefined;
    const { stopReason, usage } = await session
      .prompt(promptParts(prompt), signal, () => {
        mayReply = this.outbox.reserveReply(sessionId);
      })
      .catch((error) => {
        this.wasKeyRefused ||= error instanceof Failure && error.kind === "auth";
        throw error;
      })
      .finally(() => mayReply);
    if (!usage) return { stopReason };
    const { reasoningTokens, cacheReadTokens, cacheWriteTokens, ...totals } = usage;
    // `usage` is still marked unstable in ACP, and the editors that know it read it there.
    const response = {
      stopReason,
      usage: {
        ...totals,
        thoughtTokens: reasoningTokens,
        cachedReadTokens: cacheReadTokens,
        cachedWriteTokens: cacheWriteTokens,
      },
    };
    return response;
  }

  cancel({ sessionId }: acp.CancelNotification): void {
    this.engine.find(sessionId)?.cancel();
  }

  async setOption(
    sessionId: string,
    configId: string,
    value: unknown,
  ): Promise<acp.SetSessionConfigOptionResponse> {
    const session = this.session(sessionId);
    if (typeof value !== "string")
      throw new Failure("invalid", `${configId} takes one of its listed values.`);
    if (configId === "mode") await session.setMode(value);
    else if (configId === "model") await session.setModel(value);
    else if (configId === "thought_level") await session.setThoughtLevel(value);
    else
      throw new Failure("invalid", `There is no option "${configId}". Choose mode, model or thought_level.`);
    await this.outbox.flushed(sessionId);
    return { configOptions: configOptions(session.settings) };
  }

  /** After terminal auth a client simply tries again, and ZCode still has the key that was refused. */
  private retryKeys(): void {
    if (this.wasKeyRefused && this.engine.reloadKeys()) this.wasKeyRefused = false;
  }

  private session(id: string): Session {
    const session = this.engine.find(id);
    if (!session)
      throw new Failure("not_found", `Session ${id} is not open. Create, load or resume it first.`);
    return session;
  }

  private opened(session: Session): Pickers {
    clearTimeout(this.commandTimers.get(session));
    const send = (): void => this.outbox.send(commandsUpdate(session.commands), session.id);
    this.commandTimers.set(session, setTimeout(send, COMMANDS_DELAY_MS).unref());
    return pickers(session.settings);
  }

  /** Once more at the first prompt, since a busy editor may have dropped the list. */
  private sendCommands(session: Session): void {
    clearTimeout(this.commandTimers.get(session));
    if (this.commandTimers.delete(session)) this.outbox.send(commandsUpdate(session.commands), session.id);
  }
}

function sessionOptions({
  cwd,
  mcpServers = [],
  additionalDirectories,
  systemPrompt,
}: OpenRequest): SessionOptions {
  if (additionalDirectories?.length || systemPrompt) {
    throw new Failure(
      "invalid",
      "This agent offers neither additionalDirectories nor systemPrompt. Leave them out.",
    );
  }
  // A list replaces the user's own servers, and editors send an empty one when they have none to add.
  return { cwd, mcpServers: mcpServers.length > 0 ? mcpServers.map(mcpServer) : undefined };
}

/** ZCode rejects any other key, `_meta` and a `type` on a stdio server included. */
function mcpServer(server: acp.McpServer): McpServer {
  const pairs = (list: acp.EnvVariable[]): acp.EnvVariable[] =>
    list.map(({ name, value }) => ({ name, value }));
  return "url" in server
    ? { name: server.name, type: server.type, url: server.url, headers: pairs(server.headers) }
    : { name: server.name, command: server.command, args: server.args, env: pairs(server.env) };
}
