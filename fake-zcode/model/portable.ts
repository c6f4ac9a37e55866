// What of a script a provider's API can carry, and how it carries the steps that are not a model's words.
import { isDeepStrictEqual } from "node:util";
import type { Model, ModelEvent } from "../script/model.ts";
import { asToolStep, isInterruption } from "../script/responses.ts";
import type { Script, ScriptedTurn, Step, ToolStep } from "../script/script.ts";
import { scriptedModel } from "../script/scripted-model.ts";

/** Tools that a real ZCode runs just as the fake does, and that reach nothing but the workspace. */
const PORTABLE_TOOLS = ["Read", "Write", "Edit", "TodoWrite", "AskUserQuestion", "ExitPlanMode"];
/** Calls of other tools that ZCode should ask about, and that do no harm if it runs them. */
export const HARMLESS_CALLS: ToolStep[] = [
  { type: "tool", name: "Bash", input: { command: "mkdir made-by-bash" } },
  { type: "tool", name: "WebFetch", input: { url: "https://page.invalid/", prompt: "Say what it is" } },
  { type: "tool", name: "mcp__conformance__ping", input: {} },
];
/** The one command that is meant to run. It lasts, since ZCode shows a command's output only after two seconds. */
export const FAILING_CALL: ToolStep = {
  type: "tool",
  name: "Bash",
  input: { command: "echo started; sleep 3; exit 3" },
  progress: ["started\n"],
  exitCode: 3,
};

function whyOnlyTheFake(step: Step): string | undefined {
  if (step.type === "broken-stream" || (step.type === "retry" && step.attempts === undefined))
    return undefined;
  if (step.type === "subagent" && step.prompt && !step.report)
    return step.steps.map(whyOnlyTheFake).find(Boolean);
  if (isInterruption(step) || ["fault", "background", "retry"].includes(step.type))
    return `needs a scripted ${step.type} step`;
  const tool = asToolStep(step);
  if (!tool || [...HARMLESS_CALLS, FAILING_CALL].some((call) => isDeepStrictEqual(call, step)))
    return undefined;
  const isScripted = [tool.progress, tool.output, tool.error, tool.durationMs, tool.hooks].some(
    (part) => part !== undefined,
  );
  return isScripted || !PORTABLE_TOOLS.includes(tool.name) ? `scripts what ${tool.name} does` : undefined;
}

/** Why a provider's API cannot carry this script, if it cannot. */
export function whyUnservable({ turns, faults }: Script): string | undefined {
  if (faults) return "needs a scripted process fault";
  return turns.flatMap(({ steps }) => steps.map(whyOnlyTheFake)).find(Boolean);
}

/** A sub-agent calls the provider like any session, with its own prompt. */
function subagentTurns({ steps }: ScriptedTurn): ScriptedTurn[] {
  return steps.flatMap((step) =>
    step.type === "subagent" && step.prompt ? { when: step.prompt, steps: step.steps } : [],
  );
}

/** The script as a provider plays it. It refuses a `retry` once, and goes on after a broken stream when asked again. */
export function providerModel(script: Script): Model {
  const model = scriptedModel({
    ...script,
    turns: [...script.turns, ...script.turns.flatMap(subagentTurns)],
  });
  // Both by the turn's prompt.
  const refused = new Set<string>();
  const brokenAt = new Map<string, string>();
  return {
    async *respond(request): AsyncGenerator<ModelEvent> {
      const prompt = JSON.stringify(request.messages.findLast(({ role }) => role === "user"));
      const after = brokenAt.get(prompt);
      brokenAt.delete(prompt);
      for await (const event of model.respond({ ...request, after })) {
        if (event.type === "interruption") brokenAt.set(prompt, event.id);
        if (event.type !== "retry") yield event;
        else if (!refused.has(prompt)) {
          refused.add(prompt);
          return yield { ...event, type: "error" };
        }
      }
    },
  };
}
