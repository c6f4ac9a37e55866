// Tells the user of work that no command can take back.
import type { SideEffect } from "../../core/events.ts";
import { inline } from "../markdown.ts";
import { shortPath } from "../tool-calls.ts";

const CAUSES: Record<SideEffect["by"], string> = {
  subagent: "What the turn's sub-agents did",
  command: "What the turn's commands did",
  mcp: "What the turn's MCP tools did",
  write: "What the turn wrote has no saved copy, and",
};

/** One sentence for each effect. */
export function describeEffects(effects: SideEffect[], cwd: string): string[] {
  return effects.map(({ by, files }) => {
    const names = files.map((path) => inline(shortPath(path, cwd))).join(", ");
    return `${CAUSES[by]} cannot be undone${names && `, such as the changes to ${names}`}.`;
  });
}

/** ZCode runs these prompts itself, and puts files back without a look at what they hold now. */
export function refuseRestore(name: string | undefined): string | undefined {
  if (name !== "rewind" && name !== "fork") return undefined;
  return `ZCode's \`/${name}\` would overwrite your own edits unasked, so it was not sent. Use \`/undo\`, or your editor's fork.`;
}
