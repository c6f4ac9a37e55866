// What a bridge owes its client for a captured turn. The capture says what is right, where a scenario has a script.
import { type Call, callsOf, type Summary } from "../../../fake-zcode/index.ts";
import { type Check, fail, holds, mentions, same, type Verdict } from "../../model/check.ts";
import { exchanges } from "../../model/query.ts";
import type { Transcript } from "../../model/transcript.ts";
import { callsIn } from "../../suites/acp/common/tool-calls.ts";
import { outcomeOf, readTurns, type Turn } from "../../suites/acp/common/turns.ts";
import { zcodeEvents } from "../../suites/acp/common/zcode-side.ts";
import { bridgeInvariants } from "../../suites/common/bridge-checks.ts";
import { SUITES } from "../../suites/index.ts";
import { isFailure, textOf } from "../../suites/mcp/common/reviews.ts";

const SOURCE = "docs/recordings.md";
/** The invariants of the suites that need nothing of a script but the model's words and calls. */
const BORROWED =
  /^(acp\.(text\.(exact|thoughts)|tools\.(lifecycle|true-state|absolute-paths)|permission\.(explicit-allow|announced)|schema\.valid|replay\.faithful)|mcp\.rpc\.schema)$/;
/** A bridge may show these as plans and dialogs, with or without a tool call. */
const SHOWN_OTHERWISE = /^(TodoWrite|AskUserQuestion|ExitPlanMode)$/;
const STATES: Record<Call["status"], string | undefined> = {
  completed: "completed",
  failed: "failed",
  refused: "failed",
  open: undefined,
};

const capturedIn = ({ notes }: Transcript): Summary => notes.captured;

/** The start of ZCode's words, since a bridge may shorten them. ACP's errors end in no full stop. */
const gist = ({ error }: Summary): string =>
  error?.message.trim().split("\n")[0]?.replace(/\.$/, "").slice(0, 40) ?? "";

function onTurn(
  judge: (turn: Turn, captured: Summary, transcript: Transcript) => Verdict | Verdict[],
): Check["judge"] {
  return (transcript) =>
    readTurns(transcript).turns.flatMap((turn) =>
      turn.reply ? judge(turn, capturedIn(transcript), transcript) : [],
    );
}

const OWN: Omit<Check, "tier" | "source">[] = [
  {
    id: "acp.captured.outcome",
    feature: "Streaming",
    sentence: "A captured turn ends as it did in the capture, and a failure gives ZCode's reason.",
    judge: onTurn((turn, captured) => {
      const { reply } = turn;
      const actual = outcomeOf(turn);
      if (captured.outcome === undefined) return [];
      // A limit that ZCode reports as a failure is a stop reason of its own in ACP.
      if (/^max_|^refusal$/.test(actual ?? ""))
        return holds(captured.outcome !== "cancelled", "cancelled", actual, reply);
      const expected = { completed: "end_turn", cancelled: "cancelled", failed: "error" }[captured.outcome];
      if (expected !== actual) return fail(expected, reply?.message.error ?? actual, reply);
      return mentions(gist(captured), reply?.message.error?.message ?? "", reply);
    }),
  },
  {
    id: "acp.captured.tools",
    feature: "Tool calls and diffs",
    sentence: "Each captured tool call is shown with its input, and ends as it did in the capture.",
    judge: onTurn(({ updates, reply }, captured, transcript) => {
      // An excerpt may have the input only in a later event, which is not where ZCode announces it.
      const announced = zcodeEvents(transcript).filter(
        ({ type, payload }) => payload?.input && !/^permission\./.test(type),
      );
      const hasInput = new Set(announced.map(({ payload }) => payload.toolCallId));
      const shown = new Map(callsIn(updates).map((call) => [call.id, call]));
      return callsOf(captured).flatMap(({ id, name, input, status }) => {
        const { state, last } = shown.get(id) ?? {};
        if (!state)
          return SHOWN_OTHERWISE.test(name) || status === "open"
            ? []
            : fail(`a call of ${name}`, "none", reply);
        return [
          same(STATES[status] ?? state.status, state.status, last),
          same(hasInput.has(id) ? input : state.rawInput, state.rawInput, last),
        ];
      });
    }),
  },
  {
    id: "mcp.captured.review",
    feature: "MCP review",
    sentence:
      "A captured turn that is replayed as a review gives the model's last message, or an error if the turn did not succeed.",
    judge(transcript) {
      const captured = capturedIn(transcript);
      const [{ reply } = {}] = exchanges(transcript, "client", "bridge", "tools/call");
      const words =
        captured.responses.map(({ text }) => text.join("").trim()).findLast(Boolean) ??
        captured.answer?.trim();
      if (!reply || (captured.outcome === undefined && !words)) return [];
      const succeeds = Boolean(words) && (captured.outcome ?? "completed") === "completed";
      return [
        holds(succeeds !== isFailure(reply), succeeds ? "a review" : "an error", textOf(reply), reply),
        mentions(succeeds ? (words ?? "") : gist(captured), textOf(reply), reply),
      ];
    },
  },
];

export function capturedChecks(suite: "acp" | "mcp"): Check[] {
  return [
    ...OWN.map((check): Check => ({ ...check, tier: "must", source: SOURCE })),
    ...SUITES.flatMap(({ checks }) => checks).filter(({ id }) => BORROWED.test(id)),
    ...bridgeInvariants(suite).checks,
  ].filter(({ id }) => id.startsWith(`${suite}.`));
}
