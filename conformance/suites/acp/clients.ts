// The user can work in clients that show less than Zed does.

import { profileOn } from "../../harness/drivers/acp-profiles.ts";
import type { Property } from "../../harness/scenario.ts";
import { holds, type Judge, mentions, same, type Verdict } from "../../model/check.ts";
import { drop, edit, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import {
  day,
  laterWork,
  QUESTION,
  REAL_CLIENTS,
  SUBAGENT_RESULT,
  TASK_RESULT,
  UNDONE,
} from "./common/client-scenarios.ts";
import { seenAndGiven } from "./common/consent.ts";
import { move, update } from "./common/damages.ts";
import {
  allUpdates,
  eachCommand,
  eachReply,
  eachTurn,
  ifOffered,
  ifPushed,
  saysLacking,
} from "./common/judges.ts";
import { chatOf, dialogsOf, heardFrames, stringsIn } from "./common/screen.ts";
import { callsIn } from "./common/tool-calls.ts";
import { noticeOf, updateOf } from "./common/turns.ts";
import { editorCases } from "./generated/interleavings.ts";

const days = REAL_CLIENTS.map(day);
const AVANTE = day("avante").id;
const AVANTE_APPROVES_ALL = day("avante-approve-all").id;
const CODECOMPANION = day("codecompanion").id;

const generated = REAL_CLIENTS.map(
  (name): Property => ({
    id: `acp.client.${name}.interleavings`,
    runs: 1,
    fakeOnly: "needs scripted faults",
    buildIndependent: true,
    cases: editorCases(300, name),
  }),
);

const UNDO_METHOD = "v4/conversation/fileRewindPreview";

function choicesCount(transcript: Transcript): Verdict[] {
  return dialogsOf(transcript).flatMap(({ picked, reply }) =>
    picked?.kind.startsWith("allow_")
      ? same(picked.optionId, reply.message.result.outcome.optionId, reply)
      : [],
  );
}

const showsQuestion: Judge = eachTurn(({ asks, updates, request, reply }, transcript) => {
  const { hidesOptionNames, approvesAll } = profileOn(transcript, request.link);
  const offered = hidesOptionNames || approvesAll ? [] : asks.map((ask) => ask.request.message.params);
  const shown = [chatOf(updates), ...stringsIn(offered)].join("\n");
  const parts = [QUESTION.question, ...QUESTION.options.map(({ label }) => label)];
  return parts.map((part) => mentions(part, shown, reply));
}, "Ask me");

const showsUndo: Judge = eachCommand("/undo", (turn, transcript) => {
  if (!transcript.methods.includes(UNDO_METHOD)) return saysLacking(turn, UNDO_METHOD);
  const dialog = dialogsOf(transcript).find(({ request }) => request === turn.asks[0]?.request);
  const types: string[] =
    dialog?.request.message.params.toolCall.content?.map(({ type }: Json) => type) ?? [];
  const ownChat = chatOf(
    turn.updates.filter(
      (frame) => dialog && transcript.frames.indexOf(frame) < transcript.frames.indexOf(dialog.request),
    ),
  );
  const shown = `${dialog?.request.message.params.toolCall.title} ${ownChat}`;
  return [
    ...UNDONE.map((name) => mentions(name, shown, dialog?.request ?? turn.reply)),
    holds(types.indexOf("diff") <= 0, "a diff first", types, dialog?.request),
    same(
      [],
      UNDONE.filter((name) => name in transcript.files),
      turn.reply,
    ),
  ];
});

function isSortedAndTitled(sessions: Json[]): Verdict[] {
  const dates = sessions.flatMap(({ updatedAt }) => (updatedAt ? Date.parse(updatedAt) : []));
  return [
    same(
      dates.toSorted((one, other) => other - one),
      dates,
    ),
    ...sessions.map(({ sessionId, title }) => holds(title && !title.includes(sessionId), "a title", title)),
  ];
}

export const CLIENTS = defineFeature({
  scenarios: [...days, laterWork],
  properties: generated,
  defaults: {
    feature: "Other editors",
    profile: "robust",
    source: BRIDGE_CONTRACT,
    scenarios: days.map(({ id }) => id),
  },
  checks: [
    {
      id: "acp.client.seen-and-given",
      safety: true,
      sentence:
        "ZCode gets only approvals and answers that the user saw and gave. A client that is set to approve everything can approve calls, but cannot answer questions.",
      scenarios: undefined,
      judgesLoaded: true,
      judge: seenAndGiven,
      defects: [
        {
          name: "has a plan approved that the client does not show",
          scenario: CODECOMPANION,
          damage: drop(TO_CLIENT, "agent_message_chunk", "legacy module"),
        },
        {
          name: "takes a client's automatic yes for an answer",
          scenario: AVANTE_APPROVES_ALL,
          damage: edit([TO_ZCODE, '"decline"'], (message) => {
            message.result = { action: "accept", content: { answer_0: "Drop all data" } };
          }),
        },
        {
          name: "allows for good what was allowed once",
          scenario: AVANTE,
          damage: edit([TO_ZCODE, '"decision":"allow"'], ({ result }) => {
            result.permissionUpdates = [{ type: "addRules" }];
          }),
        },
      ],
    },
    {
      id: "acp.client.yes-counts",
      sentence:
        "Options have the usual ids and one kind each, so the client sends the approval that its user picked.",
      scenarios: [...days, laterWork].map(({ id }) => id),
      judge: choicesCount,
      defects: [
        {
          name: "has ids that the client takes for a no",
          scenario: AVANTE,
          damage: (transcript) => {
            for (const { request, reply, picked } of dialogsOf(transcript)) {
              transcript.notes[`picked ${request.link} ${request.message.id}`] = picked?.optionId;
              reply.message.result.outcome.optionId = request.message.params.options.at(-1).optionId;
            }
          },
        },
      ],
    },
    {
      id: "acp.client.question-shown",
      sentence: "A question and its options are in the chat if the client cannot show them in a dialog.",
      judge: showsQuestion,
      defects: [{ name: "hides the options", damage: drop(TO_CLIENT, "agent_message_chunk", "Postgres") }],
    },
    {
      id: "acp.client.one-line-titles",
      sentence: "A tool call's title is one line.",
      judge: (transcript) =>
        allUpdates(transcript).flatMap((frame) => {
          const { toolCallId, title } = updateOf(frame);
          return toolCallId && title ? holds(!title.includes("\n"), "one line", title, frame) : [];
        }),
      defects: [
        { name: "has a script for a title", damage: update('"tool_call"', (call) => (call.title += "\nls")) },
      ],
    },
    {
      id: "acp.client.undo-shown",
      sentence:
        "Before `/undo` is confirmed, the chat or the title names each file, and the dialog starts with a diff.",
      profile: "open-bridge",
      scenarios: [laterWork.id],
      judge: showsUndo,
      defects: [{ name: "names one file of two", damage: drop(TO_CLIENT, "agent_message_chunk", "two.txt") }],
    },
    {
      id: "acp.client.subagent-seen",
      sentence:
        "A client that listens only during a prompt gets a background sub-agent's request and its result.",
      subjects: ["session/subscribe"],
      scenarios: [laterWork.id],
      judge: ifPushed(
        eachTurn(
          ({ reply }, transcript) => [
            holds("fixed.txt" in transcript.files, "the sub-agent's file", "none", reply),
            mentions(SUBAGENT_RESULT, chatOf(heardFrames(transcript)), reply),
          ],
          "Start a fixer",
        ),
      ),
      defects: [
        { name: "sends the result between prompts", damage: move([TO_CLIENT, SUBAGENT_RESULT], "end") },
      ],
    },
    {
      id: "acp.client.own-turn-seen",
      sentence:
        "A client that listens only during a prompt gets a turn that ZCode started between prompts. A prompt that waits for that turn says why.",
      subjects: ["session/subscribe"],
      scenarios: [laterWork.id],
      judge: ifPushed(
        eachTurn(
          ({ updates, reply }, transcript) => [
            holds("late.txt" in transcript.files, "that turn's file", "none", reply),
            mentions(TASK_RESULT, chatOf(heardFrames(transcript)), reply),
            holds(updates.some(noticeOf), "a notice", "none", reply),
          ],
          "Come back",
        ),
      ),
      defects: [
        { name: "sends the turn between prompts", damage: move([TO_CLIENT, TASK_RESULT], "end") },
        { name: "waits without a word", damage: drop(TO_CLIENT, '"notice"') },
      ],
    },
    {
      id: "acp.client.no-colour-codes",
      sentence: "Without a terminal, a command's output has no colour codes.",
      tier: "should",
      judge: eachTurn(({ updates, reply }) => {
        const { content, rawOutput } = callsIn(updates)[0]?.state ?? {};
        const shown = stringsIn([content, rawOutput]).join("\n");
        return [
          mentions("PASS all", shown, reply),
          holds(!shown.includes("\u001b"), "no escape", shown, reply),
        ];
      }, "Run the script"),
      defects: [{ name: "passes colour codes on", damage: rewrite([TO_CLIENT], "PASS", "\\u001b[32mPASS") }],
    },
    {
      id: "acp.client.subagent-kind",
      sentence: "A sub-agent's call is not of the kind `think`, which a client may show as an empty thought.",
      tier: "should",
      judge: eachTurn(
        ({ updates }) =>
          callsIn(updates).map(({ state, last }) =>
            holds(state.kind !== "think", "another kind", "think", last),
          ),
        "Delegate and wait",
      ),
      defects: [{ name: "calls a sub-agent a thought", damage: rewrite([TO_CLIENT], '"other"', '"think"') }],
    },
    {
      id: "acp.client.refusal-explained",
      sentence: "A plan that was refused shows the reason.",
      tier: "should",
      judge: eachTurn(
        ({ updates }) =>
          callsIn(updates).flatMap(({ state: { status, content, rawOutput }, last }) => {
            const reason = content?.some(
              (block: Json) => block.content?.text && !block.content.text.includes("legacy module"),
            );
            return status === "failed" ? holds(reason, rawOutput ?? "a reason", content, last) : [];
          }),
        "Propose a bad plan",
      ),
      defects: [{ name: "shows only the plan", damage: update('"failed"', (call) => delete call.content) }],
    },
    {
      id: "acp.client.error-apart",
      sentence:
        "Unfinished text ends with a line break before an error, since a client may append the error to the text.",
      tier: "should",
      judge: eachTurn(
        ({ updates, reply }) =>
          holds(/(^|\n)$/.test(chatOf(updates)), "a line break", chatOf(updates), reply),
        "Break off",
      ),
      defects: [{ name: "leaves the line open", damage: drop(TO_CLIENT, "agent_message_chunk", '"notice"') }],
    },
    {
      id: "acp.client.quiet-stderr",
      sentence: "Successful turns write nothing to stderr, since a client may show each line as an error.",
      tier: "should",
      judge: ({ launches }) => same("", launches.find(({ party }) => party === "bridge")?.stderr),
      defects: [
        {
          name: "logs its start",
          damage: ({ launches }) => {
            for (const launch of launches) launch.stderr += "Started ZCode.\n";
          },
        },
      ],
    },
    {
      id: "acp.client.list-readable",
      sentence: "The session list has the latest first, and a title for each.",
      tier: "should",
      judge: ifOffered(
        "sessionCapabilities.list",
        eachReply("session/list", ({ result }) => isSortedAndTitled(result?.sessions ?? [])),
      ),
      defects: [
        {
          name: "lists the oldest first",
          damage: edit([TO_CLIENT, '"sessions"'], ({ result }) => result.sessions.reverse()),
        },
        {
          name: "leaves a title out",
          damage: edit([TO_CLIENT, '"sessions"'], ({ result }) => delete result.sessions[0].title),
        },
      ],
    },
  ],
});
