import { AppServer, runZCode } from "../../harness/drivers/zcode.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { PROMPT, turns } from "./turns.ts";

/** The launches, in their order. */
export const RUN = { json: 0, stream: 1, failure: 2 };

export const headless: Scenario = {
  id: "zcode.headless",
  recordable: true,
  script: turns.script,
  async drive(stage) {
    const run = (prompt: string, ...flags: string[]): Promise<number> =>
      runZCode(stage, "--prompt", prompt, "--cwd", stage.workspace, "--mode", "build", ...flags);
    await run(PROMPT.talk, "--json");
    await run(PROMPT.deny, "--output-format", "stream-json");
    await run(PROMPT.fail);

    const server = new AppServer(stage);
    const { workspace } = server;
    const { result } = await server.call("session/list", { workspace });
    for (const { sessionId } of result?.sessions ?? [])
      await server.call("session/resume", { sessionId, workspace });
  },
};
