import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** A module of this folder as one CommonJS text, to run in another program. It sees `setting` as `SETTING`. */
export async function preloadOf(module: string, setting: object): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(module, import.meta.url))],
    define: { SETTING: JSON.stringify(setting) },
    bundle: true,
    platform: "node",
    format: "iife",
    write: false,
    // Only the frame readers of the fake are bundled, and they do not use `import.meta`.
    logOverride: { "empty-import-meta": "silent" },
  });
  return outputFiles.map(({ text }) => text).join("");
}
