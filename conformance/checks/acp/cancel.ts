import { same } from "../../model/check.ts";
import type { Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { checksOf, eachReply, eachTurn, ifOffered, spec, succeeds, TCK } from "./parts.ts";
import { isEndless } from "./scripted.ts";
import { outcomeOf, sharesFate, type Turn } from "./turns.ts";
import { zcodeCalls } from "./zcode-side.ts";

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

export const CANCEL = checksOf("Cancel", `${spec("prompt-turn")}#cancellation`, [
  {
    id: "cancel.stop-reason",
    sentence: "A turn that is cancelled before it could end is answered as `cancelled`, not as an error.",
    judge: eachTurn((turn, transcript) => {
      const couldNotEnd = turn.steps.some(isEndless) || wasDismissed(turn, transcript);
      const wasRefused = outcomeOf(turn) === "error" && (turn.refusable || sharesFate(turn, transcript));
      return turn.interrupted && couldNotEnd && turn.reply && !wasRefused
        ? same("cancelled", endOf(turn), turn.reply)
        : [];
    }),
  },
  {
    id: "cancel.stops-work",
    sentence: "The work really stops: the session answers its next prompt, with that prompt's text alone.",
    scenarios: ["acp.side-by-side", "acp.cancel"],
    judge: (transcript) =>
      eachTurn(
        succeeds,
        transcript.scenario === "acp.cancel" ? "Say hello" : "Answer after the cancel",
      )(transcript),
  },
  {
    id: "cancel.ignored-stop",
    sentence: "The same holds when ZCode ignores every request to stop.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.stubborn"],
    judge: eachTurn(succeeds, "Answer after the cancel"),
  },
  {
    id: "cancel.next-prompt",
    tier: "should",
    sentence: "A prompt sent during a turn gets its own answer, once that turn has ended or been cancelled.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.side-by-side"],
    judge: eachTurn(succeeds, "Answer next"),
  },
  {
    id: "cancel.by-close",
    sentence: "Closing a session cancels its turn, and closing it again succeeds.",
    source: TCK,
    scenarios: ["acp.side-by-side"],
    judge: ifOffered("sessionCapabilities.close", (transcript) =>
      [
        eachTurn((turn) => same("cancelled", endOf(turn), turn.reply), "Work until closed")(transcript),
        eachReply("session/close", ({ error, reply }) => same(undefined, error, reply))(transcript),
      ].flat(),
    ),
  },
]);
