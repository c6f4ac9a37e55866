import type { AgentContext, SessionUpdate } from "@agentclientprotocol/sdk";
import type { SessionEvent } from "../core/events.ts";
import { toUpdates } from "./updates.ts";

type Speech = Extract<SessionEvent, { type: "text" | "thought" }>;

/**
 * Sends session updates in order. The deltas that arrive in one read of ZCode's pipe leave as one
 * update, and no delta waits for a later read.
 */
export class Outbox {
  private readonly client: AgentContext;
  private readonly folderOf: (sessionId: string) => string;
  private held: { speech: Speech; sessionId: string } | undefined;

  constructor(client: AgentContext, folderOf: Outbox["folderOf"]) {
    this.client = client;
    this.folderOf = folderOf;
  }

  add(event: SessionEvent, sessionId: string): void {
    const { held } = this;
    if (event.type !== "text" && event.type !== "thought") {
      for (const update of toUpdates(event, this.folderOf(sessionId))) this.send(update, sessionId);
    } else if (
      held?.sessionId === sessionId &&
      held.speech.type === event.type &&
      held.speech.messageId === event.messageId
    ) {
      held.speech.text += event.text;
    } else {
      this.flush();
      this.held = { speech: { ...event }, sessionId };
      queueMicrotask(() => this.flush());
    }
  }

  send(update: SessionUpdate, sessionId: string): void {
    this.flush();
    // It fails only when the connection has closed, which ends the bridge anyway.
    this.client.notify("session/update", { sessionId, update }).catch(() => {});
  }

  private flush(): void {
    const { held } = this;
    if (!held) return;
    this.held = undefined;
    for (const update of toUpdates(held.speech, "")) this.send(update, held.sessionId);
  }
}
