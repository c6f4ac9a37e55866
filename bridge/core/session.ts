import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { ERRORS } from "../messages/errors.ts";
import { NOTICES } from "../messages/notices.ts";
import { deferred, OVER } from "../wire/waiting.ts";
import {
  type Command,
  type Conversation,
  type ConversationEvent,
  type Interaction,
  type Notice,
  type PromptPart,
  promptText,
  type SessionOptions,
  type Settings,
  type SettingsChange,
  type Task,
  type TurnId,
  type TurnResult,
  Unloaded,
  type ZCode,
} from "../zcode/conversation.ts";
import { pickedIn } from "./choice.ts";
import type { SessionHost, SessionMarks } from "./events.ts";
import { Failure, safeLine, toFailure } from "./failure.ts";
import { HeldTitle } from "./held-title.ts";
import { showHistory } from "./history.ts";
import type { Redactor } from "./redact.ts";
import { SessionMemory } from "./session-memory.ts";
import { type Display, ToolCalls } from "./tool-calls.ts";
import { Turn, type TurnOutcome } from "./turn.ts";

export interface SessionContext {
  redactor: Redactor;
  stallMs: number;
  marks?: SessionMarks;
  /** The running ZCode, started if need be, with a model to use. */
  zcode(): ZCode;
  log(line: string): void;
  /** The warnings of launches that no user has been shown yet. */
  takeWarnings(): string[];
  closed(session: Session): void;
  /** Called when ZCode has run a prompt to its end. */
  promptWorked(): void;
  /** The error as a failure, which also says if ZCode has changed since a prompt last worked. */
  explain(error: unknown): Failure;
}

export interface PromptHooks {
  /** Takes the place of sending the prompt as it is. False if it started no turn of ZCode's. */
  send?(conversation: Conversation, turn: Turn): Promise<boolean>;
  /** Called after the turn's last event, and before any later one. */
  ended?(outcome: TurnOutcome): void;
}

const FIXED_AT_LOAD = ["mcpServers", "addedMcpServers", "toolAllowlist", "additionalDirectories"] as const;

/** ZCode may unload a session again while the bridge waits for a slow client. */
const MAX_ATTEMPTS = 3;

const NO_SETTINGS: Settings = { mode: "build", models: [], thoughtLevels: [] };

/** A conversation that outlives the ZCode process: the next call loads it again, with its settings. */
export class Session {
  /** Empty until the session is open, then constant. */
  id = "";
  options: SessionOptions;
  settings = NO_SETTINGS;
  /** Set once the session is told to close. */
  closing: Promise<void> | undefined;
  host: SessionHost;
  /** How many background tasks have ended by themselves. ZCode starts a turn for each. */
  endedTasks = 0;
  readonly memory: SessionMemory;
  private readonly context: SessionContext;
  private readonly display: Display;
  private readonly turns = new Map<TurnId, Turn>();
  /** The tool calls of work that belongs to no turn. */
  private readonly backgroundCalls: ToolCalls;
  private readonly heldTitle: HeldTitle;
  private conversation: Conversation | undefined;
  private nextStart = deferred();
  private nextChange = deferred();
  /** The running turns that ZCode started by itself. */
  private ownTurns = 0;
  private nextCancel: AbortController | undefined;
  /** Notices from before the session had an id. They wait for its first prompt. */
  private readonly earlyNotices: Notice[] = [];
  private loading: Promise<Conversation> | undefined;
  /** Runs a job once every earlier prompt has ended. */
  private readonly afterPrompts = pLimit(1);

  constructor(context: SessionContext, options: SessionOptions, host: SessionHost) {
    this.context = context;
    this.options = options;
    this.host = host;
    this.display = {
      redactor: context.redactor,
      emit: (event) => this.host.update(event, this.id),
    };
    this.backgroundCalls = new ToolCalls(this.display, "live");
    this.memory = new SessionMemory(context.marks, this);
    this.heldTitle = new HeldTitle(context.marks);
  }

  get commands(): Command[] {
    return this.conversation?.commands ?? [];
  }

  get hasOwnTurn(): boolean {
    return this.ownTurns > 0;
  }

  /** The sub-agents that work in the background, if this ZCode will tell of their end. */
  get subagents(): Task[] {
    const { hasEvents, tasks = [] } = this.conversation ?? {};
    return hasEvents ? tasks.filter(({ isCommand }) => !isCommand) : [];
  }

  /** Settles when a task, or a turn of ZCode's own, next starts or ends. */
  get workChanged(): Promise<void> {
    return this.nextChange.promise;
  }

  /** The settings to restore when the conversation is loaded again. */
  get chosen(): SettingsChange {
    return this.settings === NO_SETTINGS ? {} : pickedIn(this.settings);
  }

  /** Aborts at the next `cancel`. It marks work that was asked for before that, and has not begun. */
  get untilCancel(): AbortSignal {
    this.nextCancel ??= new AbortController();
    return this.nextCancel.signal;
  }

