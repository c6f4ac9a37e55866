import { resolve } from "node:path";
import pLimit from "p-limit";
import type { Model, ModelMessage } from "../../script/model.ts";
import type { Client } from "../client.ts";
import type { Host } from "../host.ts";
import type { McpServer } from "../mcp-servers.ts";
import { factsOf, type ModelRef, type Providers, type Selection } from "../providers.ts";
import { EventLog } from "./event-log.ts";
import type { Fact } from "./facts.ts";
import { InputQueue, type InputRecord } from "./inputs.ts";
import { forModel, isSummary, type Message, timedId, toolPartsOf } from "./messages.ts";
import type { Checkpoint, HistoryEntry, SessionState, Store } from "./store.ts";
import type { Task, TurnState } from "./turn-state.ts";

export interface SessionOptions {
  toolAllowlist?: string[];
  toolDenylist?: string[];
  persistence?: string;
  additionalDirectories?: string[];
}

/** What a session was given when it was loaded. None of it is stored. */
export interface Setup {
  mcpServers: McpServer[];
  generatesTitle: boolean;
  /** Whether it came from the store. */
  resumed: boolean;
  /** The scopes for which the client has given its preferences. */
  scopes: Set<string>;
  /** Those of them for which the built-in plugins have connected. */
  connectedScopes: Set<string>;
  memoryEnabled?: boolean;
  /** The client's choice of where sub-agents run, if it made one. */
  backgroundSubagents?: boolean;
}

/** Hears each fact at once, when the session's state already shows it. */
export type Wire = (session: Session, fact: Fact) => void;

/** What a session and its turns need from the process that has loaded it. */
export interface SessionRuntime {
  readonly host: Host;
  readonly wire: Wire;
  readonly client?: Client;
  readonly store: Store;
  readonly providers: Providers;
  readonly sessions: ReadonlyMap<string, Session>;
  model(ref: ModelRef | undefined): Model;
  setupOf(session: Session): Setup | undefined;
  prepareScope(session: Session, scope: string, signal?: AbortSignal): Promise<void>;
  askPreferences(session: Session, scope: string): Promise<void>;
  load(state: SessionState): Promise<Session>;
  unload(session: Session): Promise<void>;
}

/** What ZCode folds from the events since the session was loaded. Until then it holds defaults. */
interface Projection {
  mode: string;
  contextUsed: number;
  status: "idle" | "running" | "error";
  turnCount: number;
  totalTokenCount: number;
  contextWindow: number;
  currentTurnId?: string;
  lastError?: object;
}

/** A loaded session: its stored state and history, and what lives only until it is unloaded. */
export class Session {
  readonly id: string;
  readonly runtime: SessionRuntime;
  readonly host: Host;
  readonly state: SessionState;
  readonly options: SessionOptions;
  readonly events: EventLog;
  readonly projection: Projection = {
    mode: "build",
    contextUsed: 0,
    status: "idle",
    turnCount: 0,
    totalTokenCount: 0,
    contextWindow: 200_000,
  };
  /** The sub-agents and background work that it has started since it was loaded. */
  readonly tasks = new Map<string, Task>();
  /** The sessions of its sub-agents. */
  readonly children: Session[] = [];
  /** Files that Write and Edit may change, because the model has seen them. */
  readonly seenFiles = new Set<string>();
  readonly deniedCalls = new Set<string>();
  /** Its own, and those of its sub-agents. */
  readonly pendingPermissions = new Set<{ requestId: string }>();
  readonly queue = new InputQueue();
  /** By the id of the user message. */
  readonly inputs = new Map<string, InputRecord>();
  /** The mode that each message was stored in, by its id. */
  readonly messageModes = new Map<string, string | undefined>();
  /** Called after any change. `streamed` says that only a text grew. */
  readonly observers = new Set<(session: Session, streamed: boolean) => void>();
  /** Where relative paths start. Commands move it, and it is not stored. */
  folder: string;
  messages: Message[] = [];
  checkpoints: Checkpoint[] = [];
  conversation: ModelMessage[] = [];
  revision = 0;
  /** The prompt lock. Aborting it stops the work that holds it. */
  lock?: AbortController;
  turn?: TurnState;
  /** The task whose sub-agent this session is. */
  task?: Task;
  /** The session that started that task. */
  parent?: Session;
  /** The model that its last turn used, if the client has since changed it or its level. */
  replacedModel?: ModelRef;
  /** How many messages the last snapshot showed. */
  shownMessages = 0;
  subscribed = false;
  modelUnavailable = false;
  questionsExpire = true;
  unloadWhenIdle = false;
  readonly #turns = pLimit(1);
  #cancelIdleTimer?: () => void;

