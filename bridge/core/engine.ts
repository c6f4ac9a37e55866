import { isAbsolute } from "node:path";
import { type Fields, fields } from "../wire/json.ts";
import { Backend, type Launch } from "../zcode/backend.ts";
import { forkedSessionId } from "../zcode/link.ts";
import { listSessions, type SessionFilter } from "../zcode/sessions.ts";
import type { Model, SessionHost, SessionOptions, SessionSummary } from "./events.ts";
import { extensionLabel, extensionParams, PROCESS_EXTENSIONS, SESSION_EXTENSIONS } from "./extensions.ts";
import { Failure, safeLine, toFailure } from "./failure.ts";
import { Restart } from "./halt.ts";
import { Redactor } from "./redact.ts";
import { Session, type SessionContext } from "./session.ts";

export interface EngineOptions {
  /** Starts `zcode app-server`, reading the user's configuration anew. Throws if there is no ZCode. */
  launch(redactor: Redactor): Launch & { credentialProblem?: string };
  log(line: string): void;
  /** How long a turn may show no sign of life; 0 is no limit. */
  stallMs: number;
  enhanceTimeoutMs: number;
}

/** Sessions on one shared ZCode process, which starts on first need and again after any end. */
export class Engine {
  readonly redactor = new Redactor();
  private readonly options: EngineOptions;
  private readonly context: SessionContext;
  private readonly sessions = new Map<string, Session>();
  private readonly resuming = new Map<string, Promise<unknown>>();
  private readonly exits = new Set<Promise<void>>();
  private running: { backend: Backend; credentialProblem?: string } | undefined;
  private isPaused = false;
  private isClosed = false;

  constructor(options: EngineOptions) {
    this.options = options;
    this.context = {
      redactor: this.redactor,
      stallMs: options.stallMs,
      backend: () => this.backendWithModel(),
      log: (line) => this.log(line),
      closed: (session) => this.sessions.get(session.id) === session && this.sessions.delete(session.id),
    };
  }

  /** Starts ZCode ahead of need. Any problem is reported by the first call that meets it. */
  warmUp(): void {
    try {
      this.backend();
    } catch {}
  }

  /** Rejects with an `auth` failure if no model could be used. */
  checkCredentials(): Promise<void> {
    return this.attempt(async () => void this.backendWithModel());
  }

  create(options: SessionOptions, host: SessionHost): Promise<Session> {
    return this.open(undefined, options, host);
  }

  /** Opens a stored session, or gives the one that is open. */
  resume(id: string, options: SessionOptions, host: SessionHost): Promise<Session> {
    const resumed = (this.resuming.get(id) ?? Promise.resolve()).then(async () => {
      const open = this.sessions.get(id);
      await open?.closing;
      if (!open || open.closing) return this.open(id, options, host);
      await open.useServers(options.mcpServers);
      return open;
    });
    const settled: Promise<unknown> = resumed
      .catch(() => {})
      .then(() => this.resuming.get(id) === settled && this.resuming.delete(id));
    this.resuming.set(id, settled);
    return resumed;
  }

  /** A second session with the same history and settings. The workspace's files stay as they are. */
  async fork(source: Session, options: SessionOptions): Promise<Session> {
    const id = await source.copy();
    // ZCode has loaded the copy already, and would ignore these options.
    if (id && options.mcpServers) {
      await this.attempt(() => this.backend().callIfPresent("session/close", { sessionId: id }));
    }
    return this.open(id, { ...options, ...source.keeper.kept }, source.host);
  }

  find(id: string): Session | undefined {
    const session = this.sessions.get(id);
    return session?.closing ? undefined : session;
  }

  list(filter: SessionFilter): Promise<SessionSummary[]> {
    return this.attempt(() => listSessions(this.backend(), filter));
  }

  /** Whether this ZCode has the method. Asking changes nothing. */
  probe(method: string): Promise<boolean> {
    return this.attempt(() => this.backend().has(method));
  }

