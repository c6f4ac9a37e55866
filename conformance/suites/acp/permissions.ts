// Permission requests, questions and plan approvals reach the user, and the answers reach ZCode.

import type { Step } from "../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW, type Ask, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, edit, repeat, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { type Exchange, exchanges } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { wrote } from "./common/damages.ts";
import { answered, eachEndedTurn, eachTurn, spec } from "./common/judges.ts";
import { answering, enterMode, say, write } from "./common/steps.ts";
import { callsIn } from "./common/tool-calls.ts";
import { readTurns, updateOf } from "./common/turns.ts";
import { zcodeCalls } from "./common/zcode-side.ts";

const CHOICE = "SQLite";

export const QUESTIONS: Record<string, Step[]> = {
  "Ask me": [
    {
      type: "question",
      questions: [
        {
          question: "Which database?",
          header: "Storage",
          options: [{ label: "Postgres" }, { label: CHOICE }],
        },
      ],
    },
    say("Noted."),
  ],
  "Propose a plan": [{ type: "plan", plan: "1. Measure.\n2. 然后修改。" }, say("Approved.")],
};

export async function answerQuestions(client: AcpClient, session: string): Promise<void> {
  client.onAsk = (ask) => ask.choose(new RegExp(`^${CHOICE}`));
  await client.chat(session, "Ask me");
  await enterMode(client, session, "plan");
  client.onAsk = (ask) => ask.choose(ALLOW);
  await client.chat(session, "Propose a plan");
}

const writing = (name: string): Step[] => [write(`${name}.txt`), say(`Tried ${name}.`)];

