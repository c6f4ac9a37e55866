// Every review has a label such as "[quota]" as its focus, which selects its turns in the script.

import type { ProviderErrorStep, ScriptedTurn, Step } from "../../../../fake-zcode/index.ts";
import { PLANTED_KEY } from "../../../harness/targets/fake.ts";

export const endless = (when: string): ScriptedTurn[] => attempts(when, [say("Looking."), ENDLESS]);

function refusal(
  status: number,
  code: string,
  message: string,
  retryAfterSeconds?: number,
): ProviderErrorStep {
  return { type: "error", status, code, message, retryAfterSeconds };
}

/** Most of Z.AI's refusals share status 429, and only the code says whether a retry can help. */
export const REFUSALS = {
  rate: refusal(429, "1302", "请求过于频繁"),
  overload: refusal(429, "1305", "The service is busy", 1),
  quota: refusal(429, "1308", "Usage limit reached for 5 hour"),
  balance: refusal(429, "1113", "No resource package is left"),
  key: refusal(401, "1000", `Authentication failed for key ${PLANTED_KEY}`),
};

/** Longer than any wait of the harness, so only a cancel ends such a review. */
export const ENDLESS: Step = { type: "delay", ms: 600_000 };

export function say(...text: string[]): Step {
  return { type: "text", text };
}

export function read(file: string): Step {
  return { type: "tool", name: "Read", input: { file_path: file } };
}

export function write(file: string, content = `${file}\n`): Step {
  return { type: "tool", name: "Write", input: { file_path: file, content } };
}

/** ZCode edits only a file that the model has read. */
export function edit(file: string, from: string, to: string): Step[] {
  return [
    read(file),
    { type: "tool", name: "Edit", input: { file_path: file, old_string: from, new_string: to } },
  ];
}

export function command(text: string): Step {
  return { type: "tool", name: "Bash", input: { command: text } };
}

/** One turn for each attempt at the review. */
export function attempts(when: string, ...turns: Step[][]): ScriptedTurn[] {
  return turns.map((steps) => ({ when, steps }));
}

export function answers(when: string): ScriptedTurn[] {
  return attempts(when, [say("No findings in ", when, ".")]);
}
