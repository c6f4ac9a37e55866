import { fail, holds, mentions, pass, same, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { answered, checksOf, eachTurn, ifPushed, type Judge, spec, succeeds, updatesOf } from "./parts.ts";
import {
  followUpsOf,
  isEndless,
  isFatal,
  isShowing,
  passagesOf,
  type SpeechType,
  spoken,
} from "./scripted.ts";
import { ofKind, outcomeOf, readTurns, sharesFate, textOf, updateOf } from "./turns.ts";
import { attributeText, CHUNK_KINDS } from "./unprompted.ts";
import { zcodeCalls } from "./zcode-side.ts";

/** A turn that ended early shows the start of the text, and any other all of it. */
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

/** Content outside a turn that neither a turn of ZCode's own nor a sub-agent accounts for. */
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

export const STREAMING = checksOf("Streaming", spec("prompt-turn"), [
  {
    id: "text.exact",
    sentence: "For any script and any chunking, the client gets exactly the model's text, in order, once.",
    judge: showsExactly("text"),
  },
  {
    id: "text.thoughts",
    sentence: "The model's reasoning arrives as thoughts, just as exactly.",
    judge: showsExactly("reasoning"),
  },
  {
    id: "text.streams",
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
  },
  {
    id: "turn.ends",
    sentence: "A turn that nothing disturbs ends as `end_turn`.",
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
  },
  {
    id: "turn.back-to-back",
    sentence: "A prompt sent the moment that the last was answered runs, though ZCode frees its lock later.",
    scenarios: ["acp.conversation"],
    judge: eachTurn(succeeds, "Answer at once"),
  },
  {
    id: "turn.nothing-after",
    sentence:
      "No content follows its turn's reply, but that of background work or of a turn that ZCode starts by itself.",
    judge: (transcript) => {
      const { turns } = readTurns(transcript);
      const late = lateContent(transcript);
      return late ? fail("no content outside a turn", updateOf(late), late) : turns.map(() => pass);
    },
  },
  {
    id: "turn.unasked",
    sentence: "A turn that ZCode starts by itself is shown, and is not taken for a prompt's reply.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.faults"],
    judge: ifPushed(
      eachTurn((turn, transcript) => {
        const shown = textOf(updatesOf(transcript, turn.sessionId));
        const followUps = followUpsOf(transcript.script.turns.flatMap(({ steps }) => steps));
        return [...followUps.map((steps) => mentions(spoken(steps), shown)), ...succeeds(turn)];
      }, "Answer after the task"),
    ),
  },
  {
    id: "sessions.never-cross",
    sentence: "Each update names a session of the client's, and a tool call stays in its own.",
    judge: namesKnownSession,
  },
  {
    id: "sessions.side-by-side",
    sentence: "While one turn runs, other requests are answered and another session runs its own.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.side-by-side"],
    judge: eachTurn((turn, transcript) => {
      const first = readTurns(transcript).turns[0]?.reply;
      const isFirst =
        turn.reply && (!first || transcript.frames.indexOf(turn.reply) < transcript.frames.indexOf(first));
      return [holds(isFirst, "a reply while the other turn runs", "none", turn.request), ...succeeds(turn)];
    }, "Answer meanwhile"),
  },
]);
