import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { windowsTool } from "../drivers/programs.ts";

const APPS = "Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall";
const PATH_VALUE =
  /^"(?:InstallLocation|UninstallString|DisplayIcon)"="(?:\\")?([A-Z]:.*?)(?:\\")?(?: \/.*|,\d+)?"\r?$/gim;

/** The folders that Windows' list of installed apps gives for ZCode. An export, unlike a query, is Unicode. */
export function registeredFolders(): string[] {
  const folder = mkdtempSync(join(tmpdir(), "zob-registry-"));
  const keys = ["HKCU", "HKLM"].flatMap((hive) => {
    const file = join(folder, `${hive}.reg`);
    spawnSync(windowsTool("reg"), ["export", `${hive}\\${APPS}`, file], { stdio: "ignore", timeout: 10_000 });
    return existsSync(file) ? readFileSync(file, "utf16le").split("\n[") : [];
  });
  rmSync(folder, { recursive: true });
  return keys
    .filter((key) => /^"DisplayName"="ZCode\b/im.test(key))
    .flatMap((key) => [...key.matchAll(PATH_VALUE)])
    .map(([, path = ""]) => path.replaceAll("\\\\", "\\").replace(/\\[^\\]+\.(exe|ico)$/i, ""));
}
