import { INSTALL } from "../messages/install.ts";
import { type Host, isFile, listFolder, pathsOf, searchPath } from "./host.ts";
import type { Install } from "./install.ts";

/** Each probe starts a process, and this runs before ZCode can start. */
const MAX_PROBES = 4;
const FIRST_MAJOR_WITH_SQLITE = 22;

export interface NodeChoice {
  path: string;
  env?: Record<string, string>;
  problem?: string;
}

/** A Node that can run ZCode, which keeps its sessions in `node:sqlite`. */
export function chooseNode(host: Host, install: Install): NodeChoice {
  if (host.hasSqlite) return { path: host.execPath };
  const electron = install.isScript && appExecutable(host, install.realEntry);
  if (electron) return { path: electron, env: { ELECTRON_RUN_AS_NODE: "1" } };
  const fit = otherNodes(host)
    .slice(0, MAX_PROBES)
    .find((node) => host.probeSqlite(node));
  if (fit) return { path: fit };
  return {
    path: host.execPath,
    problem: INSTALL.noSqlite(host.execPath),
  };
}

/** The desktop app runs its own CLI with its Electron, so that needs no probe. */
function appExecutable(host: Host, entry: string): string | undefined {
  if (!/[\\/]resources[\\/]glm[\\/][^\\/]+$/i.test(entry)) return undefined;
  const names: Partial<Record<NodeJS.Platform, string>> = { darwin: "MacOS/ZCode", win32: "ZCode.exe" };
  const path = pathsOf(host).join(entry, "../../..", names[host.platform] ?? "zcode");
  return isFile(host, path) ? path : undefined;
}

function otherNodes(host: Host): string[] {
  const { join } = pathsOf(host);
  const windows = host.platform === "win32";
  const folders = windows
    ? [join(host.env.ProgramFiles ?? "C:\\Program Files", "nodejs")]
    : [...managedFolders(host), "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];
  const nodes = [...searchPath(host), ...folders]
    .map((folder) => join(folder, windows ? "node.exe" : "node"))
    .filter((node) => isFile(host, node))
    .map((node) => host.fs.realpathSync(node))
    // A version manager's shim links to the manager, and picks its Node anew in each project.
    .filter((node) => /[\\/]node[^\\/]*$/i.test(node) && node !== host.execPath);
  return [...new Set(nodes)];
}

/** The newest Node of each version manager. Folder names only save probes; the probe decides. */
function managedFolders(host: Host): string[] {
  const managers = [
    [".nvm/versions/node", "bin"],
    [".local/share/fnm/node-versions", "installation/bin"],
    ["Library/Application Support/fnm/node-versions", "installation/bin"],
    [".volta/tools/image/node", "bin"],
    [".local/share/mise/installs/node", "bin"],
    [".asdf/installs/nodejs", "bin"],
  ] as const;
  const major = (version: string): number => Number(version.match(/^v?(\d+)\./)?.[1]);
  return managers.flatMap(([root, bin]) =>
    listFolder(host, `${host.home}/${root}`)
      .filter((version) => major(version) >= FIRST_MAJOR_WITH_SQLITE)
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .slice(0, 1)
      .map((version) => `${host.home}/${root}/${version}/${bin}`),
  );
}
