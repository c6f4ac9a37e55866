// Tells a scenario that is stuck from one that is slow. A short silence only raises a suspicion. The first
// scenario with each suspicion waits out its whole time-out, and the others go by what it finds.
import type { Frame, Launch } from "../../model/transcript.ts";

/** The least silence that is suspect. With a bridge it is above the longest pause of the bundled ones. */
const MIN_SILENCE_MS = { direct: 3000, bridged: 6000, starting: 20_000 };
/** How many times its slowest reply a ZCode may be silent. */
const REPLY_MARGIN = 5;
/** How many times its longest pause a ZCode may be silent. */
const PAUSE_MARGIN = 2;
const MIN_IDLE_MS = 1000;
/** A longer gap between two looks means that this process stood still, as on a machine that slept. */
const MAX_STEP_MS = 250;

/** How fast one ZCode is on this machine, and where it hangs. All its scenarios share it. */
export interface Pace {
  /** Absent until its first reply. A first reply includes the start of the process. */
  slowestReplyMs?: number;
  /** The longest suspect silence after which it went on. */
  longestPauseMs?: number;
  /** By suspicion: whether the scenario that waits it out reaches its time-out. */
  hangs: Map<string, Promise<boolean>>;
}

/** A scenario so far. `now` is on the clock of its frames. */
interface Seen {
  frames: Frame[];
  launches: Launch[];
  now: number;
}

/** Watches the frames of one play. A frame that only repeats an earlier one, as a poll does, is not news. */
export class Silence {
  /** Set if this play gave up early. If it turns out false, ZCode was only slow and the play counts for nothing. */
  wasRightToGiveUp?: Promise<boolean>;
  readonly #pace: Pace;
  readonly #scriptedMs: number;
  readonly #onIdle?: () => void;
  readonly #heard = new Set<string>();
  /** The links on which the launched process has said something. */
  readonly #started = new Set<number>();
  /** When each open request to ZCode was sent. */
  readonly #asked = new Map<string, number>();
  /** The suspicions that this play is waiting out, each with its wait and the function that tells the others. */
  readonly #confirming = new Map<string, { what: string; tell(isHang: boolean): void }>();
  /** The method and the event type of the last news. */
  #lastNews = "";
  #framesRead = 0;
  #lastLook = 0;
  #silentMs = 0;
  #longestSuspectMs = 0;

  /**
   * @param scriptedMs How long the script itself may keep ZCode silent.
   * @param onIdle Called while the scenario has been silent for longer than any reply takes.
   */
  constructor(pace: Pace, scriptedMs: number, onIdle?: () => void) {
    this.#pace = pace;
    this.#scriptedMs = scriptedMs;
    this.#onIdle = onIdle;
  }

  /** Whether the wait for `what`, which began at `since`, can end early. Call it several times a second. */
  mayGiveUp(what: string, seen: Seen, since: number): boolean {
    if (!this.#isSuspect(seen, since)) return false;
    this.#longestSuspectMs = Math.max(this.#longestSuspectMs, this.#silentMs - this.#scriptedMs);
    // Quoted words name a prompt, and differ between scenarios that hang for one cause.
    const suspicion = `${what.replace(/".*"/s, "")} after ${this.#lastNews}`;
    if (this.#confirming.has(suspicion)) return false;
    const outcome = this.#pace.hangs.get(suspicion);
    if (outcome) {
      // A play that others rely on must go on, whatever else it waits for.
      if (this.#confirming.size > 0) return false;
      this.wasRightToGiveUp ??= outcome;
      return true;
    }
    this.#pace.hangs.set(suspicion, new Promise((tell) => this.#confirming.set(suspicion, { what, tell })));
    return false;
  }

  /** Call it when a wait reaches its time-out. Returns whether that confirms a suspicion. */
  confirm(): boolean {
    const wasSuspect = this.#confirming.size > 0;
    for (const { tell } of this.#confirming.values()) tell(true);
    this.#confirming.clear();
    return wasSuspect;
  }

  /** Call it when the wait for `what` has ended in time. ZCode was then only slow. */
  acquit(what: string): void {
    for (const [suspicion, wait] of this.#confirming) {
      if (wait.what !== what) continue;
      this.#pace.longestPauseMs = Math.max(this.#pace.longestPauseMs ?? 0, this.#longestSuspectMs);
      this.#pace.hangs.delete(suspicion);
      this.#confirming.delete(suspicion);
      wait.tell(false);
    }
  }

  /** Call it when the play is over. */
  end(seen: Seen): void {
    this.#read(seen);
    for (const { what } of this.#confirming.values()) this.acquit(what);
  }

  #isSuspect(seen: Seen, since: number): boolean {
    const { launches, now } = seen;
    this.#silentMs += Math.min(now - this.#lastLook, MAX_STEP_MS);
    this.#lastLook = now;
    this.#read(seen);
    const { slowestReplyMs, longestPauseMs = 0 } = this.#pace;
    if (slowestReplyMs === undefined) return false;
    const silentMs = Math.min(this.#silentMs, now - since);
    const isStarting = launches.some(({ exit }, link) => !exit && !this.#started.has(link));
    if (!isStarting && silentMs > Math.max(MIN_IDLE_MS, slowestReplyMs)) this.#onIdle?.();
    const hasBridge = launches.some(({ party }) => party === "bridge");
    const least = MIN_SILENCE_MS[isStarting ? "starting" : hasBridge ? "bridged" : "direct"];
    const usualMs = Math.max(
      least + slowestReplyMs,
      REPLY_MARGIN * slowestReplyMs,
      PAUSE_MARGIN * longestPauseMs,
    );
    return silentMs > usualMs + this.#scriptedMs;
  }

  #read({ frames, launches }: Seen): void {
    for (const { from, to, link, at, text, message } of frames.slice(this.#framesRead)) {
      const { id, ...content } = message;
      const request = `${link} ${id}`;
      const askedAt = from === "zcode" && !content.method ? this.#asked.get(request) : undefined;
      if (to === "zcode" && content.method) this.#asked.set(request, at);
      if (askedAt !== undefined) {
        this.#pace.slowestReplyMs = Math.max(this.#pace.slowestReplyMs ?? 0, at - askedAt);
      }
      if (from === launches[link]?.party) this.#started.add(link);
      // Heartbeats and countdowns differ only in their numbers.
      const news = `${link} ${from} ${text ?? JSON.stringify(content)}`.replace(/\d+/g, "");
      if (this.#heard.has(news)) continue;
      this.#heard.add(news);
      this.#silentMs = 0;
      if (content.method) this.#lastNews = `${content.method} ${content.params?.type ?? ""}`;
    }
    this.#framesRead = frames.length;
  }
}
