// What a running task waits for: permissions and questions, put to the caller one at a time.
import { randomUUID } from "node:crypto";
import { Failure } from "../../core/failure.ts";
import { deferred, unlessAborted, within } from "../../wire/waiting.ts";
import type { Request } from "./record.ts";

export const ANSWER_WITHIN_MS = 600_000;

/** A call is allowed `once` or for the whole `task`. A form that is closed or runs out of time is `unanswered`. */
export type Decision = "once" | "task" | "denied" | "unanswered" | { answer: string };

export function noSuchRequest(requestId: string, waiting?: Request): Failure {
  return new Failure(
    "not_found",
    `The task does not wait for request ${JSON.stringify(requestId)}. ` +
      (waiting
        ? `It waits for ${waiting.requestId}.`
        : "The request was answered, or has expired. Poll the task."),
  );
}

export class Requests {
  private readonly open = new Map<Request, { decide(decision: Decision): void; settled: AbortSignal }>();
  private readonly changed: () => void;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  get first(): Request | undefined {
    return this.open.keys().next().value;
  }

  /** Undefined if the signal says that no answer is needed any more. */
  async put(subject: Omit<Request, "requestId">, signal: AbortSignal): Promise<Decision | undefined> {
    const request = { requestId: `req_${randomUUID().slice(-12)}`, ...subject };
    const { promise, resolve } = deferred<Decision>();
    const settled = new AbortController();
    this.open.set(request, { decide: resolve, settled: settled.signal });
    this.changed();
    const decision = await within(ANSWER_WITHIN_MS, unlessAborted(signal, promise));
    if (this.open.delete(request)) this.changed();
    settled.abort();
    return decision ?? (signal.aborted ? undefined : "unanswered");
  }

  /** Aborts once the request needs no answer any more. */
  settled(request: Request): AbortSignal | undefined {
    return this.open.get(request)?.settled;
  }

  find(requestId: string): Request | undefined {
    return [...this.open.keys()].find((request) => request.requestId === requestId);
  }

  /** Does nothing if the request has been settled meanwhile. */
  settle(requestId: string, decision: Decision): void {
    const request = this.find(requestId);
    if (!request) return;
    this.open.get(request)?.decide(decision);
    this.open.delete(request);
    this.changed();
  }
}
