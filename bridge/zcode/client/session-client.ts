import { count, type Fields, fields } from "../../wire/json.ts";
import type { Backend, CallOptions, Listener } from "../backend.ts";
import { hasKind, Unloaded } from "../errors.ts";
import { sendCommand } from "../v4/commands.ts";
import { Inputs } from "../v4/inputs.ts";
import { itemIdOf } from "../v4/queue-items.ts";
import { type Model, type PromptPart, promptText, type Settings, type Usage } from "../vocabulary.ts";
import { decodeEvent, decodeUsage } from "./events.ts";
import { Feed, type FeedSink } from "./feed.ts";
import { RUNTIME_MODEL_EXTRAS, runtimeModel } from "./providers.ts";
import { decodeSettings, decodeSnapshot, type Snapshot } from "./snapshot.ts";

export type LockChange = "taken" | "completed" | "failed" | "cancelled";
/** A call is a compaction or a goal. */
export type LockHolder = "prompt" | "call";

/** A change of the session's state, of which every build tells without a subscription. */
export interface Revision {
  number: number | undefined;
  /** Set if the prompt lock changed. */
  lock?: { change: LockChange; holder: LockHolder };
  /** ZCode has cut the history. */
  isRewind?: boolean;
}

export interface SessionSink extends FeedSink, Omit<Listener, "notified"> {
  revised(revision: Revision): void;
  settings(settings: Settings): void;
  /** ZCode has accepted a turn whose end is still to be read. */
  isFollowing(): boolean;
}

const LOCK_CHANGES = new Map<unknown, LockChange>([
  ["prompt_started", "taken"],
  ["prompt_completed", "completed"],
  ["prompt_failed", "failed"],
  ["prompt_cancelled", "cancelled"],
  ["goal_continuation_completed", "completed"],
  ["goal_continuation_failed", "failed"],
  ["compact_started", "taken"],
  ["session_compacted", "completed"],
  ["session_compact_failed", "failed"],
  ["session_compact_cancelled", "cancelled"],
]);

const FIRST_READ_MESSAGES = 8;

/** One session as it is loaded in one process: its typed calls and all that ZCode says of it. */
export class SessionClient {
  readonly backend: Backend;
  readonly sessionId: string;
  readonly feed: Feed;
  readonly inputs = new Inputs(this);
  /** ZCode has said that the session is not loaded. */
  isGone = false;
  private readonly sink: SessionSink;
  private droppedBy: Error | undefined;
  /** The feed's position when the latest prompt was sent. */
  private sentAfter: number | undefined;

  constructor(backend: Backend, sessionId: string, sink: SessionSink) {
    this.backend = backend;
    this.sessionId = sessionId;
    this.sink = sink;
    this.feed = new Feed(backend, sessionId, sink);
    backend.listeners.set(sessionId, {
      notified: (method, params) => {
        if (method === "session/event") this.feed.accept(params);
        else if (method === "state.updated") this.stateUpdated(params);
      },
      asked: (request) => {
        this.feed.deltas.flush();
        return sink.asked(request);
      },
      needsDesktop: () => sink.needsDesktop(),
      isWorking: () => sink.isWorking(),
      lost: (reason) => this.drop(reason),
    });
  }

  get isOpen(): boolean {
    return this.droppedBy === undefined;
  }

  /** Stops listening. Whatever ZCode still asks about this session is refused. */
  drop(reason: Error): void {
    if (!this.isOpen) return;
    this.feed.deltas.flush();
    this.droppedBy = reason;
    this.backend.listeners.delete(this.sessionId);
    this.inputs.removeFiles();
    this.sink.lost(reason);
  }

  async call(method: string, params: Fields = {}, options?: CallOptions): Promise<Fields> {
    // The session may be loaded again by now, and what follows from the call would go to its new `SessionClient`.
    if (this.droppedBy) throw this.droppedBy;
    try {
      const onReply = (reply: Fields): void => this.feed.sawReply(reply);
      return await this.backend.call(
        method,
        { ...params, sessionId: this.sessionId },
        { ...options, onReply },
      );
    } catch (error) {
      return this.rethrow(error);
    }
  }

  /** Gives the prompt's id in ZCode's queue, if ZCode starts it from there. */
  async send(parts: PromptPart[], inputId: string): Promise<string | undefined> {
    this.sentAfter = this.feed.position;
    const attachments = parts
      .filter((part) => part.type === "attachment")
      .map(({ kind, name, mimeType, base64 }) => ({
        kind,
        filename: name,
        mimeType,
        sizeBytes: Buffer.byteLength(base64, "base64"),
        dataBase64: base64,
      }));
    const accepted = (reply: Fields): undefined => {
      if (reply.accepted === false) throw new Error("ZCode did not accept the prompt.");
    };
    return this.call(
      "session/send",
      { content: promptText(parts), attachments: attachments.length > 0 ? attachments : undefined, inputId },
      { optional: ["inputId"] },
    ).then(
      accepted,
      this.ifRemoved(() => this.inputs.send(parts, inputId)),
    );
  }

  /** Removes the latest prompt from ZCode's queue, and says whether it did. With no `itemId`, it looks for one. */
  async unpark(inputId: string, itemId: string | undefined): Promise<boolean> {
    const parkedAs = itemId ?? (await this.findQueued(inputId));
    // A prompt that came by v4 stays, since v4 starts it.
    return parkedAs !== undefined && parkedAs !== itemIdOf(inputId) && this.inputs.remove(parkedAs);
  }

  /** Handles the error of a deprecated method: if it is gone and the build has v4, `successor` takes over. */
  ifRemoved<T>(successor: () => Promise<T>): (error: unknown) => Promise<T> {
    return async (error) => {
      if (!hasKind(error, "unsupported") || !(await this.backend.has("v4/command"))) throw error;
      return successor().catch((refusal) => this.rethrow(refusal));
    };
  }

