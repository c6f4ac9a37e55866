import { isAbsolute } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import manifest from "../../package.json" with { type: "json" };
import type { Engine } from "../core/engine.ts";
import {
  type McpServer,
  promptText,
  type SessionHost,
  type SessionOptions,
  type TurnResult,
} from "../core/events.ts";
import { EXTENSIONS } from "../core/extensions.ts";
import { Failure } from "../core/failure.ts";
import type { PromptHooks, Session } from "../core/session.ts";
import { CLIENTS } from "../messages/clients.ts";
import { COMMANDS } from "../messages/commands.ts";
import { ERRORS } from "../messages/errors.ts";
import { NOTICES } from "../messages/notices.ts";
import { count, type Fields, fields } from "../wire/json.ts";
import { abilitiesOf } from "./abilities.ts";
import { Auth, authMethods } from "./auth.ts";
import { BackgroundWait } from "./background-wait.ts";
import { dispatch, isForModel, listCommands } from "./commands/index.ts";
import type { Installation } from "./commands/invocation.ts";
import { Dialogs } from "./dialogs.ts";
import { Outbox } from "./outbox.ts";
import { configOptions, type Pickers, pickers } from "./pickers.ts";
import { promptParts } from "./prompt.ts";
import { QuotaWatch } from "./quota-watch.ts";
import { commandsUpdate } from "./updates.ts";

const PAGE_SIZE = 50;
/** Editors drop an update that comes before they have set the session up from our reply. */
const COMMANDS_DELAY_MS = 50;

export type OpenRequest = Pick<
  acp.ResumeSessionRequest,
  "cwd" | "mcpServers" | "additionalDirectories" | "systemPrompt"
>;

export interface AgentOptions {
  engine: Engine;
  defaultMode: string;
  installation: Installation;
}

/** ACP's methods, in terms of the core. */
export class Agent {
  readonly outbox: Outbox;
  readonly auth: Auth;
  private readonly engine: Engine;
  private readonly defaultMode: string;
  private readonly installation: Installation;
  private readonly dialogs: Dialogs;
  private readonly host: SessionHost;
  private readonly commandTimers = new Map<Session, NodeJS.Timeout>();
  /** Of each session's latest prompt, for a client that does not listen between prompts. */
  private readonly waits = new WeakMap<Session, BackgroundWait>();
  private readonly quota: QuotaWatch;

  constructor(client: acp.AgentContext, { engine, defaultMode, installation }: AgentOptions) {
    this.engine = engine;
    this.defaultMode = defaultMode;
    this.installation = installation;
    this.auth = new Auth(client, engine, installation.keys);
    this.quota = new QuotaWatch(installation);
    this.outbox = new Outbox(client, (sessionId) => engine.find(sessionId)?.options.cwd ?? "/");
    this.dialogs = new Dialogs(client, this.outbox);
    this.host = {
      update: (event, sessionId) => this.outbox.add(event, sessionId),
      ask: (...request) => this.dialogs.ask(...request),
    };
  }

