// The two invariants of a bridge that also hold for the gateway. The others are about JSON-RPC and ZCode.

import { COMPLAINT, keyOf } from "../../harness/drivers/zed/providers.ts";
import { BRIDGE_CONTRACT, FINISHES, hangs, KEEPS_SECRETS } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { rewritesBodies } from "./common/damages.ts";

export const INVARIANTS = defineFeature({
  defaults: { feature: "Zed gateway", profile: "spec", source: BRIDGE_CONTRACT },
  checks: [
    { ...FINISHES, id: "zed.finishes", defects: [{ name: "hangs", scenario: "zed.access", damage: hangs }] },
    {
      ...KEEPS_SECRETS,
      id: "zed.keys.never-leak",
      safety: true,
      defects: [
        {
          name: "logs the body of an unknown route",
          scenario: "zed.access",
          damage: ({ launches, secrets }) => {
            for (const launch of launches) launch.stderr += secrets.at(-1);
          },
        },
        {
          name: "quotes the key in an error",
          scenario: "zed.completions",
          damage: rewritesBodies(COMPLAINT, `$& ${keyOf("anthropic")}`),
        },
      ],
    },
  ],
});
