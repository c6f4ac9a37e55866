import { Alarm } from "../../wire/waiting.ts";
import type { Link } from "../client/link.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { Evidence, Landmarks } from "./conclusion.ts";
import type { StallTimer } from "./stall-timer.ts";

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 500;
/** Silence after which a snapshot is read, in case the turn's end was lost. */
const QUIET_MS = 5_000;
/** The same in mid-text, where a turn does not end. */
const QUIET_IN_TEXT_MS = 60_000;

export interface PolledTurn {
  readonly evidence: Readonly<Evidence>;
  readonly landmarks: Readonly<Landmarks>;
  readonly stall: StallTimer;
  readonly isOver: boolean;
  readonly isInText: boolean;
  readonly openRequests: number;
  reconcile(snapshot: Snapshot): void;
  readFailed(error: Error): Promise<void>;
}

/** Decides when to ask ZCode about a turn: often if events may not tell all, and otherwise only after a silence. */
export class Poller {
  private readonly turn: PolledTurn;
  private readonly link: Link;
  private readonly stallMs: number;
  private readonly alarm = new Alarm();
  private lastReadAt = 0;

  constructor(turn: PolledTurn, link: Link, stallMs: number) {
    this.turn = turn;
    this.link = link;
    this.stallMs = stallMs;
  }

  /** Polls until the turn is over. */
  async run(): Promise<void> {
    const { turn, link } = this;
    const { evidence, stall } = turn;
    for (let pauseMs = FIRST_POLL_MS; !turn.isOver; ) {
      const isPolling = link.feed.source !== "pushed" || evidence.fromSnapshots || evidence.release;
      const before = stall.lastSignOfLife;
      await this.alarm.sleep(Math.min(isPolling ? pauseMs : QUIET_MS, this.quietMs));
      try {
        if (!turn.isOver && !link.backend.paused) await this.catchUp();
      } catch (error) {
        await turn.readFailed(error as Error);
      }
      const isSilent = stall.lastSignOfLife === before;
      pauseMs = isSilent ? Math.min(pauseMs * 2, SLOWEST_POLL_MS) : 2 * FIRST_POLL_MS;
    }
  }

  /** Cuts the pause between two polls short. */
  wake(): void {
    this.alarm.ring();
  }

  /** Reads what is not pushed: polled events, and a snapshot if events may not tell all. */
  async catchUp(): Promise<void> {
    const { turn, link } = this;
    const isPolled = link.feed.source === "events";
    if (isPolled) await link.feed.poll();
    const { fromSnapshots, release, reported } = turn.evidence;
    const quietForMs = performance.now() - Math.max(turn.stall.lastSignOfLife, this.lastReadAt);
    const isQuiet = turn.openRequests === 0 && quietForMs >= this.quietMs;
    if (turn.isOver || !(fromSnapshots || release || reported || isQuiet)) return;
    const snapshot = await link.read(turn.landmarks.anchor);
    this.lastReadAt = performance.now();
    // Events are the better source, so those that came before the snapshot go first.
    if (isPolled) await link.feed.poll();
    if (!turn.isOver) turn.reconcile(snapshot);
  }

  private get quietMs(): number {
    const longest = this.turn.isInText ? QUIET_IN_TEXT_MS : QUIET_MS;
    return Math.min(longest, this.stallMs / 4 || longest);
  }
}
