import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "../core/engine.ts";
import type { SessionEvent } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import { unlessAborted } from "../core/waiting.ts";
import type { Brief } from "./brief.ts";
import { acquireLock } from "./lock.ts";
import type { Review } from "./tools.ts";

// Named one by one, so that a tool which an upgrade or a plugin adds is absent, whatever it does.
const READ_TOOLS = ["Read", "Glob", "Grep"];
const MAX_OPEN_REVIEWS = 64;

export interface ReviewSettings {
  reviewLock: boolean;
  lockDir: string;
  maxRetries: number;
}

/** Whoever waits for a review: told what it is doing, and able to stop it. */
export interface Caller {
  signal: AbortSignal;
  report(activity: string): void;
}

/** Undefined if waiting cannot help. ZCode has already retried faults of the network and the server. */
export function retryDelaySeconds(failure: Failure, retries: number): number | undefined {
  if (!failure.retryable || failure.kind === "transient") return undefined;
  const stated = failure.retryAfterSeconds;
  return stated === undefined ? Math.min(60, 2 ** retries + 1) : Math.min(300, Math.max(1, stated));
}

/** Runs reviews in the order that they came, each in a read-only session of its own. */
export class Reviewer {
  private readonly engine: Engine;
  private readonly settings: ReviewSettings;
  /** Settles when every review so far is over. */
  private queue: Promise<unknown> = Promise.resolve();
  private open = 0;

  constructor(engine: Engine, settings: ReviewSettings) {
    this.engine = engine;
    this.settings = settings;
  }

  /** Throws at once if the server is full. */
  review(brief: Brief, caller: Caller): Promise<Review> {
    if (this.open >= MAX_OPEN_REVIEWS) {
      throw new Failure(
        "busy",
        `The limit of ${MAX_OPEN_REVIEWS} open reviews is reached. Wait for one to end.`,
      );
    }
    const reviewed = this.settings.reviewLock
      ? this.underLock(brief, caller)
      : this.withRetries(brief, caller);
    this.queue = Promise.allSettled([this.queue, reviewed]).then(() => {});
    this.open++;
    return reviewed.finally(() => this.open--);
  }

  private async underLock(brief: Brief, caller: Caller): Promise<Review> {
    if (this.open > 0) caller.report("Waiting for an earlier review");
    await unlessAborted(caller.signal, this.queue);
    caller.signal.throwIfAborted();
    const release = await acquireLock(this.settings.lockDir, {
      signal: caller.signal,
      onWait: () => caller.report("Waiting for another server's review"),
      warn: (line) => this.engine.log(line),
    });
    return this.withRetries(brief, caller).finally(release);
  }

  private async withRetries(brief: Brief, caller: Caller): Promise<Review> {
    const { maxRetries } = this.settings;
    for (let retries = 0; ; retries++) {
      try {
        return await this.attempt(brief, caller);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const seconds = retryDelaySeconds(error, retries);
        if (seconds === undefined || retries === maxRetries) {
          const tries = retries > 0 ? ` after ${retries + 1} attempts` : "";
          throw new Failure(error.kind, `The review failed${tries}: ${error.message}`, error);
        }
        caller.report(`Rate limited; retry ${retries + 1} of ${maxRetries} in ${seconds} s`);
        await sleep(seconds * 1000, undefined, { signal: caller.signal });
      }
    }
  }

  private async attempt({ cwd, prompt }: Brief, { signal, report }: Caller): Promise<Review> {
    signal.throwIfAborted();
    report("Starting ZCode");
    // What the model says between tool calls is kept: it may hold findings.
    const passages = [""];
    const update = (event: SessionEvent): void => {
      if (event.type === "text") {
        passages[passages.length - 1] += event.text;
        report("Writing the review");
      } else if (event.type === "thought") {
        report("Thinking");
      } else if (event.type === "tool" && !event.previous) {
        passages.push("");
        report(`Using ${event.call.name}`);
      }
    };
    // A host that cannot ask has every permission request and question declined.
    const options = { cwd, mode: "plan", toolAllowlist: READ_TOOLS, mcpServers: [] };
    const session = await this.engine.create(options, { update });
    try {
      report("Reviewing");
      const { stopReason, usage } = await session.prompt([{ type: "text", text: prompt }], signal);
      // The model can read the file that holds the key, and quote it.
      const review = this.engine.redactor.known(passages.filter((text) => text.trim()).join("\n\n"));
      if (stopReason !== "end_turn") {
        throw new Failure(
          "unknown",
          `ZCode stopped early (${stopReason}). Review less at a time.\n\n${review}`,
        );
      }
      if (!review) throw new Failure("unknown", "ZCode ended its turn without a word. Try again.");
      return { review, sessionId: session.id, usage };
    } finally {
      await session.close();
    }
  }
}
