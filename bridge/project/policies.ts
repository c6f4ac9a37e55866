// The sessions that work for a program, not for the user in person.
import type { SessionOptions } from "../core/events.ts";

type Policy = Omit<SessionOptions, "cwd">;

/** Named one by one, so that a tool which an upgrade or a plugin adds is absent, whatever it does. */
export const READ_TOOLS = ["Read", "Glob", "Grep"];

// In build mode ZCode asks before each write. Plan mode would tell the model to write a plan.
const DELEGATED: Policy = { mode: "build", mcpServers: [], isDelegated: true };

/** For a review or a question. Its host must also decline whatever it asks, and refuse project configuration. */
export const READ_ONLY: Policy = { ...DELEGATED, toolAllowlist: READ_TOOLS, modeWithoutToolList: "plan" };

/** For a task. It has no sub-agent, workflow or scheduled job: each would work on after the turn has ended. */
export const WORKING: Policy = {
  ...DELEGATED,
  toolAllowlist: [
    ...READ_TOOLS,
    ...["Write", "Edit", "Bash", "TaskOutput", "TaskStop"],
    ...["WebFetch", "WebSearch", "Skill", "TodoRead", "TodoWrite", "AskUserQuestion"],
  ],
};
