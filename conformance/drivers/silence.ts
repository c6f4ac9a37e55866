// Tells a scenario that is stuck from one that is slow, so that a broken build fails in seconds.
import type { Frame } from "../transcript/transcript.ts";

/** Above the longest pause of the bundled bridges. */
const MIN_SILENCE_MS = 6000;
/** How many times its slowest reply a ZCode may be silent. */
const MARGIN = 5;

/** How fast one ZCode is on this machine. All its scenarios share it. */
export interface Pace {
  /** Absent until its first reply. A first reply includes the start of the process. */
  slowestReplyMs?: number;
}

/** Watches the frames of one scenario. A frame that only repeats an earlier one, as a poll does, is not news. */
export class Silence {
  readonly #pace: Pace;
  readonly #scriptedMs: number;
  readonly #onIdle?: () => void;
  readonly #heard = new Set<string>();
  /** When each open request to ZCode was sent. */
  readonly #asked = new Map<string, number>();
  #framesRead = 0;
  #lastNews = 0;

  /**
   * @param scriptedMs How long the script itself may keep ZCode silent.
   * @param onIdle Called while the scenario has been silent for longer than any reply takes.
   */
  constructor(pace: Pace, scriptedMs: number, onIdle?: () => void) {
    this.#pace = pace;
    this.#scriptedMs = scriptedMs;
    this.#onIdle = onIdle;
  }

  /** Whether a wait that began at `since` can be given up. Times are those of the frames. */
  isTooLong(frames: Frame[], since: number, now: number): boolean {
    this.read(frames);
    const { slowestReplyMs } = this.#pace;
    if (slowestReplyMs === undefined) return false;
    const silentMs = now - Math.max(since, this.#lastNews);
    if (silentMs > slowestReplyMs) this.#onIdle?.();
    return silentMs > Math.max(MIN_SILENCE_MS + slowestReplyMs, MARGIN * slowestReplyMs) + this.#scriptedMs;
  }

  read(frames: Frame[]): void {
    for (const { from, to, link, at, text, message } of frames.slice(this.#framesRead)) {
      const { id, ...content } = message;
      const request = `${link} ${id}`;
      const askedAt = from === "zcode" && !content.method ? this.#asked.get(request) : undefined;
      if (to === "zcode" && content.method) this.#asked.set(request, at);
      if (askedAt !== undefined) {
        this.#pace.slowestReplyMs = Math.max(this.#pace.slowestReplyMs ?? 0, at - askedAt);
      }
      // Heartbeats and countdowns differ only in their numbers.
      const news = `${link} ${from} ${text ?? JSON.stringify(content)}`.replace(/\d+/g, "");
      if (!this.#heard.has(news)) this.#lastNews = at;
      this.#heard.add(news);
    }
    this.#framesRead = frames.length;
  }
}
