import type { AgentContext, SessionUpdate } from "@agentclientprotocol/sdk";
import type { SessionEvent } from "../core/events.ts";
import { Cards } from "./cards.ts";
import { type Abilities, toUpdates } from "./updates.ts";

type Speech = Extract<SessionEvent, { type: "text" | "thought" }>;

/**
 * Sends session updates, and keeps ACP's order:
 *
 * - A session's updates leave in the order of its events.
 * - A prompt's reply follows its turn's last update, and precedes all that came after the turn.
 * - The deltas of one read of ZCode's pipe leave as one update. No delta waits for a later read.
 */
export class Outbox {
  abilities: Abilities = {};
  /** By session. */
  readonly cards = new Map<string, Cards>();
  private readonly client: AgentContext;
  private readonly folderOf: (sessionId: string) => string;
  /** By session, while a reply is on its way out: what must follow that reply. */
  private readonly waiting = new Map<string, { requestId: unknown; later: (() => void)[] }>();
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
    // It fails only when the connection has closed, which ends the bridge anyway.
    this.client.notify("session/update", { sessionId, update }).catch(() => {});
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

  private flushSpeech(): void {
    const { merged } = this;
    if (!merged) return;
    this.merged = undefined;
    for (const update of toUpdates(merged.speech, this.abilities)) this.send(update, merged.sessionId);
  }
}
