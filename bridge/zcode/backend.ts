import { ERRORS } from "../messages/errors.ts";
import { Connection, INVALID_PARAMS, METHOD_NOT_FOUND, type Peer, RpcError } from "../wire/connection.ts";
import { type Fields, fields, parseLine, rows, text } from "../wire/json.ts";
import type { JsonPath } from "../wire/large-frame.ts";
import { LineReader } from "../wire/lines.ts";
import type { Exit, ProcessTree } from "../wire/process-tree.ts";
import { type ErrorKind, hasKind, ZCodeError } from "./errors.ts";
import { decodeRequest, type UserRequest } from "./interactions.ts";
import type { McpServer } from "./vocabulary.ts";

const REQUEST_TIMEOUT_MS = 60_000;
/** While ZCode says that it is preparing its database, the time that it may take from one report to the next. */
const STORAGE_TIMEOUT_MS = 600_000;
/** ZCode gives its own clean-up 1.2 s. */
const EXIT_GRACE_MS = 1_500;
const STDERR_LINES_KEPT = 12;
const STDERR_LINE_BYTES = 16 * 1024;

/** The keys that every build since 0.16.1 accepts. Search is as ZCode's own fallback, and a question waits however long. */
const RUNTIME_PREFERENCES = {
  nativeSearchEnhancementsEnabled: true,
  memoryEnabled: false,
  askUserQuestionAutoResolutionEnabled: false,
};

const SLOW_STORAGE_PHASES = new Map([
  ["waiting_for_lock", "waits for another ZCode to release its database"],
  ["migrating", "is upgrading its database. This can take a few minutes"],
]);

const ERROR_KINDS = new Map<number, ErrorKind>([
  [METHOD_NOT_FOUND, "unsupported"],
  [INVALID_PARAMS, "rejected"],
  // The session is not loaded, or not stored at all.
  [-32004, "not_found"],
  [-32010, "busy"],
]);

export interface Provider {
  id: string;
  name: string;
  kind: string;
  baseUrl: string;
  apiKey: string;
  headers?: Record<string, string>;
  options?: object;
  /** The default first. */
  models: {
    id: string;
    contextWindow?: number;
    maxOutputTokens?: number;
    supportsImages?: boolean;
    supportsPdf?: boolean;
    supportsVideo?: boolean;
    supportsTools?: boolean;
    supportsStructuredOutput?: boolean;
    reasoning?: {
      enabled: boolean;
      levels: string[];
      defaultLevel?: string;
      providerOptionsByLevel?: object;
    };
    options?: object;
    headers?: Record<string, string>;
  }[];
  /** ZCode was told of it by variables, and not by its own configuration file. */
  byVariables?: boolean;
}

export interface Launch {
  process: ProcessTree;
  /** On builds without a provider registry, the providers that a session can be given. The default comes first. */
  providers?: Provider[];
  /** Whether a session may use a provider that ZCode lists. By default all may be used. */
  allowsProvider?: (id: string) => boolean;
  /** Why no session may open in this folder, if there is a reason. */
  problemIn?(cwd: string): string | undefined;
  /** The MCP servers that ZCode's configuration has for a folder. */
  configuredServers?(cwd: string): { user: McpServer[]; project: McpServer[] };
  /** Why the Node in use may be unfit. Said only if ZCode's last words point the same way. */
  nodeProblem?: string;
  /** Why it has no model to use, if it has none. */
  credentialProblem?: string;
  log(line: string): void;
  observe?: Peer["observe"];
}

/** What one loaded session hears from the process. */
export interface Listener {
  notified(method: string, params: Fields): void;
  asked(request: UserRequest): Promise<unknown>;
  needsDesktop(): void;
  /** A turn is running that someone still wants. */
  isWorking(): boolean;
  lost(reason: Error): void;
}

export interface CallOptions {
  /** Params to leave out if this build rejects them; `a.b` names a nested one, in each item if `a` is a list. */
  optional?: string[];
  /** By optional param: the params that change if this build rejects it. */
  otherwise?: Record<string, Fields>;
  timeoutMs?: number;
  /** Sees the reply before any frame that follows it. */
  onReply?(reply: Fields): void;
}

