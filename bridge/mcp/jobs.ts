import { randomUUID } from "node:crypto";
import { Failure } from "../core/failure.ts";
import { within } from "../wire/waiting.ts";
import type { Review } from "./review-result.ts";
import type { JobState } from "./tools.ts";
import type { Run } from "./wrappers.ts";

const MAX_JOBS_KEPT = 100;

interface Job {
  controller: AbortController;
  ended: Promise<void>;
  activity?: string;
  outcome?: { status: "completed" | "cancelled"; review?: Review } | { failure: unknown };
}

/** Reviews that run in the background. They live and end with the server's process. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  start(run: Run<Review>): JobState {
    const job: Job = { controller: new AbortController(), ended: Promise.resolve() };
    const report = (activity: string): void => {
      job.activity = activity;
    };
    job.ended = run({ signal: job.controller.signal, report }).then(
      (review) => {
        job.outcome ??= { status: "completed", review };
      },
      (failure) => {
        job.outcome ??= { failure };
      },
    );
    const jobId = randomUUID();
    this.jobs.set(jobId, job);
    for (const [id, { outcome }] of this.jobs) {
      if (outcome && this.jobs.size > MAX_JOBS_KEPT) this.jobs.delete(id);
    }
    return stateOf(jobId, job);
  }

  /** Throws what the review threw, if it failed. */
  async poll(jobId: string, waitSeconds: number): Promise<JobState> {
    const job = this.find(jobId);
    if (!job.outcome) await within(waitSeconds * 1000, job.ended);
    return stateOf(jobId, job);
  }

  cancel(jobId: string): JobState {
    const job = this.find(jobId);
    job.outcome ??= { status: "cancelled" };
    job.controller.abort();
    return stateOf(jobId, job);
  }

  private find(jobId: string): Job {
    const job = this.jobs.get(jobId);
    if (job) return job;
    throw new Failure(
      "not_found",
      `There is no job ${JSON.stringify(jobId)}: a server keeps its last ${MAX_JOBS_KEPT} jobs, ` +
        "and none outlives it. Start the review again.",
    );
  }
}

function stateOf(jobId: string, { outcome, activity }: Job): JobState {
  if (!outcome) return { jobId, status: "running", activity };
  if ("failure" in outcome) throw outcome.failure;
  return { jobId, status: outcome.status, ...outcome.review };
}
