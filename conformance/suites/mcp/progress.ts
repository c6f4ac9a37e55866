// Calls that take long: progress, cancellation and background jobs.

import { connect, finishJob, underWay } from "../../harness/drivers/mcp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, repeat, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { append, failed, onReview } from "./common/damages.ts";
import {
  carriesAnswer,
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
} from "./common/reviews.ts";
import { answers, attempts, endless, read, say } from "./common/steps.ts";

const files = { "main.py": "print(1)\n" };
const watched = attempts("[watched]", [read("main.py"), { type: "delay", ms: 300 }, say("It prints 1.")]);

const CANCEL: Scenario = {
  id: "mcp.cancel",
  files,
  script: { formatVersion: 1, turns: [...watched, ...endless("[cancelled]"), ...answers("[next]")] },
  async drive(stage) {
    const host = await connect(stage, "2024-11-05");
    await host.call("zcode_review", { focus: "[watched]" }, { progress: true });
    const cancel = new AbortController();
    void host.begin("zcode_review", { focus: "[cancelled]" }, { progress: true, signal: cancel.signal });
    await underWay(stage, "[cancelled]");
    await host.ping();
    cancel.abort();
    await host.ping();
    await host.call("zcode_review", { focus: "[next]" });
  },
};

const BACKGROUND: Scenario = {
  id: "mcp.background",
  buildIndependent: true,
  files,
  script: {
    formatVersion: 1,
    turns: [...watched, ...endless("[cancelled]"), ...answers("[queued]"), ...endless("[left]")],
  },
  async drive(stage) {
    const host = await connect(stage, "2026-07-28");
    await host.call("zcode_review", { focus: "[watched]" }, { progress: true });
    if (!host.offers("zcode_review_start")) return;
    const start = async (focus: string): Promise<string> =>
      (await host.call("zcode_review_start", { focus }))?.structuredContent?.jobId;

    const jobId = await start("[cancelled]");
    await underWay(stage, "[cancelled]");
    const queued = await start("[queued]");
    await host.call("zcode_review_poll", { jobId, waitSeconds: 0 });
    await host.call("zcode_review_cancel", { jobId });
    await finishJob(stage, host, jobId);
    await finishJob(stage, host, queued);
    // The host disconnects while this job runs.
    await start("[left]");
    await underWay(stage, "[left]");
  },
};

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

function ifJobs(judge: Judge): Judge {
  return (transcript) =>
    listedTool(transcript, "zcode_review_start")
      ? judge(transcript)
      : unsupported("there is no zcode_review_start");
}

const CANCELLATION = `${MCP_SPEC}/basic/utilities/cancellation`;

const PROGRESS = "notifications/progress";

export const PROGRESS_AND_CANCEL = defineFeature({
  scenarios: [CANCEL, BACKGROUND],
  defaults: { feature: "MCP progress and cancel", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.progress.sent",
      sentence: "A review sends progress notifications if the call asks for them.",
      tier: "should",
      scenarios: ["mcp.cancel", "mcp.background"],
      judge: ofReview("[watched]", ({ request, outcome }, transcript) =>
        holds(progressOf(transcript, request)[0], "progress before the reply", "none", outcome),
      ),
      defects: [{ name: "sends no progress", damage: drop(PROGRESS) }],
    },
    {
      id: "mcp.progress.orderly",
      sentence: "Progress goes only to requests that asked for it, always rises, and ends with the reply.",
      profile: "spec",
      source: `${MCP_SPEC}/basic/utilities/progress`,
      judge: progressIsOrderly,
      defects: [
        { name: "repeats a progress value", scenario: "mcp.cancel", damage: repeat(PROGRESS) },
        {
          name: "sends progress that nobody asked for",
          scenario: "mcp.cancel",
          damage: rewrite([PROGRESS], '"progressToken":', '"progressToken":99'),
        },
      ],
    },
    {
      id: "mcp.ping.during-call",
      sentence: "A ping is answered while a review runs, and after its cancel.",
      profile: "spec",
      source: `${MCP_SPEC}/basic/utilities/ping`,
      scenarios: ["mcp.cancel", "mcp.any-calls"],
      judge: (transcript) =>
        exchanges(transcript, "client", "bridge", "ping").map(({ request, reply }) =>
          holds(
            reply?.message.result,
            "an empty result",
            reply?.message.error ?? "no reply",
            reply ?? request,
          ),
        ),
      defects: [{ name: "answers no ping while it works", damage: drop(TO_CLIENT, '"result":{}') }],
    },
    {
      id: "mcp.cancel.no-result",
      sentence: "A cancelled call gets no reply.",
      tier: "should",
      profile: "spec",
      source: CANCELLATION,
      scenarios: ["mcp.cancel", "mcp.any-calls"],
      judge: (transcript) =>
        cancelledForGood(transcript)
          .filter(({ jobId }) => !jobId)
          .map(({ reply }) => holds(!reply, "no reply", reply?.message, reply)),
      defects: [
        {
          name: "answers a cancelled call",
          damage: onReview("[cancelled]", ({ request }, transcript) =>
            append("bridge", "client", { jsonrpc: "2.0", id: request.message.id, result: { content: [] } })(
              transcript,
            ),
          ),
        },
      ],
    },
    {
      id: "mcp.cancel.stops-work",
      sentence: "A cancel stops ZCode's work, also on a build that ignores a stop.",
      profile: "spec",
      source: CANCELLATION,
      scenarios: ["mcp.cancel"],
      judge: stopsWork,
      defects: [
        {
          name: "lets a cancelled turn run on",
          damage: (transcript) => {
            for (const sign of ["session/close", '"cancelled"', "prompt_failed"])
              drop("zcode", sign)(transcript);
          },
        },
      ],
    },
    {
      id: "mcp.cancel.frees-slot",
      sentence: "The review after a cancelled one succeeds.",
      scenarios: ["mcp.cancel"],
      judge: ofReview("[next]", ({ outcome }) =>
        holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
      ),
      defects: [{ name: "keeps the slot of a cancelled call", damage: failed("[next]") }],
    },
    {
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
      defects: [{ name: "loses the result of a job", damage: rewrite([TO_CLIENT], "No findings", "") }],
    },
    {
      id: "mcp.job.cancel",
      sentence: "A job ends as cancelled if it was cancelled while it ran, and not otherwise.",
      scenarios: ["mcp.background", "mcp.any-calls"],
      judge: ifJobs((transcript) =>
        reviewsOf(transcript)
          .filter(
            ({ jobId, outcome, cancel, expected }) => jobId && outcome && (!cancel || expected?.endless),
          )
          .map(({ outcome, cancel }) =>
            holds(
              (statusOf(outcome) === "cancelled") === Boolean(cancel),
              cancel ? "cancelled" : "an end of its own",
              textOf(outcome),
              outcome,
            ),
          ),
      ),
      defects: [
        {
          name: "reports a cancelled job as completed",
          damage: rewrite([TO_CLIENT], '"status":"cancelled"', '"status":"completed"'),
        },
      ],
    },
  ],
});
