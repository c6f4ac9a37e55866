// Failed reviews, retries, and the lock that lets one review run at a time.

import { setTimeout as sleep } from "node:timers/promises";
import { connect, underWay } from "../../harness/drivers/mcp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import {
  fail,
  holds,
  type Judge,
  mentions,
  pass,
  same,
  unsupported,
  type Verdict,
} from "../../model/check.ts";
import { type Damage, drop, repeat, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { failed, onReview, succeeded } from "./common/damages.ts";
import {
  hidesRefusals,
  isFailure,
  ofReview,
  reviewsOf,
  SERVER_CONTRACT,
  type Settled,
  settledReviews,
  textOf,
} from "./common/reviews.ts";
import { answers, attempts, endless, REFUSALS, say } from "./common/steps.ts";

const turns = [
  ...answers("[trusted]"),
  ...attempts("[rate]", [say("A false start."), REFUSALS.rate], [say("The second try went through.")]),
  ...attempts("[overload]", [REFUSALS.overload]),
  ...attempts("[quota]", [REFUSALS.quota]),
  ...attempts("[balance]", [REFUSALS.balance]),
  ...attempts("[key]", [REFUSALS.key]),
];

const FAILURES: Scenario = {
  id: "mcp.failures",
  files: { "zcode.json": "{}\n" },
  script: { formatVersion: 1, turns },
  async drive(stage) {
    const env = { ZCODE_BRIDGE_TRUST_PROJECT_CONFIG: "1", ZCODE_BRIDGE_TASKS: "off" };
    // Cursor starts its servers in the home folder.
    const host = await connect(stage, "2025-03-26", { env, cwd: stage.home });
    await host.call("zcode_review", { focus: "[home]" });
    for (const focus of new Set(turns.map(({ when }) => when)))
      await host.call("zcode_review", { focus, cwd: stage.workspace });

    await host.raw({ method: "tools/list", id: "long-line" }, 33 * 2 ** 20);
    await host.raw({ method: "tools/list", id: "after-long-line" });
  },
};

const KILLS: Scenario = {
  id: "mcp.kills",
  buildIndependent: true,
  bridgeWaits: true,
  script: {
    formatVersion: 1,
    turns: [
      ...attempts("[crashed]", [say("Half of a "), { type: "fault", fault: "crash" }]),
      ...attempts("[restarted]", [
        { type: "fault", fault: "junk-line" },
        // Some builds send no request of their own in a session that has only read tools.
        { type: "fault", fault: "unknown-request" },
        say("ZCode is back."),
      ]),
      ...endless("[owner]"),
      ...answers("[heir]"),
    ],
  },
  async drive(stage) {
    const [owner, heir] = await Promise.all([connect(stage, "2025-06-18"), connect(stage, "2025-06-18")]);
    await owner.call("zcode_review", { focus: "[crashed]" });
    await owner.call("zcode_review", { focus: "[restarted]" });

    void owner.begin("zcode_review", { focus: "[owner]" });
    await underWay(stage, "[owner]");
    const inherited = heir.begin("zcode_review", { focus: "[heir]" });
    // Wait, so that a server that ignores the lock has time to start its review.
    stage.note("overtaken", await Promise.race([inherited.then(() => true), sleep(2000, false)]));
    stage.note("abandoned", true);
    owner.peer.kill("SIGKILL");
    await stage.wait("review after the lock's owner was killed", inherited);
  },
};

/** Timers may fire a moment early. */
const TIMER_SLACK_MS = 50;

function ofReviews(
  applies: (expected: Settled["expected"]) => unknown,
  judge: (review: Settled) => Verdict,
): (transcript: Transcript) => Verdict[] {
  return (transcript) =>
    settledReviews(transcript)
      .filter(({ expected }) => applies(expected))
      .map(judge);
}

function ifReasonKnown(judge: Judge): Judge {
  return (transcript) =>
    hidesRefusals(transcript) ? unsupported("this ZCode does not say why a turn failed") : judge(transcript);
}

function attemptedAsExpected({ label, attempts, expected, outcome }: Settled): Verdict {
  return same(
    `${label} attempts: ${expected.retried.length + 1}`,
    `${label} attempts: ${attempts.length}`,
    outcome,
  );
}

function waited({ request, outcome, attempts, expected }: Settled): Verdict {
  const dueMs = expected.retried
    .slice(0, attempts.length - 1)
    .reduce((sum, { retryAfterSeconds }, retry) => sum + 1000 * (retryAfterSeconds ?? 2 ** retry + 1), 0);
  const waitedEnough = outcome.at - request.at + TIMER_SLACK_MS >= dueMs;
  return holds(waitedEnough, `waits of ${dueMs} ms in all`, "an outcome sooner than that", outcome);
}

/** A review must hold the lock from its first prompt until its last text, its cancel or its last retry. */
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

function withoutAttempts(label: string, kept: number): Damage {
  return onReview(label, ({ attempts }, transcript) => {
    const dropped = attempts.slice(kept).map(({ send }) => send);
    transcript.frames = transcript.frames.filter((frame) => !dropped.includes(frame));
  });
}

export const FAILURES_AND_LOCK = defineFeature({
  scenarios: [KILLS, FAILURES],
  defaults: { feature: "MCP retries and lock", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.failure.reported",
      sentence: "A review is an error if the provider refused it or ZCode crashed.",
      scenarios: ["mcp.failures", "mcp.kills", "mcp.any-calls"],
      judge: ofReviews(
        ({ text }) => !text,
        ({ outcome }) => holds(isFailure(outcome), "an error", textOf(outcome), outcome),
      ),
      defects: [
        { name: "returns spent quota as a review", damage: succeeded("[quota]") },
        {
          name: "returns half a review after a crash",
          scenario: "mcp.kills",
          damage: succeeded("[crashed]"),
        },
      ],
    },
    {
      id: "mcp.failure.code",
      sentence: "The error carries the provider's own code.",
      tier: "should",
      subjects: ["turn.failed"],
      scenarios: ["mcp.failures", "mcp.any-calls"],
      judge: ifReasonKnown(
        ofReviews(
          ({ refusal }) => refusal,
          ({ outcome, expected }) => mentions(expected.refusal?.code ?? "", outcome.message, outcome),
        ),
      ),
      defects: [{ name: "hides the provider's code", damage: rewrite([TO_CLIENT], "1308", "") }],
    },
    {
      id: "mcp.failure.recovers",
      sentence: "After ZCode crashes, the next review succeeds, even with a log line on ZCode's stdout.",
      feature: "Crash recovery",
      profile: "robust",
      scenarios: ["mcp.kills"],
      judge: ofReview("[restarted]", ({ outcome }) =>
        holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
      ),
      defects: [{ name: "never restarts ZCode", damage: failed("[restarted]") }],
    },
    {
      id: "mcp.retry.rate-limit",
      sentence: "A rate-limited review is retried until it succeeds, at most ZCODE_BRIDGE_MAX_RETRIES times.",
      subjects: ["turn.failed"],
      scenarios: ["mcp.failures", "mcp.any-calls"],
      judge: ifReasonKnown(ofReviews(({ retried }) => retried[0], attemptedAsExpected)),
      defects: [
        { name: "gives up at the first rate limit", damage: withoutAttempts("[overload]", 1) },
        { name: "retries past its limit", damage: repeat(TO_ZCODE, "[overload]") },
      ],
    },
    {
      id: "mcp.retry.nothing-else",
      sentence:
        "Spent quota, an empty balance, a bad key and a success are not retried, whatever their status.",
      scenarios: ["mcp.failures", "mcp.any-calls"],
      judge: ofReviews(({ retried }) => !retried[0], attemptedAsExpected),
      defects: [
        { name: "retries spent quota because its status is 429", damage: repeat(TO_ZCODE, "[quota]") },
      ],
    },
    {
      id: "mcp.retry.waits",
      sentence: "A retry waits for as long as the provider said, else for 2^n+1 seconds.",
      subjects: ["turn.failed"],
      scenarios: ["mcp.failures", "mcp.any-calls"],
      judge: ifReasonKnown(ofReviews(({ retried }) => retried[0], waited)),
      defects: [
        {
          name: "retries at once",
          damage: onReview("[rate]", ({ request, outcome }) =>
            Object.assign(outcome ?? {}, { at: request.at }),
          ),
        },
      ],
    },
    {
      id: "mcp.lock.exclusive",
      sentence: "Reviews run one at a time, across servers and across a review's retries.",
      scenarios: ["mcp.kills", "mcp.background", "mcp.any-calls"],
      judge: neverOverlap,
      defects: [
        {
          name: "starts a job while another runs",
          scenario: "mcp.background",
          damage: onReview("[queued]", ({ request, attempts }, { frames }) => {
            const moved = frames.splice(frames.indexOf(attempts[0]?.send as Frame), 1);
            frames.splice(frames.indexOf(request) + 1, 0, ...moved);
          }),
        },
        { name: "takes no lock", damage: ({ notes }) => void Object.assign(notes, { overtaken: true }) },
      ],
    },
    {
      id: "mcp.lock.killed-owner",
      sentence: "When the server that holds the lock is killed, the waiting server starts its review.",
      profile: "robust",
      scenarios: ["mcp.kills"],
      judge: (transcript) =>
        reviewsOf(transcript)
          .filter(({ label }) => label === "[heir]")
          .map(({ request, reply }) =>
            holds(reply && !isFailure(reply), "a review", textOf(reply), reply ?? request),
          ),
      defects: [{ name: "waits for ever for a dead owner", damage: drop(TO_CLIENT, "[heir]") }],
    },
  ],
});
