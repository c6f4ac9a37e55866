// Remembers on which ZCodes a prompt has worked: one empty file for each, named by its SHA-256.
// The App replaces ZCode unasked, and the version number may stay the same.
import { createHash } from "node:crypto";
import { type Host, listFolder, pathsOf } from "./host.ts";

export interface BuildMemory {
  /** Whether a prompt has worked on another ZCode, and never on this one. */
  isNew(): boolean;
  noteWorking(): void;
}

/** For the entry file as it is now. Once the file has been replaced, nothing is said or noted of it. */
export function buildMemory(host: Host, taskDir: string, entry: string): BuildMemory {
  const { join } = pathsOf(host);
  const folder = join(taskDir, ".working-builds");
  const stampOf = (): string => {
    const { size, ctimeMs } = host.fs.statSync(entry, { throwIfNoEntry: false }) ?? {};
    return `${size}-${ctimeMs}`;
  };
  // A second file is named by the size and change time, so that an unchanged ZCode is not hashed at every launch.
  const stamp = stampOf();
  const isSettled = (known: string[]): boolean => known.includes(stamp) || stampOf() !== stamp;
  const digest = (): string => createHash("sha256").update(host.fs.readFileSync(entry)).digest("hex");
  return {
    isNew(): boolean {
      try {
        const known = listFolder(host, folder);
        return known.length > 0 && !isSettled(known) && !known.includes(digest());
      } catch {
        return false;
      }
    },
    noteWorking(): void {
      try {
        if (isSettled(listFolder(host, folder))) return;
        host.fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        for (const name of [digest(), stamp]) host.fs.writeFileSync(join(folder, name), "");
      } catch {
        // This costs only the hint on a later failure.
      }
    },
  };
}
