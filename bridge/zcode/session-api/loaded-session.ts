import { isDeepStrictEqual } from "node:util";
import { fields, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import type { Conversation, ConversationEvent, OpenRequest, TurnId } from "../conversation.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";
import {
  type Command,
  type GoalRequest,
  type History,
  modelName,
  type PromptPart,
  type Settings,
  type SettingsChange,
} from "../vocabulary.ts";
import { BackgroundWork } from "./background.ts";
import type { DecodedEvent } from "./events.ts";
import { callSessionExtension, manageGoal, type SessionParts, steer } from "./extensions.ts";
import { forkedSessionId, Link, type LinkSink } from "./link.ts";
import { Meter } from "./meter.ts";
import { Requests } from "./requests.ts";
import { Scheduler } from "./scheduler.ts";
import { openSession, resumeSession } from "./sessions.ts";
import { SessionSettings } from "./settings.ts";
import type { Snapshot } from "./snapshot.ts";
import { Turns } from "./turns.ts";

type Emit = (event: ConversationEvent) => void;

/** A conversation over the `session/*` methods. It joins the parts in this folder. */
export class LoadedSession implements Conversation {
  readonly id: string;
  readonly commands: Command[];
  private readonly emit: Emit;
  private readonly parts: SessionParts;
  private readonly requests: Requests;
  private readonly background: BackgroundWork;
  private title: string | undefined;

  static async open(backend: Backend, request: OpenRequest, emit: Emit): Promise<LoadedSession> {
    const { snapshot, desired, isNew, lostModel } = await openSession(backend, request);
    const session = new LoadedSession(backend, request, snapshot, emit);
    const { link, settings, meter } = session.parts;
    try {
      await link.feed.open();
      await settings.restore(desired, isNew);
    } catch (error) {
      link.drop(error as Error);
      throw error;
    }
    let { model } = settings.current;
    if (lostModel && model) {
      const text = `The model ${modelName(lostModel)} is no longer available, so this conversation goes on with ${modelName(model)}.`;
      emit({ type: "notice", kind: "model-changed", severity: "warning", text });
    }
    settings.listener = (current) => {
      emit({ type: "settings", settings: current });
      if (!isDeepStrictEqual(current.model, model)) meter.modelChanged();
      model = current.model;
    };
    return session;
  }

  private constructor(backend: Backend, request: OpenRequest, loaded: Snapshot, listener: Emit) {
    const emit: Emit = (event) => {
      if (!this.requests.withholds(event)) listener(event);
    };
    this.id = loaded.sessionId;
    this.commands = loaded.commands;
    this.title = loaded.title;
    this.emit = emit;
    const link = new Link(backend, this.id, this.sink());
    const settings = new SessionSettings(link, loaded.settings, request.isDelegated);
    const meter = new Meter(
      () => settings.current,
      (fill) => emit({ type: "context", ...fill }),
      loaded.context,
    );
    const background = new BackgroundWork(link, emit);
    for (const task of loaded.tasks) background.taskChanged(task, undefined);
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
    this.parts = { link, settings, meter, turns, scheduler: new Scheduler(link, turns) };
    this.background = background;
    this.requests = new Requests(turns, background, emit);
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

  send(turn: TurnId, parts: PromptPart[], signal: AbortSignal): Promise<boolean> {
    return this.parts.scheduler.send(turn, parts, signal);
  }

  stop(turn: TurnId): void {
    this.parts.turns.all.find(({ id }) => id === turn)?.stop();
  }

  async awaitStopped(): Promise<void> {
    await Promise.all(this.parts.turns.all.map(({ isWanted, over }) => isWanted || over));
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
    if (mode !== undefined) await settings.setMode(mode);
    if (model !== undefined) await settings.setModel(model);
    if (thoughtLevel !== undefined) await settings.setThoughtLevel(thoughtLevel);
  }

  async goal(request: GoalRequest, signal: AbortSignal): Promise<string | undefined> {
    const { response, startedTurn } = await manageGoal(this.parts, { ...request }, signal);
    return startedTurn === true ? undefined : text(response);
  }

  async history(): Promise<History> {
    const { messages, busy, title, context } = await this.parts.link.readAll();
    return { messages, isRunning: busy, title, context: this.parts.meter.restate(context) };
  }

  async fork(): Promise<string | undefined> {
    const { link, scheduler } = this.parts;
    await scheduler.awaitRelease();
    // From any earlier point, ZCode's fork would also put the workspace's files back.
    const messageId = await link.lastMessageId();
    if (messageId === undefined) return undefined;
    const sessionId = forkedSessionId(
      await link.call("session/fork", { target: { kind: "message", messageId } }),
    );
    if (!sessionId) throw new Error("ZCode answered session/fork without a session id.");
    // ZCode has loaded the copy, and would ignore the options that it is opened with.
    await link.backend.callIfPresent("session/close", { sessionId });
    return sessionId;
  }

  async extension(call: ExtensionCall, signal: AbortSignal): Promise<{ reply: unknown; createdId?: string }> {
    const reply = await callSessionExtension(this.parts, call, signal);
    return { reply, createdId: call.method === "session/fork" ? forkedSessionId(fields(reply)) : undefined };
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
      lock: (change) => {
        this.parts.scheduler.lockChanged(change);
        for (const turn of this.parts.turns.all) turn.lockChanged(change);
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
        this.background.failCalls();
        this.requests.refuseAll();
        this.parts.scheduler.release();
      },
    };
  }

  private hear(event: DecodedEvent, zcodeId: string | undefined): void {
    const { turns, settings } = this.parts;
    if (event.type === "title") this.retitle(event.title);
    else if (event.type === "mode") settings.modeChanged(event.mode);
    else if (event.type === "task") this.background.taskChanged(event.task, turns.current);
    else if (event.type !== "tool" || !this.background.takeCall(event.change)) turns.route(event, zcodeId);
    // ZCode starts a turn to report even a sub-agent that was stopped.
    if (event.type === "turn-started" && this.background.wasCancelled(event.taskId)) turns.current?.stop();
  }

  private retitle(title: string): void {
    if (title !== this.title) this.emit({ type: "title", title });
    this.title = title;
  }
}
