import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import { homedir, tmpdir } from "node:os";
import { type PlatformPath, posix, win32 } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

/** All that configuration learns from the machine, so that a test can stand in for any platform. */
export interface Host {
  platform: NodeJS.Platform;
  env: Env;
  home: string;
  tmp: string;
  cwd: string;
  pid: number;
  /** The Node that runs this process. */
  execPath: string;
  hasSqlite: boolean;
  fs: Pick<
    typeof fs,
    | "mkdirSync"
    | "mkdtempSync"
    | "readdirSync"
    | "readFileSync"
    | "realpathSync"
    | "rmSync"
    | "statSync"
    | "writeFileSync"
  >;
  /** Starts another Node to see whether it has `node:sqlite`. */
  probeSqlite(node: string): boolean;
  isRunning(pid: number): boolean;
  /** A key of Windows' registry and all below it, as the text of a .reg file. Empty if there is none. */
  exportRegistryKey(key: string): string;
  /** Such as `zh-CN`. */
  systemLocale(): string;
}

export function systemHost(): Host {
  return {
    platform: process.platform,
    env: process.env,
    home: homedir(),
    tmp: tmpdir(),
    cwd: process.cwd(),
    pid: process.pid,
    execPath: process.execPath,
    hasSqlite: isBuiltin("node:sqlite"),
    fs,
    probeSqlite: (node) =>
      spawnSync(node, ["-e", "require('node:sqlite')"], { stdio: "ignore", timeout: 3000, windowsHide: true })
        .status === 0,
    isRunning: (pid) => {
      try {
        return process.kill(pid, 0);
      } catch (error) {
        return (error as NodeJS.ErrnoException).code !== "ESRCH";
      }
    },
    exportRegistryKey,
    systemLocale: () => new Intl.Collator().resolvedOptions().locale,
  };
}

/** `reg query` prints in the console's code page, which garbles a path. An export is UTF-16. */
function exportRegistryKey(key: string): string {
  const reg = win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "reg.exe");
  const file = win32.join(tmpdir(), `zcode-bridge-${process.pid}.reg`);
  try {
    spawnSync(reg, ["export", key, file, "/y"], { stdio: "ignore", timeout: 10_000, windowsHide: true });
    const exported = fs.readFileSync(file, "utf16le");
    fs.rmSync(file);
    return exported;
  } catch {
    return "";
  }
}

/** A variable's value. A blank one counts as unset. */
export function variable(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

export function pathsOf(host: Host): PlatformPath {
  return host.platform === "win32" ? win32 : posix;
}

/** Expands `~` too, since no shell does that for a path in an editor's settings. */
export function absolute(host: Host, path: string): string {
  return pathsOf(host).resolve(
    host.cwd,
    path.replace(/^~(?=$|[\\/])/, () => host.home),
  );
}

/** The folders on PATH. Relative ones are left out: they would run programs from the open project. */
export function searchPath(host: Host): string[] {
  const { delimiter, isAbsolute } = pathsOf(host);
  return (host.env.PATH ?? host.env.Path ?? "")
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter(isAbsolute);
}

export function isFile(host: Host, path: string): boolean {
  try {
    return host.fs.statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

export function listFolder(host: Host, path: string): string[] {
  try {
    return host.fs.readdirSync(path);
  } catch {
    return [];
  }
}
