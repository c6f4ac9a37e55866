// Progress, ping, cancel, the background form and the lock.

import { type Check, fail, holds, pass, same, unsupported, type Verdict } from "../../model/check.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { carriesAnswer } from "./review.ts";
import {
  isFailure,
  listedTool,
  MCP_SPEC,
  ofReview,
  type Review,
  reviewsOf,
  SERVER_CONTRACT,
  settledReviews,
  statusOf,
  textOf,
} from "./reviews.ts";

function progressOf(transcript: Transcript, { link, message }: Frame): Frame[] {
  return sent(transcript, "bridge", "client", "notifications/progress").filter(
    (frame) =>
      frame.link === link && frame.message.params.progressToken === message.params._meta?.progressToken,
  );
}

function progressIsOrderly(transcript: Transcript): Verdict[] {
  const { frames } = transcript;
  const reviews = reviewsOf(transcript);
  const asked = reviews.flatMap(({ request }) => progressOf(transcript, request));
  return [
    ...sent(transcript, "bridge", "client", "notifications/progress").map((frame) =>
      holds(asked.includes(frame), "the token of a request", frame.message.params.progressToken, frame),
    ),
    ...reviews.flatMap(({ request, reply }) =>
      progressOf(transcript, request).flatMap((frame, index, all) => {
        const { progress } = frame.message.params;
        const before = all[index - 1]?.message.params.progress ?? -Infinity;
        return [
          holds(progress > before, `progress above ${before}`, progress, frame),
          holds(
            !reply || frames.indexOf(frame) < frames.indexOf(reply),
            "no progress after the reply",
            "some",
            frame,
          ),
        ];
      }),
    ),
  ];
}

function cancelledForGood(transcript: Transcript): Review[] {
  return reviewsOf(transcript).filter(({ cancel, expected }) => cancel && expected?.endless);
}

/** Work has stopped once ZCode says so, unloads the session or is replaced by another process. */
function stopsWork(transcript: Transcript): Verdict[] {
  const stops = sent(transcript, "zcode", "bridge").filter(({ message }) =>
    /"resultType":"cancelled"|"reason":"prompt_(failed|cancelled)"/.test(JSON.stringify(message)),
  );
  const unloads = exchanges(transcript, "bridge", "zcode", "session/close").filter(
    ({ reply }) => reply?.message.result,
  );
  const lastSend = sent(transcript, "bridge", "zcode", "session/send").at(-1);
  const cancelled = reviewsOf(transcript).find(({ label, cancel }) => label === "[cancelled]" && cancel);
  if (transcript.stopped || !cancelled) return [];
  return cancelled.attempts.map(({ send }) => {
    if (!send) return unsupported("a headless run does not show when it stops");
    const { sessionId } = send.message.params;
    const stopped =
      lastSend?.link !== send.link ||
      [...stops, ...unloads.map(({ request }) => request)].some((frame) =>
        JSON.stringify(frame.message).includes(sessionId),
      );
    return holds(
      stopped,
      "a turn that ends as cancelled, a closed session or a new ZCode",
      "none",
      cancelled.cancel,
    );
  });
}

/** A review holds the lock at least from its first prompt until its last words, its cancel or its last retry. */
function neverOverlap(transcript: Transcript): Verdict[] {
  const { frames, notes } = transcript;
  if (notes.overtaken !== undefined)
    return [same("it waits", notes.overtaken ? "it went ahead" : "it waits")];
  const spans = reviewsOf(transcript).flatMap(({ label, attempts, cancel, expected }) => {
    const sends = attempts.flatMap(({ send }) => (send ? frames.indexOf(send) : []));
    const [from] = sends;
    if (from === undefined) return [];
    const lastWords = JSON.stringify(expected?.text ?? "\0").slice(-label.length - 2, -1);
    const spoken = frames.findIndex(
      (frame) => frame.from === "zcode" && JSON.stringify(frame.message).includes(lastWords),
    );
    const cancelled = cancel && expected?.endless ? frames.indexOf(cancel) : -1;
    return { label, from, to: Math.max(...sends, cancel ? cancelled : spoken) };
  });
  return spans.map(({ label, from }) => {
    const other = spans.find((span) => span.from < from && from < span.to);
    return other ? fail("one review at a time", `${label} began during ${other.label}`, frames[from]) : pass;
  });
}

function ifJobs(judge: Check["judge"]): Check["judge"] {
  return (transcript) =>
    listedTool(transcript, "zcode_review_start")
      ? judge(transcript)
      : unsupported("there is no zcode_review_start");
}

