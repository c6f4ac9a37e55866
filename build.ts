// Builds dist/: a bundle of each program with its licence notices, the JSON Schemas and the API's types.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import manifest from "./package.json" with { type: "json" };
import { jsonSchemas } from "./schemas.ts";

// CommonJS dependencies use require() and __filename, which an ES module lacks.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
import { fileURLToPath as bundlePath } from "node:url";
const require = createBundleRequire(import.meta.url);
const __filename = bundlePath(import.meta.url);`;

async function bundle(name: string, entry: string, options: BuildOptions = {}): Promise<void> {
  const { metafile } = await build({
    entryPoints: { [name]: entry },
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    banner: { js: BANNER },
    // Code behind a dynamic import gets its own file, so a program does not parse it at start.
    splitting: true,
    chunkNames: `${name}.[hash]`,
    legalComments: "none",
    ...options,
    metafile: true,
  });
  const notices = licenceNotices(Object.keys(metafile.inputs));
  if (notices) writeFileSync(`dist/${name}.licenses.txt`, notices);
}

function licenceNotices(inputs: string[]): string {
  const packages = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  return [...packages]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const texts = readdirSync(folder)
        .filter((file) => /^(licen[sc]e|notice)/i.test(file))
        .map((file) => readFileSync(join(folder, file), "utf8"));
      return [`${name} ${version} (${license})`, ...texts].join("\n\n");
    })
    .join(`\n${"-".repeat(80)}\n`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/schemas", { recursive: true });

await Promise.all([
  bundle("zcode-acp-bridge", "bridge/bin/zcode-acp-bridge.ts"),
  bundle("zcode-mcp-server", "bridge/bin/zcode-mcp-server.ts"),
  bundle("zcode-agent-help", "bridge/bin/zcode-agent-help.ts"),
  bundle("zcode-zed-gateway", "bridge/bin/zcode-zed-gateway.ts"),
  // Each install of the fake gets a copy of this bundle, so it must be one file.
  bundle("fake-zcode", "fake-zcode/bin.ts", { splitting: false }),
  bundle("index", "fake-zcode/api.ts"),
  bundle("zob-conformance", "conformance/cli/start.ts"),
  bundle("action", "conformance/cli/action.ts"),
  bundle("fake-thread", "conformance/harness/tap/fake-thread.ts"),
  // The tap takes the place of zcode.cjs, which is CommonJS.
  bundle("tap", "conformance/harness/tap/tap.ts", {
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    banner: {},
    splitting: false,
  }),
]);
for (const program of Object.values(manifest.bin)) chmodSync(program, 0o755);

for (const [name, schema] of Object.entries(jsonSchemas()))
  writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.api.json"], {
  stdio: "inherit",
});
