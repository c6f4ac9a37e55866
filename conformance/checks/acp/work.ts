import { fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { plainWork, richWork, steering } from "../../scenarios/acp/work.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  type Answered,
  answered,
  checksOf,
  eachCommand,
  eachTurn,
  ifPushed,
  type Judge,
  succeeds,
  updatesOf,
} from "./parts.ts";
import { callsIn } from "./tool-calls.ts";
import { noticeOf, ofKind, readTurns, textOf, updateOf } from "./turns.ts";
import { zcodeEvents } from "./zcode-side.ts";

const STEERING = "agentclientprotocol/claude-agent-acp";

const allUpdates = (transcript: Transcript): Frame[] =>
  sent(transcript, "bridge", "client", "session/update");

/** Judges the steer with this text, with all that the model said in the scenario. */
function steered(
  text: string,
  judge: (call: Answered, said: string, transcript: Transcript) => Verdict[],
): Judge {
  return (transcript) => {
    const [handshake] = answered(transcript, "initialize");
    if (handshake && !handshake.result?._meta?.steering?.supported)
      return unsupported("the bridge does not advertise steering");
    return answered(transcript, "_session/steering")
      .filter(({ params }) => params.prompt[0].text === text)
      .flatMap((call) => judge(call, textOf(allUpdates(transcript)), transcript));
  };
}

const silentOn = (words: string, said: string, frame: Frame): Verdict =>
  holds(!said.includes(words), "no answer to it", said, frame);

/** The statuses, or the states, under which the client was shown the sub-agent with this title. */
function course(transcript: Transcript, title: string): string[] {
  const updates = allUpdates(transcript);
  const child = ofKind(updates, "subagent_update")
    .map(updateOf)
    .find((each) => each.title === title);
  const card = callsIn(updates).find(({ state }) => state.title?.includes(title));
  const states: Json[] = child
    ? updates
        .map(updateOf)
        .filter(({ sessionId }) => sessionId === child.sessionId)
        .map(({ state }) => state?.stopReason ?? state?.state)
    : (card?.frames.map((frame) => updateOf(frame).status) ?? []);
  return states.filter((state, index) => state && state !== states[index - 1]);
}

/** As `course`, of what came before the reply to the prompt that launched it. */
function courseInTurn(transcript: Transcript, title: string, reply: Frame | undefined): string[] {
  return course(
    { ...transcript, frames: transcript.frames.slice(0, reply && transcript.frames.indexOf(reply)) },
    title,
  );
}

const both = [plainWork.id, richWork.id];

