import { configEntries, mainModel } from "./config-format.ts";
import { absolute, type Host, isFile, pathsOf, variable } from "./host.ts";
import { type JsonFile, type JsonObject, readJsonFile } from "./json-file.ts";
import type { ProviderEntry } from "./provider.ts";
import { registryEntries } from "./registry-format.ts";

/** What ZCode's files of both eras say about providers. */
export interface UserFiles {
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

export function readUserFiles(host: Host, builtinPath: string | undefined): UserFiles {
  const { join } = pathsOf(host);
  const appFolder = join(absolute(host, variable(host.env, "ZCODE_DATA_BASE_DIR") ?? "~"), ".zcode", "v2");
  const named = variable(host.env, "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE");
  const personal = readJsonFile(host, absolute(host, named ?? join(appFolder, "provider_config.json")));
  const app = readJsonFile(host, join(appFolder, "config.json"));
  const cli = readJsonFile(host, join(host.home, ".zcode", "cli", "config.json"));
  const builtinFile = builtinPath === undefined ? undefined : readJsonFile(host, builtinPath);
  const builtin = builtinFile?.json ?? {};
  return {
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
