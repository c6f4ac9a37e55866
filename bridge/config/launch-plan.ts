import { type Choice, type Credential, chooseProvider, ENVIRONMENT } from "./credentials.ts";
import { type Host, pathsOf, searchPath, variable } from "./host.ts";
import { findInstall } from "./install.ts";
import { chooseNode } from "./node.ts";
import { removeAbandonedFolders, writePrivateFolder } from "./private-folder.ts";
import { type Provider, splitModelName } from "./provider.ts";
import { withDefaultProvider } from "./registry-format.ts";
import { readUserFiles, type UserFiles } from "./user-files.ts";

/** ZCode stores it with each session, so it must be the same at every launch. */
const PRIVATE_PROVIDER_ID = "zcode-bridge";
const PRIVATE_FILE = "provider_config.json";

export interface LaunchPlan {
  /** An absolute path, to start without a shell. */
  command: string;
  /** What comes before ZCode's own arguments. */
  args: string[];
  /** The child's whole environment. */
  env: Record<string, string>;
  entry: string;
  /** The provider in use, under the id that ZCode will know it by. Its default model comes first. */
  provider?: Pick<Provider, "id" | "kind" | "baseUrl" | "apiKey" | "origin"> & { models: string[] };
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

/** How the chosen provider reaches ZCode. */
interface Handover {
  env: Record<string, string | undefined>;
  provider?: Provider;
  cleanup?(): void;
}

/** How to start the installed ZCode. Throws, with the places searched, if there is none. */
export function planLaunch(host: Host): LaunchPlan {
  removeAbandonedFolders(host);
  const install = findInstall(host);
  const node = chooseNode(host, install);
  const files = readUserFiles(host, install);
  const choice = chooseProvider(host.env, files);
  const { env, provider, cleanup } = files.registry
    ? throughRegistry(host, files, choice)
    : throughVariables(files, choice);
  const keys = [...files.personal, ...files.app, ...files.cli].map(({ apiKey }) => apiKey);
  return {
    command: install.isScript ? node.path : install.entry,
    args: install.isScript ? [install.entry] : [],
    env: defined({
      ...host.env,
      ...(install.isScript ? node.env : pathEndingWith(host, node.path)),
      ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: install.builtinFile,
      ...env,
    }),
    entry: install.entry,
    provider: provider && {
      id: provider.id,
      kind: provider.kind,
      baseUrl: provider.baseUrl,
      apiKey: provider.apiKey,
      models: provider.models.map(({ id }) => id),
      origin: provider.origin,
    },
    registry: files.registry,
    credentialProblem: choice.problem,
    nodeProblem: node.problem,
    secrets: [...new Set([...keys, variable(host.env, "ANTHROPIC_API_KEY") ?? ""])].filter(Boolean),
    warnings: [...files.problems, ...choice.warnings],
    cleanup: () => cleanup?.(),
  };
}

function throughVariables(files: UserFiles, { provider, base, credentials }: Choice): Handover {
  const own = ({ origin }: Credential): boolean => origin === ENVIRONMENT;
  // The CLI reads its own file, and then knows the provider by the id that it has there.
  if (!provider || (files.cliHasModel && base && files.cli.includes(base) && !credentials.some(own))) {
    const env = credentials.map((each) => [each.name, own(each) ? each.value : undefined]);
    return { env: Object.fromEntries(env), provider };
  }
  const [first, ...others] = provider.models;
  const { providerId = "anthropic", modelId } = splitModelName(first?.id ?? "");
  return {
    env: { ZCODE_MODEL: first?.id, ZCODE_BASE_URL: provider.baseUrl, ANTHROPIC_API_KEY: provider.apiKey },
    provider: {
      ...provider,
      id: providerId,
      models: [{ id: modelId }, ...others.filter(({ id }) => id !== modelId)],
    },
  };
}

function throughRegistry(host: Host, files: UserFiles, { provider, base }: Choice): Handover {
  const { personalFile, builtin } = files;
  // Here ZCODE_BASE_URL would redirect ZCode's calls to its own platform.
  const env = { ZCODE_BASE_URL: undefined, ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: personalFile.path };
  if (!provider) return { env };
  const hasPersonal = base !== undefined && files.personal.includes(base);
  const isPersonal = provider.origin === personalFile.path;
  const asSaved = isPersonal && variable(host.env, "ZCODE_MODEL") === undefined;
  if (asSaved && !personalFile.marked) return { env, provider };
  const named = isPersonal ? provider : { ...provider, id: PRIVATE_PROVIDER_ID };
  const content = asSaved
    ? personalFile.json
    : withDefaultProvider(hasPersonal ? personalFile.json : {}, builtin, named);
  const { path, remove } = writePrivateFolder(host, { [PRIVATE_FILE]: content });
  const file = pathsOf(host).join(path, PRIVATE_FILE);
  return { env: { ...env, ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: file }, provider: named, cleanup: remove };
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
