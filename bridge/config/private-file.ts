import { type Host, listFolder, pathsOf } from "./host.ts";

const FOLDER_NAME = /^zcode-bridge-providers-(\d+)-\w{6}$/;

export interface PrivateFile {
  path: string;
  remove(): void;
}

/** A provider file that only this user can read, in a folder of its own, where ZCode also puts its lock. */
export function writePrivateFile(host: Host, content: object): PrivateFile {
  const { join } = pathsOf(host);
  try {
    const folder = host.fs.mkdtempSync(join(host.tmp, `zcode-bridge-providers-${host.pid}-`));
    const path = join(folder, "provider_config.json");
    host.fs.writeFileSync(path, JSON.stringify(content), { mode: 0o600 });
    return { path, remove: () => remove(host, folder) };
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code ?? (cause as Error).message;
    throw new Error(
      `ZCode's provider file cannot be written in ${host.tmp} (${reason}). Set TMPDIR to a writable folder.`,
    );
  }
}

/** Removes the files of bridges that were killed before they could do so. */
export function removeAbandonedFiles(host: Host): void {
  for (const name of listFolder(host, host.tmp)) {
    const owner = name.match(FOLDER_NAME)?.[1];
    if (owner && !host.isRunning(Number(owner))) remove(host, pathsOf(host).join(host.tmp, name));
  }
}

function remove(host: Host, folder: string): void {
  try {
    host.fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    // It is another user's, or still open on Windows. A later launch tries again.
  }
}
