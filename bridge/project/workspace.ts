// Which folders ZCode may be sent to.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../core/failure.ts";
import { TASK_ERRORS } from "../messages/task-errors.ts";

const CONFIG_FILES = ["zcode.json", join(".zcode", "config.json")];
/** ZCode reads this one in `cwd` only. */
const SERVERS_FILE = join(".agents", "mcp.json");

/** Whether the path is the folder, or is inside it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The real path of the folder that a caller named, else of the working directory. */
export async function realFolder(named = ""): Promise<string> {
  const folder = resolve(named);
  if ((await stat(folder).catch(() => undefined))?.isDirectory()) return realpath(folder);
  throw new Failure("invalid", TASK_ERRORS.notFolder(folder));
}

function realHome(): string {
  return existsSync(homedir()) ? realpathSync.native(homedir()) : homedir();
}

/** Whether this real path is the home folder, lies above it, or is a root. */
export function isHomeOrRoot(folder: string): boolean {
  return dirname(folder) === folder || isWithin(folder, realHome());
}

/** Some hosts start a server in the home folder or at a root, and nobody means to send all of that to a model. */
export function refuseUnnamedHome(named: string | undefined, cwd: string): void {
  if (isAbsolute(named ?? "") || !isHomeOrRoot(cwd)) return;
  throw new Failure(
    "invalid",
    `The server was started in ${cwd}, which is a home folder or a root folder, not a project. ` +
      "Pass the project's absolute path as cwd.",
  );
}

/** Where ZCode looks for project configuration: from `cwd` up to the repository's root, if there is one. */
function configFolders(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [cwd];
}

/** The files that may hold a project's configuration, the nearest last. */
export function configFiles(cwd: string): string[] {
  return configFolders(cwd)
    .toReversed()
    .flatMap((folder) => CONFIG_FILES.map((file) => join(folder, file)));
}

/** The tools that any file of the project's configuration denies. ZCode too skips a file that it cannot read. */
export function deniedTools(cwd: string): string[] {
  return configFiles(cwd).flatMap((file) => {
    try {
      return JSON.parse(new TextDecoder().decode(readFileSync(file))).permission?.disallowedTools ?? [];
    } catch {
      return [];
    }
  });
}

/** Throws if ZCode, opened in this real path, would load configuration that came with the project. */
export function refuseProjectConfig(cwd: string): void {
  const config = [
    ...configFiles(cwd).toReversed(),
    // In the home folder it is the user's own.
    ...(cwd === realHome() ? [] : [join(cwd, SERVERS_FILE)]),
  ].find(existsSync);
  if (!config) return;
  throw new Failure("invalid", TASK_ERRORS.untrusted(config));
}
