// Cancelling a turn.

import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { same } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { eachReply, eachTurn, ifOffered, spec, succeeds, TCK } from "./common/judges.ts";
import { isEndless } from "./common/scripted.ts";
import { accepted, answering, endless, NOTES, say } from "./common/steps.ts";
import { outcomeOf, sharesFate, type Turn } from "./common/turns.ts";
import { zcodeCalls } from "./common/zcode-side.ts";

const stubborn: Scenario = {
  id: "acp.stubborn",
  bridgeWaits: true,
  files: NOTES,
  script: answering(
    { "Work until cancelled": endless("Working."), "Answer after the cancel": [say("After the cancel.")] },
    { ignoreStop: true, refuseExit: true },
  ),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    const turn = client.prompt(session, "Work until cancelled");
    await accepted(stage, "Work until cancelled");
    await client.cancel(session);
    await turn;
    await client.prompt(session, "Answer after the cancel");
  },
};

/** -32800 is the other answer that `$/cancel_request` may have. */
const endOf = (turn: Turn): unknown =>
  turn.reply?.message.error?.code === -32800 ? "cancelled" : (turn.reply?.message.error ?? outcomeOf(turn));

/** A sub-agent's dialog does not hold up its parent's turn. */
const wasDismissed = ({ asks }: Turn, transcript: Transcript): boolean =>
  asks.some(
    ({ request, reply }) =>
      reply?.message.result?.outcome?.outcome === "cancelled" &&
      !zcodeCalls(transcript).get(request.message.params.toolCall?.toolCallId)?.outlivesTurn,
  );

export const CANCEL = defineFeature({
  scenarios: [stubborn],
  defaults: { feature: "Cancel", profile: "spec", source: `${spec("prompt-turn")}#cancellation` },
  checks: [
    {
      id: "acp.cancel.stop-reason",
      sentence: "A turn that is cancelled before it could end is answered as `cancelled`, not as an error.",
      subjects: ["cancelled"],
      judge: eachTurn((turn, transcript) => {
        const couldNotEnd = turn.steps.some(isEndless) || wasDismissed(turn, transcript);
        const wasRefused = outcomeOf(turn) === "error" && (turn.refusable || sharesFate(turn, transcript));
        return turn.interrupted && couldNotEnd && turn.reply && !wasRefused
          ? same("cancelled", endOf(turn), turn.reply)
          : [];
      }),
      defects: [
        {
          name: "answers a cancel with an error",
          scenario: "acp.side-by-side",
          damage: answer(["Work until"], REFUSAL),
        },
      ],
    },
    {
      id: "acp.cancel.stops-work",
      sentence:
        "A cancel really stops the work: the answer to the next prompt has no text from the cancelled turn.",
      scenarios: ["acp.side-by-side", "acp.cancel"],
      judge: (transcript) =>
        eachTurn(
          succeeds,
          transcript.scenario === "acp.cancel" ? "Say hello" : "Answer after the cancel",
        )(transcript),
      defects: [
        {
          name: "lets the cancelled turn run on",
          damage: rewrite([TO_CLIENT], "After the cancel.", "Too late."),
        },
      ],
    },
    {
      id: "acp.cancel.ignored-stop",
      sentence: "A cancel stops the work even when ZCode ignores every request to stop.",
      profile: "robust",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.stubborn"],
      judge: eachTurn(succeeds, "Answer after the cancel"),
      defects: [
        { name: "trusts a stop that is ignored", damage: answer(["Answer after the cancel"], REFUSAL) },
      ],
    },
    {
      id: "acp.cancel.next-prompt",
      sentence:
        "A prompt sent during a turn gets its own answer, once that turn has ended or been cancelled.",
      tier: "should",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.side-by-side"],
      judge: eachTurn(succeeds, "Answer next"),
      defects: [{ name: "loses a prompt as steering", damage: drop(TO_CLIENT, "Next.") }],
    },
    {
      id: "acp.cancel.by-close",
      sentence: "Closing a session cancels its turn, and closing it again succeeds.",
      source: TCK,
      scenarios: ["acp.side-by-side"],
      judge: ifOffered("sessionCapabilities.close", (transcript) =>
        [
          eachTurn((turn) => same("cancelled", endOf(turn), turn.reply), "Work until closed")(transcript),
          eachReply("session/close", ({ error, reply }) => same(undefined, error, reply))(transcript),
        ].flat(),
      ),
      defects: [{ name: "fails to close a session", damage: answer(["session/close"], REFUSAL) }],
    },
  ],
});
