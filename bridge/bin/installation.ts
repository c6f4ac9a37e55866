import type { Installation } from "../acp/commands/invocation.ts";
import { systemHost } from "../config/host.ts";
import { createHttp } from "../config/http.ts";
import { type LaunchPlan, planLaunch } from "../config/launch-plan.ts";
import { readCredentials } from "../config/providers.ts";
import { readQuota } from "../config/quota.ts";
import { output } from "../help/installed.ts";

/** The ZCode and the providers of this machine. `running` gives the plan of the latest launch. */
export function installationOf(running: () => LaunchPlan | undefined): Installation {
  return {
    async version() {
      const { command, args, env, cleanup } = planLaunch(systemHost());
      return output(command, [...args, "version"], env).finally(cleanup);
    },
    async quota(providerId) {
      const plan = running();
      const provider = plan?.providers.find(({ id }) => id === providerId);
      return plan && provider?.codingPlan ? readQuota(createHttp(plan.network), provider) : undefined;
    },
    keys: {
      read() {
        const { provider, base, offered, problem } = readCredentials(systemHost());
        const all = [...(provider ? [provider] : []), ...offered.filter((each) => each !== base)];
        const providers = all.map(({ name, origin, keyOrigin }) => ({ name, origin: keyOrigin ?? origin }));
        return { providers, problem };
      },
      removeStored: async () => (await import("../setup/store.ts")).clearStore(systemHost()),
    },
  };
}
