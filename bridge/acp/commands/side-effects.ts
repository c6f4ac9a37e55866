// Tells the user of work that no command can take back.

import type { SideEffect } from "../../core/events.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { inline } from "../markdown.ts";
import { shortPath } from "../tool-calls.ts";

const CAUSES: Record<SideEffect["by"], () => string> = {
  subagent: COMMANDS.bySubagents,
  command: COMMANDS.byCommands,
  mcp: COMMANDS.byMcp,
  write: COMMANDS.byWrites,
};

/** One sentence for each effect. */
export function describeEffects(effects: SideEffect[], cwd: string): string[] {
  return effects.map(({ by, files }) => {
    const names = files.map((path) => inline(shortPath(path, cwd)));
    return COMMANDS.irreversible(CAUSES[by](), names);
  });
}

/** ZCode runs these prompts itself, and puts files back without a look at what they hold now. */
export function refuseRestore(name: string | undefined): string | undefined {
  if (name !== "rewind" && name !== "fork") return undefined;
  return COMMANDS.wouldOverwrite(name);
}
