// Building blocks for the gateway's scenarios.

import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Plan } from "../../../harness/drivers/zed/providers.ts";
import { withZed, type Zed } from "../../../harness/drivers/zed/zed.ts";
import type { Scenario } from "../../../harness/scenario.ts";

export const HELLO: Plan = { provider: "anthropic", texts: ["Hello"] };

export function play(
  act: (zed: Zed, stage: Stage, restart: () => Promise<void>) => Promise<void>,
  options: string[] = [],
): Pick<Scenario, "script" | "drive"> {
  return {
    // No ZCode takes part: the mock providers follow each completion's plan.
    script: { formatVersion: 1, turns: [] },
    drive: (stage) => withZed(stage, options, (zed, restart) => act(zed, stage, restart)),
  };
}
