// What a turn's steps lead a client to expect.

import { asToolStep, deltasOf, type FaultStep, type Step } from "../../../../fake-zcode/index.ts";

export type SpeechType = "text" | "reasoning";

/** What the model says in one response. */
interface Passage {
  text: string;
  /** The stream broke. The client may have been shown any prefix of the text. */
  isDiscarded: boolean;
}

/** No scenario waits this long, so only a cancel can end such a turn. */
const ENDLESS_MS = 60_000;
const ENDS_RESPONSE: Step["type"][] = [
  "broken-stream",
  "output-limit",
  "stop-hook",
  "compaction",
  "subagent",
];

export const isFault = (step: Step, ...names: FaultStep["fault"][]): boolean =>
  step.type === "fault" && names.includes(step.fault);

export const isFatal = (step: Step): boolean => step.type === "error" || isFault(step, "crash", "hang");

export const isEndless = (step: Step): boolean => step.type === "delay" && step.ms >= ENDLESS_MS;

/** What the model says in these steps before anything fatal. */
export function passagesOf(steps: Step[], type: SpeechType = "text"): Passage[] {
  const fatal = steps.findIndex(isFatal);
  const passages: Passage[] = [];
  let text = "";
  for (const step of steps.slice(0, fatal < 0 ? undefined : fatal)) {
    if (step.type === type) text += [...deltasOf(step)].join("");
    if (!asToolStep(step) && !ENDS_RESPONSE.includes(step.type)) continue;
    passages.push({ text, isDiscarded: step.type === "broken-stream" });
    text = "";
  }
  return [...passages, { text, isDiscarded: false }];
}

/** The text that ZCode keeps: all but the discarded passages. */
export function spoken(steps: Step[], type: SpeechType = "text"): string {
  return passagesOf(steps, type)
    .map(({ text, isDiscarded }) => (isDiscarded ? "" : text))
    .join("");
}

/** Whether `shown` is the text of the passages. If the turn ended early, a prefix is enough. */
export function isShowing(passages: Passage[], shown: string, isWhole: boolean): boolean {
  const [first, ...rest] = passages;
  if (!first) return shown === "";
  if (!isWhole && first.text.startsWith(shown)) return true;
  for (let length = first.text.length; length >= (first.isDiscarded ? 0 : first.text.length); length--) {
    if (shown.startsWith(first.text.slice(0, length)) && isShowing(rest, shown.slice(length), isWhole))
      return true;
  }
  return false;
}

/** The turns that ZCode starts by itself, some time after these steps. */
export function followUpsOf(steps: Step[]): Step[][] {
  return steps.flatMap((step) => {
    if (step.type === "background") return [step.steps];
    return step.type === "subagent" && step.report ? [step.report] : [];
  });
}
