// Building blocks for the defects of MCP checks.

import type { Damage } from "../../../model/defect.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { type Review, reviewsOf } from "./reviews.ts";
import { type TaskCall, taskCallsOf, turnOf } from "./task-calls.ts";

/** Changes the last call of a turn. Editing its state or its trees edits the transcript. */
export function atEndOf(prompt: string, change: (call: TaskCall) => unknown): Damage {
  return (transcript) => void change(turnOf(transcript, prompt)?.last as TaskCall);
}

export function onCall(
  tool: string,
  nth: number,
  change: (call: TaskCall, transcript: Transcript) => unknown,
): Damage {
  return (transcript) => {
    const calls = taskCallsOf(transcript).filter((call) => call.tool === tool);
    change(calls.at(nth) as TaskCall, transcript);
  };
}

export const succeed = ({ reply }: TaskCall): unknown => delete reply?.message.result.isError;
export const inState = (prompt: string, fields: Json): Damage =>
  atEndOf(prompt, ({ state }) => Object.assign(state, fields));
export const inTree = (prompt: string, files: Json): Damage =>
  atEndOf(prompt, ({ tree }) => Object.assign(tree, files));

export function onReview(label: string, change: (review: Review, transcript: Transcript) => void): Damage {
  return (transcript) => {
    for (const review of reviewsOf(transcript)) if (review.label === label) change(review, transcript);
  };
}

export function editResult(label: string, change: (result: Json) => void): Damage {
  return onReview(label, (review) => change(review.outcome?.message.result));
}

export const failed = (label: string): Damage =>
  editResult(label, (result) => Object.assign(result, { isError: true }));
export const succeeded = (label: string): Damage => editResult(label, (result) => delete result.isError);

export function append(from: Frame["from"], to: Frame["to"], ...messages: Frame["message"][]): Damage {
  return ({ frames }) =>
    void frames.push(...messages.map((message) => ({ from, to, link: 0, at: 0, message })));
}
