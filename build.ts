// Bundles each program, and the package's API, into dist/. With arguments, only those named.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const ENTRIES: Record<string, string> = {
  "zob-conformance": "conformance/cli/start.ts",
  "zcode-acp-bridge": "bridge/bin/zcode-acp-bridge.ts",
  "zcode-mcp-server": "bridge/bin/zcode-mcp-server.ts",
  "zcode-agent-help": "bridge/bin/zcode-agent-help.ts",
  "zcode-zed-gateway": "bridge/bin/zcode-zed-gateway.ts",
  "fake-zcode": "fake-zcode/bin.ts",
  index: "fake-zcode/index.ts",
};

// CommonJS dependencies call require(), which an ES module lacks.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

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

async function bundle(name: string): Promise<void> {
  const entry = ENTRIES[name];
  if (!entry) throw new Error(`Unknown program ${name}. Choose from: ${Object.keys(ENTRIES).join(", ")}`);
  const { outputFiles, metafile } = await build({
    entryPoints: { [name]: entry },
    outdir: "dist",
    // What a program imports late is not even parsed before then. The fake is copied about, so it is one file.
    splitting: !entry.startsWith("fake-zcode/"),
    chunkNames: `${name}.[hash]`,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    banner: { js: BANNER },
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const isEntry = (path: string): number => Number(basename(path) === `${name}.js`);
  // Renamed into place, the entry last, so that a run in progress never starts half a program.
  for (const { path, contents } of outputFiles.sort((a, b) => isEntry(a.path) - isEntry(b.path))) {
    writeFileSync(`${path}.${process.pid}.tmp`, contents, { mode: isEntry(path) ? 0o755 : 0o644 });
    renameSync(`${path}.${process.pid}.tmp`, path);
  }
  const written = new Set(outputFiles.map(({ path }) => basename(path)));
  for (const file of readdirSync("dist")) {
    if (file.startsWith(`${name}.`) && file.endsWith(".js") && !written.has(file))
      rmSync(join("dist", file), { force: true });
  }
  writeFileSync(`dist/${name}.licenses.txt`, licenceNotices(Object.keys(metafile.inputs)));
}

async function writeSchemas(): Promise<void> {
  const { jsonSchemas } = await import("./schemas.ts");
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas()))
    writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}

const named = process.argv.slice(2);
mkdirSync("dist", { recursive: true });
await Promise.all((named.length > 0 ? named : Object.keys(ENTRIES)).map(bundle));
if (named.length === 0) {
  await writeSchemas();
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.api.json"], {
    stdio: "inherit",
  });
}
