// Sessions that an editor opens again after a restart, in states that ZCode does not keep well.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answering, enterMode, say } from "./parts.ts";

/** Renames every model in the user's provider files, as when a provider retires them. */
function retireModels(home: string): void {
  const folder = join(home, ".zcode");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((path) => path.endsWith("config.json"))) {
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("GLM-5.", "GLM-6."));
  }
}

export const reopening: Scenario = {
  id: "acp.reopening",
  fakeOnly: "needs the fake's provider files and a scripted MCP tool",
  script: answering({
    "Say hello": [say("Hello.")],
    "Start at last": [say("Started.")],
    "Go on with another model": [say("Another model.")],
    "Call a tool in plan mode": [
      { type: "tool", name: "mcp__tracker__close_ticket", input: { id: 42 }, output: "closed" },
      say("Tried."),
    ],
  }),
  async drive(stage) {
    const first = await launchAcp(stage).initialize();
    if (!first.offers.loadSession) return;
    const [unprompted, retired, planning] = [
      await first.newSession(),
      await first.newSession(),
      await first.newSession(),
    ];
    await enterMode(first, unprompted, "plan");
    await first.chat(retired, "Say hello");
    for (const mode of ["yolo", "plan"]) await enterMode(first, planning, mode);
    await first.chat(planning, "Call a tool in plan mode");
    await first.leave();
    retireModels(stage.home);

    const second = await launchAcp(stage).initialize();
    for (const [session, prompt] of [
      [unprompted, "Start at last"],
      [retired, "Go on with another model"],
      [planning, "Call a tool in plan mode"],
    ] as const) {
      await second.call("session/load", second.place(session));
      await second.chat(session, prompt);
    }
  },
};
