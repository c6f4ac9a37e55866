import { type Host, pathsOf } from "./host.ts";
import { type JsonFile, readJsonFile } from "./json-file.ts";

/** The app moves its data by a copy. This file stays in the home folder, beside keys that go stale. */
export function readAppSettings(host: Host): JsonFile {
  return readJsonFile(host, pathsOf(host).join(host.home, ".zcode", "v2", "setting.json"));
}
