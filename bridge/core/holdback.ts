import { setImmediate as nextTick } from "node:timers/promises";
import type { SessionEvent } from "./events.ts";

/** Passes a session's events on, except while the adapter owes a reply that must go out first. */
export class Holdback {
  /** Set while events are held, and resolves once they have been passed on. */
  released: Promise<void> | undefined;
  private readonly pass: (event: SessionEvent) => void;
  private readonly held: SessionEvent[] = [];

  constructor(pass: Holdback["pass"]) {
    this.pass = pass;
  }

  emit(event: SessionEvent): void {
    if (this.released) this.held.push(event);
    else this.pass(event);
  }

  hold(): void {
    this.released ??= nextTick().then(() => {
      this.released = undefined;
      for (const event of this.held.splice(0)) this.pass(event);
    });
  }
}
