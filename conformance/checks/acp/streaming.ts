import type { Step } from "../../../fake-zcode/script/script.ts";
import { PLAIN_REPLY } from "../../../fake-zcode/script/scripted-model.ts";
import { sent } from "../../transcript/query.ts";
import type { Frame, Transcript } from "../../transcript/transcript.ts";
import { fail, holds, mentions, pass, same, unsupported, type Verdict } from "../check.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { answered, checksOf, eachTurn, type Judge, spec, succeeds } from "./parts.ts";
import {
  isEndless,
  isFatal,
  ofKind,
  outcomeOf,
  readTurns,
  sharesFate,
  spoken,
  textOf,
  updateOf,
} from "./turns.ts";

/** The turns that ZCode starts by itself in this script. */
function backgroundTurns({ script }: Transcript): Step[][] {
  return script.turns
    .flatMap(({ steps }) => steps)
    .flatMap((step) => (step.type === "background" ? [step.steps] : []));
}

/** A turn that ended early shows the start of the text, and any other all of it. */
function showsExactly(type: "text" | "reasoning", kind: string): Judge {
  return eachTurn((turn, transcript) => {
    if (turn.mixed || !turn.reply) return [];
    const expected = spoken(turn.steps, type);
    // Steering that comes just too late for its turn starts another, which no script answers.
    const steered = sent(transcript, "bridge", "zcode", "v4/command").some(
      ({ message }) => message.params.type === "sendText",
    );
    const actual = [...backgroundTurns(transcript), ...(steered ? [PLAIN_REPLY] : [])].reduce(
      (text, steps) => text.replaceAll(spoken(steps, type), ""),
      textOf(turn.updates, kind),
    );
    if (expected === "" && actual === "") return [];
    const isWhole = outcomeOf(turn) === "end_turn";
    return !isWhole && expected.startsWith(actual) ? pass : same(expected, actual, turn.reply);
  });
}

/** Goals, compaction, rewinds and late steering run as turns of ZCode's own, as do background tasks. */
function mayRunUnasked(transcript: Transcript, stray: Frame): boolean {
  const { sessionId } = stray.message.params;
  return (
    readTurns(transcript).turns.some(
      (turn) => turn.sessionId === sessionId && turn.steps?.some(({ type }) => type === "background"),
    ) ||
    sent(transcript, "client", "bridge").some(
      ({ message: { method = "", params } }) =>
        params?.sessionId === sessionId && /\/(goal|compact|rewind|steer)/.test(method),
    )
  );
}

function namesKnownSession(transcript: Transcript): Verdict[] {
  const calls = answered(transcript);
  const known = new Set(
    calls.flatMap(({ params, result }) => [params?.sessionId, result?.sessionId, result?.forkedSessionId]),
  );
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
    judge: showsExactly("text", "agent_message_chunk"),
  },
  {
    id: "text.thoughts",
    sentence: "The model's reasoning arrives as thoughts, just as exactly.",
    judge: showsExactly("reasoning", "agent_thought_chunk"),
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
    sentence: "No content follows its turn's reply, unless ZCode starts a turn by itself.",
    judge: (transcript) => {
      const { turns, strays } = readTurns(transcript);
      const late = strays.find((stray) => !mayRunUnasked(transcript, stray));
      return late ? fail("no content outside a turn", updateOf(late), late) : turns.map(() => pass);
    },
  },
  {
    id: "turn.unasked",
    sentence: "A turn that ZCode starts by itself is shown, and is not taken for a prompt's reply.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.faults"],
    judge: (transcript) =>
      transcript.methods.includes("session/subscribe")
        ? eachTurn((turn) => {
            const shown = textOf(
              sent(transcript, "bridge", "client").filter(
                ({ message }) => message.params?.sessionId === turn.sessionId,
              ),
            );
            return [
              ...backgroundTurns(transcript).map((steps) => mentions(spoken(steps), shown)),
              ...succeeds(turn),
            ];
          }, "Answer after the task")(transcript)
        : unsupported("this build pushes no events"),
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
