import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure } from "../core/failure.ts";

const CONFIG_FILES = ["zcode.json", join(".zcode", "config.json")];

/** Where ZCode looks for project configuration: from `cwd` up to the repository's root, if there is one. */
function configFolders(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [cwd];
}

/** The real path of the folder to review, once it is known to be safe for ZCode to open. */
export async function checkWorkspace(folder: string, trustProjectConfig: boolean): Promise<string> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw new Failure(
      "invalid",
      `cwd ${JSON.stringify(folder)} is not a folder. Pass the project's absolute path.`,
    );
  }
  const cwd = await realpath(folder);
  const config = configFolders(cwd)
    .flatMap((parent) => CONFIG_FILES.map((file) => join(parent, file)))
    .find(existsSync);
  if (config && !trustProjectConfig) {
    throw new Failure(
      "invalid",
      `ZCode would load ${config}, which can start programs and change permissions. ` +
        "If you trust this project, set ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1 for the server.",
    );
  }
  return cwd;
}