  /** Opens the stored session with that id, or else a new one. */
  async open(storedId: string | undefined): Promise<void> {
    this.id = storedId ?? "";
    await this.use(async () => {});
    this.heldTitle.open(this.id);
  }

  /** Sends a prompt, after any earlier one. Rejects with a `Failure` if the turn fails. */
  async prompt(parts: PromptPart[], signal?: AbortSignal, hooks: PromptHooks = {}): Promise<TurnResult> {
    if (!promptText(parts).trim() && parts.every(({ type }) => type === "text")) {
      throw new Failure("invalid", ERRORS.emptyPrompt());
    }
    const { send = (conversation) => conversation.send(turn.id, parts, turn.signal), ended } = hooks;
    const turn: Turn = this.addTurn(randomUUID(), ended);
    const cancel = (): void => turn.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    void this.afterPrompts(() => {
      this.send(turn, send).catch((error) => turn.end(error));
      return turn.outcome;
    });
    const outcome = await turn.outcome;
    signal?.removeEventListener("abort", cancel);
    if (outcome instanceof Error) throw this.context.explain(outcome);
    if (turn.hasStarted && outcome.stopReason !== "cancelled") this.context.promptWorked();
    return outcome;
  }

  /** Cancels the running prompt, those that wait behind it, and any turn that ZCode started itself. */
  cancel(): void {
    this.nextCancel?.abort(OVER);
    this.nextCancel = undefined;
    for (const turn of [...this.turns.values()]) turn.cancel();
    this.conversation?.stopGoal();
  }

  /** Stops the background sub-agents of earlier turns too. */
  stopSubagents(): void {
    this.conversation?.stopSubagents();
  }

  /** Cancels, and resolves once the work has stopped. It loads nothing. */
  async stop(): Promise<void> {
    this.cancel();
    await this.loading?.catch(() => {});
    await this.conversation?.awaitStopped().catch(() => {});
  }

  /**
   * Adds the user's words to the running turn. False if no turn can take them, or a cancel came first.
   * If the turn ends before it reads them, its prompt goes on until they are answered.
   */
  async steer(text: string): Promise<boolean> {
    const { untilCancel } = this;
    const turns = [...this.turns.values()];
    if (turns[0] && turns.every(({ phase }) => phase.is === "waiting"))
      await Promise.race([this.nextStart.promise, turns[0].outcome]);
    return this.use(async (conversation) => !untilCancel.aborted && conversation.steer(text));
  }

  setMode(mode: string): Promise<void> {
    return this.use((conversation) => conversation.configure({ mode }));
  }

  setModel(model: string): Promise<void> {
    return this.use((conversation) => conversation.configure({ model }));
  }

  setThoughtLevel(thoughtLevel: string): Promise<void> {
    return this.use((conversation) => conversation.configure({ thoughtLevel }));
  }

  async rename(title: string): Promise<void> {
    await this.use((conversation) => this.heldTitle.rename(conversation, title));
    if (this.heldTitle.title) this.display.emit({ type: "title", title });
  }

  /** Shows the conversation so far to the host. */
  replay(): Promise<void> {
    return this.use(async (conversation) => {
      const history = await conversation.history();
      showHistory({ ...history, title: this.heldTitle.title ?? history.title }, this.display);
    });
  }

  /** Takes another caller's options and host. ZCode reads servers and tools only as it loads a session. */
  async reopen(options: SessionOptions, host: SessionHost): Promise<void> {
    const { cwd, mode, model, thoughtLevel } = options;
    if (resolve(cwd) !== resolve(this.options.cwd))
      throw new Failure("not_found", ERRORS.openElsewhere(this.id, this.options.cwd, cwd));
    const needsLoad = FIXED_AT_LOAD.some((key) => !isDeepStrictEqual(options[key], this.options[key]));
    this.context.redactor.learnFrom([options.mcpServers, options.addedMcpServers]);
    this.options = options;
    if (needsLoad) await this.unload();
    this.host = host;
    await this.use((conversation) => conversation.configure({ mode, model, thoughtLevel }));
  }

  /** Stops the session's work and unloads it. Its history stays. */
  close(): Promise<void> {
    this.closing ??= this.unload().then(() => this.afterPrompts(() => this.context.closed(this)));
    return this.closing;
  }

