import { absolute, type Host, isFile, pathsOf, searchPath, variable } from "./host.ts";

const SCRIPT = /\.[cm]?js$/i;
/** From the entry file: in the desktop app, in the CLI distribution, and in a source tree. */
const BUILTIN_FOLDERS = ["../../config/provider", "../provider", "../../../../../../config/provider"];

export interface Install {
  /** The file as it was named or found. */
  entry: string;
  /** The same with links followed. */
  realEntry: string;
  /** Node must run it; otherwise it is an executable. */
  isScript: boolean;
  /** The table of built-in providers, which only builds with a provider registry have. */
  builtinFile?: string;
}

/** Finds ZCode, or throws an error that lists the places searched. */
export function findInstall(host: Host): Install {
  const named = variable(host.env, "ZCODE_BIN");
  const places = named === undefined ? usualPlaces(host) : placesOf(host, named);
  const entry = places.find((place) => isFile(host, place));
  if (entry === undefined) {
    throw new Error(
      `ZCode was not found${named === undefined ? "" : ` at ZCODE_BIN=${named}`}. ` +
        "Install the ZCode app, or set ZCODE_BIN to the zcode.cjs inside it. " +
        `Searched: ${places.join(", ") || "an empty PATH"}`,
    );
  }
  if (/\.(cmd|bat|ps1)$/i.test(entry)) {
    throw new Error(`${entry} needs a shell to run. Set ZCODE_BIN to the zcode.cjs that it starts.`);
  }
  const realEntry = host.fs.realpathSync(entry);
  const isScript = SCRIPT.test(entry) || SCRIPT.test(realEntry);
  return { entry, realEntry, isScript, builtinFile: findBuiltinFile(host, [entry, realEntry]) };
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

function usualPlaces(host: Host): string[] {
  const { join } = pathsOf(host);
  // PATH comes late: there, `zcode` can also be the app's window, which is no app-server.
  const places = [
    ...resourceFolders(host).map((folder) => join(folder, "glm", "zcode.cjs")),
    join(host.home, ".zcode/runtime/current/agent/zcode.cjs"),
    ...placesOf(host, "zcode"),
    join(host.home, ".local/bin/zcode"),
  ];
  return [...new Set(places)];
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

function findBuiltinFile(host: Host, entries: string[]): string | undefined {
  const { join } = pathsOf(host);
  const named = variable(host.env, "ZCODE_BUILTIN_PROVIDER_CONFIG_FILE");
  const shipped = entries.flatMap((entry) =>
    BUILTIN_FOLDERS.map((folder) => join(entry, folder, "zcode-builtin.json")),
  );
  // A shell opened by the app keeps the variable after an update has moved the file.
  return [...(named ? [absolute(host, named)] : []), ...shipped].find((file) => isFile(host, file));
}