  /** A snapshot whose messages reach back to `messageId`, without the rest of a long history. */
  async read(messageId: string | undefined, messageLimit = FIRST_READ_MESSAGES): Promise<Snapshot> {
    const snapshot = await this.readLast(messageLimit);
    const isWhole =
      snapshot.listedMessages !== messageLimit || this.backend.rejects("session/read", "messageLimit");
    if (isWhole || snapshot.messages.some(({ id }) => id === messageId)) return snapshot;
    return this.read(messageId, messageLimit * 4);
  }

  async readAll(): Promise<Snapshot> {
    return decodeSnapshot(await this.call("session/read"));
  }

  /** Rejects with `Unloaded` if ZCode has dropped the session. A v4 call would load it without its options. */
  async requireLoaded(): Promise<void> {
    await this.readLast(1);
  }

  async lastMessageId(): Promise<string | undefined> {
    return (await this.readLast(1)).messages.at(-1)?.id;
  }

  /** Sends both kinds of stop, since some builds accept one and carry on. False if it has neither. */
  async stop(): Promise<boolean> {
    const { backend, sessionId } = this;
    const replies = await Promise.all([
      backend.callIfPresent("session/stop", { sessionId }),
      sendCommand(this, "stop", {}),
    ]);
    return replies.some(Boolean);
  }

  cancelTask(taskId: string): Promise<Fields> {
    return this.call("session/cancelBackgroundTask", { taskId }).catch(
      this.ifRemoved(async () => {
        const ack = await sendCommand(this, "cancelBackgroundWork", { workId: taskId });
        return { taskId, cancelled: ack?.status === "accepted", reason: ack?.reasonCode };
      }),
    );
  }

  async usage(): Promise<Usage> {
    const { backend, sessionId } = this;
    const successor = (): Promise<Fields> => backend.call("v4/conversation/usage", { sessionId });
    const usage = await this.call("session/usage").catch(this.ifRemoved(successor));
    return decodeUsage({ cacheWriteTokens: usage.cacheCreationTokens, ...usage });
  }

  /** Unloads the session, which aborts its work. False if the build cannot. */
  async unload(): Promise<boolean> {
    const reply = await this.backend.callIfPresent("session/close", { sessionId: this.sessionId });
    return reply !== undefined && reply.closed !== false;
  }

  /** The projection turns idle long before the lock is free. Only a refused call shows the lock. */
  isLocked(): Promise<boolean> {
    return this.call("session/goal", { action: "show" }).then(
      () => false,
      (error) => hasKind(error, "busy"),
    );
  }

  /** On such builds plan is a flag over another mode, and settings show only that other mode. */
  async hasPlanFlag(): Promise<boolean> {
    return (await this.backend.callIfPresent("runtime/capabilities", {}))?.independentPlanState === true;
  }

  async setModel({ ref, defaultLevel }: Model, extra: Fields = {}): Promise<Fields> {
    const { backend, sessionId } = this;
    const rank = backend.providers.findIndex(({ id }) => id === ref.providerId);
    const handOver = (): Promise<Fields | undefined> =>
      backend.callIfPresent(
        "session/updateRuntimeModelConfig",
        { sessionId, runtimeModel: runtimeModel(backend, ref), applyModelSelection: true },
        { optional: RUNTIME_MODEL_EXTRAS },
      );
    // ZCode was started with the first provider, and may not know the others.
    const handed = rank > 0 && (await handOver());
    if (handed) return handed;
    const options = defaultLevel === undefined ? undefined : { reasoningLevel: defaultLevel };
    try {
      return await this.call(
        "session/setModel",
        { model: { ...ref, options }, ...extra },
        { optional: ["model.options", ...Object.keys(extra)] },
      );
    } catch (error) {
      // Configured by variables alone, it has nowhere to save the choice. It may also lack the model.
      const isUnknown = rank === 0 && /no loaded config file|unsupported model/i.test(String(error));
      return (isUnknown && (await handOver())) || Promise.reject(error);
    }
  }

  /** The settings after a change: from its reply, where the build puts them there. */
  async settingsAfter(reply: Fields): Promise<Settings> {
    const { settings } = { ...fields(reply.snapshot), ...reply };
    return settings ? decodeSettings(fields(settings)) : (await this.readLast(1)).settings;
  }

  async readLast(messageLimit: number): Promise<Snapshot> {
    return decodeSnapshot(await this.call("session/read", { messageLimit }, { optional: ["messageLimit"] }));
  }

  private async findQueued(inputId: string): Promise<string | undefined> {
    for (const { type, payload } of await this.feed.list(this.sentAfter)) {
      const event = decodeEvent(type, fields(payload));
      if (event?.type === "queued" && event.inputId === inputId) return event.itemId;
    }
    return undefined;
  }

  private rethrow(error: unknown): never {
    if (!hasKind(error, "not_found")) throw error;
    const unloaded = new Unloaded("not_found", error.message);
    this.isGone = true;
    // While a turn is open, the session is dropped only after that turn's end was read.
    if (this.sink.isFollowing()) this.sink.gap();
    else this.drop(unloaded);
    throw unloaded;
  }

  private stateUpdated({ reason, patch, revision }: Fields): void {
    this.feed.deltas.flush();
    if (fields(patch).mode && fields(patch).model) this.sink.settings(decodeSettings(fields(patch)));
    const change = LOCK_CHANGES.get(reason);
    const holder = String(reason).startsWith("prompt_") ? "prompt" : "call";
    const lock: Revision["lock"] = change && { change, holder };
    this.sink.revised({ number: count(revision), lock, isRewind: reason === "session_rewound" });
  }
}
