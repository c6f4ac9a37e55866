import { configEntries, mainModel } from "./config-format.ts";
import { absolute, type Host, isFile, pathsOf, variable } from "./host.ts";
import type { Install } from "./install.ts";
import { type JsonFile, type JsonObject, readJsonFile } from "./json-file.ts";
import type { ProviderEntry } from "./provider.ts";
import { registryEntries } from "./registry-format.ts";

/** What ZCode's files of both eras say about providers. */
export interface UserFiles {
  /** The install takes its models from the provider registry. */
  registry: boolean;
  personalFile: JsonFile;
  builtin: JsonObject;
  appPath: string;
  /** From provider_config.json, the desktop app's config.json, and the CLI's config.json. */
  personal: ProviderEntry[];
  app: ProviderEntry[];
  cli: ProviderEntry[];
  cliHasModel: boolean;
  signedIn: boolean;
  problems: string[];
}

export function readUserFiles(host: Host, install: Install | undefined): UserFiles {
  const { join } = pathsOf(host);
  const appFolder = join(absolute(host, variable(host.env, "ZCODE_DATA_BASE_DIR") ?? "~"), ".zcode", "v2");
  const named = variable(host.env, "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE");
  const personal = readJsonFile(host, absolute(host, named ?? join(appFolder, "provider_config.json")));
  const app = readJsonFile(host, join(appFolder, "config.json"));
  const cli = readJsonFile(host, join(host.home, ".zcode", "cli", "config.json"));
  const builtinPath = install?.builtinFile;
  const builtinFile = builtinPath === undefined ? undefined : readJsonFile(host, builtinPath);
  const builtin = builtinFile?.json ?? {};
  return {
    // An executable may keep its built-in table out of sight, but only the registry writes a personal file.
    registry: builtinPath !== undefined || (!install?.isScript && isFile(host, personal.path)),
    personalFile: personal,
    builtin,
    appPath: app.path,
    personal: registryEntries(personal, builtin),
    app: configEntries(app, false),
    cli: configEntries(cli, true),
    cliHasModel: mainModel(cli) !== undefined,
    // The login is the app's own: the file is never opened.
    signedIn: isFile(host, join(appFolder, "credentials.json")),
    problems: [personal, app, cli, builtinFile].flatMap((file) => file?.problem ?? []),
  };
}
