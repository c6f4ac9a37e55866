// Installs a fake whose source has been edited.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { INSTALLED_BUNDLE, installFakeZCode } from "../../../../fake-zcode/index.ts";
import { BASE } from "../table.ts";
import type { MeaningChange } from "./changes.ts";

const FAKE = fileURLToPath(new URL("../../../../fake-zcode", import.meta.url));
/** The fake's CommonJS dependencies use `require`, which an ES module lacks. */
const BANNER = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

/** The edited text of each file, by its absolute path. */
export function editedSources({ name, edits }: MeaningChange): Map<string, string> {
  const sources = new Map<string, string>();
  for (const { file, from, to } of edits) {
    const path = join(FAKE, file);
    const pieces = (sources.get(path) ?? readFileSync(path, "utf8")).split(from);
    if (pieces.length !== 2)
      throw new Error(
        `${name}: fake-zcode/${file} must hold this text once, and holds it ${pieces.length - 1} times: ${from}`,
      );
    sources.set(path, pieces.join(to));
  }
  return sources;
}

/** Gives the entry file. */
export async function installChanged(dir: string, change: MeaningChange): Promise<string> {
  const sources = editedSources(change);
  const { entry } = installFakeZCode({ dir, build: BASE.id });
  // The gate tells builds apart by the hash of their entry files.
  appendFileSync(entry, `// ${change.name}\n`);
  await build({
    entryPoints: [join(FAKE, "bin.ts")],
    outfile: join(entry, "..", INSTALLED_BUNDLE),
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: BANNER },
    plugins: [
      {
        name: "edits",
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
            sources.has(path) ? { contents: sources.get(path), loader: "ts" } : undefined,
          ),
      },
    ],
  });
  return entry;
}
