// Sub-agents and background tasks.

import { type AcpClient, ALLOW, type Ask, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, mentions, same, type Verdict } from "../../model/check.ts";
import { drop, edit, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { wrote } from "./common/damages.ts";
import {
  allUpdates,
  answered,
  eachCommand,
  eachEndedTurn,
  eachReply,
  eachTurn,
  ifOffered,
  ifPushed,
  succeeds,
  updatesOf,
} from "./common/judges.ts";
import { followUpsOf, spoken } from "./common/scripted.ts";
import { answering, delay, endless, NOTES, say, shown, unlessSilent, write } from "./common/steps.ts";
import { callsIn } from "./common/tool-calls.ts";
import { noticeOf, ofKind, textOf, updateOf } from "./common/turns.ts";
import { richWork } from "./common/work.ts";
import { zcodeEvents } from "./common/zcode-side.ts";

/** The user answers the sub-agent only when its parent's turn is over. */
async function answerLate(stage: Stage, client: AcpClient): Promise<void> {
  const asked = new Promise<Ask>((resolve) => {
    client.onAsk = resolve;
  });
  await client.prompt(await client.newSession(), "Delegate a write");
  (await stage.wait("request of the sub-agent", asked)).choose(ALLOW);
  await shown(stage, "The sub-agent has written.");
}

async function cancelParent(stage: Stage, client: AcpClient): Promise<void> {
  const session = await client.newSession();
  const turn = client.prompt(session, "Delegate and work on");
  // On a slow ZCode the sub-agent may ask before the cancel. The cancel then answers it.
  client.onAsk = () => {};
  await shown(stage, "Working beside it.");
  await client.cancel(session);
  client.onAsk = (ask) => ask.choose(ALLOW);
  await turn;
  await client.prompt(session, "Outwait the sub-agent");
}

const subagents: Scenario = {
  id: "acp.subagents",
  files: NOTES,
  script: answering({
    "Delegate a write": [
      {
        type: "subagent",
        background: true,
        steps: [write("delegated.txt"), say("Written.")],
        report: [say("The sub-agent has written.")],
      },
      ...[delay(300), say("Delegated.")],
    ],
    "Delegate and work on": [
      {
        type: "subagent",
        background: true,
        steps: [delay(1500), write("unwanted.txt"), say("Written.")],
        report: [say("The cancelled turn's sub-agent speaks.")],
      },
      ...endless("Working beside it."),
    ],
    "Outwait the sub-agent": [delay(1800), say("Nothing came.")],
  }),
  async drive(stage) {
    if (!stage.methods.includes("session/subscribe")) return;
    const client = await launchAcp(stage).initialize();
    await unlessSilent(answerLate(stage, client));
    await cancelParent(stage, client);
    if (client.offers.sessionCapabilities?.list) await client.call("session/list", { cwd: stage.workspace });
  },
};

/** The statuses that the client was shown for the sub-agent with this title, in order. */
function statusHistory(transcript: Transcript, title: string): string[] {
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

/** Like `statusHistory`, but only up to the reply to the prompt that started the sub-agent. */
function statusHistoryInTurn(transcript: Transcript, title: string, reply: Frame | undefined): string[] {
  return statusHistory(
    { ...transcript, frames: transcript.frames.slice(0, reply && transcript.frames.indexOf(reply)) },
    title,
  );
}

export const SUBAGENTS = defineFeature({
  scenarios: [subagents],
  defaults: { feature: "Sub-agents", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.subagent.asks-late",
      sentence:
        "A sub-agent's request stays open after its parent's turn ends. The user's answer counts once, and the call shows its real result.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.subagents"],
      judge: ifPushed(
        eachTurn(({ sessionId, reply }, transcript) => {
          const asks = exchanges(transcript, "bridge", "client", "session/request_permission").filter(
            ({ request }) => request.message.params.sessionId === sessionId,
          );
          const id = asks[0]?.request.message.params.toolCall?.toolCallId;
          const call = callsIn(updatesOf(transcript, sessionId)).find((each) => each.id === id);
          return same(
            { dialogs: 1, written: true, status: "completed" },
            {
              dialogs: asks.length,
              written: "delegated.txt" in transcript.files,
              status: call?.state.status,
            },
            call?.last ?? reply,
          );
        }, "Delegate a write"),
      ),
      defects: [
        {
          name: "denies a sub-agent when its parent ends",
          damage: ({ files }) => void delete files["delegated.txt"],
        },
      ],
    },
    {
      id: "acp.subagent.cancelled",
      safety: true,
      sentence:
        "Cancelling a turn stops the sub-agents that it started: they write no more files and send no more text.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.subagents"],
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
          eachEndedTurn(succeeds, "Outwait the sub-agent")(transcript),
        ].flat(),
      ),
      defects: [{ name: "lets a cancelled turn's sub-agent work on", damage: wrote("unwanted.txt") }],
    },
    {
      id: "acp.subagent.not-listed",
      sentence: "A sub-agent's session is not listed among the user's conversations.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.subagents"],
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
      defects: [
        {
          name: "lists a sub-agent's session",
          damage: edit([TO_CLIENT, '"sessions"'], ({ result }) =>
            result.sessions.push({ ...result.sessions[0], sessionId: "child" }),
          ),
        },
      ],
    },
    {
      id: "acp.subagent.nested",
      sentence:
        "Without child sessions, a sub-agent's calls and diffs are shown inside the call that started it.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.work"],
      judge: ifPushed(
        eachTurn(({ sessionId, updates, reply }, transcript) => {
          // A sub-agent in the background goes on after the turn.
          const id = callsIn(updates)[0]?.id;
          const { state, last } =
            callsIn(updatesOf(transcript, sessionId)).find((call) => call.id === id) ?? {};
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
      defects: [{ name: "nests no diff", damage: rewrite([TO_CLIENT], '"type":"diff"', '"type":"content"') }],
    },
    {
      id: "acp.subagent.child-session",
      sentence: "If the client supports child sessions, a sub-agent is one, with its own calls and requests.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.work-in-full"],
      judge: ifPushed(
        eachTurn(({ updates, reply }, transcript) => {
          const { sessionId } = ofKind(updates, "subagent_update").map(updateOf)[0] ?? {};
          const asks = sent(transcript, "bridge", "client", "session/request_permission");
          return [
            same(
              ["running", "requires_action", "running", "end_turn"],
              statusHistory(transcript, "Write it down"),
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
      defects: [{ name: "announces no child session", damage: drop(TO_CLIENT, "subagent_update") }],
    },
    {
      id: "acp.task.start-to-end",
      sentence:
        "A background task is shown as running until it ends. The turn that ZCode then starts names the task as its reason.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.work", "acp.work-in-full"],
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
              statusHistoryInTurn(transcript, "Short job", reply).at(-1),
              reply,
            ),
            same(isChild ? "end_turn" : "completed", statusHistory(transcript, "Short job").at(-1), reply),
            mentions("Short job", before.filter(noticeOf).map(updateOf), reply),
          ];
        }, "Delegate a short job"),
      ),
      defects: [{ name: "does not say why a turn starts", damage: drop(TO_CLIENT, '"notice":"background"') }],
    },
    {
      id: "acp.task.stop",
      sentence:
        "The user can stop a background task, by `/tasks` or by its child session, and the task then sends no more text.",
      subjects: ["session/subscribe"],
      scenarios: ["acp.work", "acp.work-in-full"],
      judge: ifPushed((transcript) => {
        const isChild = transcript.scenario === richWork.id;
        const stopped = (frame: Frame | undefined): Verdict[] => [
          holds(
            zcodeEvents(transcript).some(({ payload }) => payload?.status === "cancelled"),
            "a cancelled task",
            "none",
            frame,
          ),
          same(isChild ? "cancelled" : "failed", statusHistory(transcript, "Long job").at(-1), frame),
          holds(!textOf(allUpdates(transcript)).includes("The stopped job"), "silence", "its report", frame),
        ];
        return isChild
          ? eachTurn(({ reply }) => stopped(reply), "Delegate a long job")(transcript)
          : eachCommand("/tasks", ({ updates, reply }) => [
              mentions("Long job", textOf(updates), reply),
              ...stopped(reply),
            ])(transcript);
      }),
      defects: [{ name: "lists no task", damage: drop(TO_CLIENT, "agent_message_chunk", "Long job") }],
    },
  ],
});
