import { isAbsolute } from "node:path";
import { ERRORS } from "../messages/errors.ts";
import { INSTALL } from "../messages/install.ts";
import { sentences } from "../messages/message.ts";
import { KeyedQueue } from "../wire/keyed-queue.ts";
import { type SessionFilter, Unloaded, type ZCode } from "../zcode/conversation.ts";
import {
  MARKS,
  type SessionHost,
  type SessionMarks,
  type SessionOptions,
  type SessionSummary,
} from "./events.ts";
import { Failure, safeLine, toFailure } from "./failure.ts";
import { Redactor } from "./redact.ts";
import { Session, type SessionContext } from "./session.ts";

export interface EngineOptions {
  /** Starts `zcode app-server`, reading the user's configuration anew. Throws if there is no ZCode. */
  launch(redactor: Redactor, log: (line: string) => void): ZCode;
  /** Whether the user has saved a key since the last launch. */
  haveKeysChanged?(): boolean;
  /** Whether a prompt has worked on another ZCode, and never on the one that was launched last. */
  isNewBuild?(): boolean;
  promptWorked?(): void;
  log(line: string): void;
  /** Without them, nothing is remembered of a session once the engine has closed. */
  marks?: SessionMarks;
  /** How long a turn may show no activity; 0 is no limit. */
  stallMs: number;
  enhanceTimeoutMs: number;
}

/** How many of the newest sessions are searched for one that is known only by its id. */
const MAX_SEARCHED = 10_000;

/** Sessions on one shared ZCode process, which starts on first need and again after any end. */
export class Engine {
  readonly redactor = new Redactor();
  readonly options: EngineOptions;
  isClosed = false;
  private readonly context: SessionContext;
  private readonly sessions = new Map<string, Session>();
  private readonly resuming = new KeyedQueue();
  private readonly exits = new Set<Promise<void>>();
  /** Each warning, and whether a user has been shown it. */
  private readonly warnings = new Map<string, boolean>();
  private running: ZCode | undefined;
  private isPaused = false;

  constructor(options: EngineOptions) {
    this.options = options;
    this.context = {
      redactor: this.redactor,
      stallMs: options.stallMs,
      marks: options.marks,
      zcode: () => this.zcodeWithModel(),
      log: (line) => this.log(line),
      promptWorked: () => options.promptWorked?.(),
      explain: (error) => this.explain(error),
      takeWarnings: () => this.takeWarnings(),
      closed: (session) => this.sessions.get(session.id) === session && this.sessions.delete(session.id),
    };
  }

  /** Starts ZCode ahead of need. Any problem is reported by the first call that meets it. */
  warmUp(): void {
    try {
      this.zcode();
    } catch {}
  }

  /** Rejects with an `auth` failure if no model could be used. */
  async checkCredentials(): Promise<void> {
    this.zcodeWithModel();
  }

  /** Restarts ZCode if the user's keys have changed since it read them. False if they have not. */
  reloadKeys(): boolean {
    if (!this.options.haveKeysChanged?.()) return false;
    this.restart();
    return true;
  }

  /** Ends ZCode, so that the next call starts one that reads the configuration again. */
  restart(): void {
    this.running?.end(new Unloaded("crash", ERRORS.restarted()));
  }

  create(options: SessionOptions, host: SessionHost): Promise<Session> {
    return this.open(undefined, options, host);
  }

  /** Opens a stored session, or gives the open one these options and this host. */
  resume(id: string, options: SessionOptions, host: SessionHost): Promise<Session> {
    return this.resuming.run(id, async () => {
      const open = this.sessions.get(id);
      await open?.closing;
      if (!open || open.closing) return this.open(id, options, host);
      await open.reopen(options, host);
      return open;
    });
  }

  /** A second session with the same history and settings. The workspace's files stay as they are. */
  async fork(source: Session, options: SessionOptions): Promise<Session> {
    return this.openFork(source, await source.use((conversation) => conversation.fork()), options);
  }

  /** Opens a copy with its source's settings of today. ZCode would give it those of its last answer. */
  async openFork(source: Session, id: string | undefined, options: SessionOptions): Promise<Session> {
    const fork = await this.open(id, { ...options, ...source.chosen }, source.host);
    fork.memory.noteChoice(fork.settings);
    return fork;
  }

  /** Stops a session's work, and takes it out of the list for good. One that does not exist is no error. */
  async remove(id: string): Promise<void> {
    const { marks } = this.options;
    const session = this.find(id);
    await session?.stop();
    const storedId = marks?.get("stored-as", id) ?? id;
    await this.use((zcode) => zcode.remove(storedId));
    await session?.close();
    for (const each of new Set([id, storedId])) for (const mark of MARKS) marks?.set(mark, each, undefined);
  }

