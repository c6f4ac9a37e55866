// Loaded first in the processes of a scenario: by `node --require` in our own programs, and by each tap.
import { fileURLToPath } from "node:url";
import { CACHE_FOLDER, useCodeCache } from "./code-cache.ts";

useCodeCache(fileURLToPath(new URL(CACHE_FOLDER, import.meta.url)));

export { runTap } from "./tap.ts";
