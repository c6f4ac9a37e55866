/** Keeps what a client would drop between prompts, until it listens again. */
export class Audience {
  /** By session: how many of the client's requests are open. */
  private readonly requests = new Map<string, number>();
  private readonly kept = new Map<string, { deliver(): void; isInHistory(): boolean }[]>();

  join(sessionId: string): void {
    this.requests.set(sessionId, (this.requests.get(sessionId) ?? 0) + 1);
    const kept = this.kept.get(sessionId) ?? [];
    this.kept.delete(sessionId);
    for (const { deliver } of kept) deliver();
  }

  leave(sessionId: string): void {
    const left = (this.requests.get(sessionId) ?? 0) - 1;
    if (left > 0) this.requests.set(sessionId, left);
    else this.requests.delete(sessionId);
  }

  /** Delivers now if a request of the session is open, and otherwise when the next one is. */
  whenListening(sessionId: string, deliver: () => void, isInHistory: () => boolean): void {
    if (this.requests.has(sessionId)) {
      deliver();
      return;
    }
    const kept = this.kept.get(sessionId) ?? [];
    kept.push({ deliver, isInHistory });
    this.kept.set(sessionId, kept);
  }

  /** Drops what a replay of the history would show a second time. */
  dropHistory(sessionId: string): void {
    const rest = this.kept.get(sessionId)?.filter(({ isInHistory }) => !isInHistory()) ?? [];
    this.kept.set(sessionId, rest);
  }

  forget(sessionId: string): void {
    this.kept.delete(sessionId);
  }
}