  initialize(request: acp.InitializeRequest): acp.InitializeResponse {
    const { clientCapabilities } = request;
    this.outbox.abilities = abilitiesOf(request);
    const sessionCapabilities = {
      list: {},
      resume: {},
      close: {},
      fork: {},
      delete: {},
      title: {},
      additionalDirectories: {},
    };
    const methods = Object.keys(EXTENSIONS).map((method) => `_zcode/${method}`);
    // ACP advertises extensions in the capabilities, and steering's clients look at the top.
    const _meta = { steering: { supported: true }, zcode: { methods } };
    return {
      _meta,
      protocolVersion: 1,
      agentInfo: { name: "zcode-acp-bridge", title: "ZCode", version: manifest.version },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities,
        auth: { status: {}, logout: {} },
        _meta,
      },
      authMethods: authMethods(clientCapabilities),
    };
  }

  async create(request: OpenRequest): Promise<acp.NewSessionResponse> {
    this.auth.refresh();
    const session = await this.engine.create(
      { ...sessionOptions(request), mode: this.defaultMode },
      this.host,
    );
    return { sessionId: session.id, ...this.opened(session) };
  }

  async resume(request: acp.ResumeSessionRequest, withHistory = false): Promise<Pickers> {
    if (withHistory) this.outbox.dropMissed(request.sessionId);
    const session = await this.engine.resume(request.sessionId, sessionOptions(request), this.host);
    if (withHistory)
      await this.listening(session.id, () => session.replay().then(() => this.outbox.endText(session.id)));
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
        // Some clients show the id in place of a missing title.
        title: title ?? CLIENTS.untitled(),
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
    this.outbox.forget(sessionId);
    return {};
  }

  async remove({ sessionId }: acp.DeleteSessionRequest): Promise<acp.DeleteSessionResponse> {
    const session = this.engine.find(sessionId);
    if (session) this.sendCommands(session);
    await this.engine.remove(sessionId).catch((error: Failure) => {
      throw error.kind === "unsupported" ? new Failure("unsupported", ERRORS.cannotDelete()) : error;
    });
    return this.close({ sessionId });
  }

  async setTitle({
    sessionId,
    title: given,
  }: acp.SetSessionTitleRequest): Promise<acp.SetSessionTitleResponse> {
    const title = given.replace(/\s+/g, " ").trim();
    if (!title) throw new Failure("invalid", ERRORS.emptyTitle());
    await this.engine.rename(sessionId, title).catch((error: Failure) => {
      throw error.kind === "unsupported"
        ? new Failure("unsupported", ERRORS.cannot(COMMANDS.renaming()))
        : error;
    });
    await this.outbox.flushed(sessionId);
    return { title };
  }

  async prompt(
    { sessionId, prompt }: acp.PromptRequest,
    signal: AbortSignal,
    requestId: unknown,
  ): Promise<acp.PromptResponse> {
    const session = this.session(sessionId);
    const background = this.takeOverWait(session, signal);
    const stopListening = this.outbox.listen(sessionId);
    let mayReply: Promise<void> | undefined;
    let waiting: Promise<boolean> | undefined;
    const reply = (): void => {
      this.outbox.endText(sessionId);
      stopListening();
      mayReply = this.outbox.reserveReply(sessionId, requestId);
    };
    const ended: PromptHooks["ended"] = (outcome) => {
      const hasFailed = outcome instanceof Error;
      this.outbox.endText(sessionId, hasFailed);
      if (!hasFailed && outcome.stopReason === "end_turn" && background?.isNeeded)
        waiting = background.wait(reply);
      if (!waiting) reply();
    };
    const { stopReason, usage } = await this.run(session, prompt, signal, ended)
      .then(
        async (result): Promise<TurnResult> =>
          (await waiting) ? { ...result, stopReason: "cancelled" } : result,
      )
      .finally(stopListening)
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

  /** Adds words to the running turn. If none can take them, they start a turn that no request waits for. */
  async steer({ sessionId, prompt, _meta }: acp.PromptRequest): Promise<Fields> {
    const session = this.session(sessionId);
    const parts = promptParts(prompt);
    const isText = parts.every(({ type }) => type === "text");
    if (isText && !promptText(parts).trim()) throw new Failure("invalid", ERRORS.emptyPrompt());
    const { untilCancel } = session;
    if (isText && (await session.steer(promptText(parts)))) return { outcome: "injected" };
    // Nothing that was sent before a cancel may run after it.
    if (untilCancel.aborted) return { outcome: "failed", reason: "cancelled" };
    if (fields(_meta?.steering).idleBehavior === "promptRequired")
      return { outcome: "promptRequired", reason: "noRunningTurn" };
    const stopListening = this.outbox.listen(sessionId);
    this.run(session, prompt)
      .catch(({ message }: Failure) =>
        session.notify({
          type: "notice",
          kind: "failure",
          severity: "error",
          text: NOTICES.turnFailed(message),
        }),
      )
      .finally(stopListening);
    return { outcome: "startedNewTurn" };
  }

  cancel({ sessionId }: acp.CancelNotification): void {
    const session = this.engine.find(sessionId);
    session?.cancel();
    // Such a client's prompt stands for all the sub-agents, and it would drop their requests from now on.
    if (!this.outbox.abilities.listensBetweenPrompts) session?.stopSubagents();
    for (const [parentId, cards] of this.outbox.cards) {
      const task = cards.taskOfChild(sessionId);
      if (!task?.isBackground) continue;
      this.engine
        .find(parentId)
        ?.use((conversation) => conversation.stopTask(task.id))
        .catch(({ message }: Failure) => this.engine.log(`A sub-agent could not be stopped: ${message}`));
    }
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

  /** Runs a request of the client's, during which it takes the session's updates. */
  listening<T>(sessionId: string, work: () => Promise<T>): Promise<T> {
    const stopListening = this.outbox.listen(sessionId);
    return work().finally(stopListening);
  }

  /** Answers an earlier prompt that only waits for background work. The new prompt waits in its place. */
  private takeOverWait(session: Session, signal: AbortSignal): BackgroundWait | undefined {
    if (this.outbox.abilities.listensBetweenPrompts) return undefined;
    this.waits.get(session)?.end();
    const wait = new BackgroundWait(session, AbortSignal.any([signal, session.untilCancel]));
    this.waits.set(session, wait);
    return wait;
  }

  private async run(
    session: Session,
    prompt: acp.ContentBlock[],
    signal?: AbortSignal,
    ended?: PromptHooks["ended"],
  ): Promise<TurnResult> {
    const { engine, installation, dialogs } = this;
    const parts = promptParts(prompt);
    let sentAt = Date.now();
    this.sendCommands(session);
    this.auth.refresh();
    if (session.hasOwnTurn && isForModel(prompt))
      session.notify({ type: "notice", kind: "waiting", severity: "info", text: CLIENTS.waitsForTurn() });
    const send: PromptHooks["send"] = (conversation, turn) => {
      const confirm = dialogs.confirm.bind(dialogs, session.id, turn);
      sentAt = Date.now();
      this.quota.warn(session);
      return dispatch(prompt, { engine, installation, session, conversation, turn, confirm });
    };
    let result: TurnResult | undefined;
    try {
      result = await session.prompt(parts, signal, { send, ended });
      if (result.stopReason === "end_turn" && isForModel(prompt)) {
        this.auth.notePrompt();
        // After the reply has gone out.
        setImmediate(() => void this.quota.check(session));
      }
      return result;
    } catch (error) {
      this.auth.notePrompt(error);
      throw error;
    } finally {
      // `/retry` must not take the prompt before this one for the last.
      const mayBeLost = !result || result.stopReason === "cancelled";
      if (mayBeLost && isForModel(prompt)) session.memory.notePrompt(sentAt);
    }
  }

  private session(id: string): Session {
    const session = this.engine.find(id);
    if (!session) throw new Failure("not_found", ERRORS.notOpen(id));
    return session;
  }

  private opened(session: Session): Pickers {
    clearTimeout(this.commandTimers.get(session));
    const send = (): void => this.outbox.send(commandsUpdate(listCommands(session.commands)), session.id);
    this.commandTimers.set(session, setTimeout(send, COMMANDS_DELAY_MS).unref());
    return pickers(session.settings);
  }

  /** Once more at the first prompt, since a busy editor may have dropped the list. */
  private sendCommands(session: Session): void {
    clearTimeout(this.commandTimers.get(session));
    if (this.commandTimers.delete(session))
      this.outbox.send(commandsUpdate(listCommands(session.commands)), session.id);
  }
}

function sessionOptions({
  cwd,
  mcpServers = [],
  additionalDirectories,
  systemPrompt,
}: OpenRequest): SessionOptions {
  if (systemPrompt) throw new Failure("invalid", "This agent does not offer systemPrompt. Leave it out.");
  const relative = additionalDirectories?.find((folder) => !isAbsolute(folder));
  if (relative !== undefined)
    throw new Failure("invalid", `additionalDirectories must be absolute paths, not "${relative}".`);
  return {
    cwd,
    addedMcpServers: mcpServers.map(mcpServer),
    additionalDirectories: additionalDirectories?.length ? additionalDirectories : undefined,
  };
}

/** ZCode rejects any other key, `_meta` and a `type` on a stdio server included. */
function mcpServer(server: acp.McpServer): McpServer {
  const pairs = (list: acp.EnvVariable[]): acp.EnvVariable[] =>
    list.map(({ name, value }) => ({ name, value }));
  return "url" in server
    ? { name: server.name, type: server.type, url: server.url, headers: pairs(server.headers) }
    : { name: server.name, command: server.command, args: server.args, env: pairs(server.env) };
}