export const WORK = [
  ...checksOf("Steer", STEERING, [
    {
      id: "steering.injected",
      sentence: "`_session/steering` puts words into the running turn, which answers them.",
      scenarios: [steering.id],
      judge: steered("Change course", ({ result, error, reply }, said, transcript) => {
        if (!transcript.methods.some((method) => method === "session/steer" || method === "v4/command"))
          return [
            said.includes("Steered.")
              ? unsupported("this build cannot steer, so the words start the next turn")
              : fail("an answer to the words", said, reply),
          ];
        return [
          same({ outcome: "injected" }, result ?? error, reply),
          mentions("Steered.", textOf(readTurns(transcript).turns[0]?.updates ?? []), reply),
        ];
      }),
    },
    {
      id: "steering.unread",
      sentence:
        "A steer that ZCode had not read when the turn was stopped neither blocks nor joins the next prompt.",
      scenarios: [steering.id],
      judge: steered("Never be read", ({ reply }, said, transcript) =>
        [
          silentOn("The unread steer", said, reply),
          eachTurn(succeeds, "Answer after the stop")(transcript),
        ].flat(),
      ),
    },
    {
      id: "steering.idle",
      sentence: "With no turn running, a steer starts one, or asks for a prompt if the client wants that.",
      scenarios: [steering.id],
      judge: (transcript) =>
        [
          steered("Be refused", ({ result, reply }, said) => [
            same("promptRequired", result?.outcome, reply),
            silentOn("The refused steer", said, reply),
          ]),
          steered("Start while idle", ({ result, reply }, said) => [
            same("startedNewTurn", result?.outcome, reply),
            mentions("Started by a steer.", said, reply),
          ]),
        ].flatMap((judge) => judge(transcript)),
    },
  ]),
  ...checksOf("Sub-agents", BRIDGE_CONTRACT, [
    {
      id: "subagent.nested",
      sentence:
        "Without child sessions, a sub-agent's calls and diffs are shown inside the call that started it.",
      scenarios: [plainWork.id],
      judge: ifPushed(
        eachTurn(({ updates, reply }) => {
          const { state, last } = callsIn(updates)[0] ?? {};
          return [
            mentions("notes.txt", state?.content, last ?? reply),
            mentions(
              "nested.txt",
              state?.content?.find(({ type }: Json) => type === "diff")?.path,
              last ?? reply,
            ),
          ];
        }, "Delegate and wait"),
      ),
    },
    {
      id: "subagent.child-session",
      sentence: "For a client that has them, a sub-agent is a child session with its own calls and requests.",
      scenarios: [richWork.id],
      judge: ifPushed(
        eachTurn(({ updates, reply }, transcript) => {
          const { sessionId } = ofKind(updates, "subagent_update").map(updateOf)[0] ?? {};
          const asks = sent(transcript, "bridge", "client", "session/request_permission");
          return [
            same(
              ["running", "requires_action", "running", "end_turn"],
              course(transcript, "Write it down"),
              reply,
            ),
            same(
              ["read completed", "edit completed"],
              callsIn(updatesOf(transcript, sessionId)).map(({ state }) => `${state.kind} ${state.status}`),
              reply,
            ),
            same(sessionId, asks.at(-1)?.message.params.sessionId, asks.at(-1)),
          ];
        }, "Delegate and wait"),
      ),
    },
    {
      id: "task.start-to-end",
      sentence:
        "A background task is shown as running until it ends, and the turn that its end starts says why.",
      scenarios: both,
      judge: ifPushed(
        eachTurn(({ reply }, transcript) => {
          const isChild = transcript.scenario === richWork.id;
          const updates = allUpdates(transcript);
          const before = updates.slice(
            0,
            updates.findIndex((frame) => textOf([frame]).includes("The job is done.")),
          );
          return [
            same(
              isChild ? "running" : "in_progress",
              courseInTurn(transcript, "Short job", reply).at(-1),
              reply,
            ),
            same(isChild ? "end_turn" : "completed", course(transcript, "Short job").at(-1), reply),
            mentions("Short job", before.filter(noticeOf).map(updateOf), reply),
          ];
        }, "Delegate a short job"),
      ),
    },
    {
      id: "task.stop",
      sentence:
        "The user can stop a background task, by `/tasks` or by its child session, and it then says nothing.",
      scenarios: both,
      judge: ifPushed((transcript) => {
        const isChild = transcript.scenario === richWork.id;
        const stopped = (frame: Frame | undefined): Verdict[] => [
          holds(
            zcodeEvents(transcript).some(({ payload }) => payload?.status === "cancelled"),
            "a cancelled task",
            "none",
            frame,
          ),
          same(isChild ? "cancelled" : "failed", course(transcript, "Long job").at(-1), frame),
          holds(!textOf(allUpdates(transcript)).includes("The stopped job"), "silence", "its report", frame),
        ];
        return isChild
          ? eachTurn(({ reply }) => stopped(reply), "Delegate a long job")(transcript)
          : eachCommand("/tasks", ({ updates, reply }) => [
              mentions("Long job", textOf(updates), reply),
              ...stopped(reply),
            ])(transcript);
      }),
    },
  ]),
  ...checksOf("Plans and usage", BRIDGE_CONTRACT, [
    {
      id: "compaction.told",
      sentence:
        "`/compact` says what it did: by `compaction_update` for a client that has it, and else in words.",
      scenarios: both,
      judge: eachTurn(({ updates, reply }, { scenario }) => {
        const told =
          scenario === richWork.id
            ? updateOf(ofKind(updates, "compaction_update").at(-1) ?? (reply as Frame)).status
            : ofKind(updates, "agent_message_chunk").map(updateOf).at(-1)?.content.text;
        return holds(/completed|compacted/i.test(told), "word of a finished compaction", told, reply);
      }, "/compact"),
    },
  ]),
  ...checksOf("Provider errors", BRIDGE_CONTRACT, [
    {
      id: "notice.where-offered",
      tier: "should",
      sentence: "For a client that has notices, a retry is a `notice`, and stays out of the answer.",
      scenarios: [richWork.id],
      judge: ifPushed(
        eachTurn(
          ({ updates, reply }) => [
            mentions("Overloaded", ofKind(updates, "notice").map(updateOf), reply),
            same([], ofKind(updates, "agent_message_chunk").filter(noticeOf).map(updateOf), reply),
          ],
          "Retry once",
        ),
      ),
    },
  ]),
  ...checksOf("Tool calls and diffs", BRIDGE_CONTRACT, [
    {
      id: "tools.terminal",
      tier: "should",
      sentence:
        "A command's output and exit code go to a terminal, once, if and only if the client has `terminal_output`.",
      scenarios: both,
      judge: eachTurn(({ updates, reply }, { scenario }) => {
        const metas = updates.map((frame) => updateOf(frame)._meta ?? {});
        const data = metas.map(({ terminal_output }) => terminal_output?.data ?? "").join("");
        const seen = {
          opened: metas.some(({ terminal_info }) => terminal_info),
          lines: data.match(/cc a\.c|no rule/g) ?? [],
          exit: metas.find(({ terminal_exit }) => terminal_exit)?.terminal_exit.exit_code,
        };
        const expected =
          scenario === richWork.id
            ? { opened: true, lines: ["cc a.c", "no rule"], exit: 2 }
            : { opened: false, lines: [], exit: undefined };
        return same(expected, seen, reply);
      }, "Run a command"),
    },
  ]),
];
