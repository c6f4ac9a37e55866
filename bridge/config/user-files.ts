import { configEntries, mainModel } from "./config-format.ts";
import { absolute, type Host, isFile, listFolder, pathsOf, variable } from "./host.ts";
import type { Install } from "./install.ts";
import { count, type JsonFile, type JsonObject, readJsonFile, text } from "./json-file.ts";
import { readKeyStore } from "./key-store.ts";
import type { ProviderEntry } from "./provider.ts";
import { registryEntries } from "./registry-format.ts";

/** What ZCode's files of both eras, and the key store, say about providers. */
export interface UserFiles {
  /** The install takes its models from the provider registry. */
  registry: boolean;
  personalFile: JsonFile;
  builtin: JsonObject;
  builtinPath?: string;
  appPath: string;
  appSettings: JsonFile;
  /** Where `.zcode` is, if it has been moved out of the home folder. */
  dataBaseDir?: string;
  /** From the key store, provider_config.json, the desktop app's config.json, and the CLI's config.json. */
  stored: ProviderEntry[];
  personal: ProviderEntry[];
  app: ProviderEntry[];
  cli: ProviderEntry[];
  /** The CLI's own file names a model, and ZCode can read that file. */
  cliHasModel: boolean;
  signedIn: boolean;
  problems: string[];
}

export function readUserFiles(host: Host, install: Install | undefined): UserFiles {
  const { join } = pathsOf(host);
  // The app moves its data by a copy. This file stays in the home folder, beside keys that go stale.
  const appSettings = readJsonFile(host, join(host.home, ".zcode", "v2", "setting.json"));
  const ownFolder = variable(host.env, "ZCODE_DATA_BASE_DIR");
  const moved = ownFolder ?? text(appSettings.json.dataBaseDir);
  const dataBaseDir = moved && absolute(host, moved);
  const appFolder = join(dataBaseDir ?? host.home, ".zcode", "v2");
  const named = variable(host.env, "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE");
  const personal = readJsonFile(host, absolute(host, named ?? join(appFolder, "provider_config.json")));
  const app = readJsonFile(host, join(appFolder, "config.json"));
  const cli = readJsonFile(host, join(host.home, ".zcode", "cli", "config.json"));
  const store = readKeyStore(host);
  const builtinFile = install && readBuiltinTable(host, install, appFolder);
  const builtin = builtinFile?.json ?? {};
  const problems = [appSettings, store, personal, app, cli, builtinFile].flatMap(
    (file) => file?.problem ?? [],
  );
  if (moved && !ownFolder && listFolder(host, appFolder).length === 0) {
    problems.push(
      `${appSettings.path} moves ZCode's data to ${appFolder}, which is missing: connect that drive.`,
    );
  }
  return {
    // An executable may keep its built-in table out of sight, but only the registry writes a personal file.
    registry: builtinFile !== undefined || (!install?.isScript && isFile(host, personal.path)),
    personalFile: personal,
    builtin,
    builtinPath: builtinFile?.path,
    appPath: app.path,
    appSettings,
    dataBaseDir,
    stored: store.entries,
    personal: registryEntries(personal, builtin),
    app: configEntries(app),
    cli: configEntries(cli),
    cliHasModel: mainModel(cli) !== undefined && !cli.marked,
    // The login is the app's own: the file is never opened.
    signedIn: isFile(host, join(appFolder, "credentials.json")),
    problems,
  };
}

/** The shipped table, or a later revision that the app keeps under `runtime/provider/PLATFORM/VERSION/ENDPOINT`. */
function readBuiltinTable(host: Host, install: Install, appFolder: string): JsonFile | undefined {
  if (install.builtinFile === undefined) return undefined;
  const shipped = readJsonFile(host, install.builtinFile);
  if (install.isBuiltinNamed) return shipped;
  const { join } = pathsOf(host);
  const inside = (folder: string): string[] => listFolder(host, folder).map((name) => join(folder, name));
  const revision = ({ json }: JsonFile): number => count(json.revision) ?? 0;
  return inside(join(appFolder, "runtime", "provider"))
    .flatMap(inside)
    .flatMap(inside)
    .map((folder) => readJsonFile(host, join(folder, "zcode-builtin.json")))
    .filter(({ json, marked }) => json.config && !marked && json.schemaVersion === shipped.json.schemaVersion)
    .reduce((newest, table) => (revision(table) > revision(newest) ? table : newest), shipped);
}
