// A turn's text arrives whole, in order and in its own session.

import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, pass, same, type Verdict } from "../../model/check.ts";
import { drop, edit, repeat, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, move, REFUSAL } from "./common/damages.ts";
import { answered, eachTurn, ifPushed, spec, succeeds, updatesOf } from "./common/judges.ts";
import {
  followUpsOf,
  isEndless,
  isFatal,
  isShowing,
  passagesOf,
  type SpeechType,
  spoken,
} from "./common/scripted.ts";
import { accepted, answering, endless, NOTES, say, shown, unlessSilent } from "./common/steps.ts";
import { ofKind, outcomeOf, readTurns, sharesFate, textOf, updateOf } from "./common/turns.ts";
import { attributeText, CHUNK_KINDS } from "./common/unprompted.ts";
import { zcodeCalls } from "./common/zcode-side.ts";

const sideBySide: Scenario = {
  id: "acp.side-by-side",
  files: NOTES,
  script: answering({
    "Work until cancelled": endless("First session."),
    "Work a moment": [say("A moment, "), { type: "delay", ms: 300 }, say("no more.")],
    "Work until withdrawn": endless("To be withdrawn."),
    "Work until closed": endless("To be closed."),
    "Answer meanwhile": [say("Second ", "session.")],
    "Answer after the cancel": [say("After the cancel.")],
    "Answer next": [say("Next.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const [first, second] = [await client.newSession(), await client.newSession()];
    const during = async (
      session: string,
      prompt: string,
      act: (withdraw: () => void) => unknown,
    ): Promise<void> => {
      const request = new AbortController();
      const turn = client.prompt(session, prompt, request.signal);
      await accepted(stage, prompt);
      await act(() => request.abort());
      await turn;
    };
    await during(first, "Work until cancelled", async () => {
      await unlessSilent(shown(stage, "First session."));
      await unlessSilent(
        Promise.all([client.call("no/such_method", {}), client.prompt(second, "Answer meanwhile")]),
      );
      await client.cancel(first);
    });
    await client.prompt(first, "Answer after the cancel");
    await client.cancel(first);
    await during(first, "Work a moment", () => unlessSilent(client.prompt(first, "Answer next")));
    // Acting on `$/cancel_request` is optional, so the turn is also cancelled in the ordinary way.
    await during(first, "Work until withdrawn", (withdraw) => {
      withdraw();
      return client.cancel(first);
    });
    if (!client.offers.sessionCapabilities?.close) return;
    await during(second, "Work until closed", () => client.call("session/close", { sessionId: second }));
    await client.call("session/close", { sessionId: second });
  },
};

/** A turn must show all of its text, or a prefix if it ended early. */
function showsExactly(type: SpeechType): Judge {
  return (transcript) => {
    const { answers } = attributeText(transcript, type);
    return eachTurn((turn) => {
      const [expected, actual] = [spoken(turn.steps, type), answers.get(turn)];
      if (turn.mixed || actual === undefined || (expected === "" && actual === "")) return [];
      const isWhole = outcomeOf(turn) === "end_turn";
      return holds(isShowing(passagesOf(turn.steps, type), actual, isWhole), expected, actual, turn.reply);
    })(transcript);
  };
}

/** Content outside a turn that comes neither from a sub-agent nor from a turn that ZCode started. */
function lateContent(transcript: Transcript): Frame | undefined {
  const calls = zcodeCalls(transcript);
  const texts = (["text", "reasoning"] as const).flatMap(
    (type) => attributeText(transcript, type).unexplained,
  );
  return readTurns(transcript).strays.find((stray) => {
    const { sessionUpdate, toolCallId } = updateOf(stray);
    if (Object.values(CHUNK_KINDS).includes(sessionUpdate)) return texts.includes(stray);
    return !calls.get(toolCallId)?.outlivesTurn;
  });
}

function namesKnownSession(transcript: Transcript): Verdict[] {
  const calls = answered(transcript);
  const known = new Set(
    calls.flatMap(({ params, result }) => [params?.sessionId, result?.sessionId, result?.forkedSessionId]),
  );
  for (const frame of ofKind(sent(transcript, "bridge", "client"), "subagent_update"))
    if (known.has(frame.message.params.sessionId)) known.add(updateOf(frame).sessionId);
  const owners = new Map<string, string>();
  return readTurns(transcript)
    .turns.flatMap(({ updates }) => updates)
    .concat(readTurns(transcript).strays)
    .map((frame) => {
      const { sessionId } = frame.message.params;
      const { toolCallId } = updateOf(frame);
      if (!known.has(sessionId)) return fail("a session of this client's", sessionId, frame);
      if (toolCallId === undefined) return pass;
      if (!owners.has(toolCallId)) owners.set(toolCallId, sessionId);
      return same(owners.get(toolCallId), sessionId, frame);
    });
}

export const STREAMING = defineFeature({
  scenarios: [sideBySide],
  defaults: { feature: "Streaming", profile: "spec", source: spec("prompt-turn") },
  checks: [
    {
      id: "acp.text.exact",
      sentence: "For any script and any chunking, the client gets exactly the model's text, in order, once.",
      judge: showsExactly("text"),
      defects: [
        {
          name: "splits a character",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT, "agent_message_chunk"], "世", "\ufffd"),
        },
        {
          name: "drops a delta that equals the last",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT, "agent_message_chunk"], "again", ""),
        },
      ],
    },
    {
      id: "acp.text.thoughts",
      sentence: "The client gets exactly the model's reasoning, as thoughts.",
      judge: showsExactly("reasoning"),
      defects: [
        {
          name: "repeats its thoughts",
          scenario: "acp.conversation",
          damage: repeat(TO_CLIENT, "agent_thought_chunk"),
        },
      ],
    },
    {
      id: "acp.text.streams",
      sentence: "Text is shown while its turn still runs.",
      scenarios: ["acp.side-by-side", "acp.cancel"],
      judge: eachTurn((turn, transcript) => {
        const cancel = sent(transcript, "client", "bridge", "session/cancel")[0];
        if (!cancel || turn !== readTurns(transcript).turns[0]) return [];
        const early = turn.updates.filter(
          (frame) => transcript.frames.indexOf(frame) < transcript.frames.indexOf(cancel),
        );
        return same(spoken(turn.steps.slice(0, turn.steps.findIndex(isEndless))), textOf(early), cancel);
      }),
      defects: [
        { name: "holds text until the turn ends", damage: move([TO_CLIENT, "First session."], "end") },
      ],
    },
    {
      id: "acp.turn.ends",
      sentence: "A turn with no error or cancel ends as `end_turn`.",
      subjects: ["end_turn"],
      judge: (transcript) =>
        readTurns(transcript).turns.flatMap((turn) => {
          const { steps, reply, interrupted, refusable } = turn;
          const isLive = transcript.scenario === "acp.live";
          if (!reply || interrupted || refusable || (steps ? steps.some(isFatal) : !isLive)) return [];
          if (isLive && ofKind(turn.updates, "agent_message_chunk").length === 0)
            return fail("an answer", reply.message, reply);
          if (transcript.notes.abandoned && steps?.some(isEndless)) return [];
          if (outcomeOf(turn) === "error" && sharesFate(turn, transcript)) return [];
          return same("end_turn", reply.message.error ?? outcomeOf(turn), reply);
        }),
      defects: [
        {
          name: "ends a normal turn with another stop reason",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT], "end_turn", "max_tokens"),
        },
      ],
    },
    {
      id: "acp.turn.back-to-back",
      sentence:
        "A prompt that is sent right after the previous reply runs, although ZCode releases its lock later.",
      scenarios: ["acp.conversation"],
      judge: eachTurn(succeeds, "Answer at once"),
      defects: [{ name: "trips on the last turn's lock", damage: answer(["Answer at once"], REFUSAL) }],
    },
    {
      id: "acp.turn.nothing-after",
      sentence:
        "A turn sends no content after its reply. Only background work and turns that ZCode starts by itself may do so.",
      judge: (transcript) => {
        const { turns } = readTurns(transcript);
        const late = lateContent(transcript);
        return late ? fail("no content outside a turn", updateOf(late), late) : turns.map(() => pass);
      },
      defects: [
        {
          name: "replies before the last text",
          scenario: "acp.conversation",
          damage: move([TO_CLIENT, "Still here."], "end"),
        },
      ],
    },
    {
      id: "acp.turn.unasked",
      sentence: "A turn that ZCode starts by itself is shown, and is not mistaken for a prompt's reply.",
      profile: "robust",
      source: BRIDGE_CONTRACT,
      subjects: ["session/subscribe"],
      scenarios: ["acp.faults"],
      judge: ifPushed(
        eachTurn((turn, transcript) => {
          const shown = textOf(updatesOf(transcript, turn.sessionId));
          const followUps = followUpsOf(transcript.script.turns.flatMap(({ steps }) => steps));
          return [...followUps.map((steps) => mentions(spoken(steps), shown)), ...succeeds(turn)];
        }, "Answer after the task"),
      ),
      defects: [
        { name: "hides a turn of ZCode's own", damage: drop(TO_CLIENT, "The background task is done.") },
      ],
    },
    {
      id: "acp.sessions.never-cross",
      sentence: "Each update names one of the client's sessions, and a tool call stays in its own session.",
      judge: namesKnownSession,
      defects: [
        {
          name: "sends text to another session",
          scenario: "acp.conversation",
          damage: edit([TO_CLIENT, "Still here."], ({ params }) =>
            Object.assign(params, { sessionId: "other" }),
          ),
        },
      ],
    },
    {
      id: "acp.sessions.side-by-side",
      sentence: "While one turn runs, other requests are answered, and another session can run a turn too.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.side-by-side"],
      judge: eachTurn((turn, transcript) => {
        const first = readTurns(transcript).turns[0]?.reply;
        const isFirst =
          turn.reply && (!first || transcript.frames.indexOf(turn.reply) < transcript.frames.indexOf(first));
        return [holds(isFirst, "a reply while the other turn runs", "none", turn.request), ...succeeds(turn)];
      }, "Answer meanwhile"),
      defects: [{ name: "drops requests during a turn", damage: drop(TO_CLIENT, "stopReason") }],
    },
  ],
});