  constructor(runtime: SessionRuntime, state: SessionState, options: SessionOptions) {
    this.id = state.sessionId;
    this.runtime = runtime;
    this.host = runtime.host;
    this.state = state;
    this.options = options;
    this.folder = state.workspace.workspacePath;
    this.events = new EventLog(runtime.host, state, runtime.client !== undefined);
    for (const entry of runtime.store.history(this.id)) this.#apply(entry);
  }

  get loaded(): boolean {
    return this.runtime.sessions.get(this.root.id) === this.root;
  }

  /** The session that a client knows: this one, or the one whose sub-agent it is. */
  get root(): Session {
    return this.parent?.root ?? this;
  }

  get backgroundTasks(): Task[] {
    return [...this.tasks.values()].filter(({ background, status }) => background && status === "running");
  }

  /** Whether a turn runs or is about to. */
  get working(): boolean {
    return this.#turns.activeCount + this.#turns.pendingCount > 0 || this.lock !== undefined;
  }

  get busy(): boolean {
    return this.working || this.backgroundTasks.length > 0;
  }

  /** The mode as this build shows it. */
  get mode(): string {
    return this.state.planEnabled && !this.host.has("plan-is-a-flag") ? "plan" : this.state.mode;
  }

  report(fact: Fact): void {
    this.runtime.wire(this, fact);
    this.changed(fact.type === "speech");
  }

  changed(streamed = false): void {
    for (const observer of this.observers) observer(this, streamed);
  }

  /** Starts a new revision. `isStart` says that work began with it. */
  revise(reason: string, isStart = false): void {
    this.revision++;
    this.report({ type: "revised", reason, isStart });
  }

  setMode(mode: string, source: string): void {
    const previousMode = this.mode;
    this.state.planEnabled = mode === "plan";
    if (mode !== "plan") this.state.mode = mode;
    const { state } = this;
    if (this.host.has("plan-is-a-flag"))
      this.saveSettings({ mode: state.mode, planEnabled: state.planEnabled });
    this.projection.mode = this.mode;
    this.report({ type: "mode-changed", previousMode, source });
  }

  selectModel({ providerId, modelId, options }: Selection): void {
    this.state.model = { providerId, modelId };
    const { levels, defaultLevel } = factsOf(this.state.model);
    const wanted = options?.reasoningLevel ?? this.state.thoughtLevel;
    this.state.thoughtLevel = levels.find((level) => level === wanted) ?? defaultLevel;
  }

  /** A client's choice of model or thought level, which unlike a default is an event. */
  switchModel(selection: Selection): void {
    const previous = this.state.model;
    this.replacedModel ??= previous;
    this.selectModel(selection);
    const { model, thoughtLevel } = this.state;
    if (this.host.has("stores-model-at-once")) this.saveSettings({ model, thoughtLevel });
    this.projection.contextWindow = this.runtime.providers.contextWindow(selection);
    this.report({ type: "model-changed", selection, previous });
  }

  /** A level that the model lacks is skipped silently. */
  suggestThoughtLevel(level: string | undefined): void {
    if (level && factsOf(this.state.model).levels.includes(level)) this.state.thoughtLevel = level;
  }

  /** A message that snapshots show from now on, and that is stored once it is recorded. */
  openMessage(role: "user" | "assistant", fields: object): Message {
    const info = { messageId: timedId("msg"), sessionId: this.id, role, time: { created: Date.now() } };
    const message = {
      info: { ...info, agent: "zcode-agent", model: this.state.model, ...fields },
      parts: [],
    };
    this.messages.push(message);
    return message;
  }

