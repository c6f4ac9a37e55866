import type { AgentContext, SessionUpdate } from "@agentclientprotocol/sdk";
import type { SessionEvent } from "../core/events.ts";
import { fields } from "../wire/json.ts";
import type { Abilities } from "./abilities.ts";
import { Audience } from "./audience.ts";
import { Cards } from "./cards.ts";
import { OpenText } from "./open-text.ts";
import { chatUpdate, toUpdates } from "./updates.ts";

type Speech = Extract<SessionEvent, { type: "text" | "thought" }>;

/** These describe the session and not the conversation, and clients take them at any time. */
const STATE_UPDATES = new Set<SessionUpdate["sessionUpdate"]>([
  "available_commands_update",
  "config_option_update",
  "current_mode_update",
  "session_info_update",
  "usage_update",
]);

/**
 * Sends session updates, and keeps ACP's order:
 *
 * - A session's updates leave in the order of its events.
 * - A prompt's reply follows its turn's last update, and precedes all that came after the turn.
 * - The deltas of one read of ZCode's pipe leave as one update. No delta waits for a later read.
 * - For a client that listens only during its requests, the rest waits for the next request.
 */
export class Outbox {
  abilities: Abilities = {};
  /** By session. */
  readonly cards = new Map<string, Cards>();
  private readonly client: AgentContext;
  private readonly folderOf: (sessionId: string) => string;
  /** By session, while a reply is on its way out: what must follow that reply. */
  private readonly waiting = new Map<string, { requestId: unknown; later: (() => void)[] }>();
  private readonly audience = new Audience();
  /** By session: what its chat has left open. */
  private readonly chats = new Map<string, OpenText>();
  private merged: { speech: Speech; sessionId: string } | undefined;

  constructor(client: AgentContext, folderOf: Outbox["folderOf"]) {
    this.client = client;
    this.folderOf = folderOf;
  }

  add(event: SessionEvent, sessionId: string): void {
    this.inOrder(sessionId, () => this.translate(event, sessionId));
  }

  send(update: SessionUpdate, sessionId: string): void {
    this.flushSpeech();
    if (startsAfresh(update)) this.endBlock(sessionId);
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
      this.chats.set(sessionId, (this.chats.get(sessionId) ?? new OpenText()).add(update.content.text));
    // It fails only when the connection has closed, which ends the bridge anyway.
    const deliver = (): void =>
      void this.client.notify("session/update", { sessionId, update }).catch(() => {});
    // An open card gets more updates, and the history may lack its call, such as a sub-agent's.
    const isInHistory = (): boolean =>
      !("toolCallId" in update && this.cards.get(sessionId)?.has(update.toolCallId));
    if (this.abilities.listensBetweenPrompts || STATE_UPDATES.has(update.sessionUpdate)) deliver();
    else this.audience.whenListening(sessionId, deliver, isInHistory);
  }

  /** Closes what the chat's text has left open. An error, which the client appends, also needs a line of its own. */
  endText(sessionId: string, isBeforeError = false): void {
    this.inOrder(sessionId, () => {
      this.endBlock(sessionId);
      if (isBeforeError && this.chats.get(sessionId)?.isInLine)
        this.send(chatUpdate("failure", "\n\n"), sessionId);
    });
  }

  /** Call when the client begins to listen to the session. Gives the function to call when it stops. */
  listen(sessionId: string): () => void {
    let hasLeft = false;
    this.inOrder(sessionId, () => this.audience.join(sessionId));
    return () => {
      if (hasLeft) return;
      hasLeft = true;
      this.inOrder(sessionId, () => {
        this.flushSpeech();
        this.audience.leave(sessionId);
      });
    };
  }

  /** Like `flushed`, and also waits until the client listens. */
  shown(sessionId: string): Promise<void> {
    if (this.abilities.listensBetweenPrompts) return this.flushed(sessionId);
    return new Promise((resolve) =>
      this.inOrder(sessionId, () => this.audience.whenListening(sessionId, resolve, () => false)),
    );
  }

  /** Call before a replay of the history, which has what the client missed. */
  dropMissed(sessionId: string): void {
    this.audience.dropHistory(sessionId);
  }

  forget(sessionId: string): void {
    this.cards.delete(sessionId);
    this.chats.delete(sessionId);
    this.audience.forget(sessionId);
  }

  cardsOf(sessionId: string): Cards {
    const cards =
      this.cards.get(sessionId) ??
      new Cards(sessionId, this.folderOf(sessionId), this.abilities, (update, id) => this.send(update, id));
    this.cards.set(sessionId, cards);
    return cards;
  }

  /** Resolves once the session's events so far have left. */
  flushed(sessionId: string): Promise<void> {
    return new Promise((resolve) => this.inOrder(sessionId, resolve));
  }

  /** Keeps this place among the session's updates for a reply, until `replied`. Resolves once it is due. */
  reserveReply(sessionId: string, requestId: unknown): Promise<void> {
    return new Promise((resolve) => {
      this.inOrder(sessionId, () => {
        this.waiting.set(sessionId, { requestId, later: [] });
        resolve();
      });
    });
  }

  /** Call when the reply to any request has left. */
  replied(id: unknown): void {
    for (const [sessionId, { requestId, later }] of this.waiting) {
      if (requestId !== id) continue;
      this.waiting.delete(sessionId);
      for (const action of later) this.inOrder(sessionId, action);
      return;
    }
  }

  private inOrder(sessionId: string, action: () => void): void {
    const waiting = this.waiting.get(sessionId);
    if (waiting) waiting.later.push(action);
    else action();
  }

  private translate(event: SessionEvent, sessionId: string): void {
    const { merged } = this;
    if (event.type === "tool") {
      this.cardsOf(sessionId).callChanged(event.call, !event.previous);
    } else if (event.type === "task") {
      this.cardsOf(sessionId).taskChanged(event.task);
    } else if (event.type !== "text" && event.type !== "thought") {
      for (const update of toUpdates(event, this.abilities)) this.send(update, sessionId);
    } else if (
      merged?.sessionId === sessionId &&
      merged.speech.type === event.type &&
      merged.speech.messageId === event.messageId
    ) {
      merged.speech.text += event.text;
    } else {
      this.flushSpeech();
      this.merged = { speech: { ...event }, sessionId };
      queueMicrotask(() => this.flushSpeech());
    }
  }

  /** Ends an open code block. In a chat that is one document, it would swallow the user's next message. */
  private endBlock(sessionId: string): void {
    this.flushSpeech();
    const end = this.chats.get(sessionId)?.blockEnd;
    if (end && !this.abilities.showsWholeDialogs) this.send(chatUpdate("failure", end), sessionId);
  }

  private flushSpeech(): void {
    const { merged } = this;
    if (!merged) return;
    this.merged = undefined;
    for (const update of toUpdates(merged.speech, this.abilities)) this.send(update, merged.sessionId);
  }
}

/** Whether the update cannot be part of the text before it: the user's words, or what they must decide. */
function startsAfresh({ sessionUpdate, _meta }: SessionUpdate): boolean {
  const { notice } = fields(_meta?.zcode);
  return sessionUpdate === "user_message_chunk" || notice === "question" || notice === "approval";
}
