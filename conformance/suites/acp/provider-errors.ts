// How an error of the model's provider reaches the client.

import type { ProviderErrorStep } from "../../../fake-zcode/index.ts";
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
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { exchanges } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { eachTurn, ifPushed, type ScriptedTurn, succeeds, updatesOf } from "./common/judges.ts";
import { followUpsOf, isFatal } from "./common/scripted.ts";
import { RETRY } from "./common/troubles.ts";
import { noticeOf, ofKind, outcomeOf, updateOf } from "./common/turns.ts";
import { promptsDuring, zcodeSaid } from "./common/zcode-side.ts";

/** The start of the provider's message. It ends before any key that the message quotes. */
const messageStart = ({ message }: ProviderErrorStep): string => message.slice(0, 12);

/** Judges each provider error whose cause ZCode told the bridge. Snapshots do not include the cause. */
function eachProviderError(
  judge: (
    step: ProviderErrorStep,
    error: Json,
    turn: ScriptedTurn,
    transcript: Transcript,
  ) => Verdict | Verdict[],
  when = "",
): Judge {
  return eachTurn((turn, transcript) => {
    const step = turn.steps.find(isFatal);
    const error = turn.reply?.message.error;
    if (step?.type !== "error" || !turn.reply || turn.interrupted || turn.refusable) return [];
    if (!error) return fail("an error", turn.reply.message.result, turn.reply);
    return zcodeSaid(transcript, messageStart(step))
      ? judge(step, error, turn, transcript)
      : unsupported("this build gives no cause");
  }, when);
}

/** The texts of the bridge's notices among these updates. */
const noticesIn = (updates: Frame[]): string[] =>
  updates.filter(noticeOf).map((frame) => updateOf(frame).title ?? updateOf(frame).content?.text);

