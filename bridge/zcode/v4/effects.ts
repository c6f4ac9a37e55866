// Finds, in a turn's rows, the work that ZCode keeps no saved copy for.
import { type Fields, fields, text } from "../../wire/json.ts";
import type { SideEffect } from "../vocabulary.ts";

/** The files that the sub-agent of this tool call is known to have written. */
export type SubagentFiles = (callId: string) => string[];

const CAUSES: [SideEffect["by"], RegExp][] = [
  ["subagent", /^(Agent|Task|SendMessage|(Create|Amend)Workflow|ResumeWorkflowRun|FillWorkflowHole)$/],
  ["command", /^(Bash|js)$/],
  ["mcp", /^mcp__/],
  ["write", /^(Write|Edit)$/],
];

/** `ignored` are the files that ZCode knows the turn's commands to have changed. */
export function effectsOf(
  turn: Fields[],
  subagentFiles: SubagentFiles,
  ignored: string[] = [],
): SideEffect[] {
  const header = turn.find(({ kind }) => kind === "turnHeader");
  // A cancelled call was denied, unless the turn was stopped while it ran.
  const calls = turn.filter(
    ({ status }) => status !== "cancelled" || header?.state === "completedInterrupted",
  );
  return CAUSES.flatMap(([by, tools]): SideEffect[] => {
    const own = calls.filter(({ toolName }) => tools.test(text(toolName) ?? ""));
    if (by === "write") {
      // A fork has its parent's turns, and none of their saved copies.
      const unsaved = header?.fileChanges ? [] : own.filter(({ status }) => status === "success");
      const files = unsaved.flatMap(({ input }) => text(fields(input).file_path) ?? []);
      return unsaved.length > 0 ? [{ by, files: [...new Set(files)] }] : [];
    }
    const files = by === "command" ? ignored : own.flatMap((call) => subagentFiles(String(call.toolCallId)));
    return own.length > 0 || files.length > 0 ? [{ by, files: [...new Set(files)] }] : [];
  });
}
