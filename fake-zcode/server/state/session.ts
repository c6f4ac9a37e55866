import { resolve } from "node:path";
import type { ModelMessage } from "../../script/model.ts";
import type { Host } from "../host.ts";
import { factsOf, type ModelRef, type Selection } from "../providers.ts";
import type { Turn } from "../run/turn.ts";
import type { Runtime } from "../runtime.ts";
import { EventLog } from "../wire/session-api/event-log.ts";
import type { Fact, Task } from "./facts.ts";
import { InputQueue, type InputRecord } from "./inputs.ts";
import { forModel, isSummary, type Message, timedId, toolPartsOf } from "./messages.ts";
import type { Checkpoint, HistoryEntry, SessionState } from "./store.ts";

export interface SessionOptions {
  toolAllowlist?: string[];
  toolDenylist?: string[];
  persistence?: string;
  additionalDirectories?: string[];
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
  readonly runtime: Runtime;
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
  messages: Message[] = [];
  checkpoints: Checkpoint[] = [];
  conversation: ModelMessage[] = [];
  revision = 0;
  /** The prompt lock. Aborting it stops the work that holds it. */
  lock?: AbortController;
  turn?: Turn;
  /** The task whose sub-agent this session is. */
  task?: Task;
  /** The model that its last turn used, if the client has since changed it or its level. */
  replacedModel?: ModelRef;
  /** How many messages the last snapshot showed. */
  shownMessages = 0;
  subscribed = false;
  modelUnavailable = false;
  questionsExpire = true;
  unloadWhenIdle = false;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #cancelIdleTimer?: () => void;

  constructor(runtime: Runtime, state: SessionState, options: SessionOptions) {
    this.id = state.sessionId;
    this.runtime = runtime;
    this.host = runtime.host;
    this.state = state;
    this.options = options;
    this.events = new EventLog(runtime.host, state, runtime.client !== undefined);
    for (const entry of runtime.store.history(this.id)) this.#apply(entry);
  }

  get loaded(): boolean {
    return this.runtime.sessions.get(this.root.id) === this.root;
  }

  /** The session that a client knows: this one, or the one whose sub-agent it is. */
  get root(): Session {
    return this.task?.turn.session.root ?? this;
  }

  get backgroundTasks(): Task[] {
    return [...this.tasks.values()].filter(({ background, status }) => background && status === "running");
  }

  /** Whether a turn runs or is about to. */
  get working(): boolean {
    return this.#queued > 0 || this.lock !== undefined;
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
    this.#queued++;
    const done = this.#queue.then(work).finally(() => {
      this.#queued--;
      this.#settle();
    });
    this.#queue = done.catch(() => {});
    return done;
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
    await this.#queue;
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
