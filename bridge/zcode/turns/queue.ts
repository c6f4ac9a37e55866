// Decides when a prompt or a call that waits is sent.
import { sendCall } from "./calls.ts";
import { type Draft, without } from "./draft.ts";
import { sendPrompt } from "./prompts.ts";
import { NEVER, type Prompt, type State, type WaitingCall } from "./state.ts";

type Job = Prompt | WaitingCall;

/** Sends the jobs whose time has come, in their order. */
export function advanceQueue(draft: Draft): void {
  const { state, now, effects } = draft;
  let isBehindPrompt = false;
  for (const job of state.waiting) {
    if (state.closedBy) {
      dropJob(draft, job, state.closedBy);
    } else if (!maySend(state, job, now) || (isBehindPrompt && job.is === "prompt")) {
      isBehindPrompt ||= job.is === "prompt";
    } else if (needsAnchor(state, job) && state.anchor.is !== "known") {
      if (state.anchor.is !== "stale") continue;
      state.anchor = { ...state.anchor, is: "reading" };
      effects.push({ type: "read-anchor" });
    } else {
      state.waiting = without(state.waiting, job);
      if (job.is === "prompt") sendPrompt(draft, job);
      else sendCall(draft, job);
    }
  }
}

/** When a prompt that ZCode was too busy for may be sent again. */
export function retryDeadline(job: Job, now: number): number {
  return job.is === "prompt" && job.notBefore > now ? job.notBefore : NEVER;
}

/** Answers the caller of a job that will not be sent. */
export function dropJob({ state, effects }: Draft, job: Job, result: false | Error): void {
  state.waiting = without(state.waiting, job);
  effects.push({ type: "settle", id: job.id, result });
}

export function anchorRead({ state }: Draft, messageId: string | undefined): void {
  state.anchor = { is: state.anchor.is === "reading" ? "known" : "stale", messageId };
}

export function anchorFailed(draft: Draft, error: Error): void {
  const { state } = draft;
  state.anchor = { ...state.anchor, is: "stale" };
  const job = state.waiting.find((each) => needsAnchor(state, each));
  if (job) dropJob(draft, job, error);
}

function maySend({ lock, turns, calls, steers, cleanups }: State, job: Job, now: number): boolean {
  if (lock.is === "releasing") return false;
  // A call does not wait for a running turn. ZCode serves it, or says that it is busy.
  if (job.is === "call") return true;
  return turns.length + calls.length + steers.length + cleanups === 0 && now >= job.notBefore;
}

/** The job starts a turn that may have to be found in a snapshot. */
function needsAnchor({ source }: State, job: Job): boolean {
  return job.is === "prompt" || (job.kind === "goal" && source !== "pushed");
}
