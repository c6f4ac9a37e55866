import { isDeepStrictEqual } from "node:util";
import type { Backend } from "../zcode/backend.ts";
import { forkedSessionId, promptText } from "../zcode/link.ts";
import { createSession, isUnavailable, resumeSession } from "../zcode/sessions.ts";
import type { Snapshot } from "../zcode/snapshot.ts";
import type {
  Command,
  PromptPart,
  SessionEvent,
  SessionHost,
  SessionOptions,
  Settings,
  TurnResult,
} from "./events.ts";
import { Failure, toFailure } from "./failure.ts";
import { Restart } from "./halt.ts";
import { Holdback } from "./holdback.ts";
import { LoadedSession, type Owner } from "./loaded-session.ts";
import type { Redactor } from "./redact.ts";
import { SettingsKeeper, type Wishes } from "./settings.ts";
import { runCommand } from "./slash-commands.ts";
import { replay } from "./turn-view.ts";
import { deferred, unlessAborted } from "./waiting.ts";

export interface SessionContext {
  redactor: Redactor;
  stallMs: number;
  /** The running ZCode, started if need be, with a model to use. */
  backend(): Backend;
  log(line: string): void;
  closed(session: Session): void;
}

const CANCELLED: TurnResult = { stopReason: "cancelled" };

/** A conversation. It outlives the ZCode process: the next call loads it again, with its settings. */
export class Session {
  /** Empty until the session is open, then constant. */
  id = "";
  commands: Command[] = [];
  options: SessionOptions & Wishes;
  /** Set once the session is told to close. */
  closing: Promise<void> | undefined;
  readonly host: SessionHost;
  readonly keeper: SettingsKeeper;
  private readonly context: SessionContext;
  private readonly holdback: Holdback;
  private readonly owner: Owner;
  private readonly prompts = new Set<AbortController>();
  private loaded: LoadedSession | undefined;
  private loading: Promise<LoadedSession> | undefined;
  private lastPrompt: Promise<unknown> = Promise.resolve();

  constructor(context: SessionContext, options: SessionOptions, host: SessionHost) {
    this.context = context;
    this.options = options;
    this.host = host;
    const { redactor, stallMs } = context;
    this.holdback = new Holdback((event) => host.update(event, this.id));
    const emit = (event: SessionEvent): void => this.holdback.emit(event);
    this.keeper = new SettingsKeeper((settings, previous) => emit({ type: "settings", settings, previous }));
    this.owner = {
      stage: { cwd: options.cwd, redactor, emit, holdForReply: () => this.holdback.hold() },
      settings: this.keeper,
      stallMs,
      ask: async (ask, call, signal) => {
        await this.holdback.released;
        return signal.aborted ? undefined : host.ask?.(ask, call, this.id, signal).catch(() => undefined);
      },
      resume: ({ backend, sessionId }) =>
        resumeSession(backend, sessionId, this.options, this.settings.model),
      failedUnasked: (error) => context.log(`A turn that ZCode started by itself failed: ${error.message}`),
    };
  }

  get settings(): Settings {
    return this.keeper.current;
  }

  /** Opens the stored session with that id, or else a new one. */
  async open(storedId: string | undefined): Promise<void> {
    this.id = storedId ?? "";
    const loaded = await this.use(async (session) => session);
    this.id ||= loaded.link.sessionId;
  }

  /** Sends a prompt, after any earlier one. Rejects with a `Failure` if the turn fails. */
  async prompt(parts: PromptPart[], signal?: AbortSignal): Promise<TurnResult> {
    if (!promptText(parts).trim() && parts.every(({ type }) => type === "text")) {
      throw new Failure("invalid", "The prompt is empty.");
    }
    const controller = new AbortController();
    const cancel = (): void => controller.abort();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    this.prompts.add(controller);
    const earlier = this.lastPrompt;
    const done = deferred();
    this.lastPrompt = Promise.all([earlier, done.promise]).then(() => {});
    try {
      const sent = await unlessAborted(
        controller.signal,
        earlier.then(() => (controller.signal.aborted ? undefined : this.send(parts, controller.signal))),
      );
      const reply = (await sent?.reply) ?? CANCELLED;
      if (reply instanceof Error) throw toFailure(reply, this.context.redactor);
      return reply;
    } finally {
      this.prompts.delete(controller);
      signal?.removeEventListener("abort", cancel);
      // The adapter answers this prompt before the next one can produce anything.
      setImmediate(done.resolve);
    }
  }

  /** Cancels the running prompt, those that wait behind it, and any turn that ZCode started itself. */
  cancel(): void {
    for (const controller of this.prompts) controller.abort();
    this.loaded?.cancel();
  }

  setMode(mode: string): Promise<unknown> {
    return this.use(({ link }) => this.keeper.setMode(link, mode));
  }

  setModel(model: string): Promise<unknown> {
    return this.use(({ link }) => this.keeper.setModel(link, model));
  }

  setThoughtLevel(level: string): Promise<unknown> {
    return this.use(({ link }) => this.keeper.setThoughtLevel(link, level));
  }

  /** Shows the conversation so far to the host. */
  replay(): Promise<void> {
    return this.use(async (loaded) => {
      const { stage } = this.owner;
      const snapshot = await loaded.link.readAll();
      const { title, context } = snapshot;
      replay(snapshot, stage);
      if (title) stage.emit({ type: "title", title });
      if (context.used && context.size)
        stage.emit({ type: "context", used: context.used, size: context.size });
      await this.holdback.released;
    });
  }