  /** Runs calls on the loaded conversation, and again if ZCode turns out to have unloaded it. */
  async use<T>(work: (conversation: Conversation) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work(await this.load());
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !(error instanceof Unloaded))
          throw toFailure(error, this.context.redactor);
      }
    }
  }

  /** Tells the user something that is not the model's words. */
  notify(notice: Notice): void {
    const text = safeLine(notice.text, this.context.redactor);
    if (notice.severity !== "info") this.context.log(text);
    if (this.id) this.display.emit({ ...notice, text });
    else this.earlyNotices.push({ ...notice, text });
  }

  private async send(turn: Turn, send: Required<PromptHooks>["send"]): Promise<void> {
    if (turn.signal.aborted) return;
    await this.use(async (conversation) => {
      for (const text of this.context.takeWarnings())
        this.display.emit({ type: "notice", kind: "setup", severity: "warning", text });
      for (const notice of this.earlyNotices.splice(0)) this.display.emit(notice);
      if (!(await send(conversation, turn))) turn.end({ stopReason: "end_turn" });
    });
  }

  private addTurn(id: TurnId, onEnd?: (outcome: TurnOutcome) => void): Turn {
    const turn: Turn = new Turn(id, this.display, {
      stop: async (running) => this.conversation?.stop(running),
      ended: (outcome) => {
        this.turns.delete(turn.runsAs);
        onEnd?.(outcome);
      },
    });
    this.turns.set(id, turn);
    return turn;
  }

  private addOwnTurn(id: TurnId): void {
    this.ownTurns++;
    this.addTurn(id, (outcome) => {
      this.ownTurns--;
      this.reportUnasked(outcome);
      this.noteChange();
    });
    this.noteChange();
  }

  private noteChange(): void {
    this.nextChange.resolve();
    this.nextChange = deferred();
  }

  private hear(event: ConversationEvent): void {
    switch (event.type) {
      case "turn-started":
        if (event.cause === "call") this.addTurn(event.turn);
        if (event.cause === "zcode") this.addOwnTurn(event.turn);
        this.turns.get(event.turn)?.start();
        this.nextStart.resolve();
        this.nextStart = deferred();
        break;
      case "content":
        this.memory.noteEmpty(false);
        if (event.turn) this.turns.get(event.turn)?.show(event.content);
        else if (event.content.type === "tool") this.backgroundCalls.update(event.content.change);
        break;
      case "ask":
        void this.ask(
          event.interaction,
          event.turn ? this.turns.get(event.turn)?.calls : this.backgroundCalls,
        );
        break;
      case "compaction":
        this.turns.get(event.turn)?.showCompaction(event.compaction);
        break;
      case "turn-ended":
        this.turnEnded(event);
        if (this.conversation) void this.heldTitle.send(this.conversation);
        break;
      case "title":
        // ZCode titles a session once it has stored it, so the user's own title can be set now.
        if (!this.heldTitle.title) this.display.emit(event);
        else if (this.conversation) void this.heldTitle.send(this.conversation);
        break;
      case "task":
        this.display.emit(event);
        if (event.task.isBackground && ["completed", "failed"].includes(event.task.status)) this.endedTasks++;
        this.noteChange();
        break;
      case "settings":
        this.adopt(event.settings);
        break;
      case "notice":
        this.notify(event);
        break;
      default:
        this.display.emit(event);
    }
  }

  /** A steer that came too late for its turn runs as the next one. To the host, the two are one turn. */
  private turnEnded({ turn: id, outcome, next }: Extract<ConversationEvent, { type: "turn-ended" }>): void {
    const turn = this.turns.get(id);
    if (next && turn && !turn.signal.aborted && !(outcome instanceof Error)) {
      turn.continueAs(next, outcome);
      this.turns.delete(id);
      this.turns.set(next, turn);
      return;
    }
    turn?.end(outcome);
    if (next) void this.conversation?.stop(next);
  }

  private async ask({ ask, tool, signal, answer }: Interaction, calls: ToolCalls | undefined): Promise<void> {
    const call = calls?.hold(tool);
    answer(call && (await this.host.ask?.(ask, call, this.id, signal).catch(() => undefined)));
  }

  private reportUnasked(outcome: TurnOutcome): void {
    if (!(outcome instanceof Error)) return;
    const { message } = toFailure(outcome, this.context.redactor);
    const text = NOTICES.ownTurnFailed(message);
    this.notify({ type: "notice", kind: "failure", severity: "error", text });
  }

  private adopt(settings: Settings): void {
    const previous = this.settings;
    this.settings = settings;
    const isPlanning = settings.mode === "plan";
    if (isPlanning !== (previous.mode === "plan")) this.memory.notePlanning(isPlanning);
    if (previous === NO_SETTINGS || isDeepStrictEqual(previous, settings)) return;
    if (!isDeepStrictEqual(pickedIn(previous), this.chosen)) this.memory.noteChoice(settings);
    this.display.emit({ type: "settings", settings, previous });
  }

  private async load(): Promise<Conversation> {
    if (this.closing) throw new Failure("not_found", ERRORS.closed(this.id));
    await this.conversation?.awaitStopped();
    if (!this.loading && this.conversation?.isOpen) return this.conversation;
    this.loading ??= this.reload().finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }

  private async reload(): Promise<Conversation> {
    const { zcode, stallMs } = this.context;
    const request = { ...this.options, ...this.memory.recall(this.conversation), ...this.chosen, stallMs };
    const conversation = await zcode().open(request, (event) => this.hear(event));
    this.conversation = conversation;
    this.id ||= conversation.id;
    this.memory.noteLoad(request.id, conversation);
    this.adopt(conversation.settings);
    return conversation;
  }

  private async unload(): Promise<void> {
    this.cancel();
    await this.loading?.catch(() => {});
    await this.conversation?.unload();
  }
}