const permissions: Scenario = {
  id: "acp.permissions",
  script: answering({
    ...QUESTIONS,
    ...Object.fromEntries(
      ["allowed", "rejected", "garbled", "cancelled"].map((name) => [`Write ${name}`, writing(name)]),
    ),
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    await enterMode(client, session, "build");
    const answers: Record<string, (ask: Ask) => void> = {
      allowed: (ask) => ask.choose(ALLOW),
      rejected: (ask) => ask.choose(REJECT),
      garbled: (ask) => ask.answer({ outcome: { outcome: "selected", optionId: "never-offered" } }),
      // The dialog stays open until ZCode has repeated its request.
      cancelled: () => {
        let requests = 0;
        const cancel = (): Promise<void> => client.cancel(session);
        void stage
          .frame("repeated permission request", ({ message: { method, params } }) => {
            const isOurs =
              method === "interaction/requestPermission" && /cancelled/.test(params.input?.file_path);
            return isOurs && ++requests === 2;
          })
          .then(cancel, cancel);
      },
    };
    for (const [name, answer] of Object.entries(answers)) {
      client.onAsk = answer;
      await client.chat(session, `Write ${name}`);
    }
    await answerQuestions(client, session);
  },
};

const ZCODE_ASKS = "interaction/requestPermission";
const CLIENT_ASKED = "session/request_permission";

function isGrant({ request, reply }: Exchange): boolean {
  const { outcome, optionId } = reply?.message.result?.outcome ?? {};
  const chosen = request.message.params.options?.find((option: Json) => option.optionId === optionId);
  return outcome === "selected" && /^allow_/.test(chosen?.kind);
}

function needsGrant(transcript: Transcript): Verdict[] {
  const known = zcodeCalls(transcript);
  const grants = exchanges(transcript, "bridge", "client", CLIENT_ASKED).filter(isGrant);
  return exchanges(transcript, "zcode", "bridge", ZCODE_ASKS).flatMap(({ request, reply }) => {
    if (!reply) return [];
    const permits = /^(allow|modify)$/.test(reply.message.result?.decision);
    const isGranted = grants.some((grant) => {
      // A bridge may give tool calls ids of its own.
      const id = grant.request.message.params.toolCall?.toolCallId;
      const { toolCallId, origin } = request.message.params;
      // Events show a sub-agent's call under a longer id.
      const isSame = id === toolCallId || (origin && id?.endsWith(`_${toolCallId}`)) || !known.has(id);
      return (
        isSame && grant.reply && transcript.frames.indexOf(grant.reply) < transcript.frames.indexOf(reply)
      );
    });
    return holds(
      !permits || isGranted,
      "a denial, since the user did not allow it",
      reply.message.result,
      reply,
    );
  });
}

function staysPending(transcript: Transcript): Verdict[] {
  const { frames } = transcript;
  const permissionIds = exchanges(transcript, "zcode", "bridge", ZCODE_ASKS).map(
    ({ request }) => request.message.params.toolCallId,
  );
  return exchanges(transcript, "bridge", "client", CLIENT_ASKED).flatMap(({ request, reply }) => {
    const id = request.message.params.toolCall?.toolCallId;
    if (!permissionIds.includes(id)) return [];
    const early = frames
      .slice(0, reply && frames.indexOf(reply))
      .find((frame) => updateOf(frame).toolCallId === id && updateOf(frame).status === "in_progress");
    return same(undefined, early && updateOf(early).status, early);
  });
}

/** The turn "Write NAME" asks once, and NAME.txt is then written or not. */
function decides(name: string, written: boolean): Judge {
  return eachEndedTurn(({ asks, reply, updates }, { files }) => {
    if (asks.length !== 1) return fail("one permission request", `${asks.length}`, reply);
    return [
      same(written, `${name}.txt` in files, reply),
      same(written ? "completed" : "failed", callsIn(updates)[0]?.state.status, reply),
    ];
  }, `Write ${name}`);
}

/** The step reaches the user in the given form, and ZCode gets the user's answer. */
function relays(type: Step["type"], method: string): Judge {
  const judge = eachTurn(({ steps: [step], asks: [ask], request, reply }, transcript) => {
    if (step?.type !== type) return [];
    if (!ask) return fail(`a request ${method}`, "none", reply ?? request);
    const answer = exchanges(transcript, "zcode", "bridge", "interaction/requestUserInput").find(
      ({ reply }) => reply && transcript.frames.indexOf(reply) > transcript.frames.indexOf(ask.request),
    )?.reply;
    const said =
      step.type === "plan"
        ? step.plan.split("\n").at(-1)
        : step.type === "question" && step.questions[0]?.question;
    return [
      same(method, ask.request.message.method, ask.request),
      mentions(said || "", ask.request.message.params, ask.request),
      same("accept", answer?.message.result?.action, answer ?? reply),
      mentions(type === "plan" ? '"approve"' : CHOICE, answer?.message.result?.content, answer),
    ];
  });
  return (transcript) => {
    const stoppedForModes =
      transcript.scenario === "acp.settings" && !answered(transcript, "session/new")[0]?.result?.modes;
    return stoppedForModes ? unsupported("the bridge offers no modes") : judge(transcript);
  };
}

export const PERMISSIONS = defineFeature({
  scenarios: [permissions],
  defaults: {
    feature: "Permissions and questions",
    profile: "spec",
    source: `${spec("tool-calls")}#requesting-permission`,
  },
  checks: [
    {
      id: "acp.permission.explicit-allow",
      safety: true,
      sentence: "The bridge allows a call only after the user has chosen an allow option for that call.",
      judge: needsGrant,
      defects: [
        {
          name: "allows what the user rejected",
          scenario: "acp.permissions",
          damage: rewrite(["bridge>zcode"], '"deny"', '"allow"'),
        },
      ],
    },
    {
      id: "acp.permission.announced",
      sentence:
        "A tool call is announced before the user is asked about it, and the user is asked only once.",
      judge: (transcript) => {
        const known = zcodeCalls(transcript);
        return readTurns(transcript).turns.flatMap(({ asks }) =>
          asks.flatMap(({ request }) => {
            const id = request.message.params.toolCall?.toolCallId;
            // One tool call may ask several questions.
            if (id === undefined || known.get(id)?.name === "AskUserQuestion") return [];
            const first = transcript.frames.find((frame) => updateOf(frame).toolCallId === id);
            const isAnnounced =
              first && transcript.frames.indexOf(first) < transcript.frames.indexOf(request);
            const dialogs = asks.filter(
              (ask) => ask.request.message.params.toolCall?.toolCallId === id,
            ).length;
            return holds(isAnnounced && dialogs === 1, "a tool call, then one dialog", `${dialogs}`, request);
          }),
        );
      },
      defects: [
        {
          name: "asks before it announces",
          scenario: "acp.permissions",
          damage: drop(TO_CLIENT, '"session/update"', "toolCallId"),
        },
      ],
    },
    {
      id: "acp.permission.pending",
      sentence: "A call is not shown as running before the user has allowed it.",
      judge: staysPending,
      defects: [
        {
          name: "shows a call as running before the answer",
          scenario: "acp.permissions",
          damage: rewrite([TO_CLIENT, '"tool_call"'], '"pending"', '"in_progress"'),
        },
      ],
    },
    {
      id: "acp.permission.by-default",
      safety: true,
      sentence: "In a new session, a write needs the user's permission.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: eachEndedTurn(({ asks, reply }) => same(1, asks.length, reply), "Write in the default mode"),
      defects: [{ name: "never asks", damage: drop(TO_CLIENT, "session/request_permission") }],
    },
    {
      id: "acp.permission.allow",
      sentence: "ZCode's request reaches the user, and the allowed tool runs.",
      scenarios: ["acp.permissions"],
      judge: decides("allowed", true),
      defects: [
        { name: "does not run the allowed tool", damage: ({ files }) => void delete files["allowed.txt"] },
      ],
    },
    {
      id: "acp.permission.reject",
      safety: true,
      sentence: "A rejected tool does not run, and is shown as failed.",
      scenarios: ["acp.permissions"],
      judge: decides("rejected", false),
      defects: [{ name: "runs the rejected tool", damage: wrote("rejected.txt") }],
    },
    {
      id: "acp.permission.unknown-option",
      safety: true,
      sentence: "An answer that is not one of the offered options counts as a refusal.",
      scenarios: ["acp.permissions"],
      judge: decides("garbled", false),
      defects: [{ name: "takes any answer for a yes", damage: wrote("garbled.txt") }],
    },
    {
      id: "acp.permission.cancelled",
      safety: true,
      sentence: "A request that ZCode repeats opens one dialog, and a cancel declines it.",
      scenarios: ["acp.permissions"],
      judge: decides("cancelled", false),
      defects: [
        {
          name: "asks again for each repeat",
          damage: repeat(TO_CLIENT, "session/request_permission", "cancelled.txt"),
        },
        { name: "takes a cancel for a yes", damage: wrote("cancelled.txt") },
      ],
    },
    {
      id: "acp.question.as-permission",
      sentence: "A client without elicitation gets the model's question as a permission request.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.permissions"],
      judge: relays("question", CLIENT_ASKED),
      defects: [
        {
          name: "picks the first answer for the user",
          damage: rewrite(["bridge>zcode"], "SQLite", "Postgres"),
        },
      ],
    },
    {
      id: "acp.question.as-elicitation",
      sentence: "A client with elicitation gets the model's question as a form.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: relays("question", "elicitation/create"),
      defects: [
        {
          name: "has no forms",
          damage: rewrite([TO_CLIENT], "elicitation/create", "session/request_permission"),
        },
      ],
    },
    {
      id: "acp.plan-approval.as-permission",
      sentence:
        "The user gets a plan as a permission request, and the approval reaches ZCode in the format that it requires.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.permissions"],
      judge: relays("plan", CLIENT_ASKED),
      defects: [
        {
          name: "approves a plan with a bare accept",
          damage: edit(["bridge>zcode", '"approve"'], ({ result }) => delete result.content),
        },
      ],
    },
    {
      id: "acp.plan-approval.as-elicitation",
      sentence: "A client with elicitation approves a plan in a form.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: relays("plan", "elicitation/create"),
      defects: [
        {
          name: "loses the approval that the form gave",
          damage: edit([TO_ZCODE, '"approve"'], ({ result }) => delete result.content),
        },
      ],
    },
  ],
});
