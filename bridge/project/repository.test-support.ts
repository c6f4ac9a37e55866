import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "./folder.test-support.ts";

const SETTINGS = [
  "user.name=t",
  "user.email=t@example.invalid",
  "protocol.file.allow=always",
  "maintenance.auto=false",
];

/** Git as the user runs it, but with none of this machine's configuration. */
export function git(cwd: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_OPTIONAL_LOCKS: "0" };
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...settings, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** A repository whose one commit has these files, removed after the test. */
export function repositoryWith(files: Record<string, string | Buffer>, ...initFlags: string[]): string {
  const root = folderWith(files);
  git(root, "init", ...initFlags);
  git(root, "add", ".");
  git(root, "commit", "--allow-empty", "-m", "Begin");
  return root;
}

/** Every file but git's own, one character a byte. A link and an executable file say that they are. */
export function filesIn(root: string, prefix = ""): Record<string, string> {
  const entries = readdirSync(join(root, prefix)).flatMap((name): [string, string][] => {
    const path = join(root, prefix, name);
    const entry = lstatSync(path);
    if (name === ".git") return [];
    if (entry.isDirectory()) return Object.entries(filesIn(root, `${prefix}${name}/`));
    if (entry.isSymbolicLink()) return [[prefix + name, `link to ${readlinkSync(path)}`]];
    return [[prefix + name, (entry.mode & 0o100 ? "executable " : "") + readFileSync(path, "latin1")]];
  });
  return Object.fromEntries(entries);
}
