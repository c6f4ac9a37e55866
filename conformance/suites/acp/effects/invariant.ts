// Turns an invariant about one action into a judge of a whole run.
import { fail, type Judge, pass, type Verdict } from "../../../model/check.ts";
import type { Frame, Party, Transcript } from "../../../model/transcript.ts";
import type { Action } from "./actions.ts";
import { type Expectation, expectationsOf } from "./reference.ts";

/** A difference between the reference model and what was seen. */
export interface Difference {
  /** What was done, as a sentence whose subject is left out: "sends the model no earlier turn". */
  conduct: string;
  expected: unknown;
  actual: unknown;
  /** A text that the bridge had to pass on. If it reached the bridge and went no further, the bridge is at fault. */
  relayed?: { text: string; to: Party };
}

/** Gives nothing if the action is not its subject. `frames` are those of the action. */
export type Invariant = (step: Expectation, frames: Frame[]) => Difference[] | undefined;

const AFTER: Partial<Record<Action["verb"], string>> = {
  compact: "a compaction",
  reload: "a reload",
  fork: "a fork",
  retry: "a retry",
  undo: "an undo",
  return: "a turn in another session",
  save: "the user's own edit",
};

/** What is special about a turn, or else the action before it: the likeliest reason why it is the first to go wrong. */
function occasionOf({ turn, before }: Expectation, previous: Expectation | undefined): string | undefined {
  if (!turn) return undefined;
  const { verb, responses } = turn.prompt;
  const consents = responses.flatMap(({ calls, other }) => [other, ...calls.map(({ consent }) => consent)]);
  if (verb === "retry") return "in a retry";
  if (verb === "delegate") return "in a sub-agent";
  if (turn.mode !== before.mode) return "after a change of mode during a turn";
  if (consents.some((consent) => consent?.answer === "always")) return 'in a turn with an "always allow"';
  const after = previous?.turn?.isStopped ? "a stop" : previous && AFTER[previous.observed.action.verb];
  return after && `after ${after}`;
}

function isKeptByBridge({ frames }: Transcript, { text, to }: NonNullable<Difference["relayed"]>): boolean {
  const quoted = JSON.stringify(text).slice(1, -1);
  const holders = frames.filter(({ message }) => JSON.stringify(message).includes(quoted));
  const source = to === "zcode" ? "client" : "zcode";
  return holders.some(({ from }) => from === source) && !holders.some((frame) => frame.to === to);
}

/** Reports only the first action that breaks the invariant, since later ones may follow from it. */
export function afterEachAction(invariant: Invariant): Judge {
  return (transcript): Verdict | Verdict[] => {
    const steps = expectationsOf(transcript.notes.files, transcript.notes.observations ?? []);
    let isSeen = false;
    for (const [index, step] of steps.entries()) {
      const frames = transcript.frames.slice(...step.observed.frames);
      const differences = invariant(step, frames);
      isSeen ||= differences !== undefined;
      const [first] = differences ?? [];
      if (!first) continue;
      const side = first.relayed && isKeptByBridge(transcript, first.relayed) ? "bridge" : "zcode";
      const reply = frames.findLast(({ to, message }) => to === "client" && !message.method);
      const occasion = occasionOf(step, steps[index - 1]);
      const conduct = occasion ? `${first.conduct} (first seen ${occasion})` : first.conduct;
      return { ...fail(first.expected, first.actual, reply, side), conduct } as Verdict;
    }
    return isSeen ? pass : [];
  };
}

/** The difference, unless the condition holds. */
export function unless(
  holds: unknown,
  conduct: string,
  expected: unknown,
  actual: unknown,
  relayed?: Difference["relayed"],
): Difference[] {
  return holds ? [] : [{ conduct, expected, actual, relayed }];
}
