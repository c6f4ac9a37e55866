import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/**
 * The absolute path of a program on PATH. Given a bare name, Windows looks in the working folder
 * first, and so does every system if PATH has a relative entry. That folder is someone's project.
 */
export function findProgram(name: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const file = process.platform === "win32" && !/\.(exe|com)$/i.test(name) ? `${name}.exe` : name;
  return searchPath
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
