import { holds, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Transcript } from "../../model/transcript.ts";
import { optionOf, valuesOf } from "../../scenarios/acp/sessions.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  type Answered,
  answered,
  checksOf,
  eachTurn,
  ifOffered,
  type Judge,
  type ScriptedTurn,
  succeeds,
  updatesOf,
} from "./parts.ts";
import { callsIn } from "./tool-calls.ts";
import { noticeOf, updateOf } from "./turns.ts";
import { settingsBefore } from "./zcode-side.ts";

const NOT_FOUND = -32002;
const scenarios = ["acp.reopening"];

function neverLost(transcript: Transcript): Verdict[] {
  const issued = new Set<string>();
  return answered(transcript).flatMap(({ request, params, result, error, reply }) => {
    const { method } = request.message;
    if (result && (method === "session/new" || method === "session/fork")) issued.add(result.sessionId);
    if (method === "session/delete") issued.delete(params.sessionId);
    if ((method !== "session/load" && method !== "session/resume") || !issued.has(params.sessionId))
      return [];
    return holds(error?.code !== NOT_FOUND, "the session", error, reply);
  });
}

/** Judges the turn of this prompt that follows its session's load, which must have succeeded. */
function afterLoad(
  prompt: string,
  judge: (turn: ScriptedTurn, load: Answered, transcript: Transcript) => Verdict[],
): Judge {
  return ifOffered(
    "loadSession",
    eachTurn((turn, transcript) => {
      const load = answered(transcript, "session/load").find(
        ({ params, request }) => params.sessionId === turn.sessionId && request.link === turn.request.link,
      );
      if (!load) return [];
      return load.error ? same("a loaded session", load.error, load.reply) : judge(turn, load, transcript);
    }, prompt),
  );
}

export const REOPENING = [
  ...checksOf("Sessions and history", BRIDGE_CONTRACT, [
    {
      id: "session.never-lost",
      sentence: "A session whose id the client was given is found again, in any later process.",
      judge: neverLost,
    },
    {
      id: "session.load-unprompted",
      sentence: "A session that had no prompt yet loads in a new process under the same id, and answers.",
      scenarios,
      judge: afterLoad("Start at last", succeeds),
    },
    {
      id: "session.model-retired",
      sentence: "A session whose model no longer exists goes on with another, and the user is told which.",
      scenarios,
      judge: afterLoad("Go on with another model", (turn, { result, reply }, transcript) => {
        const inForce = settingsBefore(transcript, turn.sessionId, turn.reply)?.model?.current?.modelId;
        const updates = updatesOf(transcript, turn.sessionId);
        const options = [result, ...updates.map(updateOf)].findLast(
          (each) => each.configOptions,
        )?.configOptions;
        const picker = optionOf(options, "model");
        const told = JSON.stringify(updates.filter(noticeOf).map(updateOf));
        return [
          ...succeeds(turn),
          holds(told.includes(inForce), `a notice that names ${inForce}`, told, reply),
          holds(
            !picker ||
              (picker.currentValue.includes(inForce) && valuesOf(picker).includes(picker.currentValue)),
            `${inForce} in the picker`,
            picker,
            reply,
          ),
        ];
      }),
    },
  ]),
  ...checksOf("Modes and models", BRIDGE_CONTRACT, [
    {
      id: "mode.plan-over-yolo",
      sentence: "Plan mode entered from `yolo` runs no MCP tool unasked, before a restart or after.",
      scenarios,
      judge: ifOffered(
        "loadSession",
        eachTurn(({ asks, updates, reply }) => {
          const ran = callsIn(updates).some(({ state }) => state.status === "completed");
          return holds(asks.length > 0 || !ran, "a question or a refusal", "it ran unasked", reply);
        }, "Call a tool in plan mode"),
      ),
    },
    {
      id: "mode.plan-kept",
      sentence: "A session that was in plan mode is still in it after a restart and a load.",
      scenarios,
      judge: afterLoad("Call a tool in plan mode", (_, { result, reply }) => [
        result.modes
          ? same("plan", result.modes.currentModeId, reply)
          : unsupported("the bridge offers no modes"),
      ]),
    },
    {
      id: "mode.true-after-load",
      sentence: "The mode that a loaded session shows is the one that ZCode is in.",
      scenarios,
      judge: afterLoad("Call a tool in plan mode", (turn, { result, reply }, transcript) => {
        if (!result.modes) return [unsupported("the bridge offers no modes")];
        const lastLink = sent(transcript, "zcode", "bridge").at(-1)?.link;
        // Where plan is a flag over another mode, only an event shows it.
        const change = sent(transcript, "zcode", "bridge", "session/event").findLast(
          ({ link, message: { params } }) =>
            link === lastLink && params.sessionId === turn.sessionId && params.payload?.previousMode,
        );
        const inForce = change?.message.params.payload.planEnabled
          ? "plan"
          : settingsBefore(transcript, turn.sessionId, turn.reply)?.mode?.current;
        return [same(inForce, result.modes.currentModeId, reply)];
      }),
    },
  ]),
];
