import { connect } from "../../harness/drivers/mcp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answers, attempts, REFUSALS, say } from "./turns.ts";

const turns = [
  ...answers("[trusted]"),
  ...attempts("[rate]", [say("A false start."), REFUSALS.rate], [say("The second try went through.")]),
  ...attempts("[overload]", [REFUSALS.overload]),
  ...attempts("[quota]", [REFUSALS.quota]),
  ...attempts("[balance]", [REFUSALS.balance]),
  ...attempts("[key]", [REFUSALS.key]),
];

export const FAILURES: Scenario = {
  id: "mcp.failures",
  files: { "zcode.json": "{}\n" },
  script: { formatVersion: 1, turns },
  async drive(stage) {
    const env = { ZCODE_BRIDGE_TRUST_PROJECT_CONFIG: "1", ZCODE_BRIDGE_TASKS: "off" };
    // Cursor starts its servers in the home folder.
    const host = await connect(stage, "2025-03-26", { env, cwd: stage.home });
    await host.call("zcode_review", { focus: "[home]" });
    for (const focus of new Set(turns.map(({ when }) => when)))
      await host.call("zcode_review", { focus, cwd: stage.workspace });

    await host.raw({ method: "tools/list", id: "long-line" }, 33 * 2 ** 20);
    await host.raw({ method: "tools/list", id: "after-long-line" });
  },
};
