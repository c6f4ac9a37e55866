import { FILES } from "../messages/files.ts";
import { type Host, listFolder, pathsOf } from "./host.ts";

const FOLDER_NAME = /^zcode-bridge-private-(\d+)-\w{6}$/;

export interface PrivateFolder {
  path: string;
  remove(): void;
}

/** A temporary folder for files with keys, by relative path. Only this user can read them. */
export function writePrivateFolder(host: Host, files: Record<string, object>): PrivateFolder {
  const { dirname, join } = pathsOf(host);
  let path = "";
  try {
    path = host.fs.mkdtempSync(join(host.tmp, `zcode-bridge-private-${host.pid}-`));
    for (const [name, content] of Object.entries(files)) {
      host.fs.mkdirSync(dirname(join(path, name)), { recursive: true });
      host.fs.writeFileSync(join(path, name), JSON.stringify(content), { mode: 0o600 });
    }
    return { path, remove: () => remove(host, path) };
  } catch (error) {
    if (path) remove(host, path);
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(code ? FILES.tempUnwritable(host.tmp, code) : FILES.tooDeep());
  }
}

/** Removes the folders of bridges that were killed before they could do so. */
export function removeAbandonedFolders(host: Host): void {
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
