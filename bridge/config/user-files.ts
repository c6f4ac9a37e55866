import { FILES } from "../messages/files.ts";
import { readAppSettings } from "./app-settings.ts";
import { configEntries, mainModel } from "./config-format.ts";
import { absolute, type Host, isFile, listFolder, pathsOf, variable } from "./host.ts";
import type { Install } from "./install.ts";
import { type JsonFile, type JsonObject, readJsonFile, text } from "./json-file.ts";
import { readKeyStore } from "./key-store.ts";
import type { ProviderEntry } from "./provider.ts";
import { readProviderTable } from "./provider-table.ts";
import { registryEntries } from "./registry-format.ts";

/** What ZCode's files of both eras, and the key store, say about providers. */
export interface UserFiles {
  /** The install takes its models from the provider registry. */
  registry: boolean;
  personalFile: JsonFile;
  builtin: JsonObject;
  builtinPath?: string;
  appPath: string;
  cliPath: string;
  appSettings: JsonFile;
  /** Where `.zcode` is, if it has been moved out of the home folder. */
  dataBaseDir?: string;
  /** From the key store, provider_config.json, the desktop app's config.json, and the CLI's config.json. */
  stored: ProviderEntry[];
  personal: ProviderEntry[];
  app: ProviderEntry[];
  cli: ProviderEntry[];
  /** The files that can name the default provider, the one that wins first. */
  ranked: JsonFile[];
  /** The CLI's own file names a model, and ZCode can read that file. */
  cliHasModel: boolean;
  signedIn: boolean;
  problems: string[];
}

export function readUserFiles(host: Host, install: Install | undefined): UserFiles {
  const { join } = pathsOf(host);
  const appSettings = unlessBlank(readAppSettings(host));
  const ownFolder = variable(host.env, "ZCODE_DATA_BASE_DIR");
  const moved = ownFolder ?? text(appSettings.json.dataBaseDir);
  const dataBaseDir = moved && absolute(host, moved);
  const appFolder = join(dataBaseDir ?? host.home, ".zcode", "v2");
  const named = variable(host.env, "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE");
  const personal = unlessBlank(
    readJsonFile(host, absolute(host, named ?? join(appFolder, "provider_config.json"))),
  );
  const app = unlessBlank(readJsonFile(host, join(appFolder, "config.json")));
  const cli = unlessBlank(readJsonFile(host, join(host.home, ".zcode", "cli", "config.json")));
  const store = unlessBlank(readKeyStore(host));
  const builtinFile = install && readProviderTable(host, install, appFolder);
  const builtin = builtinFile?.json ?? {};
  const movedData: JsonFile = { path: appFolder, json: {}, marked: false };
  if (moved && !ownFolder && listFolder(host, appFolder).length === 0)
    movedData.problem = FILES.dataMissing(appSettings.path, appFolder);
  const problems = [appSettings, store, personal, app, cli, builtinFile, movedData].flatMap(
    (file) => file?.problem ?? [],
  );
  // An executable may keep its built-in table out of sight, but only the registry writes a personal file.
  const registry = builtinFile !== undefined || (!install?.isScript && isFile(host, personal.path));
  return {
    registry,
    ranked: [store, appSettings, movedData, ...(registry ? [personal, app, cli] : [app, cli, personal])],
    personalFile: personal,
    builtin,
    builtinPath: builtinFile?.path,
    appPath: app.path,
    cliPath: cli.path,
    appSettings,
    dataBaseDir,
    stored: store.entries,
    personal: registryEntries(personal, builtin, appSettings.json),
    app: configEntries(app, appSettings.json),
    cli: configEntries(cli),
    cliHasModel: mainModel(cli) !== undefined && !cli.marked,
    // The login is the app's own: the file is never opened.
    signedIn: isFile(host, join(appFolder, "credentials.json")),
    problems,
  };
}

/** No program saves one of these files empty, so an empty one has lost what it said. */
function unlessBlank<T extends JsonFile>(file: T): T {
  return file.isBlank ? { ...file, problem: FILES.blank(file.path) } : file;
}

/** The providers of every file, in use or not. */
export function savedEntries({ stored, personal, app, cli }: UserFiles): ProviderEntry[] {
  return [...stored, ...personal, ...app, ...cli];
}