/** One running `zcode app-server`, and what it has shown of its dialect so far. */
export class Backend {
  readonly providers: Provider[];
  readonly allowsProvider: (id: string) => boolean;
  /** By session id. */
  readonly listeners = new Map<string, Listener>();
  /** Prompt enhancements that wait for their result, by request id. */
  readonly jobs = new Map<string, (result: Fields | Error) => void>();
  /** Each hears every frame of v4's subscriptions. */
  readonly subscribers = new Set<(frame: Fields) => void>();
  readonly configuredServers: Required<Launch>["configuredServers"];
  readonly problemIn: Launch["problemIn"];
  readonly exited: Promise<void>;
  readonly log: (line: string) => void;
  endedBy: Error | undefined;
  private readonly process: ProcessTree;
  private readonly connection: Connection;
  private readonly missingMethods = new Set<string>();
  private readonly rejectedParams = new Set<string>();
  private readonly stderrTail: string[] = [];
  private answered = false;
  private storagePhase: string | undefined;

  constructor(launch: Launch) {
    const { process, providers = [], allowsProvider = () => true, nodeProblem, observe, log } = launch;
    this.configuredServers = launch.configuredServers ?? (() => ({ user: [], project: [] }));
    this.problemIn = launch.problemIn;
    this.process = process;
    this.providers = providers;
    this.allowsProvider = allowsProvider;
    this.log = log;
    this.connection = new Connection(process.stdout, process.stdin, {
      request: (method, params) => this.serve(method, params),
      notification: (method, params) => {
        if (method === "prompt/enhance/result") this.jobs.get(String(params.requestId))?.(params);
        else if (method === "startup/storageState") this.storageReported(String(params.phase));
        else if (method === "v4/conversation/frame") for (const hear of this.subscribers) hear(params);
        else this.listeners.get(String(params.sessionId))?.notified(method, params);
      },
      junk: (line) => log(`Skipped a line from ZCode: ${line}`),
      isExpendable: isStoredBulk,
      skipped: log,
      silence: (method, waitedMs) =>
        this.end(new ZCodeError("timeout", ERRORS.noAnswer(method, waitedMs / 1000))),
      observe,
    });
    const keep = (line: string): void => {
      if (this.stderrTail.push(line) > STDERR_LINES_KEPT) this.stderrTail.shift();
    };
    const stderr = new LineReader(
      { line: (line) => line.startsWith("at ") || keep(line) },
      STDERR_LINE_BYTES,
    );
    process.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    this.exited = process.exited.then((exit) => {
      stderr.end();
      this.end(this.explain(exit, nodeProblem));
    });
  }

  get paused(): boolean {
    return this.connection.paused;
  }

  pause(paused: boolean): void {
    this.connection.pause(paused);
  }

  /** Calls a method, learning once per process which methods and optional params this build lacks. */
  async call(method: string, params: Fields, options: CallOptions = {}): Promise<Fields> {
    const { optional = [], timeoutMs = REQUEST_TIMEOUT_MS } = options;
    if (this.missingMethods.has(method)) throw new ZCodeError("unsupported", `Method not found: ${method}`);
    const offered = optional.filter((path) => !this.rejects(method, path));
    const accepted = optional
      .filter((path) => !offered.includes(path))
      .reduce((kept, path) => ({ ...without(kept, path), ...options.otherwise?.[path] }), params);
    try {
      const result = await this.connection.request(method, accepted, timeoutMs, options.onReply);
      this.answered = true;
      return result;
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      this.answered = true;
      if (error.code === METHOD_NOT_FOUND) this.missingMethods.add(method);
      const rejected = offered.filter((path) => namesUnknownKey(error, path));
      if (rejected.length === 0) throw decodeRefusal(error);
      for (const path of rejected) this.rejectedParams.add(`${method} ${path}`);
      return this.call(method, params, options);
    }
  }

  /** Undefined if this build lacks the method. */
  async callIfPresent(method: string, params: Fields, options?: CallOptions): Promise<Fields | undefined> {
    try {
      return await this.call(method, params, options);
    } catch (error) {
      if (hasKind(error, "unsupported")) return undefined;
      throw error;
    }
  }

  /** Empty params make a method that exists fail its validation, before it can do anything. */
  has(method: string): Promise<boolean> {
    return this.call(method, {}).then(
      () => true,
      (error) => (this.endedBy ? Promise.reject(error) : !hasKind(error, "unsupported")),
    );
  }

  rejects(method: string, param: string): boolean {
    return this.rejectedParams.has(`${method} ${param}`);
  }

