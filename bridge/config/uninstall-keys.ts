import { win32 } from "node:path";
import type { Host } from "./host.ts";

const UNINSTALL = "Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall";

/** The folders in which Windows' list of installed apps has ZCode, for this user and then for all. */
export function* registeredFolders(host: Host): Generator<string> {
  for (const hive of ["HKCU", "HKLM"]) {
    for (const key of host.exportRegistryKey(`${hive}\\${UNINSTALL}`).split(/^\[/m)) {
      const value = (name: string): string | undefined =>
        key.match(new RegExp(`^"${name}"="(.+)"`, "m"))?.[1]?.replace(/\\(.)/g, "$1");
      if (!/^ZCode\b/i.test(value("DisplayName") ?? "")) continue;
      // The installer may leave the location out. The other two name a file in that folder.
      const files = ["UninstallString", "DisplayIcon"].flatMap(
        (name) => value(name)?.match(/^"?([^"]+?\.(exe|ico))\b/i)?.[1] ?? [],
      );
      const folders = [value("InstallLocation")?.replaceAll('"', "") ?? "", ...files.map(win32.dirname)];
      yield* folders.filter(win32.isAbsolute);
    }
  }
}
