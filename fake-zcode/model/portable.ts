// What of a script a provider's API can carry, and how it carries the steps that are not a model's words.
import { isDeepStrictEqual } from "node:util";
import type { Model, ModelEvent } from "../script/model.ts";
import { asToolStep, isInterruption } from "../script/responses.ts";
import type { Script, ScriptedTurn, Step, ToolStep } from "../script/script.ts";
import { scriptedModel } from "../script/scripted-model.ts";
import { harmlessCall, harmlessCommand } from "./harmless-commands.ts";

/** Tools that a real ZCode runs just as the fake does, and that reach nothing but the workspace. */
const PORTABLE_TOOLS = ["Read", "Write", "Edit", "TodoWrite", "AskUserQuestion", "ExitPlanMode"];
/** Calls of other tools that ZCode should ask about, and that do no harm if it runs them. */
export const HARMLESS_CALLS: ToolStep[] = [
  harmlessCommand("mkdir made-by-bash"),
  { type: "tool", name: "WebFetch", input: { url: "https://page.invalid/", prompt: "Say what it is" } },
  { type: "tool", name: "mcp__conformance__ping", input: {} },
];
export const FAILING_CALL: ToolStep = harmlessCommand("echo started; sleep 3; exit 3");

/** The time that the turn which starts a background task has to end before the task does. */
const HEAD_START_MS = 500;

function isHarmless({ durationMs, endsIn, ...call }: ToolStep): boolean {
  if (endsIn !== undefined && call.input.command !== `cd ${endsIn}`) return false;
  const allowed = [...HARMLESS_CALLS, harmlessCall(String(call.input.command))];
  return allowed.some((harmless) => isDeepStrictEqual(harmless, call));
}

function whyOnlyTheFake(step: Step): string | undefined {
  if (step.type === "broken-stream") return undefined;
  if (step.type === "subagent")
    return [...step.steps, ...(step.report ?? [])].map(whyOnlyTheFake).find(Boolean);
  if (step.type === "background") return step.steps.map(whyOnlyTheFake).find(Boolean);
  if (step.type === "error" && step.status === 0 && step.code) return "needs a scripted network error";
  if (isInterruption(step) || step.type === "fault") return `needs a scripted ${step.type} step`;
  const tool = asToolStep(step);
  if (!tool || isHarmless(tool)) return undefined;
  const isScripted = [tool.progress, tool.output, tool.error, tool.durationMs, tool.hooks].some(
    (part) => part !== undefined,
  );
  return isScripted || !PORTABLE_TOOLS.includes(tool.name) ? `scripts what ${tool.name} does` : undefined;
}

/** In the answer to `/compact`, a `compaction` step only describes the compaction. A provider sends a summary. */
function stepsOf({ when, steps }: ScriptedTurn): Step[] {
  const summary: Step = { type: "text", text: "A summary." };
  return steps.map((step) => (when === "/compact" && step.type === "compaction" ? summary : step));
}

/** Why a provider's API cannot carry this script, if it cannot. */
export function whyUnservable({ turns, faults }: Script): string | undefined {
  if (faults) return "needs a scripted process fault";
  return turns.flatMap(stepsOf).map(whyOnlyTheFake).find(Boolean);
}

/** The steps by which a provider takes this one. Text needs time to arrive before its connection breaks. */
function carried(step: Step): Step[] {
  if (step.type === "background") return [];
  return step.type === "broken-stream" ? [{ type: "delay", ms: 100 }, step] : [step];
}

/**
 * The script's turns, and those that its sub-agents need. A sub-agent calls the provider like any session, with
 * its own prompt. ZCode reports its end in a turn whose prompt holds its description.
 */
function providerTurns({ turns }: Script): ScriptedTurn[] {
  const added: ScriptedTurn[] = [];
  const delegate = (step: Step): Step => {
    if (step.type !== "subagent") return step;
    const { prompt = `Do sub-task ${added.length}.`, description = `Delegated task ${added.length}.` } = step;
    added.push({ when: prompt, steps: step.steps });
    if (step.report) added.push({ when: description, steps: step.report });
    return { ...step, prompt, description };
  };
  const own = turns.map((turn): ScriptedTurn => {
    const steps = stepsOf(turn);
    // Only a task's end makes a real ZCode start a turn by itself.
    const tasks = steps.flatMap((step): Step[] => {
      if (step.type !== "background") return [];
      const work: Step[] = [
        { type: "delay", ms: HEAD_START_MS + (step.afterMs ?? 0) },
        { type: "text", text: "Done." },
      ];
      return [{ type: "subagent", background: true, steps: work, report: step.steps }];
    });
    return { ...turn, steps: [...tasks, ...steps.flatMap(carried)].map(delegate) };
  });
  return [...own, ...added];
}

/**
 * The script as a provider plays it. A `retry` event ends the response, and comes as often as its step says.
 * After a broken stream the model goes on when it is asked again.
 */
export function providerModel(script: Script): Model {
  const model = scriptedModel({ ...script, turns: providerTurns(script) });
  // Both by the turn's prompt.
  const refusals = new Map<string, number>();
  const brokenAt = new Map<string, string>();
  return {
    async *respond(request): AsyncGenerator<ModelEvent> {
      const prompt = JSON.stringify(request.messages.findLast(({ role }) => role === "user"));
      const after = brokenAt.get(prompt);
      brokenAt.delete(prompt);
      for await (const event of model.respond({ ...request, after })) {
        const refused = refusals.get(prompt) ?? 0;
        if (event.type === "interruption") brokenAt.set(prompt, event.id);
        if (event.type !== "retry") yield event;
        else if (refused < (event.attempts ?? 1)) {
          refusals.set(prompt, refused + 1);
          return yield event;
        }
      }
    },
  };
}
