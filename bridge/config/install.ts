import { absolute, type Host, isFile, pathsOf, searchPath, variable } from "./host.ts";

const SCRIPT = /\.[cm]?js$/i;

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

function placesOf(host: Host, command: string): string[] {
  if (/[\\/]/.test(command)) return [absolute(host, command)];
  const names = host.platform === "win32" && !command.includes(".") ? [`${command}.exe`] : [command];
  return searchPath(host).flatMap((folder) => names.map((name) => pathsOf(host).join(folder, name)));
}

function usualPlaces(host: Host): string[] {
  const { join } = pathsOf(host);
  const inApps = resourceFolders(host).map((folder) => join(folder, "glm", "zcode.cjs"));
  // The desktop app comes first: on PATH, `zcode` can also be its window, which is no app-server.
  return [...new Set([...inApps, ...placesOf(host, "zcode"), join(host.home, ".local", "bin", "zcode")])];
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
    ["../../config/provider", "../provider"].map((folder) => join(entry, folder, "zcode-builtin.json")),
  );
  // A shell opened by the app keeps the variable after an update has moved the file.
  return [...(named ? [absolute(host, named)] : []), ...shipped].find((file) => isFile(host, file));
}