const shared = { tier: "must", feature: "MCP progress and cancel", source: SERVER_CONTRACT } as const;
const CANCELLATION = `${MCP_SPEC}/basic/utilities/cancellation`;

export const SLOW_CHECKS: Check[] = [
  {
    ...shared,
    id: "mcp.progress.sent",
    tier: "should",
    sentence: "A review that is asked for progress sends some.",
    scenarios: ["mcp.cancel", "mcp.background"],
    judge: ofReview("[watched]", ({ request, outcome }, transcript) =>
      holds(progressOf(transcript, request)[0], "progress before the reply", "none", outcome),
    ),
  },
  {
    ...shared,
    id: "mcp.progress.orderly",
    sentence: "Progress goes only to requests that asked for it, always rises, and ends with the reply.",
    source: `${MCP_SPEC}/basic/utilities/progress`,
    judge: progressIsOrderly,
  },
  {
    ...shared,
    id: "mcp.ping.during-call",
    sentence: "A ping is answered while a review runs, and after its cancel.",
    source: `${MCP_SPEC}/basic/utilities/ping`,
    scenarios: ["mcp.cancel", "mcp.any-calls"],
    judge: (transcript) =>
      exchanges(transcript, "client", "bridge", "ping").map(({ request, reply }) =>
        holds(reply?.message.result, "an empty result", reply?.message.error ?? "no reply", reply ?? request),
      ),
  },
  {
    ...shared,
    id: "mcp.cancel.no-result",
    tier: "should",
    sentence: "A cancelled call gets no reply.",
    source: CANCELLATION,
    scenarios: ["mcp.cancel", "mcp.any-calls"],
    judge: (transcript) =>
      cancelledForGood(transcript)
        .filter(({ jobId }) => !jobId)
        .map(({ reply }) => holds(!reply, "no reply", reply?.message, reply)),
  },
  {
    ...shared,
    id: "mcp.cancel.stops-work",
    sentence: "A cancel stops ZCode's work, also on a build that ignores a stop.",
    source: CANCELLATION,
    scenarios: ["mcp.cancel"],
    judge: stopsWork,
  },
  {
    ...shared,
    id: "mcp.cancel.frees-slot",
    sentence: "The review after a cancelled one succeeds.",
    scenarios: ["mcp.cancel"],
    judge: ofReview("[next]", ({ outcome }) =>
      holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
    ),
  },
  {
    ...shared,
    id: "mcp.job.result",
    sentence: "A background review returns its id before it ends, and a poll later gives the review.",
    scenarios: ["mcp.background", "mcp.any-calls"],
    judge: ifJobs((transcript) => [
      ...reviewsOf(transcript)
        .filter(({ request }) => request.message.params.name === "zcode_review_start")
        .map(({ reply, jobId }) =>
          holds(jobId && statusOf(reply) === "running", "a running job", reply?.message, reply),
        ),
      ...settledReviews(transcript)
        .filter(({ jobId, expected }) => jobId && expected.text)
        .flatMap((review) => [
          same("completed", statusOf(review.outcome), review.outcome),
          carriesAnswer(review),
        ]),
    ]),
  },
  {
    ...shared,
    id: "mcp.job.cancel",
    sentence: "A job ends as cancelled if it was cancelled while it ran, and not otherwise.",
    scenarios: ["mcp.background", "mcp.any-calls"],
    judge: ifJobs((transcript) =>
      reviewsOf(transcript)
        .filter(({ jobId, outcome, cancel, expected }) => jobId && outcome && (!cancel || expected?.endless))
        .map(({ outcome, cancel }) =>
          holds(
            (statusOf(outcome) === "cancelled") === Boolean(cancel),
            cancel ? "cancelled" : "an end of its own",
            textOf(outcome),
            outcome,
          ),
        ),
    ),
  },
  {
    ...shared,
    id: "mcp.lock.exclusive",
    feature: "MCP retries and lock",
    sentence: "Reviews run one at a time, across servers and across a review's retries.",
    scenarios: ["mcp.kills", "mcp.background", "mcp.any-calls"],
    judge: neverOverlap,
  },
  {
    ...shared,
    id: "mcp.lock.killed-owner",
    feature: "MCP retries and lock",
    sentence: "When the server that holds the lock is killed, the one that waits goes ahead.",
    scenarios: ["mcp.kills"],
    judge: (transcript) =>
      reviewsOf(transcript)
        .filter(({ label }) => label === "[heir]")
        .map(({ request, reply }) =>
          holds(reply && !isFailure(reply), "a review", textOf(reply), reply ?? request),
        ),
  },
];
