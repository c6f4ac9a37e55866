import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";
import type { Brief } from "../project/brief.ts";
import type { Review } from "./review-result.ts";
import { type Assignment, runPrompt, type Services } from "./runner.ts";
import { createQueue, type Run, type Wrapper, withLock, withRetries } from "./wrappers.ts";

/** No known host cuts a result of this size. */
const MAX_UNCUT_BYTES = 10_000;

/** Reviews run one at a time across servers, unless the lock is off. Each has a read-only session of its own. */
export class Reviews {
  private readonly services: Services;
  private readonly queued: Wrapper;
  /** Gives the folder in which it has kept the review, if it has. */
  private readonly finished: (review: Review, cwd: string) => Promise<{ folder: string } | undefined>;

  constructor(services: Services, finished: Reviews["finished"]) {
    this.services = services;
    this.queued = createQueue("review", services.settings.reviewLock ? 1 : Number.POSITIVE_INFINITY);
    this.finished = finished;
  }

  of(brief: Brief, model: string | undefined): Run<Review> {
    const { engine, settings } = this.services;
    const { maxRetries, reviewLock, lockDir } = settings;
    const retried = withRetries(this.attempt(brief, model), { noun: "review", maxRetries });
    return this.queued(reviewLock ? withLock(retried, lockDir, (line) => engine.log(line)) : retried);
  }

  private attempt(brief: Brief, chosen: string | undefined): Run<Review> {
    const activities: Assignment["activities"] = ["Reviewing", "Writing the review"];
    return async (caller) => {
      const assignment = { ...brief, model: chosen, isReadOnly: true, activities };
      const { stopReason, text, sessionId, model, usage } = await runPrompt(
        this.services,
        assignment,
        caller,
      );
      if (stopReason !== "end_turn") {
        throw new Failure(
          "unknown",
          `ZCode stopped early (${stopReason}). Review less at a time.\n\n${text}`,
        );
      }
      if (!text) throw new Failure("unknown", "ZCode ended its turn without an answer. Try again.");
      const review = { review: text, sessionId, model, usage };
      const kept = await this.finished(review, brief.cwd);
      if (!kept || Buffer.byteLength(text) <= MAX_UNCUT_BYTES) return review;
      const reviewFile = join(kept.folder, "review.md");
      return writeFile(reviewFile, text).then(
        () => ({ reviewFile, ...review }),
        () => review,
      );
    };
  }
}
