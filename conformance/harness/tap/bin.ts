// Loaded first by each bridge's entry, by each tap, and with `node --require` in the programs of a scenario.
import { fileURLToPath } from "node:url";
import { CACHE_FOLDER, useCodeCache } from "./code-cache.ts";

useCodeCache(fileURLToPath(new URL(CACHE_FOLDER, import.meta.url)));

export { runTap } from "./tap.ts";
