import type { Installation } from "../acp/commands/invocation.ts";
import { systemHost } from "../config/host.ts";
import { createHttp } from "../config/http.ts";
import { type LaunchPlan, planLaunch } from "../config/launch-plan.ts";
import { readQuota } from "../config/quota.ts";
import { output } from "../help/installed.ts";

/** The ZCode and the providers of this machine, as a launch would find them now. */
export const installation: Installation = {
  version: () => withPlan(({ command, args, env }) => output(command, [...args, "version"], env)),
  quota: (providerId) =>
    withPlan(async ({ providers, network }) => {
      const provider = providers.find(({ id }) => id === providerId);
      return provider?.codingPlan ? readQuota(createHttp(network), provider) : undefined;
    }),
};

async function withPlan<T>(use: (plan: LaunchPlan) => Promise<T>): Promise<T> {
  const plan = planLaunch(systemHost());
  return use(plan).finally(plan.cleanup);
}
