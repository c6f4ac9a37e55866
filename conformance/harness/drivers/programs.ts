// Finds and ends programs alike on every system.
import { type ChildProcess, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, extname, isAbsolute, join } from "node:path";

const IS_WINDOWS = process.platform === "win32";
/** Beside its `.cmd`, npm leaves a shell script with no extension, which Windows cannot start. */
const WINDOWS_ENDINGS = [".exe", ".com", ".cmd", ".bat"];

/** The file of a program that is given by its name or absolute path. The working folder is never searched. */
export function findProgram(program: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const folders = searchPath.split(delimiter).map((folder) => folder.replaceAll('"', ""));
  const places = isAbsolute(program)
    ? [program]
    : folders.filter(isAbsolute).map((one) => join(one, program));
  const endings = IS_WINDOWS ? [...WINDOWS_ENDINGS, ...(extname(program) ? [""] : [])] : [""];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isFile);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** One of Windows' own programs, such as `reg`. */
export function windowsTool(name: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", `${name}.exe`);
}

/** A `.cmd` file runs in a shell, whose death would leave the program itself running. */
export function killProgram(child: ChildProcess, signal: NodeJS.Signals): void {
  if (IS_WINDOWS && /cmd\.exe$/i.test(child.spawnfile) && child.exitCode === null)
    spawnSync(windowsTool("taskkill"), ["/t", "/f", "/pid", String(child.pid)], { stdio: "ignore" });
  child.kill(signal);
}
