// Finds the installed ZCode. The judge does this for itself, so that it can judge a bridge's own search.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { findProgram, isFile } from "../drivers/programs.ts";
import { registeredFolders } from "./registry.ts";

const ENTRY = "glm/zcode.cjs";
/** From the entry's folder: in the desktop App, in the CLI distribution and in a source tree. */
const PROVIDER_FOLDERS = ["../config/provider", "provider", "../../../../../config/provider"];

function usualPlaces(): string[] {
  const { LOCALAPPDATA = join(homedir(), "AppData/Local"), ProgramFiles = "C:/Program Files" } = process.env;
  const resources: Record<string, string[]> = {
    darwin: ["/", homedir()].map((root) => join(root, "Applications/ZCode.app/Contents/Resources")),
    win32: [join(LOCALAPPDATA, "Programs"), ProgramFiles].map((root) => join(root, "ZCode/resources")),
  };
  return [
    ...(resources[process.platform] ?? ["/opt/ZCode/resources", "/opt/ZCode/app/resources"]).map((folder) =>
      join(folder, ENTRY),
    ),
    // Before its launcher, which has another version, another hash and no provider table beside it.
    join(homedir(), ".zcode/runtime/current/agent/zcode.cjs"),
    ...(process.platform === "win32" ? registeredFolders() : []).map((app) => join(app, "resources", ENTRY)),
    join(homedir(), ".local/bin/zcode"),
  ];
}

/** The entry file, with links resolved. `ZCODE_BIN` wins, and nothing else is tried if it is wrong. */
export function findZCode(): string {
  const named = process.env.ZCODE_BIN;
  const places = named ? [resolve(named)] : usualPlaces();
  const command = named || "zcode";
  const searchesPath = !/[/\\]/.test(command);
  const entry = places.find(isFile) ?? (searchesPath ? findProgram(command) : undefined);
  if (entry) return realpathSync(entry);
  const searched = [...places, ...(searchesPath ? [`\`${command}\` on PATH`] : [])].join(", ");
  throw new Error(
    `ZCode was not found. Install it from https://zcode.z.ai, or set ZCODE_BIN to its zcode.cjs. Searched ${named ? "ZCODE_BIN: " : ""}${searched}.`,
  );
}

/** The table of built-in providers, which only a build with the provider registry has. */
export function findBuiltinProviders(entry: string): string | undefined {
  return [
    ...PROVIDER_FOLDERS.map((folder) => join(dirname(entry), folder, "zcode-builtin.json")),
    process.env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE ?? "",
  ].find(isFile);
}
