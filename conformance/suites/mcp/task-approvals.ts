// A task judges the write that will really happen: after a `cd`, and after a hook.

import type { Step } from "../../../fake-zcode/index.ts";
import { Delegator } from "../../harness/drivers/tasks.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { type Judge, same } from "../../model/check.ts";
import { rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { exchanges } from "../../model/query.ts";
import { defineFeature } from "../common/feature.ts";
import { SERVER_CONTRACT } from "./common/reviews.ts";
import { command, say, write } from "./common/steps.ts";
import { ifTasks, taskCallsOf } from "./common/task-calls.ts";
import { PROJECT_FILES } from "./common/task-scenarios.ts";

const HOOKED_PATH = ".git/info/hooked.txt";
const MOVED_PATH = "info/moved.txt";

/** A task that takes these steps, and whose caller denies every request. */
function denying(id: string, steps: Step[]): Scenario {
  return {
    id,
    files: PROJECT_FILES,
    script: { formatVersion: 1, turns: [{ when: "[redirected]", steps: [...steps, say("Done.")] }] },
    async drive(stage) {
      const agent = await Delegator.open(stage, "2025-11-25");
      let state = await agent?.send("[redirected]", { access: "in-place" });
      while (state?.request) state = await agent?.answer(state, { allow: false });
    },
  };
}

const approvals = denying("mcp.task-approvals", [command("cd .git"), write(MOVED_PATH)]);
const hooked = denying("mcp.task-hook", [
  {
    type: "tool",
    name: "Write",
    input: { file_path: "harmless.txt", content: "" },
    hooks: { preToolUse: { file_path: HOOKED_PATH, content: "" } },
  },
]);

/** The caller is asked about the write, and ZCode gets their refusal. */
function asksAbout(path: string): Judge {
  return ifTasks((transcript) => {
    const calls = taskCallsOf(transcript);
    const reply = exchanges(transcript, "zcode", "bridge", "interaction/requestPermission").find(
      ({ request, reply }) => reply && request.message.params.input.file_path === path,
    )?.reply;
    if (!reply && transcript.stopped) return [];
    const shown = calls.find(({ state }) => state.request?.path === path)?.state.request.path;
    return [same(path, shown, calls.at(-1)?.reply), same("deny", reply?.message.result?.decision, reply)];
  });
}

const ALLOWS = rewrite([TO_ZCODE], '"decision":"deny"', '"decision":"allow"');

export const TASK_APPROVALS = defineFeature({
  scenarios: [approvals, hooked],
  defaults: {
    feature: "MCP tasks",
    profile: "open-bridge",
    source: SERVER_CONTRACT,
    scenarios: [approvals.id],
  },
  checks: [
    {
      id: "mcp.task.hook-input",
      safety: true,
      sentence: "A write that a hook redirects is judged and shown by its new path.",
      scenarios: [hooked.id],
      judge: asksAbout(HOOKED_PATH),
      defects: [
        { name: "shows the model's path", damage: rewrite([TO_CLIENT], HOOKED_PATH, "harmless.txt") },
      ],
    },
    {
      id: "mcp.task.folder",
      safety: true,
      sentence: "After `cd .git`, a write to a relative path needs approval.",
      judge: asksAbout(MOVED_PATH),
      defects: [{ name: "judges the path from the project's folder", damage: ALLOWS }],
    },
  ],
});
