import { holds, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { optionOf } from "../../scenarios/acp/sessions.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { type Answered, answered, checksOf, eachReply, eachTurn, type Judge, spec } from "./parts.ts";
import { settingsBefore } from "./zcode-side.ts";

const scenarios = ["acp.settings"];
const firstSession = (transcript: Transcript): Json => answered(transcript, "session/new")[0]?.result;

function ifHasModes(judge: Judge): Judge {
  return (transcript) => {
    const session = firstSession(transcript);
    return session && !session.modes ? unsupported("the bridge offers no modes") : judge(transcript);
  };
}

/** ZCode's own report shows the value, which the bridge may have qualified with a provider's id. */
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

export const SETTINGS = checksOf("Modes and models", spec("session-config-options"), [
  {
    id: "mode.set",
    sentence: "`session/set_mode` takes effect: in `yolo` a write runs unasked.",
    source: spec("session-modes"),
    scenarios,
    judge: ifHasModes(
      eachTurn(
        ({ asks, reply }, { files }) => same([0, true], [asks.length, "yolo.txt" in files], reply),
        "Write in yolo",
      ),
    ),
  },
  {
    id: "mode.unknown",
    tier: "should",
    sentence: "A mode that was not offered is refused with -32602.",
    source: spec("session-modes"),
    scenarios,
    judge: ifHasModes(
      eachReply("session/set_mode", ({ params, error, reply }) =>
        params.modeId === "no-such-mode" ? same(-32602, error?.code, reply) : [],
      ),
    ),
  },
  {
    id: "mode.not-inherited",
    sentence: "One session's switch to `yolo` does not carry into the next.",
    source: BRIDGE_CONTRACT,
    scenarios,
    judge: ifHasModes(
      eachTurn(({ asks, reply }) => same(1, asks.length, reply), "Write in the next session"),
    ),
  },
  {
    id: "mode.from-environment",
    sentence: "`ZCODE_ACP_DEFAULT_MODE=yolo` starts sessions that do not ask.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.faults"],
    judge: eachTurn(({ asks, reply }) => same(0, asks.length, reply), "Run the tests"),
  },
  {
    id: "mode.follows-plan",
    tier: "should",
    sentence: "When an approved plan ends plan mode, the client is told the new mode.",
    source: spec("session-modes"),
    scenarios,
    judge: ifHasModes(
      eachTurn(({ request, reply }, transcript) => {
        const modes = sent(transcript, "bridge", "client", "session/update")
          .filter((frame) => transcript.frames.indexOf(frame) > transcript.frames.indexOf(request))
          .flatMap(({ message }) => message.params.update.currentModeId ?? []);
        return holds(modes.length > 0 && modes.at(-1) !== "plan", "an update to another mode", modes, reply);
      }, "Propose a plan"),
    ),
  },
  {
    id: "option.mode",
    sentence: "The mode option changes ZCode's mode, and the reply lists every option.",
    scenarios,
    judge: setsOption("mode", "session/setMode", ({ mode }) => mode?.current),
  },
  {
    id: "option.model",
    sentence: "The model option changes ZCode's model.",
    scenarios,
    judge: setsOption("model", "session/setModel", currentModel),
  },
  {
    id: "option.thought-level",
    sentence: "The thought level option changes ZCode's thought level.",
    scenarios,
    judge: setsOption(
      "thought_level",
      "session/setThoughtLevel",
      ({ thoughtLevel }) => thoughtLevel?.current,
    ),
  },
  {
    id: "option.set-model",
    sentence: "`session/set_model`, which Zed and JetBrains still send, changes the model too.",
    source: BRIDGE_CONTRACT,
    scenarios,
    judge: (transcript) => {
      const calls = answered(transcript, "session/set_model");
      if (firstSession(transcript) && calls.length === 0)
        return unsupported("the bridge lists no models here");
      return calls.map((call) =>
        applied(call, call.params.modelId, "session/setModel", currentModel, transcript),
      );
    },
  },
]);