export const PROVIDER_ERRORS = defineFeature({
  defaults: { feature: "Provider errors", profile: "robust", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.failure.never-success",
      sentence: "A turn that fails is never answered as `end_turn`.",
      subjects: ["end_turn"],
      judge: eachTurn((turn) => {
        if (!turn.steps.some(isFatal) || !turn.reply || turn.mixed) return [];
        const allowed = turn.interrupted ? ["error", "refusal", "cancelled"] : ["error", "refusal"];
        return holds(allowed.includes(outcomeOf(turn) ?? ""), "an error", outcomeOf(turn), turn.reply);
      }),
      defects: [
        {
          name: "shows a failed turn as a success",
          scenario: "acp.conversation",
          damage: answer(["Spend the quota"], { result: { stopReason: "end_turn" } }),
        },
      ],
    },
    {
      id: "acp.failure.reason",
      sentence: "The error gives the provider's reason.",
      subjects: ["turn.failed"],
      scenarios: ["acp.conversation", "acp.provider-failure"],
      judge: eachProviderError((step, error, { reply }) => mentions(messageStart(step), error, reply)),
      defects: [{ name: "hides the provider's reason", damage: answer(["Use a bad key"], REFUSAL) }],
    },
    {
      id: "acp.failure.deepest-cause",
      sentence: "The error's message is the root cause that ZCode gives, without ZCode's generic lines.",
      subjects: ["turn.failed"],
      scenarios: ["acp.conversation", "acp.troubles"],
      judge: eachProviderError((step, { message }, { reply }) => [
        mentions(messageStart(step), message, reply),
        holds(!message.includes("Turn execution failed"), "no stock line", message, reply),
      ]),
      defects: [
        {
          name: "adds ZCode's stock line to a cause",
          damage: rewrite([TO_CLIENT, '"error"'], "Usage limit", "Turn execution failed: Usage limit"),
        },
      ],
    },
    {
      id: "acp.failure.transient",
      sentence: "A refused connection is a failure that may be retried.",
      tier: "should",
      subjects: ["turn.failed"],
      scenarios: ["acp.troubles"],
      judge: eachProviderError(
        (_, { data }, { reply }) =>
          same(
            { kind: "transient", retryable: true },
            { kind: data?.kind, retryable: data?.retryable },
            reply,
          ),
        "Refuse the connection",
      ),
      defects: [
        {
          name: "gives up on a refused connection",
          damage: rewrite([TO_CLIENT, "ECONNREFUSED"], "transient", "unknown"),
        },
      ],
    },
    {
      id: "acp.failure.wait-unit",
      sentence: "A wait that the provider gives in milliseconds is not read as seconds.",
      tier: "should",
      subjects: ["turn.failed"],
      scenarios: ["acp.troubles"],
      judge: eachProviderError(
        (_, { data }, { reply }) =>
          holds(data?.retryAfterSeconds < 1, "a wait of under a second", data, reply),
        "Wait a moment",
      ),
      defects: [{ name: "takes milliseconds for seconds", damage: rewrite([TO_CLIENT], "0.644", "644") }],
    },
    {
      id: "acp.failure.bad-key",
      sentence: "A rejected key gives the auth-required error.",
      subjects: ["turn.failed"],
      scenarios: ["acp.conversation"],
      judge: eachProviderError(({ status }, error, { reply }) =>
        same(status === 401, error.code === -32000, reply),
      ),
      defects: [
        {
          name: "takes a rejected key for an internal error",
          damage: rewrite([TO_CLIENT], "-32000", "-32603"),
        },
      ],
    },
    {
      id: "acp.failure.data",
      sentence:
        "The error's data has the provider's code. It marks a rate limit as retryable, and spent quota as not retryable.",
      tier: "should",
      subjects: ["turn.failed"],
      scenarios: ["acp.conversation"],
      judge: eachProviderError(({ code }, { data }, { reply }) =>
        same(
          { providerCode: code, retryable: code === "1302" },
          { providerCode: data?.providerCode, retryable: data?.retryable },
          reply,
        ),
      ),
      defects: [
        {
          name: "says that spent quota may be retried",
          damage: rewrite([TO_CLIENT], '"retryable":false', '"retryable":true'),
        },
      ],
    },
    {
      id: "acp.failure.retry-after",
      sentence: "The error's data says how long the provider asked to wait.",
      tier: "should",
      subjects: ["turn.failed"],
      scenarios: ["acp.conversation"],
      judge: eachProviderError(({ retryAfterSeconds }, { data }, { reply }, transcript) => {
        if (retryAfterSeconds === undefined) return [];
        if (!zcodeSaid(transcript, "retryAfterMs")) return unsupported("this build does not pass it on");
        return same(retryAfterSeconds, data?.retryAfterSeconds, reply);
      }),
      defects: [
        { name: "hides how long to wait", damage: rewrite([TO_CLIENT], "retryAfterSeconds", "wait") },
      ],
    },
    {
      id: "acp.failure.not-retried",
      sentence: "The bridge does not send a failed prompt again: ZCode has already retried it.",
      scenarios: ["acp.conversation"],
      judge: eachTurn((turn, transcript) => {
        return turn.steps.some(isFatal) ? same(1, promptsDuring(transcript, turn).length, turn.reply) : [];
      }),
      defects: [
        {
          name: "retries a failed prompt",
          damage: (transcript) => {
            const send = exchanges(transcript, "bridge", "zcode", "session/send").find(
              ({ request, reply }) =>
                request.message.params.content === "Spend the quota" && reply?.message.result,
            );
            if (send?.reply)
              transcript.frames.splice(
                transcript.frames.indexOf(send.reply) + 1,
                0,
                { ...send.request },
                { ...send.reply },
              );
          },
        },
      ],
    },
    {
      id: "acp.failure.session-survives",
      sentence: "After failed turns, the session answers its next prompt.",
      scenarios: ["acp.conversation"],
      judge: eachTurn(succeeds, "Carry on"),
      defects: [{ name: "loses the session after a failure", damage: answer(["Carry on"], REFUSAL) }],
    },
    {
      id: "acp.failure.retries-shown",
      sentence: "While ZCode retries a request, the user is shown each attempt and its wait.",
      tier: "should",
      scenarios: ["acp.troubles"],
      judge: eachTurn(({ updates, reply }, transcript) => {
        if (!zcodeSaid(transcript, "model_retry_scheduled"))
          return unsupported("this build reports no retry");
        const notices = noticesIn(updates).filter((text) => /\d+ of \d+.*\d ?m?s\b/s.test(text));
        return same(RETRY.attempts, new Set(notices).size, reply);
      }, "Retry a while"),
      defects: [{ name: "hides retries", damage: drop(TO_CLIENT, '"notice":"retry"') }],
    },
    {
      id: "acp.failure.of-goal",
      sentence: "A `/goal` whose turn fails is an error that gives the reason.",
      subjects: ["session/goal"],
      scenarios: ["acp.troubles"],
      judge: eachTurn(({ steps: [step], reply }, transcript) => {
        const error = reply?.message.error;
        if (!transcript.methods.includes("session/goal")) return unsupported("this build has no goals");
        if (step?.type !== "error" || !error) return fail("an error", reply?.message.result, reply);
        return zcodeSaid(transcript, messageStart(step)) ? mentions(messageStart(step), error, reply) : pass;
      }, "Fail the goal"),
      defects: [
        {
          name: "shows a failed goal as a success",
          damage: answer(["Fail the goal"], { result: { stopReason: "end_turn" } }),
        },
      ],
    },
    {
      id: "acp.failure.unprompted",
      sentence: "The failure of a turn that ZCode started by itself is shown, with its reason.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.troubles"],
      judge: ifPushed(
        eachTurn(({ steps, sessionId, reply }, transcript) => {
          const notices = noticesIn(updatesOf(transcript, sessionId));
          return followUpsOf(steps)
            .flat()
            .flatMap((step) => (step.type === "error" ? mentions(messageStart(step), notices, reply) : []));
        }, "Fail later"),
      ),
      defects: [
        { name: "hides the failure of a turn of ZCode's own", damage: drop(TO_CLIENT, '"notice":"failure"') },
      ],
    },
    {
      id: "acp.notice.where-offered",
      sentence:
        "If the client supports notices, a retry is sent as a `notice` and not as part of the answer.",
      tier: "should",
      subjects: ["notice", "session/subscribe"],
      scenarios: ["acp.work-in-full"],
      judge: ifPushed(
        eachTurn(
          ({ updates, reply }) => [
            mentions("Overloaded", ofKind(updates, "notice").map(updateOf), reply),
            same([], ofKind(updates, "agent_message_chunk").filter(noticeOf).map(updateOf), reply),
          ],
          "Retry once",
        ),
      ),
      defects: [
        {
          name: "puts a notice into the answer",
          damage: rewrite([TO_CLIENT], '"sessionUpdate":"notice"', '"sessionUpdate":"agent_message_chunk"'),
        },
      ],
    },
  ],
});
