import { writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

/**
 * Replaces a file whole, or throws and leaves the old one. A symbolic link is followed.
 * Without `mode`, an existing file keeps its own.
 */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  // Fill the temporary file here: the library ignores a short write, which a nearly full disk causes.
  writeFileAtomic.sync(path, "", { mode, tmpfileCreated: (draft) => writeFileSync(draft, content) });
}
