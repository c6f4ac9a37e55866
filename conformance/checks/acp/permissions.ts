import type { Step } from "../../../fake-zcode/script/script.ts";
import { fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Exchange, exchanges } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { CHOICE } from "../../scenarios/acp/asking.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { answered, checksOf, eachTurn, type Judge, spec } from "./parts.ts";
import { callsIn } from "./tool-calls.ts";
import { readTurns, updateOf } from "./turns.ts";
import { zcodeCalls } from "./zcode-side.ts";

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
  return eachTurn(({ asks, request, reply, updates }, { files }) => {
    if (asks.length !== 1) return fail("one permission request", `${asks.length}`, reply ?? request);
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

export const PERMISSIONS = checksOf(
  "Permissions and questions",
  `${spec("tool-calls")}#requesting-permission`,
  [
    {
      id: "permission.explicit-allow",
      sentence: "ZCode is told to go ahead only after the user has chosen an allow option for that call.",
      judge: needsGrant,
    },
    {
      id: "permission.announced",
      sentence: "A tool call is announced before the user is asked about it, and is asked about once.",
      judge: (transcript) => {
        const known = zcodeCalls(transcript);
        return readTurns(transcript).turns.flatMap(({ asks }) =>
          asks.flatMap(({ request }) => {
            const id = request.message.params.toolCall?.toolCallId;
            // One call may put several questions.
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
    },
    {
      id: "permission.pending",
      sentence: "A call is not shown as running while the user has yet to allow it.",
      judge: staysPending,
    },
    {
      id: "permission.by-default",
      sentence: "In a new session, a write needs the user's permission.",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: eachTurn(({ asks, reply }) => same(1, asks.length, reply), "Write in the default mode"),
    },
    {
      id: "permission.allow",
      sentence: "ZCode's request reaches the user, and the allowed tool runs.",
      scenarios: ["acp.permissions"],
      judge: decides("allowed", true),
    },
    {
      id: "permission.reject",
      sentence: "A rejected tool does not run, and is shown as failed.",
      scenarios: ["acp.permissions"],
      judge: decides("rejected", false),
    },
    {
      id: "permission.unknown-option",
      sentence: "An answer that names no offered option is a refusal.",
      scenarios: ["acp.permissions"],
      judge: decides("garbled", false),
    },
    {
      id: "permission.cancelled",
      sentence: "A request that ZCode repeats opens one dialog, and a cancel declines it.",
      scenarios: ["acp.permissions"],
      judge: decides("cancelled", false),
    },
    {
      id: "question.as-permission",
      sentence: "A client without elicitation gets the model's question as a permission request.",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.permissions"],
      judge: relays("question", CLIENT_ASKED),
    },
    {
      id: "question.as-elicitation",
      sentence: "A client with elicitation gets it as a form.",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: relays("question", "elicitation/create"),
    },
    {
      id: "plan-approval.as-permission",
      sentence:
        "A plan is put to the user as a permission request, and approved in the one form that ZCode takes.",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.permissions"],
      judge: relays("plan", CLIENT_ASKED),
    },
    {
      id: "plan-approval.as-elicitation",
      sentence: "A client with elicitation approves a plan in a form.",
      source: BRIDGE_CONTRACT,
      scenarios: ["acp.settings"],
      judge: relays("plan", "elicitation/create"),
    },
  ],
);
