import { type Host, pathsOf } from "./host.ts";
import { readJsonFile } from "./json-file.ts";
import { type LaunchPlan, planLaunch } from "./launch-plan.ts";
import { writePrivateFolder } from "./private-folder.ts";

const CLI_CONFIG = ".zcode/cli/config.json";
const PERSONAL = ".zcode/v2/provider_config.json";

export interface TrialPlan extends LaunchPlan {
  /** The throw-away home. */
  folder: string;
  /** The environment of an ordinary launch, in the user's own home. */
  ordinaryEnv: Record<string, string>;
}

/**
 * A launch on copies of the user's providers. Even to answer a question, ZCode migrates its
 * database, stores sessions and rewrites the provider file in its own layout.
 */
export function planTrial(host: Host): TrialPlan {
  const { join } = pathsOf(host);
  const plan = planLaunch(host);
  const personalPath = plan.registry ? plan.env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE : undefined;
  const personal = personalPath ? readJsonFile(host, personalPath).json : {};
  // Leaves out the MCP servers and hooks, which a session would start.
  const { provider, model } = readJsonFile(host, join(host.home, CLI_CONFIG)).json;
  const { path, remove } = writePrivateFolder(host, {
    ...(personal.config ? { [PERSONAL]: personal } : {}),
    ...(provider || model ? { [CLI_CONFIG]: { provider, model } } : {}),
  });
  return {
    ...plan,
    folder: path,
    ordinaryEnv: plan.env,
    env: {
      ...plan.env,
      // A launcher script may need the real home to find ZCode.
      ...(plan.args.length > 0 && { HOME: path, USERPROFILE: path }),
      ZCODE_DATA_BASE_DIR: path,
      ZCODE_STORAGE_DIR: join(path, ".zcode"),
      ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: join(path, PERSONAL),
    },
    cleanup: () => {
      remove();
      plan.cleanup();
    },
  };
}
