import { ACP_METHODS, ACP_UPDATES } from "../acp/methods.ts";
import { systemHost } from "../config/host.ts";
import { isInstalled } from "../config/install.ts";
import type { Settings } from "../config/settings.ts";
import { planTrial, type TrialPlan } from "../config/trial-plan.ts";
import { Engine } from "../core/engine.ts";
import { catalogue, type Sources, section } from "../help/catalogue.ts";
import { type Installed, output } from "../help/installed.ts";
import { TOOLS } from "../mcp/tools.ts";
import { spawnTree } from "../wire/process-tree.ts";
import { connect } from "../zcode/connect.ts";
import { providersOf } from "./launch.ts";

/** Lends `use` the installed ZCode, or the reason that there is none, and leaves nothing behind. */
export async function withZCode<T>(use: (zcode: Installed | Error) => Promise<T>): Promise<T> {
  let plan: TrialPlan;
  try {
    plan = planTrial(systemHost());
  } catch (error) {
    return use(error as Error);
  }
  const engine = new Engine({
    launch: (_, log) =>
      connect({
        process: spawnTree(plan.command, [...plan.args, "app-server", "--stdio"], { env: plan.env }),
        ...providersOf(plan),
        nodeProblem: plan.nodeProblem,
        log,
      }),
    log: () => {},
    stallMs: 0,
    enhanceTimeoutMs: 0,
  });
  engine.redactor.learn(plan.secrets);
  engine.redactor.learnFrom(plan.providers);
  process.once("exit", plan.cleanup);
  try {
    return await use({ ...plan, engine });
  } finally {
    await engine.close();
    process.off("exit", plan.cleanup);
    plan.cleanup();
  }
}

export function withSources<T>(use: (sources: Sources) => Promise<T>): Promise<T> {
  return withZCode((zcode) => {
    if (zcode instanceof Error) console.error(zcode.message);
    return use({
      zcode: zcode instanceof Error ? undefined : zcode,
      isInstalled: (program) => isInstalled(systemHost(), program),
      acpMethods: ACP_METHODS,
      acpUpdates: ACP_UPDATES,
      tools: TOOLS,
    });
  });
}

/** The catalogue, or one section of it, as JSON. An unknown section rejects with the valid names. */
export async function describeZCode(name?: string): Promise<string> {
  const described = await withSources((sources) => (name ? section(sources, name) : catalogue(sources)));
  return JSON.stringify(described, null, 2);
}

/** The answer to `get_zcode_capabilities`. */
export async function capabilities({ agentHelpBin }: Settings, name?: string): Promise<string> {
  if (!agentHelpBin) return describeZCode(name);
  const args = name ? ["--section", name] : [];
  const printed = await (/\.[cm]?js$/.test(agentHelpBin)
    ? output(process.execPath, [agentHelpBin, ...args], process.env)
    : output(agentHelpBin, args, process.env));
  if (printed) return printed;
  throw new Error(
    `${[agentHelpBin, ...args].join(" ")} failed. Run it to see why, or unset ZCODE_AGENT_HELP_BIN.`,
  );
}