  record(given: HistoryEntry): void {
    const entry = "message" in given ? { mode: this.state.mode, ...given } : given;
    this.runtime.store.append(this.id, entry);
    this.#apply(entry);
    this.changed();
  }

  save(): void {
    this.state.updatedAt = Date.now();
    this.runtime.store.save(this.state);
  }

  /** Stores these settings at once, if the session is stored. That is no activity in it. */
  saveSettings(settings: Partial<SessionState>): void {
    const { store } = this.runtime;
    const stored = store.state(this.id);
    if (stored) store.save({ ...stored, ...settings });
  }

  /** Runs work after all that was queued before it, since a session has one turn at a time. */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns(work).finally(() => this.#settle());
  }

  /** Holds the prompt lock until a little after the work ends, then starts a revision with the reason that it gave. */
  lockFor(work: (stop: AbortController) => Promise<string>): void {
    const lock = new AbortController();
    this.lock = lock;
    const release = async (reason: string): Promise<void> => {
      await this.host.sleep(this.host.ms(this.host.has("lagging-snapshots") ? "snapshotLag" : "lockRelease"));
      if (this.lock === lock) this.lock = undefined;
      this.announceRelease(reason);
      this.#settle();
    };
    this.host.detach(work(lock).then(release));
  }

  /** Says that work has ended. The revision starts at once, but the notice may follow a later one, and bears that. */
  announceRelease(reason: string): void {
    const { slowReleaseMs } = this.host.faults;
    const announce = (): void => this.report({ type: "revised", reason, isStart: false });
    this.revision++;
    if (slowReleaseMs) this.host.after(slowReleaseMs, () => this.loaded && announce());
    else announce();
  }

  /** Restarts the wait after which an idle session is unloaded. */
  touch(): this {
    const { host } = this;
    const byFault = host.faults.idleUnloadMs;
    this.#cancelIdleTimer?.();
    if (!this.runtime.client || (byFault === undefined && !host.has("unloads-idle-sessions"))) return this;
    this.#cancelIdleTimer = host.after(byFault ?? host.ms("idleUnload"), () => {
      const pinned = byFault === undefined && this.subscribed && host.has("subscription-pins-session");
      if (!this.busy && !pinned) host.detach(this.runtime.unload(this));
    });
    return this;
  }

  async close(): Promise<void> {
    this.events.listener = undefined;
    this.#cancelIdleTimer?.();
    for (const { stop } of this.tasks.values()) stop.abort();
    this.lock?.abort();
    this.turn?.stop.abort();
    await this.#turns(() => {});
  }

  #settle(): void {
    this.changed();
    if (this.busy || !this.loaded || this.task) return;
    if (this.unloadWhenIdle) this.host.detach(this.runtime.unload(this));
    else this.touch();
  }

  #apply(entry: HistoryEntry): void {
    if ("checkpoint" in entry) {
      this.checkpoints.push(entry.checkpoint);
    } else if ("input" in entry) {
      const { messageId } = entry.input;
      this.inputs.set(messageId, { ...this.inputs.get(messageId), ...entry.input });
    } else if ("message" in entry) {
      this.messageModes.set(entry.message.info.messageId, entry.mode);
      this.#absorb(entry.message);
    } else {
      const kept = this.messages.slice(0, entry.keepMessages);
      const keptIds = new Set(kept.map(({ info }) => info.messageId));
      this.checkpoints = this.checkpoints.filter(({ messageId }) => keptIds.has(messageId));
      this.messages = [];
      this.conversation = [];
      for (const message of kept) this.#absorb(message);
    }
  }

  #absorb(message: Message): void {
    if (this.messages.at(-1) !== message) this.messages.push(message);
    if (isSummary(message)) this.conversation = [];
    this.conversation.push(...forModel(message));
    for (const { state } of toolPartsOf(message)) {
      const path = state.status === "completed" && state.input.file_path;
      if (typeof path === "string") this.seenFiles.add(resolve(this.state.workspace.workspacePath, path));
    }
  }
}
