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

/** A suspicion that a play is waiting out. */
interface Suspicion {
  /** The wait that raised it. */
  what: string;
  /** The bridge's requests that ZCode had not answered by then. */
  owed: Frame[];
  /** Tells the other plays. */
  tell(isHang: boolean): void;
}

/** Watches the frames of one play. A frame that only repeats an earlier one, as a poll does, is not news. */
export class Silence {
  /** Set if this play gave up early. If it turns out false, ZCode was only slow and the play counts for nothing. */
  wasRightToGiveUp?: Promise<boolean>;
  /** How many frames there were at the last look that found the silence suspect. */
  framesInSilence = 0;
  readonly #pace: Pace;
  readonly #scriptedMs: number;
  readonly #onIdle?: () => void;
  readonly #heard = new Set<string>();
  /** The links on which the launched process has said something. */
  readonly #started = new Set<number>();
  /** The open requests to ZCode, by link and id. */
  readonly #asked = new Map<string, Frame>();
  readonly #confirming = new Map<string, Suspicion>();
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
    this.framesInSilence = seen.frames.length;
    this.#longestSuspectMs = Math.max(this.#longestSuspectMs, this.#silentMs - this.#scriptedMs);
    const overdue = this.#overdue(seen);
    const { method, params } = overdue[0]?.message ?? {};
    // A missing reply is one cause, whoever waits for it. Quoted words name a prompt, so they are left out.
    const suspicion = method
      ? `reply to ${method} ${params?.type ?? ""}`
      : `${what.replace(/".*"/s, "")} after ${this.#lastNews}`;
    if (this.#confirming.has(suspicion)) return false;
    const outcome = this.#pace.hangs.get(suspicion);
    if (outcome) {
      // A play that others rely on must go on, whatever else it waits for.
      if (this.#confirming.size > 0) return false;
      this.wasRightToGiveUp ??= outcome;
      return true;
    }
    const owed = overdue.filter(({ from }) => from === "bridge");
    this.#pace.hangs.set(
      suspicion,
      new Promise((tell) => this.#confirming.set(suspicion, { what, owed, tell })),
    );
    return false;
  }

  /** The ZCodes that owed the bridge a reply when the wait for `what` became suspect, and still do. */
  debtors(what: string, seen: Seen): Launch[] {
    this.#read(seen);
    const open = [...this.#asked.values()];
    return [...this.#confirming.values()]
      .flatMap((suspicion) => (suspicion.what === what ? suspicion.owed : []))
      .flatMap((request) => (open.includes(request) && seen.launches[request.link]) || []);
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

  /** The requests that a running ZCode has left open for most of this silence. A poll that was just sent is not one. */
  #overdue({ launches, now }: Seen): Frame[] {
    return [...this.#asked.values()].filter(
      ({ link, at }) => !launches[link]?.exit && now - at > this.#silentMs / 2,
    );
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
    for (const frame of frames.slice(this.#framesRead)) {
      const { from, to, link, at, text, message } = frame;
      const { id, ...content } = message;
      const request = `${link} ${id}`;
      const asked = from === "zcode" && !content.method ? this.#asked.get(request) : undefined;
      if (to === "zcode" && content.method && id !== undefined) this.#asked.set(request, frame);
      if (asked) {
        this.#asked.delete(request);
        this.#pace.slowestReplyMs = Math.max(this.#pace.slowestReplyMs ?? 0, at - asked.at);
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
