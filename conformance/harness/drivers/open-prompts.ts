import type { Message } from "../../model/transcript.ts";

/** Follows which sessions have a prompt or a load open, as one client sees it. */
export class OpenPrompts {
  /** The session of each open request, by the request's id. */
  readonly #sessions = new Map<unknown, string>();

  has(sessionId: string): boolean {
    return [...this.#sessions.values()].includes(sessionId);
  }

  sent({ id, method, params }: Message): void {
    if (method === "session/prompt" || method === "session/load") this.#sessions.set(id, params?.sessionId);
    if (method !== "session/cancel") return;
    for (const [open, sessionId] of this.#sessions) {
      if (sessionId === params?.sessionId) this.#sessions.delete(open);
    }
  }

  received({ id, method }: Message): void {
    if (method === undefined) this.#sessions.delete(id);
  }
}
