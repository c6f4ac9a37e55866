// Tells a scenario that is stuck from one that is slow, so that a broken build fails in seconds.
import type { Frame, Launch } from "../../model/transcript.ts";

/** The least silence that ends a wait. With a bridge it is above the longest pause of the bundled ones. */
const MIN_SILENCE_MS = { direct: 3000, bridged: 6000, starting: 20_000 };
/** How many times its slowest reply a ZCode may be silent. */
const MARGIN = 5;
const MIN_IDLE_MS = 1000;
/** A longer gap between two looks means that this process stood still, as on a machine that slept. */
const MAX_STEP_MS = 250;

/** How fast one ZCode is on this machine. All its scenarios share it. */
export interface Pace {
  /** Absent until its first reply. A first reply includes the start of the process. */
  slowestReplyMs?: number;
}

/** A scenario so far. `now` is on the clock of its frames. */
interface Seen {
  frames: Frame[];
  launches: Launch[];
  now: number;
}

/** Watches the frames of one scenario. A frame that only repeats an earlier one, as a poll does, is not news. */
export class Silence {
  readonly #pace: Pace;
  readonly #scriptedMs: number;
  readonly #onIdle?: () => void;
  readonly #heard = new Set<string>();
  /** The links on which the launched process has said something. */
  readonly #started = new Set<number>();
  /** When each open request to ZCode was sent. */
  readonly #asked = new Map<string, number>();
  #framesRead = 0;
  #lastLook = 0;
  #silentMs = 0;

  /**
   * @param scriptedMs How long the script itself may keep ZCode silent.
   * @param onIdle Called while the scenario has been silent for longer than any reply takes.
   */
  constructor(pace: Pace, scriptedMs: number, onIdle?: () => void) {
    this.#pace = pace;
    this.#scriptedMs = scriptedMs;
    this.#onIdle = onIdle;
  }

  /** Whether a wait that began at `since` can be given up. Call it several times a second. */
  isTooLong(seen: Seen, since: number): boolean {
    const { launches, now } = seen;
    this.#silentMs += Math.min(now - this.#lastLook, MAX_STEP_MS);
    this.#lastLook = now;
    this.read(seen);
    const { slowestReplyMs } = this.#pace;
    if (slowestReplyMs === undefined) return false;
    const silentMs = Math.min(this.#silentMs, now - since);
    const isStarting = launches.some(({ exit }, link) => !exit && !this.#started.has(link));
    if (!isStarting && silentMs > Math.max(MIN_IDLE_MS, slowestReplyMs)) this.#onIdle?.();
    const hasBridge = launches.some(({ party }) => party === "bridge");
    const least = MIN_SILENCE_MS[isStarting ? "starting" : hasBridge ? "bridged" : "direct"];
    return silentMs > Math.max(least + slowestReplyMs, MARGIN * slowestReplyMs) + this.#scriptedMs;
  }

  read({ frames, launches }: Seen): void {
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
      if (!this.#heard.has(news)) this.#silentMs = 0;
      this.#heard.add(news);
    }
    this.#framesRead = frames.length;
  }
}
