import { isDeepStrictEqual } from "node:util";
import { ERRORS } from "../../messages/errors.ts";
import { NOTICES } from "../../messages/notices.ts";
import { fields, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import type { DecodedEvent, TurnStart } from "../client/events.ts";
import { SessionClient, type SessionSink } from "../client/session-client.ts";
import { openSession, resumeSession } from "../client/sessions.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { Conversation, ConversationEvent, OpenRequest, TurnId } from "../conversation.ts";
import { hasKind, Unloaded, ZCodeError } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";
import { isSuccess } from "../turns/conclusion.ts";
import { TurnDriver } from "../turns/driver.ts";
import type { News } from "../turns/effect.ts";
import { currentTurn, isAccepted, isWanted, openTurn, type Turn } from "../turns/state.ts";
import { runCommand } from "../v4/commands.ts";
import { planUndo } from "../v4/history.ts";
import {
  type Command,
  type ContextFill,
  type GoalRequest,
  type History,
  modelName,
  type PromptPart,
  promptText,
  type Retry,
  type ServerStatus,
  type Settings,
  type SettingsChange,
  type Task,
  type UndoPlan,
  type Usage,
} from "../vocabulary.ts";
import { BackgroundWork, type Owner } from "./background.ts";
import { listModes, listServers, listSkills, serversFor } from "./catalogue.ts";
import { callSessionExtension, manageGoal } from "./extensions.ts";
import { fork, forkedSessionId, planRetry } from "./history.ts";
import { Meter } from "./meter.ts";
import type { SessionParts } from "./parts.ts";
import { Requests } from "./requests.ts";
import { misplacedFiles } from "./restore-guard.ts";
import { SessionSettings } from "./settings.ts";
import { changeSetting, steer } from "./steering.ts";
import { failUnfinishedSubagents } from "./subagent-ends.ts";
import { SubagentWrites } from "./subagent-writes.ts";
import { placeStoredCalls, WorkingFolder } from "./working-folder.ts";

type Emit = (event: ConversationEvent) => void;

/** A zero-width space. ZCode trims any other space before it looks for a command's slash. */
const SLASH_ESCAPE: PromptPart = { type: "text", text: "\u200b" };

function ownerOf(turn: Turn | undefined): Owner | undefined {
  return turn && { id: turn.id, wasStopped: !isWanted(turn) };
}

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
    const { client, turns, settings, meter } = session.parts;
    const warn = (text: string): void => emit({ type: "notice", kind: "option", severity: "warning", text });
    try {
      await Promise.all([client.feed.open(), request.isDelegated || session.readCatalogue()]);
      turns.dispatch({ type: "opened", source: client.feed.source });
      // A user's conversation always opens again. A new one, or a program's, is as asked or fails.
      await settings.restore(opened, request.id && !request.isDelegated ? warn : undefined);
    } catch (error) {
      client.drop(error as Error);
      // ZCode had it a moment ago.
      throw hasKind(error, "not_found") ? new Unloaded("not_found", error.message) : error;
    }
    let { model } = settings.current;
    if (lostModel && model) {
      const text = NOTICES.modelLost(modelName(lostModel), modelName(model));
      emit({ type: "notice", kind: "model-changed", severity: "warning", text });
    }
    const method = isNew ? "session/create" : "session/resume";
    if (request.additionalDirectories && backend.rejects(method, "additionalDirectories")) {
      const folders = request.additionalDirectories.join(", ");
      warn(NOTICES.oneFolder(folders));
    }
    settings.listener = (current) => {
      emit({ type: "settings", settings: current });
      if (!isDeepStrictEqual(current.model, model)) meter.modelChanged();
      model = current.model;
    };
    return session;
  }

  private constructor(backend: Backend, request: OpenRequest, loaded: Snapshot, listener: Emit) {
    const subagentWrites = new SubagentWrites(request.subagentNote);
    const emit: Emit = (event) => {
      if (event.type === "content" && event.content.type === "tool")
        subagentWrites.hear(event.content.change);
      if (event.type === "turn-ended") background.turnEnded(event.turn, isSuccess(event.outcome));
      if (!this.requests.withholds(event)) listener(folder.place(event));
    };
    this.request = request;
    this.id = loaded.sessionId;
    this.commands = loaded.commands;
    this.title = loaded.title;
    this.emit = emit;
    const client = new SessionClient(backend, this.id, this.sink());
    const folder = new WorkingFolder(client, request.cwd, loaded.messages);
    const settings = new SessionSettings(client, loaded.settings, request.isDelegated);
    const meter = new Meter(
      () => settings.current,
      (fill) => emit({ type: "context", ...fill }),
      loaded.context,
    );
    const background = new BackgroundWork(client, emit, loaded.tasks);
    const turns: TurnDriver = new TurnDriver(
      {
        client,
        stallMs: request.stallMs,
        emit,
        tell: (news) => this.hearNews(news),
        sawSnapshot: ({ tasks }, id) => {
          for (const task of tasks) background.taskChanged(task, ownerOf(openTurn(turns.state, id)));
        },
        reload: () => resumeSession(backend, this.id, { ...request, model: settings.current.model }),
      },
      loaded,
    );
    this.parts = { cwd: request.cwd, subagentWrites, client, settings, meter, turns };
    this.background = background;
    this.requests = new Requests(this.parts, background, folder, emit);
  }

  get isOpen(): boolean {
    return this.parts.client.isOpen;
  }

  get isEmpty(): boolean {
    return !this.parts.turns.state.past.hasRun;
  }

  get hasEvents(): boolean {
    return this.parts.turns.state.source === "pushed";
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
    const { client, turns } = this.parts;
    const commands = this.commands.map(({ name }) => name);
    return turns.prompt({ id: turn, words: promptText(parts), commands }, signal, (isEscaped) =>
      client.send(isEscaped ? [SLASH_ESCAPE, ...parts] : parts, turn),
    );
  }

  stop(turn: TurnId): Promise<void> {
    return this.parts.turns.stop(turn);
  }

  stopGoal(): void {
    this.parts.turns.dispatch({ type: "stop-goal" });
  }

  awaitStopped(): Promise<void> {
    const { client, turns } = this.parts;
    const ending = turns.state.turns.filter((turn) => !isWanted(turn) || client.isGone);
    return turns.until((state) => !ending.some(({ id }) => openTurn(state, id)));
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
    const { settings } = this.parts;
    await changeSetting(this.parts, async () => {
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
    const { messages, busy, title, context, lastError } = await this.parts.client.readAll();
    placeStoredCalls(messages);
    await failUnfinishedSubagents(this.parts.client, messages);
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
    const { client, cwd, turns, subagentWrites } = this.parts;
    if (turns.isRunning) throw new ZCodeError("busy", ERRORS.busy());
    await turns.awaitRelease();
    await client.requireLoaded();
    return planUndo(client, subagentWrites.filesOf, (callIds) => misplacedFiles(client, cwd, callIds));
  }

  async planRetry(): Promise<Retry | undefined> {
    await this.parts.client.requireLoaded();
    return planRetry(this.parts);
  }

  stopTask(taskId: string): Promise<void> {
    return this.background.stop(taskId);
  }

  stopSubagents(): void {
    this.background.stopSubagents();
  }

  async rename(title: string): Promise<void> {
    await this.parts.client.requireLoaded();
    await runCommand(this.parts.client, "renameSession", { title });
    this.retitle(title);
  }

  usage(): Promise<Usage> {
    return this.parts.client.usage();
  }

  /** ZCode tells the state only of connections that it makes for the asking, so these are closed again. */
  async servers(): Promise<ServerStatus[]> {
    const { backend } = this.parts.client;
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
    const { client, turns } = this.parts;
    for (const { id } of turns.state.turns) void this.stop(id);
    await turns.awaitOver();
    if (!client.isOpen) return;
    client.drop(new Error("The session was closed."));
    await client.unload().catch(() => {});
  }

  /** Hands all that ZCode says of the session to the part that it concerns. */
  private sink(): SessionSink {
    const dispatch: TurnDriver["dispatch"] = (input) => this.parts.turns.dispatch(input);
    return {
      event: (event, zcodeId) => {
        dispatch({ type: "event", event: event && !this.takes(event) ? event : undefined, zcodeId });
        if (event?.type === "turn-started" && event.reports) this.explainTurn(event.reports);
      },
      gap: () => {
        dispatch({ type: "gap" });
        void this.background.refresh();
      },
      revised: (revision) => dispatch({ type: "revision", ...revision }),
      settings: (settings) => this.parts.settings.reported(settings),
      asked: (request) => this.requests.reply(request),
      needsDesktop: () => dispatch({ type: "needs-desktop" }),
      isWorking: () => this.parts.turns.state.turns.some(isWanted),
      isFollowing: () => this.parts.turns.state.turns.some(isAccepted),
      lost: (reason) => {
        dispatch({ type: "closed", reason });
        this.background.abandon();
        this.requests.refuseAll();
      },
    };
  }

  /** Handles an event that belongs to no turn. False for any other. */
  private takes(event: DecodedEvent): boolean {
    const { turns, settings } = this.parts;
    if (event.type === "title") this.retitle(event.title);
    else if (event.type === "mode") settings.modeChanged(event.mode);
    else if (event.type === "task")
      this.background.taskChanged(event.task, ownerOf(currentTurn(turns.state)), event.isResumed);
    else return event.type === "tool" && this.background.takeCall(event.change);
    return true;
  }

  private hearNews(news: News): void {
    const { settings, meter } = this.parts;
    if (news.type === "stopping") this.background.turnStopped(news.turn);
    if (news.type === "responded") meter.responded(news.used, news.size);
    if (news.type !== "last-snapshot") return;
    const { snapshot, hasSettings, hasContext } = news;
    if (hasSettings) settings.reported(snapshot.settings);
    if (hasSettings && snapshot.title) this.retitle(snapshot.title);
    if (hasContext) meter.read(snapshot.context);
  }

  /** Says why ZCode has begun a turn. ZCode also reports a task that the user has stopped, and that is hidden. */
  private explainTurn({ taskIds, isReminder }: Required<TurnStart>["reports"]): void {
    const { turns } = this.parts;
    const tasks = isReminder ? [] : this.background.takeReported(taskIds);
    const turn = currentTurn(turns.state)?.id;
    if (!turn) return;
    if (tasks.length >= (taskIds.length || 1) && tasks.every(({ wasStopped }) => wasStopped)) {
      turns.dispatch({ type: "dismiss", turn });
      return;
    }
    const ends = tasks.map(({ title, status }) =>
      (status === "failed" ? NOTICES.taskFailed : NOTICES.taskEnded)(title),
    );
    const text = NOTICES.goesOn(
      ends.length > 0 ? ends : [isReminder ? NOTICES.noProgress() : NOTICES.someTaskEnded()],
    );
    turns.dispatch({
      type: "show",
      turn,
      content: { type: "notice", kind: "background", severity: "info", text },
    });
  }

  /** What ZCode would not tell is only missing from the lists. */
  private async readCatalogue(): Promise<void> {
    const { client, settings } = this.parts;
    const [modes, skills] = await Promise.all([
      listModes(client.backend),
      listSkills(client.backend, this.request.cwd).catch(() => []),
    ]);
    settings.offerModes(modes);
    this.commands.push(...skills.filter((skill) => !this.commands.some(({ name }) => name === skill.name)));
  }

  /** ZCode loads the copy that a fork makes, and would then ignore the options that it is opened with. */
  private async unloadCopy(sessionId: string | undefined): Promise<void> {
    if (sessionId) await this.parts.client.backend.callIfPresent("session/close", { sessionId });
  }

  private retitle(title: string): void {
    if (title !== this.title) this.emit({ type: "title", title });
    this.title = title;
  }
}
