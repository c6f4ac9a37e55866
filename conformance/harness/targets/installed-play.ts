// Divides a scenario's script for an installed ZCode: what the model serves, what the tap injects, and what is left out.
import {
  deltasOf,
  type Script,
  type ScriptedTurn,
  type Step,
  whyUnservable,
} from "../../../fake-zcode/index.ts";
import { hasBridge } from "../../model/check.ts";
import type { Scenario } from "../scenario.ts";
import { TAP_FAULTS, type TapFault } from "../tap/faults.ts";

export interface InstalledPlay {
  script: Script;
  faults: TapFault[];
  /** The `when` of each turn that is left out. */
  unplayable: string[];
}

/** Longer than any scenario waits. */
const SILENCE: Step = { type: "delay", ms: 600_000 };
/** Ends the delta before a fault, so that ZCode does not join it with the next. */
const PAUSE: Step = { type: "delay", ms: 100 };
/** Makes ZCode send the end of a text, which it holds back until another event. The crash comes before this one. */
const FLUSH: Step = { type: "reasoning", text: "Never shown." };

/** Moves a turn's faults to the tap. The model falls silent at a hang or a crash. */
function withoutFaults({ when = "", steps }: ScriptedTurn): { steps: Step[]; faults: TapFault[] } {
  const faults: TapFault[] = [];
  let after = "";
  const served = steps.flatMap((step) => {
    if (step.type === "text") after = [...deltasOf(step)].at(-1) ?? after;
    if (step.type !== "fault") return step;
    if (step.fault === "hang") return SILENCE;
    const fault = TAP_FAULTS.find((name) => name === step.fault);
    if (!fault) return step;
    faults.push({ fault, when, after, ...("bytes" in step && { bytes: step.bytes }) });
    return fault === "crash" ? [FLUSH, SILENCE] : PAUSE;
  });
  return { steps: served, faults };
}

/** @param pushesEvents The tap finds the place of a fault among pushed events. */
export function installedPlayOf(
  { id, script, playsInPart }: Pick<Scenario, "id" | "script" | "playsInPart">,
  pushesEvents: boolean,
): InstalledPlay {
  const { slowStartMs, ...otherFaults } = script.faults ?? {};
  // An installed ZCode is slow to start by itself.
  const processFaults = Object.keys(otherFaults).length > 0 ? otherFaults : undefined;
  const play: InstalledPlay = {
    script: { ...script, turns: [], faults: processFaults },
    faults: [],
    unplayable: [],
  };
  for (const turn of script.turns) {
    // A direct client's frames pass no tap.
    const { steps, faults } =
      pushesEvents && hasBridge({ id }) ? withoutFaults(turn) : { ...turn, faults: [] };
    if (playsInPart && whyUnservable({ formatVersion: 1, turns: [{ ...turn, steps }] })) {
      play.unplayable.push(turn.when ?? "");
    } else {
      play.script.turns.push({ ...turn, steps });
      play.faults.push(...faults);
    }
  }
  return play;
}
