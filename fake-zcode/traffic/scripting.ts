// Turns what a recording shows into a script, so that the fake can make the same turn.

import { win32 } from "node:path";
import { DEFAULT_USAGE } from "../script/responses.ts";
import type { ScriptedTurn, Step } from "../script/script.ts";
import { textOf } from "./frames.ts";
import type { Call, Summary } from "./summary.ts";
import type { Tracks, Turn } from "./tracks.ts";

const ENDLESS_MS = 3_600_000;

/** A call's file, as a path inside any workspace. */
export function fileOf({ input }: Call, workspace = "<workspace>"): string | undefined {
  const path = textOf(input?.file_path);
  const inside = path?.startsWith(workspace) ? path.slice(workspace.length + 1) : path;
  return inside && (win32.isAbsolute(inside) || inside.includes("..") ? win32.basename(inside) : inside);
}

function toolStep(call: Call, workspace: string | undefined): Step {
  const { name, status, output } = call;
  const file = fileOf(call, workspace);
  const input = { ...call.input, ...(file && { file_path: file }) };
  return {
    type: "tool",
    name,
    input,
    ...(status === "failed" ? { error: output || "Failed." } : { output }),
  };
}

/** The steps by which the scripted model makes the same turn. A turn that was stopped waits for its stop. */
export function stepsOf(summary: Summary, workspace?: string): Step[] {
  const { responses, outcome, answer, error } = summary;
  const steps = responses.flatMap(({ reasoning, text, calls }): Step[] => [
    ...(reasoning.length > 0 ? [{ type: "reasoning", text: reasoning } as const] : []),
    ...(text.length > 0 ? [{ type: "text", text } as const] : []),
    ...calls.map((call) => toolStep(call, workspace)),
    // Keeps the calls of two responses apart, and changes nothing else.
    { type: "usage", ...DEFAULT_USAGE },
  ]);
  if (answer && responses.every(({ text }) => text.length === 0)) steps.push({ type: "text", text: answer });
  if (outcome === "cancelled") steps.push({ type: "delay", ms: ENDLESS_MS });
  if (outcome === "failed") {
    const { status = 400, code, message } = error ?? {};
    steps.push({ type: "error", status, code, message: message || "The turn failed." });
  }
  return steps;
}

/** The turns as the scripted model makes them. A prompt takes the first whose text it contains, so longer go first. */
export function scriptedTurns(
  { turns, workspaces }: Pick<Tracks, "turns" | "workspaces">,
  whenOf: (turn: Turn) => string,
): Map<ScriptedTurn, Turn> {
  return new Map(
    turns
      .toSorted((a, b) => whenOf(b).length - whenOf(a).length)
      .map((turn) => [
        { when: whenOf(turn), steps: stepsOf(turn.summary, workspaces.get(turn.sessionId)) },
        turn,
      ]),
  );
}
