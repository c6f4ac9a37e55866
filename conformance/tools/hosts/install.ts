// Pinned packages in the user's cache, outside the checkout and its lock file.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { runOffline } from "./offline.ts";

export interface Package {
  package: string;
  version: string;
  /** Whether its install script must run, to put a native program in place. */
  hasInstallScript?: boolean;
}

export const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");

export const folderOf = ({ package: name, version }: Package): string =>
  join(CACHE, "zob-conformance", "hosts", `${name.replace("/", "+")}@${version}`);

/** Only the download has a network. An install script may start the program, so it runs offline. */
export function install(wanted: Package): void {
  const folder = folderOf(wanted);
  const ready = join(folder, "ready");
  if (existsSync(ready)) return;
  const spec = `${wanted.package}@${wanted.version}`;
  console.log(`Installing ${spec} in ${folder}`);
  const npm = ["--prefix", folder, "--loglevel=error", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...npm, "--ignore-scripts", spec], { stdio: "inherit" });
  if (wanted.hasInstallScript && !runOffline(["npm", "rebuild", ...npm, wanted.package], { HOME: folder }))
    throw new Error(`The install script of ${spec} failed.`);
  writeFileSync(ready, "");
}
