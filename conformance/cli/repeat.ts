// The command that shows one failure again.

import type { Target } from "../harness/targets/target.ts";
import { publicVariable } from "../kit/bridge-setting.ts";
import { suiteOf } from "../model/check.ts";
import type { Result } from "../model/matrix.ts";
import { SUITES } from "../suites/index.ts";

type Given = Partial<
  Record<"seed" | "runs" | "acp-command" | "mcp-command" | "cwd" | "timeout", string> &
    Record<"env" | "load", string[]> & { live: boolean }
>;

/** Enough for a bridge on the fake, which answers at once. */
const SHORT_TIMEOUT_SECONDS = 3;

/** @param hangs A wait ran out in the failure's scenario, which need not take as long to see again. */
export function repeatCommand(
  { check, status, failure }: Result,
  target: Target | undefined,
  given: Given,
  hangs: boolean,
): string {
  const suite = suiteOf({ id: check });
  // No one scenario shows that a subject came up in none.
  const isUnseen = status === "error" && failure?.unreached;
  const needsTime = SUITES.some(({ scenarios }) =>
    scenarios.some(({ id, bridgeWaits }) => bridgeWaits && id === failure?.scenario),
  );
  const canHurry = hangs && !needsTime && target?.id !== "real";
  const options = {
    against: target?.against ?? target?.id,
    only: check,
    scenario: isUnseen ? undefined : failure?.scenario,
    seed: given.seed,
    runs: given.runs,
    load: given.load,
    "acp-command": suite === "acp" ? given["acp-command"] : undefined,
    "mcp-command": suite === "mcp" ? given["mcp-command"] : undefined,
    cwd: suite === "acp" ? given.cwd : undefined,
    env: given.env?.map(publicVariable),
    timeout: given.timeout ?? (canHurry ? String(SHORT_TIMEOUT_SECONDS) : undefined),
    // Not the default folder, where one check would replace the reports of the whole run.
    out: "reports/repeat",
  };
  const words = Object.entries(options).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `--${name} ${shellWord(value)}`),
  );
  return ["npx zob-conformance", ...words, ...(given.live ? ["--live"] : [])].join(" ");
}

function shellWord(text: string): string {
  return /^[\w.+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