  /** The models that a session in this folder could use. Asks no model anything. */
  async models(cwd: string): Promise<Model[]> {
    const session = await this.create({ cwd }, { update: () => {} });
    await session.close();
    return session.settings.models;
  }

  /** Calls one of ZCode's own methods. Its result is passed on as it is, less any keys. */
  async extension(method: string, given: Fields, signal: AbortSignal): Promise<unknown> {
    const params = extensionParams(method, given);
    this.redactor.learnFrom(params);
    try {
      const result = await (method in SESSION_EXTENSIONS
        ? this.callSession(method, String(given.sessionId), params, signal)
        : this.callProcess(method, params, signal));
      return this.redactor.json(result);
    } catch (error) {
      const failure = toFailure(error, this.redactor);
      throw new Failure(failure.kind, `zcode ${extensionLabel(method)} failed: ${failure.message}`, failure);
    }
  }

  cancelAll(): void {
    for (const session of this.sessions.values()) session.cancel();
  }

  /** Holds back ZCode's output while the client is not reading ours. */
  pause(paused: boolean): void {
    this.isPaused = paused;
    this.running?.backend.pause(paused);
  }

  log(line: string): void {
    this.options.log(safeLine(line, this.redactor));
  }

  /** Resolves once every ZCode process that it started has ended. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.cancelAll();
    this.running?.backend.end(new Failure("crash", "The bridge is shutting down."));
    await Promise.all(this.exits);
  }

  private async open(id: string | undefined, options: SessionOptions, host: SessionHost): Promise<Session> {
    if (!isAbsolute(options.cwd))
      throw new Failure("invalid", `cwd must be an absolute path, not "${options.cwd}".`);
    this.redactor.learnFrom(options.mcpServers);
    const session = new Session(this.context, options, host);
    await session.open(id);
    this.sessions.set(session.id, session);
    return session;
  }

  private async callSession(
    method: string,
    sessionId: string,
    params: Fields,
    signal: AbortSignal,
  ): Promise<unknown> {
    const session = this.find(sessionId);
    if (!session)
      throw new Failure("not_found", `Session ${sessionId} is not open. Load or resume it first.`);
    const run = SESSION_EXTENSIONS[method]?.run;
    const { keeper, options, host } = session;
    const result = await session.use((loaded) =>
      run ? run({ loaded, keeper, signal }, params) : loaded.link.call(method, params),
    );
    const forkId = method === "session/fork" && forkedSessionId(fields(result));
    if (forkId) await this.resume(forkId, { ...options, ...keeper.kept }, host);
    return result;
  }

  private callProcess(method: string, params: Fields, signal: AbortSignal): Promise<unknown> {
    const run = PROCESS_EXTENSIONS[method]?.run;
    const { enhanceTimeoutMs } = this.options;
    const models = (): Promise<Model[]> => this.models(String(fields(params.workspace).workspacePath));
    return this.attempt(() => {
      const backend = this.backend();
      return run ? run({ backend, enhanceTimeoutMs, models, signal }, params) : backend.call(method, params);
    });
  }

  private async attempt<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Restart) return this.attempt(work);
      throw toFailure(error, this.redactor);
    }
  }

  private backendWithModel(): Backend {
    // The user may have mended the configuration since this process read it.
    if (this.running?.credentialProblem) this.running.backend.end(new Restart());
    const backend = this.backend();
    const problem = this.running?.credentialProblem;
    if (problem) throw new Failure("auth", problem);
    return backend;
  }

  private backend(): Backend {
    if (this.isClosed) throw new Failure("crash", "The bridge is shutting down.");
    if (this.running && !this.running.backend.endedBy) return this.running.backend;
    let launch: ReturnType<EngineOptions["launch"]>;
    try {
      launch = this.options.launch(this.redactor);
    } catch (error) {
      throw new Failure("setup", (error as Error).message);
    }
    const backend = new Backend(launch, (line) => this.log(line));
    backend.pause(this.isPaused);
    this.running = { backend, credentialProblem: launch.credentialProblem };
    this.exits.add(backend.exited);
    void backend.exited.then(() => this.exits.delete(backend.exited));
    return backend;
  }
}
