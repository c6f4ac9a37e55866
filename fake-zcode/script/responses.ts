import type { Interruption, ScriptedCall, Usage } from "./model.ts";
import type { Script, SpeechStep, Step } from "./script.ts";

/** What a model response without a `usage` step counts. */
export const DEFAULT_USAGE: Usage = { inputTokens: 100, outputTokens: 10 };

/** The `when` of the turns that answer this prompt; undefined selects the turns that have none. */
export function groupOf(script: Script, prompt: string): string | undefined {
  return script.turns.find(({ when }) => when !== undefined && prompt.includes(when))?.when;
}

/** The index of the turn that a group plays after `played` earlier plays, if the group has any turn. */
export function chooseTurn(script: Script, group: string | undefined, played: number): number | undefined {
  const indexes = script.turns.flatMap(({ when }, index) => (when === group ? [index] : []));
  return indexes[played] ?? indexes.at(-1);
}

/** The tool call by which a model takes this step, if it is one. */
export function asToolStep(step: Step): Omit<ScriptedCall, "id"> | undefined {
  switch (step.type) {
    case "tool":
      return step;
    case "todos":
      return { type: "tool", name: "TodoWrite", input: { todos: step.todos } };
    case "plan":
      return { type: "tool", name: "ExitPlanMode", input: { plan: step.plan } };
    case "question": {
      const questions = step.questions.map(({ options, multiSelect = false, ...rest }) => ({
        ...rest,
        options: options.map(({ label, description = label }) => ({ label, description })),
        multiSelect,
      }));
      return { type: "tool", name: "AskUserQuestion", input: { questions } };
    }
    case "subagent": {
      const { description = "Delegated task", prompt = "Do the task.", background } = step;
      const input = {
        description,
        prompt,
        ...(background !== undefined && { run_in_background: background }),
      };
      return { type: "tool", name: "Agent", input, subagent: step };
    }
    default:
      return undefined;
  }
}

export const isInterruption = (step: Step): step is Interruption =>
  ["compaction", "broken-stream", "output-limit", "stop-hook"].includes(step.type);

/** Cuts a turn after each row of tool calls and each interruption. The last response may be empty. */
export function cutResponses(steps: readonly Step[]): Step[][] {
  const responses: Step[][] = [[]];
  for (const [index, step] of steps.entries()) {
    responses.at(-1)?.push(step);
    const next = steps[index + 1];
    if (isInterruption(step) || (asToolStep(step) && !(next && asToolStep(next)))) responses.push([]);
  }
  return responses;
}

export function* deltasOf({ text, repeat = 1 }: SpeechStep): Generator<string> {
  const deltas = [text].flat();
  for (let round = 0; round < repeat; round++) yield* deltas;
}
