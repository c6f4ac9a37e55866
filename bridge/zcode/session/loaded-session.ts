import { isDeepStrictEqual } from "node:util";
import { fields, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import type { DecodedEvent, TurnStart } from "../client/events.ts";
import { Link, type LinkSink } from "../client/link.ts";
import { openSession, resumeSession } from "../client/sessions.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { Conversation, ConversationEvent, OpenRequest, TurnId } from "../conversation.ts";
import { hasKind, Unloaded, ZCodeError } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";
import { isSuccess } from "../turns/conclusion.ts";
import { Meter } from "../turns/meter.ts";
import { Scheduler } from "../turns/scheduler.ts";
import { Turns } from "../turns/turns.ts";
import { runCommand } from "../v4/commands.ts";
import { planUndo } from "../v4/history.ts";
import {
  type Command,
  type ContextFill,
  type GoalRequest,
  type History,
  modelName,
  type PromptPart,
  type Retry,
  type ServerStatus,
  type Settings,
  type SettingsChange,
  type Task,
  type TurnResult,
  type UndoPlan,
  type Usage,
} from "../vocabulary.ts";
import { BackgroundWork } from "./background.ts";
import { listModes, listServers, listSkills, serversFor } from "./catalogue.ts";
import { callSessionExtension, manageGoal, steer } from "./extensions.ts";
import { fork, forkedSessionId, planRetry } from "./history.ts";
import type { SessionParts } from "./parts.ts";
import { Requests } from "./requests.ts";
import { SessionSettings } from "./settings.ts";
import { SubagentWrites } from "./subagent-writes.ts";
import { placeStoredCalls, WorkingFolder } from "./working-folder.ts";

type Emit = (event: ConversationEvent) => void;

/** A conversation over the `session/*` methods. It joins the parts in this folder. */
export class LoadedSession implements Conversation {
  readonly id: string;
  readonly commands: Command[];
  private readonly request: OpenRequest;
  private readonly emit: Emit;
  private readonly parts: SessionParts;
  private readonly requests: Requests;
  private readonly background: BackgroundWork;
  private title: string | undefined;

  static async open(backend: Backend, asked: OpenRequest, emit: Emit): Promise<LoadedSession> {
    const request = { ...asked, mcpServers: await serversFor(backend, asked) };
    const opened = await openSession(backend, request);
    const { snapshot, isNew, lostModel } = opened;
    const session = new LoadedSession(backend, request, snapshot, emit);
    const { link, settings, meter } = session.parts;
    const warn = (text: string): void => emit({ type: "notice", kind: "option", severity: "warning", text });
    try {
      await Promise.all([link.feed.open(), request.isDelegated || session.readCatalogue()]);
      // A user's conversation always opens again. A new one, or a program's, is as asked or fails.
      await settings.restore(opened, request.id && !request.isDelegated ? warn : undefined);
    } catch (error) {
      link.drop(error as Error);
      // ZCode had it a moment ago.
      throw hasKind(error, "not_found") ? new Unloaded("not_found", error.message) : error;
    }
    let { model } = settings.current;
    if (lostModel && model) {
      const text = `The model ${modelName(lostModel)} is no longer available, so this conversation goes on with ${modelName(model)}.`;
      emit({ type: "notice", kind: "model-changed", severity: "warning", text });
    }
    const method = isNew ? "session/create" : "session/resume";
    if (request.additionalDirectories && backend.rejects(method, "additionalDirectories")) {
      const folders = request.additionalDirectories.join(", ");
      warn(`This ZCode works in one folder only, so it was not given ${folders}.`);
    }
    settings.listener = (current) => {
      emit({ type: "settings", settings: current });
      if (!isDeepStrictEqual(current.model, model)) meter.modelChanged();
      model = current.model;
    };
    return session;
  }

  private constructor(backend: Backend, request: OpenRequest, loaded: Snapshot, listener: Emit) {
    const subagentWrites = new SubagentWrites();
    const emit: Emit = (event) => {
      if (event.type === "content" && event.content.type === "tool")
        subagentWrites.hear(event.content.change);
      if (event.type === "turn-ended") this.turnEnded(event.turn, event.outcome);
      if (!this.requests.withholds(event)) listener(folder.place(event));
    };
    this.request = request;
    this.id = loaded.sessionId;
    this.commands = loaded.commands;
    this.title = loaded.title;
    this.emit = emit;
    const link = new Link(backend, this.id, this.sink());
    const folder = new WorkingFolder(link, request.cwd, loaded.messages);
    const settings = new SessionSettings(link, loaded.settings, request.isDelegated);
    const meter = new Meter(
      () => settings.current,
      (fill) => emit({ type: "context", ...fill }),
      loaded.context,
    );
    const background = new BackgroundWork(link, emit, loaded.tasks);
    const turns = new Turns(
      {
        link,
        stallMs: request.stallMs,
        emit,
        meter,
        stopping: () => background.stopUnwanted(),
        isAwaitingUser: () => this.requests.isAwaitingUser,
        sawSnapshot: ({ tasks }, turn) => {
          for (const task of tasks) background.taskChanged(task, turn);
        },
        sawLastSnapshot: (snapshot) => {
          settings.reported(snapshot.settings);
          if (snapshot.title) this.retitle(snapshot.title);
        },
        reload: () => resumeSession(backend, this.id, { ...request, model: settings.current.model }),
      },
      loaded,
    );
    this.parts = {
      cwd: request.cwd,
      subagentWrites,
      link,
      settings,
      meter,
      turns,
      scheduler: new Scheduler(link, turns),
    };
    this.background = background;
    this.requests = new Requests(turns, background, folder, emit);
  }

  get isOpen(): boolean {
    return this.parts.link.isOpen;
  }

  get isEmpty(): boolean {
    return !this.parts.turns.hasRun;
  }

  get settings(): Settings {
    return this.parts.settings.current;
  }

  get context(): ContextFill | undefined {
    return this.parts.meter.fill;
  }

  get tasks(): Task[] {
    return this.background.tasks;
  }

  send(turn: TurnId, parts: PromptPart[], signal: AbortSignal): Promise<boolean> {
    return this.parts.scheduler.send(turn, parts, signal);
  }

  stop(turn: TurnId): void {
    this.parts.turns.all.find(({ id }) => id === turn)?.stop();
  }

  stopGoal(): void {
    this.parts.scheduler.stopGoal();
  }

  async awaitStopped(): Promise<void> {
    const { link, turns } = this.parts;
    await Promise.all(turns.all.map(({ isWanted, over }) => (isWanted && !link.isGone) || over));
  }

  async steer(words: string): Promise<boolean> {
    try {
      return (await steer(this.parts, words)).kind === "queued";
    } catch (error) {
      if (hasKind(error, "unsupported")) return false;
      throw error;
    }
  }

  async configure({ mode, model, thoughtLevel }: SettingsChange): Promise<void> {
    const { link, settings } = this.parts;
    await link.inputs.aroundChange(async () => {
      if (mode !== undefined) await settings.setMode(mode);
      if (model !== undefined) await settings.setModel(model);
      if (thoughtLevel !== undefined) await settings.setThoughtLevel(thoughtLevel);
    });
  }

  async goal(request: GoalRequest, signal: AbortSignal): Promise<string | undefined> {
    const { response, startedTurn } = await manageGoal(this.parts, { ...request }, signal);
    return startedTurn === true ? undefined : text(response);
  }

  async history(): Promise<History> {
    const { messages, busy, title, context, lastError } = await this.parts.link.readAll();
    placeStoredCalls(messages);
    // Older builds store no error with a message, and keep only the latest one.
    const last = messages.at(-1);
    if (last?.role === "assistant" && !last.finished && !last.isCancelled && !busy) last.error ??= lastError;
    return { messages, isRunning: busy, title, context: this.parts.meter.restate(context) };
  }

  async fork(): Promise<string | undefined> {
    const sessionId = await fork(this.parts);
    await this.unloadCopy(sessionId);
    return sessionId;
  }

  async planUndo(): Promise<UndoPlan> {
    const { link, turns, scheduler } = this.parts;
    if (turns.isRunning) throw new ZCodeError("busy", "ZCode is still working. Wait for it, or stop it.");
    await scheduler.awaitRelease();
    await link.requireLoaded();
    return planUndo(link, this.parts.subagentWrites.filesOf);
  }

  async planRetry(): Promise<Retry | undefined> {
    await this.parts.link.requireLoaded();
    return planRetry(this.parts);
  }

  stopTask(taskId: string): Promise<void> {
    return this.background.stop(taskId);
  }

  async rename(title: string): Promise<void> {
    await this.parts.link.requireLoaded();
    await runCommand(this.parts.link, "renameSession", { title });
    this.retitle(title);
  }

  usage(): Promise<Usage> {
    return this.parts.link.usage();
  }

  /** ZCode tells the state only of connections that it makes for the asking, so these are closed again. */
  async servers(): Promise<ServerStatus[]> {
    const { backend } = this.parts.link;
    const servers = await listServers(backend, this.request.cwd, "connect", this.request.mcpServers);
    await listServers(backend, this.request.cwd, "connect", []);
    return servers;
  }

  async extension(call: ExtensionCall, signal: AbortSignal): Promise<{ reply: unknown; createdId?: string }> {
    const reply = await callSessionExtension(this.parts, call, signal);
    const createdId = call.method === "session/fork" ? forkedSessionId(fields(reply)) : undefined;
    await this.unloadCopy(createdId);
    return { reply, createdId };
  }

  async unload(): Promise<void> {
    const { link, turns } = this.parts;
    for (const turn of turns.all) turn.stop();
    await turns.awaitOver();
    if (!link.isOpen) return;
    link.drop(new Error("The session was closed."));
    await link.unload().catch(() => {});
  }

  /** Hands all that ZCode says of the session to the part that it concerns. */
  private sink(): LinkSink {
    return {
      event: (event, zcodeId) => {
        for (const turn of this.parts.turns.all) turn.stall.touch();
        if (event) this.hear(event, zcodeId);
      },
      gap: () => {
        for (const turn of this.parts.turns.all) turn.loseEvents();
      },
      lock: (change, holder) => {
        this.parts.scheduler.lockChanged(change, holder);
        for (const turn of this.parts.turns.all) turn.lockChanged(change, holder);
      },
      rewound: () => {
        // What a retry heard of the lock until now was of the turn before it.
        for (const turn of this.parts.turns.all) if (!turn.isStarted) turn.lockChanged("taken", "call");
      },
      promptStarted: () => {
        const { link, turns } = this.parts;
        // Without pushed events, nothing else would make the bridge look.
        if (!turns.isRunning && link.feed.source !== "pushed") turns.adopt();
      },
      settings: (settings) => this.parts.settings.reported(settings),
      asked: (request) => this.requests.reply(request),
      needsDesktop: () => {
        for (const turn of this.parts.turns.all) turn.needsDesktop = true;
      },
      isWorking: () => this.parts.turns.wanted !== undefined,
      isFollowing: () => this.parts.turns.all.some(({ isAccepted }) => isAccepted),
      lost: (reason) => {
        const error = hasKind(reason, "not_found")
          ? new ZCodeError("crash", "ZCode unloaded the session in the middle of a turn.")
          : reason;
        for (const turn of this.parts.turns.all) turn.end(error);
        this.background.abandon();
        this.requests.refuseAll();
        this.parts.scheduler.release();
      },
    };
  }

  private hear(event: DecodedEvent, zcodeId: string | undefined): void {
    const { turns, settings } = this.parts;
    if (event.type === "title") this.retitle(event.title);
    else if (event.type === "mode") settings.modeChanged(event.mode);
    else if (event.type === "task") this.background.taskChanged(event.task, turns.current, event.isResumed);
    else if (event.type !== "tool" || !this.background.takeCall(event.change)) turns.route(event, zcodeId);
    if (event.type === "turn-started" && event.reports) this.explainTurn(event.reports);
  }

  /** Says why ZCode has begun a turn. It reports even a task that was stopped, which nobody wants. */
  private explainTurn({ taskIds, isReminder }: Required<TurnStart>["reports"]): void {
    const tasks = isReminder ? [] : this.background.takeReported(taskIds);
    const { current, all } = this.parts.turns;
    if (!current) return;
    if (tasks.length >= (taskIds.length || 1) && tasks.every(({ wasStopped }) => wasStopped)) {
      current.isMuted = true;
      // A stop is for the whole session, and would also end a prompt that waits behind this turn.
      if (all.length === 1) current.stop();
      return;
    }
    const ends = tasks.map(({ title, status }) => `"${title}" has ${status === "failed" ? status : "ended"}`);
    const cause = ends.join(" and ") || (isReminder ? "A sub-agent makes no progress" : "A task has ended");
    current.emit({
      type: "notice",
      kind: "background",
      severity: "info",
      text: `${cause} in the background, so ZCode goes on.`,
    });
  }

  private turnEnded(turn: TurnId, outcome: TurnResult | Error): void {
    const { link, scheduler } = this.parts;
    this.background.turnEnded(turn);
    if (!isSuccess(outcome) && link.isOpen) scheduler.holdPrompts(link.inputs.withdraw());
  }

  /** What ZCode would not tell is only missing from the lists. */
  private async readCatalogue(): Promise<void> {
    const { link, settings } = this.parts;
    const [modes, skills] = await Promise.all([
      listModes(link.backend),
      listSkills(link.backend, this.request.cwd).catch(() => []),
    ]);
    settings.offerModes(modes);
    this.commands.push(...skills.filter((skill) => !this.commands.some(({ name }) => name === skill.name)));
  }

  /** ZCode loads the copy that a fork makes, and would then ignore the options that it is opened with. */
  private async unloadCopy(sessionId: string | undefined): Promise<void> {
    if (sessionId) await this.parts.link.backend.callIfPresent("session/close", { sessionId });
  }

  private retitle(title: string): void {
    if (title !== this.title) this.emit({ type: "title", title });
    this.title = title;
  }
}