  /** Gives a session a title. One that is not open is opened just for that, since ZCode renames no other. */
  async rename(id: string, title: string): Promise<void> {
    await this.resuming.drained(id);
    const open = this.find(id);
    if (open) return open.rename(title);
    const cwd =
      this.options.marks?.get("empty", id) ??
      (await this.list({ limit: MAX_SEARCHED, includeArchived: true })).find((each) => each.id === id)?.cwd;
    if (cwd === undefined) throw new Failure("not_found", ERRORS.noSession(id));
    if (this.find(id) || this.resuming.has(id)) return this.rename(id, title);
    const host: SessionHost = { update: () => {} };
    const session = await this.resume(id, { cwd }, host);
    try {
      await session.rename(title);
    } finally {
      // A client may have opened it meanwhile.
      await this.resuming.drained(id);
      if (session.host === host) await session.close();
    }
  }

  find(id: string): Session | undefined {
    const session = this.sessions.get(id);
    return session?.closing ? undefined : session;
  }

  /** The user's own conversations, the latest first: not those of sub-agents, reviews or tasks. */
  async list(filter: SessionFilter): Promise<SessionSummary[]> {
    const { marks } = this.options;
    for (let limit = filter.limit; ; limit *= 4) {
      const found = await this.use((zcode) => zcode.list({ ...filter, limit }));
      const own = found.filter(({ id, isChild }) => !isChild && marks?.get("delegated", id) === undefined);
      if (own.length < filter.limit && found.length >= limit) continue;
      // ZCode lists the sessions that it has not stored yet after all the others.
      return own
        .toSorted((one, other) => (other.updatedAt ?? 0) - (one.updatedAt ?? 0))
        .map((session) => {
          const id = marks?.get("shown-as", session.id) ?? session.id;
          return { ...session, id, title: session.title ?? marks?.get("title", id) };
        });
    }
  }

  /** Whether this ZCode has the method. Asking changes nothing. */
  probe(method: string): Promise<boolean> {
    return this.use((zcode) => zcode.has(method));
  }

  /** Runs calls on the process, again if the bridge restarted it meanwhile. */
  async use<T>(work: (zcode: ZCode) => Promise<T>): Promise<T> {
    try {
      return await work(this.zcode());
    } catch (error) {
      if (error instanceof Unloaded) return this.use(work);
      throw toFailure(error, this.redactor);
    }
  }

  cancelAll(): void {
    for (const session of this.sessions.values()) session.cancel();
  }

  /** Holds back ZCode's output while the client is not reading ours. */
  pause(paused: boolean): void {
    this.isPaused = paused;
    this.running?.pause(paused);
  }

  log(line: string): void {
    this.options.log(safeLine(line, this.redactor));
  }

  /** Logs a problem with the set-up, and shows it once, at the next prompt. */
  warn(line: string): void {
    const text = safeLine(line, this.redactor);
    this.options.log(text);
    this.warnings.set(text, this.warnings.get(text) ?? false);
  }

  /** Resolves once every ZCode process that it started has ended. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.cancelAll();
    this.running?.end(new Failure("crash", ERRORS.shuttingDown()));
    await Promise.all(this.exits);
  }

  private async open(id: string | undefined, options: SessionOptions, host: SessionHost): Promise<Session> {
    if (!isAbsolute(options.cwd))
      throw new Failure("invalid", `cwd must be an absolute path, not "${options.cwd}".`);
    this.redactor.learnFrom([options.mcpServers, options.addedMcpServers]);
    const session = new Session(this.context, options, host);
    await session.open(id).catch((error) => Promise.reject(this.explain(error)));
    this.sessions.set(session.id, session);
    return session;
  }

  private explain(error: unknown): Failure {
    const failure = toFailure(error, this.redactor);
    const isCallersMistake = failure.kind === "invalid" || failure.kind === "not_found";
    if (isCallersMistake || !this.options.isNewBuild?.()) return failure;
    const said = failure.message.replace(/(?<![.!?。！？])$/, ".");
    return new Failure(failure.kind, sentences(said, INSTALL.changed()), failure);
  }

  private takeWarnings(): string[] {
    const unseen = [...this.warnings].flatMap(([text, isShown]) => (isShown ? [] : text));
    for (const text of unseen) this.warnings.set(text, true);
    return unseen;
  }

  private zcodeWithModel(): ZCode {
    // The user may have mended the configuration since this process read it.
    if (this.running?.credentialProblem) this.restart();
    const zcode = this.zcode();
    if (zcode.credentialProblem) throw new Failure("auth", zcode.credentialProblem);
    return zcode;
  }

  private zcode(): ZCode {
    if (this.isClosed) throw new Failure("crash", ERRORS.shuttingDown());
    if (this.running?.isRunning) return this.running;
    try {
      this.running = this.options.launch(this.redactor, (line) => this.log(line));
    } catch (error) {
      throw new Failure("setup", (error as Error).message);
    }
    const { exited } = this.running;
    this.exits.add(exited);
    void exited.then(() => this.exits.delete(exited));
    this.running.pause(this.isPaused);
    return this.running;
  }
}