  /** Stores a copy of the conversation and gives its id, or undefined if there is nothing to copy yet. */
  copy(): Promise<string | undefined> {
    return this.use(async (loaded) => {
      await loaded.settled();
      // From any earlier point, ZCode's fork would also put the workspace's files back.
      const messageId = await loaded.link.lastMessageId();
      if (messageId === undefined) return undefined;
      const id = forkedSessionId(
        await loaded.link.call("session/fork", { target: { kind: "message", messageId } }),
      );
      if (!id) throw new Error("ZCode answered session/fork without a session id.");
      return id;
    });
  }

  /** ZCode takes MCP servers only as it loads a session, so a change means loading it anew. */
  async useServers(mcpServers: SessionOptions["mcpServers"]): Promise<void> {
    if (!isDeepStrictEqual(mcpServers, this.options.mcpServers)) {
      this.context.redactor.learnFrom(mcpServers);
      this.options = { ...this.options, mcpServers };
      await this.unload();
    }
    await this.use(async () => {});
  }

  /** Stops the session's work and unloads it. Its history stays. */
  close(): Promise<void> {
    this.closing ??= this.unload().then(async () => {
      await this.lastPrompt;
      this.context.closed(this);
    });
    return this.closing;
  }

  /** Runs calls on the loaded session, once more if ZCode turns out to have unloaded it. */
  async use<T>(work: (loaded: LoadedSession) => Promise<T>): Promise<T> {
    for (let isRetry = false; ; isRetry = true) {
      let loaded: LoadedSession | undefined;
      try {
        loaded = await this.load();
        return await work(loaded);
      } catch (error) {
        const wasUnloaded = loaded !== undefined && isUnavailable(error) && !loaded.isFollowing;
        if (isRetry || !(wasUnloaded || error instanceof Restart))
          throw toFailure(error, this.context.redactor);
        loaded?.link.drop(error as Error);
      }
    }
  }

  private async unload(): Promise<void> {
    this.cancel();
    await this.loading?.catch(() => {});
    await this.loaded?.turnsOver();
    const link = this.loaded?.link;
    if (!link?.isOpen) return;
    link.drop(new Error("The session was closed."));
    await link.unload().catch(() => {});
  }

  private async send(parts: PromptPart[], cancelled: AbortSignal): ReturnType<LoadedSession["send"]> {
    const rest = await runCommand(this, parts, cancelled);
    if (rest) return this.use((loaded) => loaded.send(rest, cancelled));
    return { reply: Promise.resolve({ stopReason: "end_turn" }) };
  }

  private async load(): Promise<LoadedSession> {
    if (this.closing) throw new Failure("not_found", `Session ${this.id} is closed.`);
    // A cancelled turn may end with the session unloaded.
    await this.loaded?.abandonedTurnsOver();
    if (!this.loading && this.loaded?.link.isOpen) return this.loaded;
    this.loading ??= this.reload().finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }

  private async reload(): Promise<LoadedSession> {
    const backend = this.context.backend();
    const { snapshot, wishes, isNew } = await this.fetch(backend);
    if (this.options.toolAllowlist && backend.rejects("session/create", "toolAllowlist")) {
      this.context.log(
        "This ZCode cannot restrict a session's tools. Its mode and refused permissions still apply.",
      );
    }
    const loaded = new LoadedSession(backend, snapshot, this.owner);
    try {
      await loaded.link.feed.open();
      await this.keeper.restore(loaded.link, snapshot.settings, wishes, isNew);
    } catch (error) {
      loaded.link.drop(error as Error);
      throw error;
    }
    this.commands = snapshot.commands;
    this.loaded = loaded;
    return loaded;
  }

  private async fetch(backend: Backend): Promise<{ snapshot: Snapshot; wishes: Wishes; isNew: boolean }> {
    const { options, loaded } = this;
    const wishes: Wishes = { ...options, ...this.keeper.kept };
    const storedId = loaded?.link.sessionId ?? this.id;
    try {
      if (storedId) {
        const snapshot = await resumeSession(backend, storedId, options, wishes.model);
        return { snapshot, wishes: { model: lastUsedModel(snapshot), ...wishes }, isNew: false };
      }
    } catch (error) {
      // Only a session that never had a turn may be replaced: nothing of it is lost.
      if (!isUnavailable(error)) throw error;
      if (loaded?.isStored !== false)
        throw new Failure("not_found", `ZCode has no session ${storedId} in ${options.cwd}.`);
    }
    const mode = wishes.mode ?? "build";
    return {
      snapshot: await createSession(backend, { ...options, mode }),
      wishes: { ...wishes, mode },
      isNew: true,
    };
  }
}

/** A resumed session can come back with the default model, or none, in place of its own. */
function lastUsedModel({ messages, settings }: Snapshot): Wishes["model"] {
  const used = messages.findLast(({ model }) => model)?.model;
  const { ref } =
    settings.models.find(({ ref }) => ref.providerId === used?.providerId && ref.modelId === used.modelId) ??
    {};
  return ref ?? settings.model ?? settings.models[0]?.ref;
}