  /** Fails all that waits on the process, then ends it, by force if need be. */
  end(reason: Error): void {
    if (this.endedBy) return;
    this.endedBy = reason;
    this.connection.close(reason);
    for (const listener of [...this.listeners.values()]) listener.lost(reason);
    for (const settle of this.jobs.values()) settle(reason);
    this.process.stdin.end();
    this.process.kill("SIGTERM");
    const force = setTimeout(() => this.process.kill("SIGKILL"), EXIT_GRACE_MS);
    void this.process.exited.then(() => clearTimeout(force));
  }

  /** A first start, or one after an update, migrates the database. That can take minutes. */
  private storageReported(phase: string): void {
    this.connection.waitAtLeast(phase === "ready" || phase === "failed" ? 0 : STORAGE_TIMEOUT_MS);
    const reason = SLOW_STORAGE_PHASES.get(phase);
    if (reason && phase !== this.storagePhase) this.log(`Waiting for ZCode, which ${reason}.`);
    this.storagePhase = phase;
  }

  private serve(method: string, params: Fields): Promise<unknown> | undefined {
    const listener =
      this.listeners.get(text(params.sessionId) ?? "") ??
      this.listeners.get(text(fields(params.origin).parentSessionId) ?? "");
    switch (method) {
      case "session/requestRuntimePreferences":
        return Promise.resolve(RUNTIME_PREFERENCES);
      case "session/readReplyLanguage":
        return Promise.resolve({ language: null });
      case "interaction/requestProviderRuntimeHeaders":
        listener?.needsDesktop();
        return Promise.resolve({ headersApplied: false });
      case "interaction/requestPermission":
      case "interaction/requestUserInput": {
        const request = decodeRequest(method, params);
        return listener?.asked(request) ?? Promise.resolve(request.encode(undefined));
      }
      default:
        return undefined;
    }
  }

  private explain({ code, signal, error }: Exit, nodeProblem: string | undefined): ZCodeError {
    const how = signal ? ERRORS.killed(signal) : ERRORS.exited(code);
    const said = this.stderrTail.length > 0 ? `: ${this.stderrTail.join(" | ")}` : ".";
    if (this.answered) return new ZCodeError("crash", ERRORS.crashed(how, said));
    const cause = error ? ERRORS.notStarted(error.message) : ERRORS.diedAtStart(how, said);
    const blamesNode = nodeProblem && /sqlite|SyntaxError|is not a function/.test(said);
    return new ZCodeError("setup", blamesNode ? `${nodeProblem} ${cause}` : cause);
  }
}

/** A stored tool call's data, or a stored image. The replies to resume, fork and compact always have them all. */
function isStoredBulk(path: JsonPath): boolean {
  return /^result\.(snapshot\.)?messages\.\d+\.parts\.\d+\.(state\.|url$)/.test(path.join("."));
}

function decodeRefusal({ code, message, data }: RpcError): ZCodeError {
  // A sub-agent's session refuses prompts for good, with the same code as a busy one.
  if (fields(data).reasonCode === "guard.subagentReadOnly")
    return new ZCodeError("invalid", ERRORS.readOnly());
  const kind = message.includes("session-lineage-invalid") ? "not_found" : ERROR_KINDS.get(code);
  // Older builds say only "Invalid params", and keep the reasons in `data`.
  const issues = message === "Invalid params" ? rows(parseLine(String(fields(data).message))) : [];
  const reasons = issues.map(({ path, message }) => `${[path].flat().join(".") || "(root)"}: ${message}`);
  return new ZCodeError(kind ?? "unknown", [message, ...reasons].join("; "));
}

function without(params: Fields, path: string): Fields {
  const [key = "", ...nested] = path.split(".");
  const value = params[key];
  if (value === undefined || nested.length === 0) return { ...params, [key]: undefined };
  const inside = (item: unknown): Fields => without(fields(item), nested.join("."));
  return { ...params, [key]: Array.isArray(value) ? value.map(inside) : inside(value) };
}

/** Older builds name the key only in the validation issues that they put into `data`. */
function namesUnknownKey(error: RpcError, path: string): boolean {
  if (error.code !== INVALID_PARAMS) return false;
  const detail = `${error.message} ${JSON.stringify(error.data)}`;
  return new RegExp(`unrecognized.keys?[^}]*?["']${path.split(".").at(-1)}\\\\*["']`, "i").test(detail);
}
