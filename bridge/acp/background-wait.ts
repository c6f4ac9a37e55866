// Keeps a prompt open for background work, since some clients show nothing once it is answered.
import type { Session } from "../core/session.ts";
import { CLIENTS } from "../messages/clients.ts";
import { unlessAborted, within } from "../wire/waiting.ts";

/** ZCode starts the turn that reports a sub-agent's result only a moment after that sub-agent ends. */
const REPORT_WAIT_MS = 1500;

/** One prompt's wait for the session's sub-agents, and for the turns that report on them. */
export class BackgroundWait {
  private readonly session: Session;
  private readonly cancelled: AbortSignal;
  private readonly ended = new AbortController();
  private readonly endedBefore: number;
  private reply: (() => void) | undefined;

  /** Make it as the prompt arrives. `cancelled` aborts when the user stops that prompt. */
  constructor(session: Session, cancelled: AbortSignal) {
    this.session = session;
    this.cancelled = cancelled;
    this.endedBefore = session.endedTasks;
  }

  /** Whether more will come, now that the prompt's own turn has ended. */
  get isNeeded(): boolean {
    const mayReport = this.session.endedTasks > this.endedBefore;
    return !this.ended.signal.aborted && (this.isBusy || mayReport);
  }

  /** Calls `reply` at the moment that the wait ends. Resolves with whether the user cancelled it. */
  async wait(reply: () => void): Promise<boolean> {
    const { session, cancelled } = this;
    this.reply = reply;
    const titles = session.subagents.map(({ title }) => title);
    if (titles.length > 0)
      session.notify({ type: "notice", kind: "waiting", severity: "info", text: CLIENTS.waitsFor(titles) });
    const over = AbortSignal.any([cancelled, this.ended.signal]);
    let hasChanged: boolean | undefined = true;
    while (hasChanged) {
      const change = session.workChanged.then(() => true);
      hasChanged = await unlessAborted(over, this.isBusy ? change : within(REPORT_WAIT_MS, change));
    }
    this.end();
    return cancelled.aborted;
  }

  /** Ends the wait at once, such as for a later prompt that takes it over. */
  end(): void {
    this.reply?.();
    this.reply = undefined;
    this.ended.abort();
  }

  private get isBusy(): boolean {
    return this.session.hasOwnTurn || this.session.subagents.length > 0;
  }
}
