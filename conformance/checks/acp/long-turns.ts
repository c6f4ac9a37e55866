import { fail, holds, mentions, pass, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import {
  AFTER_PAUSE,
  EXIT_CODE,
  FILL_AFTER_COMPACTION,
  INTERRUPTIONS,
  RETRY,
  SILENCE_SECONDS,
} from "../../scenarios/acp/long-turns.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { gist } from "./failures.ts";
import { checksOf, eachTurn, ifPushed, type ScriptedTurn, succeeds, updatesOf } from "./parts.ts";
import { followUpsOf, spoken } from "./scripted.ts";
import { callsIn } from "./tool-calls.ts";
import { noticeOf, ofKind, textOf, updateOf } from "./turns.ts";
import { zcodeSaid } from "./zcode-side.ts";

const scenarios = ["acp.troubles"];

/** The words of the bridge's notices among these updates. */
const noticesIn = (updates: Frame[]): string[] =>
  updates.filter(noticeOf).map((frame) => updateOf(frame).title ?? updateOf(frame).content?.text);

/** Text that comes after the pause is shown before ZCode has ended the turn. */
function streamsOn({ sessionId, updates, reply }: ScriptedTurn, transcript: Transcript): Verdict {
  const end = sent(transcript, "zcode", "bridge", "session/event").find(
    ({ message: { params } }) => params.sessionId === sessionId && params.type === "turn.completed",
  );
  const limit = transcript.frames.indexOf(end ?? (reply as Frame));
  return mentions(
    AFTER_PAUSE,
    textOf(updates.filter((frame) => transcript.frames.indexOf(frame) < limit)),
    reply,
  );
}

function marksDiscarded({ steps, updates, reply }: ScriptedTurn): Verdict | Verdict[] {
  if (textOf(updates) === spoken(steps)) return pass;
  const notice = updates.findIndex(noticeOf);
  if (notice < 0) return fail("a notice that the text so far was discarded", textOf(updates), reply);
  const ids = (frames: Frame[]): unknown[] =>
    frames.filter((frame) => textOf([frame])).map((frame) => updateOf(frame).messageId);
  const [before, after] = [updates.slice(0, notice), updates.slice(notice)];
  return [
    same(spoken(steps), textOf(after), updates[notice]),
    holds(!ids(before).includes(ids(after)[0]), "a new message", ids(after)[0], updates[notice]),
  ];
}

export const LONG_TURNS = [
  ...checksOf("Streaming", BRIDGE_CONTRACT, [
    ...Object.entries(INTERRUPTIONS).map(([name, { description }]) => ({
      id: `turn.outlasts-${name}`,
      sentence: `A turn comes whole through ${description} and then ${SILENCE_SECONDS} s of silence.`,
      scenarios: ["acp.silences"],
      judge: eachTurn(succeeds, `Outlast ${name}`),
    })),
    {
      id: "text.streams-after-pause",
      sentence: `Text streams on after a pause of ${SILENCE_SECONDS} s.`,
      scenarios: ["acp.silences"],
      judge: ifPushed(eachTurn(streamsOn, "Pause in mid-text")),
    },
    {
      id: "text.discarded",
      sentence: "When ZCode throws away text that was shown, the user is told, and the answer starts anew.",
      scenarios,
      judge: eachTurn(marksDiscarded, "Break the stream"),
    },
  ]),
  ...checksOf("Provider errors", BRIDGE_CONTRACT, [
    {
      id: "failure.retries-shown",
      tier: "should",
      sentence: "While ZCode retries a request, the user is shown each attempt and its wait.",
      scenarios,
      judge: eachTurn(({ updates, reply }, transcript) => {
        if (!zcodeSaid(transcript, "model_retry_scheduled"))
          return unsupported("this build reports no retry");
        const notices = noticesIn(updates).filter((text) => /\d+ of \d+.*\d ?m?s\b/s.test(text));
        return same(RETRY.attempts, new Set(notices).size, reply);
      }, "Retry a while"),
    },
    {
      id: "failure.of-goal",
      sentence: "A `/goal` whose turn fails is an error that gives the reason.",
      scenarios,
      judge: eachTurn(({ steps: [step], reply }, transcript) => {
        const error = reply?.message.error;
        if (!transcript.methods.includes("session/goal")) return unsupported("this build has no goals");
        if (step?.type !== "error" || !error) return fail("an error", reply?.message.result, reply);
        return zcodeSaid(transcript, gist(step)) ? mentions(gist(step), error, reply) : pass;
      }, "Fail the goal"),
    },
    {
      id: "failure.unprompted",
      sentence: "The failure of a turn that ZCode started by itself is shown, with its reason.",
      scenarios,
      judge: ifPushed(
        eachTurn(({ steps, sessionId, reply }, transcript) => {
          const notices = noticesIn(updatesOf(transcript, sessionId));
          return followUpsOf(steps)
            .flat()
            .flatMap((step) => (step.type === "error" ? mentions(gist(step), notices, reply) : []));
        }, "Fail later"),
      ),
    },
  ]),
  ...checksOf("Tool calls and diffs", BRIDGE_CONTRACT, [
    {
      id: "tools.exit-code",
      sentence: "A command that exits with an error is shown as failed, with its exit code.",
      scenarios,
      judge: eachTurn(({ updates, reply }, transcript) => {
        if (!zcodeSaid(transcript, `"exitCode":${EXIT_CODE}`))
          return unsupported("this build gives no exit code");
        const { state: { status, content, rawOutput, _meta } = {}, last = reply } = callsIn(updates)[0] ?? {};
        const shown = JSON.stringify([content, rawOutput, _meta]);
        const hasCode = new RegExp(`code\\W+${EXIT_CODE}\\b`, "i").test(shown);
        return [same("failed", status, last), holds(hasCode, `exit code ${EXIT_CODE}`, shown, last)];
      }, "Run a failing command"),
    },
  ]),
  ...checksOf("Plans and usage", BRIDGE_CONTRACT, [
    {
      id: "usage.after-compaction",
      sentence: "After `/compact` the meter shows the new fill, not the summary request's tokens.",
      scenarios,
      judge: eachTurn(({ sessionId, reply }, transcript) => {
        const meter = ofKind(updatesOf(transcript, sessionId), "usage_update").at(-1);
        return same(FILL_AFTER_COMPACTION, meter && updateOf(meter).used, meter ?? reply);
      }, "/compact"),
    },
  ]),
];
