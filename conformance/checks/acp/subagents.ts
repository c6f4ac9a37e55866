import { holds, same } from "../../model/check.ts";
import { exchanges } from "../../model/query.ts";
import type { Json } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  answered,
  checksOf,
  eachReply,
  eachTurn,
  ifOffered,
  ifPushed,
  succeeds,
  updatesOf,
} from "./parts.ts";
import { followUpsOf, spoken } from "./scripted.ts";
import { callsIn } from "./tool-calls.ts";
import { textOf } from "./turns.ts";

const scenarios = ["acp.subagents"];

export const SUBAGENTS = checksOf("Sub-agents", BRIDGE_CONTRACT, [
  {
    id: "subagent.asks-late",
    sentence:
      "A sub-agent's request outlives its parent's turn: the user's answer counts, once, and its call ends truly.",
    scenarios,
    judge: ifPushed(
      eachTurn(({ sessionId, reply }, transcript) => {
        const asks = exchanges(transcript, "bridge", "client", "session/request_permission").filter(
          ({ request }) => request.message.params.sessionId === sessionId,
        );
        const id = asks[0]?.request.message.params.toolCall?.toolCallId;
        const call = callsIn(updatesOf(transcript, sessionId)).find((each) => each.id === id);
        return same(
          { dialogs: 1, written: true, status: "completed" },
          { dialogs: asks.length, written: "delegated.txt" in transcript.files, status: call?.state.status },
          call?.last ?? reply,
        );
      }, "Delegate a write"),
    ),
  },
  {
    id: "subagent.cancelled",
    sentence: "Cancelling a turn stops the sub-agents that it started: they neither write nor speak.",
    scenarios,
    judge: ifPushed((transcript) =>
      [
        eachTurn(({ sessionId, steps, reply }, { files }) => {
          const shown = textOf(updatesOf(transcript, sessionId));
          return [
            holds(!("unwanted.txt" in files), "no write after the cancel", "unwanted.txt", reply),
            ...followUpsOf(steps).map((report) =>
              holds(!shown.includes(spoken(report)), "silence", shown, reply),
            ),
          ];
        }, "Delegate and work on")(transcript),
        eachTurn(succeeds, "Outwait the sub-agent")(transcript),
      ].flat(),
    ),
  },
  {
    id: "subagent.not-listed",
    sentence: "A sub-agent's session is not listed among the user's conversations.",
    scenarios,
    judge: ifPushed(
      ifOffered(
        "sessionCapabilities.list",
        eachReply("session/list", ({ result, reply }, transcript) =>
          same(
            answered(transcript, "session/new")
              .map((created) => created.result?.sessionId)
              .sort(),
            result?.sessions?.map(({ sessionId }: Json) => sessionId).sort(),
            reply,
          ),
        ),
      ),
    ),
  },
]);
