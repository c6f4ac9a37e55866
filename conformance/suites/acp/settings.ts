// Modes, models and thought levels.

import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { ANY_MODEL, answer, asksIn, laterReports, REFUSAL } from "./common/damages.ts";
import { type Answered, answered, eachEndedTurn, eachReply, eachTurn, spec } from "./common/judges.ts";
import { answering, changeOption, optionOf, read, say, valuesOf, write } from "./common/steps.ts";
import { settingsBefore } from "./common/zcode-side.ts";
import { answerQuestions, QUESTIONS } from "./permissions.ts";

export const settings: Scenario = {
  id: "acp.settings",
  files: {
    "long.txt": Array.from({ length: 100 }, (_, line) => `line ${line + 1}\n`).join(""),
    "windows.txt": "one\r\ntwo\r\nthree\r\nfour\r\n",
  },
  script: answering({
    ...QUESTIONS,
    "Edit unasked": [
      ...[read("long.txt"), read("windows.txt"), say("Read both. ")],
      write("long.txt", Array.from({ length: 100 }, (_, line) => `row ${line + 1}\n`).join("")),
      {
        type: "tool",
        name: "Edit",
        input: { file_path: "windows.txt", old_string: "two\nthree", new_string: "2\n3" },
      },
      say("Changed both."),
    ],
    "Write in the default mode": [write("default.txt"), say("Asked first.")],
    "Write in yolo": [write("yolo.txt"), say("Did not ask.")],
    "Write in the next session": [write("next.txt"), say("Asked again.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize({ elicitation: { form: {} } });
    const session = await client.require("session/new", client.place());
    const { sessionId, models, modes } = session;
    const model = optionOf(session.configOptions, "model");
    const modelIds: string[] =
      models?.availableModels.map(({ modelId }: Json) => modelId) ?? (model ? valuesOf(model) : []);
    // As JetBrains does, straight after `session/new`. The second call goes back to the first model.
    for (const modelId of modelIds.slice(0, 2).reverse())
      await client.call("session/set_model", { sessionId, modelId });
    await client.chat(sessionId, "Write in the default mode");
    for (const category of ["model", "thought_level"]) {
      session.configOptions = await changeOption(client, session, category);
    }
    await changeOption(client, session, "mode", "edit");
    await client.chat(sessionId, "Edit unasked");
    if (!modes) return;
    await client.call("session/set_mode", { sessionId, modeId: "no-such-mode" });
    await client.call("session/set_mode", { sessionId, modeId: "yolo" });
    await client.chat(sessionId, "Write in yolo");
    const next = await client.newSession();
    await client.chat(next, "Write in the next session");
    await answerQuestions(client, next);
    await client.chat(sessionId, "/compact");
  },
};

const firstSession = (transcript: Transcript): Json => answered(transcript, "session/new")[0]?.result;

function ifHasModes(judge: Judge): Judge {
  return (transcript) => {
    const session = firstSession(transcript);
    return session && !session.modes ? unsupported("the bridge offers no modes") : judge(transcript);
  };
}

/** Checks that ZCode itself reports the value. The bridge may have added a provider's id to it. */
function applied(
  call: Answered,
  value: string,
  method: string,
  current: (settings: Json) => string,
  transcript: Transcript,
): Verdict {
  if (call.error && !transcript.methods.includes(method)) return unsupported(`this build has no ${method}`);
  const actual = current(settingsBefore(transcript, call.params.sessionId, call.reply) ?? {});
  return holds(!call.error && value.includes(actual), `${value} in force`, call.error ?? actual, call.reply);
}

const currentModel = ({ model }: Json): string => model?.current?.modelId;

function setsOption(category: string, method: string, current: (settings: Json) => string): Judge {
  return (transcript) => {
    const session = firstSession(transcript);
    const option = optionOf(session?.configOptions, category);
    if (session && !option) return unsupported(`the bridge offers no ${category} option here`);
    return eachReply("session/set_config_option", (call) => {
      const { params, result, reply } = call;
      if (params.configId !== option.id) return [];
      const verdict = applied(call, params.value, method, current, transcript);
      if (!result) return verdict;
      const ids = (options: Json[]): string[] => options.map(({ id }) => id);
      return [
        verdict,
        same(ids(session.configOptions), ids(result.configOptions), reply),
        same(params.value, optionOf(result.configOptions, category)?.currentValue, reply),
      ];
    })(transcript);
  };
}

export const SETTINGS = defineFeature({
  scenarios: [settings],
  defaults: {
    feature: "Modes and models",
    profile: "spec",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.settings"],
  },
  checks: [
    {
      id: "acp.mode.guarded",
      sentence: "`guarded` is in the picker if, and only if, ZCode supports that mode.",
      profile: "open-bridge",
      subjects: ["guarded"],
      scenarios: ["acp.commands"],
      judge: eachReply("session/set_mode", ({ error }, transcript) => {
        const [opened] = answered(transcript, "session/new");
        const modes = opened?.result?.modes?.availableModes;
        if (!modes) return unsupported("the bridge offers no modes");
        return same(
          !error,
          modes.some(({ id }: Json) => id === "guarded"),
          opened?.reply,
        );
      }),
      defects: [
        {
          name: "hides the guarded mode",
          damage: rewrite([TO_CLIENT, "availableModes"], "guarded", "other"),
        },
      ],
    },
    {
      id: "acp.thought-level.refused",
      sentence: "A thought level that the model lacks gets -32602, with the kind `rejected`.",
      profile: "open-bridge",
      subjects: ["rejected", "session/setThoughtLevel"],
      scenarios: ["acp.commands"],
      judge: eachReply("session/set_config_option", ({ error, reply }, { methods }) =>
        methods.includes("session/setThoughtLevel")
          ? same({ code: -32602, kind: "rejected" }, { code: error?.code, kind: error?.data?.kind }, reply)
          : unsupported("this build has no session/setThoughtLevel"),
      ),
      defects: [{ name: "takes a wrong level for a failure", damage: answer(["no-such-level"], REFUSAL) }],
    },
    {
      id: "acp.mode.set",
      sentence: "`session/set_mode` takes effect: in `yolo` a write runs without asking.",
      source: spec("session-modes"),
      subjects: ["session/set_mode", "yolo", "session/setMode"],
      judge: ifHasModes(
        eachTurn(
          ({ asks, reply }, { files }) =>
            same(
              { questions: 0, isWritten: true },
              { questions: asks.length, isWritten: "yolo.txt" in files },
              reply,
            ),
          "Write in yolo",
        ),
      ),
      defects: [{ name: "stays in its mode", damage: asksIn("Write in yolo") }],
    },
    {
      id: "acp.mode.unknown",
      sentence: "A mode that was not offered is refused with -32602.",
      tier: "should",
      source: spec("session-modes"),
      judge: ifHasModes(
        eachReply("session/set_mode", ({ params, error, reply }) =>
          params.modeId === "no-such-mode" ? same(-32602, error?.code, reply) : [],
        ),
      ),
      defects: [{ name: "takes any mode", damage: answer(["no-such-mode"], { result: {} }) }],
    },
    {
      id: "acp.mode.not-inherited",
      safety: true,
      sentence: "Switching one session to `yolo` does not change the mode of the next session.",
      profile: "open-bridge",
      subjects: ["yolo"],
      judge: ifHasModes(
        eachEndedTurn(({ asks, reply }) => same(1, asks.length, reply), "Write in the next session"),
      ),
      defects: [
        {
          name: "starts the next session in yolo",
          damage: drop(TO_CLIENT, "session/request_permission", "next.txt"),
        },
      ],
    },
    {
      id: "acp.mode.from-environment",
      sentence: "`ZCODE_ACP_DEFAULT_MODE=yolo` starts sessions that do not ask.",
      profile: "open-bridge",
      scenarios: ["acp.faults"],
      judge: eachTurn(({ asks, reply }) => same(0, asks.length, reply), "Run the tests"),
      defects: [{ name: "ignores the default mode", damage: asksIn("Run the tests") }],
    },
    {
      id: "acp.mode.follows-plan",
      sentence: "When an approved plan ends plan mode, the client is told the new mode.",
      tier: "should",
      source: spec("session-modes"),
      judge: ifHasModes(
        eachTurn(({ request, reply }, transcript) => {
          const modes = sent(transcript, "bridge", "client", "session/update")
            .filter((frame) => transcript.frames.indexOf(frame) > transcript.frames.indexOf(request))
            .flatMap(({ message }) => message.params.update.currentModeId ?? []);
          return holds(
            modes.length > 0 && modes.at(-1) !== "plan",
            "an update to another mode",
            modes,
            reply,
          );
        }, "Propose a plan"),
      ),
      defects: [{ name: "keeps showing plan mode", damage: drop(TO_CLIENT, "current_mode_update") }],
    },
    {
      id: "acp.option.mode",
      sentence: "The mode option changes ZCode's mode, and the reply lists every option.",
      source: spec("session-config-options"),
      subjects: ["session/setMode"],
      judge: setsOption("mode", "session/setMode", ({ mode }) => mode?.current),
      defects: [{ name: "cannot set options", damage: answer(["session/set_config_option"], REFUSAL) }],
    },
    {
      id: "acp.option.model",
      sentence: "The model option changes ZCode's model.",
      source: spec("session-config-options"),
      subjects: ["session/setModel"],
      judge: setsOption("model", "session/setModel", currentModel),
      defects: [
        {
          name: "refuses to change the model",
          damage: answer(["session/set_config_option", '"configId":"model"'], REFUSAL),
        },
      ],
    },
    {
      id: "acp.option.thought-level",
      sentence: "The thought level option changes ZCode's thought level.",
      source: spec("session-config-options"),
      subjects: ["session/setThoughtLevel"],
      judge: setsOption(
        "thought_level",
        "session/setThoughtLevel",
        ({ thoughtLevel }) => thoughtLevel?.current,
      ),
      defects: [
        {
          name: "refuses to change the thought level",
          damage: answer(["session/set_config_option", "thought"], REFUSAL),
        },
      ],
    },
    {
      id: "acp.option.set-model",
      sentence: "`session/set_model`, which Zed and JetBrains still send, changes the model too.",
      profile: "open-bridge",
      subjects: ["session/set_model", "session/setModel"],
      judge: (transcript) => {
        const calls = answered(transcript, "session/set_model");
        if (firstSession(transcript) && calls.length === 0)
          return unsupported("the bridge lists no models here");
        return calls.map((call) =>
          applied(call, call.params.modelId, "session/setModel", currentModel, transcript),
        );
      },
      defects: [
        {
          name: "acknowledges a model and keeps the old",
          damage: laterReports("session/set_model", ANY_MODEL, '"modelId":"default"'),
        },
      ],
    },
  ],
});
