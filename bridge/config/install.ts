import { INSTALL } from "../messages/install.ts";
import { absolute, type Host, isFile, pathsOf, searchPath, variable } from "./host.ts";
import { registeredFolders } from "./uninstall-keys.ts";

const SCRIPT = /\.[cm]?js$/i;
/** From the entry file: in the desktop app, in the CLI distribution, and in a source tree. */
const BUILTIN_FOLDERS = ["../../config/provider", "../provider", "../../../../../../config/provider"];
const CACHED_TABLE = /[\\/]runtime[\\/]provider([\\/][^\\/]+){4}$/;

export interface Install {
  /** The file as it was named or found. */
  entry: string;
  /** The same with links followed. */
  realEntry: string;
  /** Node must run it; otherwise it is an executable. */
  isScript: boolean;
  /** The table of built-in providers, which only builds with a provider registry have. */
  builtinFile?: string;
  /** A variable named that table, so no newer one is looked for. */
  isBuiltinNamed: boolean;
}

/** Finds ZCode, or throws an error that lists the places searched. */
export function findInstall(host: Host): Install {
  const named = variable(host.env, "ZCODE_BIN");
  const places = new Set<string>();
  let entry: string | undefined;
  for (const place of named === undefined ? usualPlaces(host) : placesOf(host, named)) {
    places.add(place);
    if (!isFile(host, place)) continue;
    entry = place;
    break;
  }
  if (entry === undefined) throw new Error(INSTALL.notFound(named, [...places]));
  if (/\.(cmd|bat|ps1)$/i.test(entry)) throw new Error(INSTALL.needsShell(entry));
  const realEntry = host.fs.realpathSync(entry);
  const isScript = SCRIPT.test(entry) || SCRIPT.test(realEntry);
  return { entry, realEntry, isScript, ...findBuiltinFile(host, [entry, realEntry]) };
}

/** For work that needs no ZCode, but reads its built-in table if there is one. */
export function tryFindInstall(host: Host): Install | undefined {
  try {
    return findInstall(host);
  } catch {
    return undefined;
  }
}

/** Whether a program is in ~/.local/bin or on PATH, where npm's Windows shims also lie without an extension. */
export function isInstalled(host: Host, program: string): boolean {
  const { join } = pathsOf(host);
  return [join(host.home, ".local/bin"), ...searchPath(host)].some((folder) =>
    isFile(host, join(folder, program)),
  );
}

function placesOf(host: Host, command: string): string[] {
  if (/[\\/]/.test(command)) return [absolute(host, command)];
  const name = host.platform === "win32" && !command.includes(".") ? `${command}.exe` : command;
  return searchPath(host).map((folder) => pathsOf(host).join(folder, name));
}

/** One at a time, since asking Windows' registry takes a process. */
function* usualPlaces(host: Host): Generator<string> {
  const { join } = pathsOf(host);
  yield* resourceFolders(host).map((folder) => join(folder, "glm", "zcode.cjs"));
  yield join(host.home, ".zcode/runtime/current/agent/zcode.cjs");
  if (host.platform === "win32") {
    for (const folder of registeredFolders(host)) yield join(folder, "resources", "glm", "zcode.cjs");
  }
  // PATH comes late: there, `zcode` can also be the app's window, which is no app-server.
  yield* placesOf(host, "zcode");
  yield join(host.home, ".local/bin/zcode");
}

function resourceFolders(host: Host): string[] {
  const { join } = pathsOf(host);
  switch (host.platform) {
    case "darwin":
      return ["/", host.home].map((root) => join(root, "Applications/ZCode.app/Contents/Resources"));
    case "win32":
      return [
        join(variable(host.env, "LOCALAPPDATA") ?? join(host.home, "AppData", "Local"), "Programs"),
        variable(host.env, "ProgramFiles") ?? "C:\\Program Files",
      ].map((root) => join(root, "ZCode", "resources"));
    default:
      return ["/opt/ZCode/resources", "/opt/ZCode/app/resources"];
  }
}

function findBuiltinFile(host: Host, entries: string[]): Pick<Install, "builtinFile" | "isBuiltinNamed"> {
  const { join } = pathsOf(host);
  const named = variable(host.env, "ZCODE_BUILTIN_PROVIDER_CONFIG_FILE");
  const shipped = entries.flatMap((entry) =>
    BUILTIN_FOLDERS.map((folder) => join(entry, folder, "zcode-builtin.json")),
  );
  const own = shipped.find((file) => isFile(host, file));
  const path = named && absolute(host, named);
  // A shell opened by an app keeps the variable after an update, and that app may be another version than this.
  const isOutdated = !path || !isFile(host, path) || (own !== undefined && CACHED_TABLE.test(path));
  return isOutdated
    ? { builtinFile: own, isBuiltinNamed: false }
    : { builtinFile: path, isBuiltinNamed: true };
}
