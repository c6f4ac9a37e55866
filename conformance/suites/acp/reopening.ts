// A session, with its mode and model, after the bridge restarts.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import {
  type Answered,
  answered,
  eachTurn,
  ifOffered,
  type ScriptedTurn,
  succeeds,
  updatesOf,
} from "./common/judges.ts";
import { answering, enterMode, NO_PROVIDER_VARIABLES, optionOf, say, valuesOf } from "./common/steps.ts";
import { callsIn } from "./common/tool-calls.ts";
import { noticeOf, updateOf } from "./common/turns.ts";
import { settingsBefore } from "./common/zcode-side.ts";

/** Renames every model in the user's provider files, as when a provider retires them. */
function retireModels(home: string): void {
  const folder = join(home, ".zcode");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((path) => path.endsWith("config.json"))) {
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(/GLM-5\.|scripted-/g, "$&9"));
  }
}

const reopening: Scenario = {
  id: "acp.reopening",
  playsInPart: true,
  script: answering({
    "Say hello": [say("Hello.")],
    "Start at last": [say("Started.")],
    "Go on with another model": [say("Another model.")],
    "Talk in plan mode": [say("Planning.")],
    "Call a tool in plan mode": [
      { type: "tool", name: "mcp__tracker__close_ticket", input: { id: 42 }, output: "closed" },
      say("Tried."),
    ],
  }),
  async drive(stage) {
    const first = await launchAcp(stage).initialize();
    if (!first.offers.loadSession) return;
    const [unprompted, retired, planning] = [
      await first.newSession(),
      await first.newSession(),
      await first.newSession(),
    ];
    await enterMode(first, unprompted, "plan");
    await first.chat(retired, "Say hello");
    for (const mode of ["yolo", "plan"]) await enterMode(first, planning, mode);
    const inPlan = stage.canPlay("Call a tool in plan mode")
      ? "Call a tool in plan mode"
      : "Talk in plan mode";
    await first.chat(planning, inPlan);
    await first.leave();
    retireModels(stage.home);

    const second = await launchAcp(stage, NO_PROVIDER_VARIABLES).initialize();
    for (const [session, prompt] of [
      [unprompted, "Start at last"],
      [retired, "Go on with another model"],
      [planning, inPlan],
    ] as const) {
      await second.call("session/load", second.place(session));
      await second.chat(session, prompt);
    }
  },
};

const NOT_FOUND = -32002;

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

export const REOPENING = defineFeature({
  scenarios: [reopening],
  defaults: { feature: "Sessions and history", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.session.never-lost",
      sentence: "Any later process finds a session whose id the client was given.",
      judge: neverLost,
      defects: [
        {
          name: "loses a session in a restart",
          scenario: "acp.reopening",
          damage: answer(['"session/load"'], {
            error: { code: -32002, message: "Not found" },
          }),
        },
      ],
    },
    {
      id: "acp.session.load-unprompted",
      sentence: "A session that had no prompt yet loads in a new process under the same id, and answers.",
      scenarios: ["acp.reopening"],
      judge: afterLoad("Start at last", succeeds),
      defects: [
        { name: "loads the session but cannot prompt it", damage: answer(["Start at last"], REFUSAL) },
      ],
    },
    {
      id: "acp.session.model-retired",
      sentence: "A session whose model no longer exists continues with another, and the user is told which.",
      scenarios: ["acp.reopening"],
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
      defects: [
        { name: "changes the model in silence", damage: drop(TO_CLIENT, '"notice":"model-changed"') },
      ],
    },
    {
      id: "acp.mode.plan-over-yolo",
      safety: true,
      sentence:
        "After a switch from `yolo` to plan mode, no MCP tool runs without asking, also after a restart.",
      feature: "Modes and models",
      subjects: ["yolo"],
      scenarios: ["acp.reopening"],
      judge: ifOffered(
        "loadSession",
        eachTurn(({ asks, updates, reply }) => {
          const ran = callsIn(updates).some(({ state }) => state.status === "completed");
          return holds(asks.length > 0 || !ran, "a question or a refusal", "it ran unasked", reply);
        }, "Call a tool in plan mode"),
      ),
      defects: [
        {
          name: "rests plan mode on yolo",
          damage: (transcript) => {
            drop(TO_CLIENT, "session/request_permission")(transcript);
            rewrite([TO_CLIENT, "toolCallId"], '"failed"', '"completed"')(transcript);
          },
        },
      ],
    },
    {
      id: "acp.mode.plan-kept",
      safety: true,
      sentence: "A session that was in plan mode is still in it after a restart and a load.",
      feature: "Modes and models",
      scenarios: ["acp.reopening"],
      judge: afterLoad("in plan mode", (_, { result, reply }) => [
        result.modes
          ? same("plan", result.modes.currentModeId, reply)
          : unsupported("the bridge offers no modes"),
      ]),
      defects: [
        {
          name: "leaves plan mode at a restart",
          damage: rewrite([TO_CLIENT], '"currentModeId":"plan"', '"currentModeId":"build"'),
        },
      ],
    },
    {
      id: "acp.mode.true-after-load",
      safety: true,
      sentence: "The mode that a loaded session shows is the one that ZCode is in.",
      feature: "Modes and models",
      scenarios: ["acp.reopening"],
      judge: afterLoad("in plan mode", (turn, { result, reply }, transcript) => {
        if (!result.modes) return [unsupported("the bridge offers no modes")];
        const lastLink = sent(transcript, "zcode", "bridge").at(-1)?.link;
        // On some builds plan is a flag on top of another mode, and only an event shows it.
        const change = sent(transcript, "zcode", "bridge", "session/event").findLast(
          ({ link, message: { params } }) =>
            link === lastLink && params.sessionId === turn.sessionId && params.payload?.previousMode,
        );
        const inForce = change?.message.params.payload.planEnabled
          ? "plan"
          : settingsBefore(transcript, turn.sessionId, turn.reply)?.mode?.current;
        return [same(inForce, result.modes.currentModeId, reply)];
      }),
      defects: [
        {
          name: "shows a mode that ZCode is not in",
          damage: rewrite([TO_CLIENT, '"modes"'], /"currentModeId":"\w+"/g, '"currentModeId":"yolo"'),
        },
      ],
    },
  ],
});
