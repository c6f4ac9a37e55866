import { chooseProvider } from "./credentials.ts";
import { throughRegistry, throughVariables } from "./handover.ts";
import { type Host, pathsOf, searchPath, variable } from "./host.ts";
import { findInstall } from "./install.ts";
import { KEY_VARIABLES, withoutFallbackVariables } from "./key-variables.ts";
import { type Network, networkVariables, readNetwork } from "./network.ts";
import { chooseNode } from "./node.ts";
import { removeAbandonedFolders } from "./private-folder.ts";
import { isCodingPlanUrl, type Provider } from "./provider.ts";
import { readUserFiles, savedEntries } from "./user-files.ts";

export interface LaunchPlan {
  /** An absolute path, to start without a shell. */
  command: string;
  /** What comes before ZCode's own arguments. */
  args: string[];
  /** The child's whole environment. */
  env: Record<string, string>;
  entry: string;
  /** Every provider on offer, under the id that ZCode will know it by. The default comes first. */
  providers: Provider[];
  /** ZCODE_PROVIDER allows no provider but the one listed. */
  isPinned: boolean;
  /** The CLI's config.json. */
  cliPath: string;
  /** The ids in that file that have no key. */
  keylessIds: string[];
  network: Network;
  /** This build takes its models from the provider registry. */
  registry: boolean;
  /** Set only when no model can work: the cause and the fix. */
  credentialProblem?: string;
  /** No Node with `node:sqlite` was found. Worth showing only if ZCode then fails to start. */
  nodeProblem?: string;
  /** Every key seen, in use or not. */
  secrets: string[];
  warnings: string[];
  /** Removes the private provider file, if there is one. */
  cleanup(): void;
}

/** How to start the installed ZCode. Throws, with the places searched, if there is none. */
export function planLaunch(host: Host): LaunchPlan {
  removeAbandonedFolders(host);
  const install = findInstall(host);
  const node = chooseNode(host, install);
  const files = readUserFiles(host, install);
  const choice = chooseProvider(host.env, files);
  const network = readNetwork(host, files.appSettings);
  const { env, providers, cleanup } = files.registry
    ? throughRegistry(host, files, choice)
    : throughVariables(files, choice);
  const keys = savedEntries(files).map(({ apiKey }) => apiKey);
  const secrets = [...keys, ...KEY_VARIABLES.map((name) => variable(host.env, name)), network.proxyPassword];
  return {
    command: install.isScript ? node.path : install.entry,
    args: install.isScript ? [install.entry] : [],
    env: defined({
      ...withoutFallbackVariables(host.env),
      ...(install.isScript ? node.env : pathEndingWith(host, node.path)),
      ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: files.builtinPath,
      ZCODE_DATA_BASE_DIR: files.dataBaseDir,
      ...networkVariables(network),
      ...env,
    }),
    entry: install.entry,
    providers: providers.map((each) => ({
      ...each,
      codingPlan: each.codingPlan || isCodingPlanUrl(each.baseUrl),
    })),
    isPinned: choice.isPinned,
    cliPath: files.cliPath,
    keylessIds: files.cli.filter(({ apiKey }) => !apiKey).map(({ id }) => id),
    network,
    registry: files.registry,
    credentialProblem: choice.problem,
    nodeProblem: node.problem,
    secrets: [...new Set(secrets.flatMap((secret) => secret || []))],
    warnings: [...choice.warnings, ...network.warnings],
    cleanup: () => cleanup?.(),
  };
}

/** A launcher script looks for `node` on PATH, where an editor started from the desktop has none. */
function pathEndingWith(host: Host, node: string): Record<string, string> {
  const folder = pathsOf(host).dirname(node);
  if (host.platform === "win32" || searchPath(host).includes(folder)) return {};
  return { PATH: `${host.env.PATH || "/usr/bin:/bin"}:${folder}` };
}

function defined(env: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).filter((pair): pair is [string, string] => pair[1] !== undefined),
  );
}
