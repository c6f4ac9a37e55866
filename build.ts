// Bundles each program, and the package's API, into dist/. With arguments, only those named.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, parse } from "node:path";
import { build, type Plugin, transform } from "esbuild";
import { CACHE_FOLDER, STAMP } from "./conformance/harness/tap/code-cache.ts";
import manifest from "./package.json" with { type: "json" };

const ENTRIES: Record<string, string> = {
  "zob-conformance": "conformance/cli/start.ts",
  "zcode-acp-bridge": "bridge/bin/zcode-acp-bridge.ts",
  "zcode-mcp-server": "bridge/bin/zcode-mcp-server.ts",
  "zcode-agent-help": "bridge/bin/zcode-agent-help.ts",
  "zcode-zed-gateway": "bridge/bin/zcode-zed-gateway.ts",
  "fake-zcode": "fake-zcode/bin.ts",
  index: "fake-zcode/index.ts",
  action: "conformance/cli/action.ts",
  launcher: "conformance/harness/tap/bin.ts",
  "fake-thread": "conformance/harness/tap/fake-thread.ts",
};

/**
 * The rest are CommonJS, which starts sooner, and whose compiled code Node 20 can keep. So they cannot
 * use `await` at the top level.
 */
const ES_MODULES = ["zob-conformance", "action", "index"];

/** These keep their compiled code, since an editor or a host waits for every start. */
const CACHED = ["zcode-acp-bridge", "zcode-mcp-server"];

// CommonJS dependencies call require(), which an ES module lacks.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

const SCHEMA_FILES = /@agentclientprotocol.*zod\.gen\.js$|@modelcontextprotocol.core.dist.schemas-.*\.mjs$/;
/** A schema's name and its value, which ends where the next line is not indented. */
const SCHEMA = /^(export const z\w+ =|const \w+Schema =) (.*?);$(?=\n[^\t }])/gms;

/** Each SDK builds some 200 schemas as it loads, a fifth of a bridge's start. This builds each at first use. */
const LAZY_SCHEMAS: Plugin = {
  name: "lazy-schemas",
  setup: ({ onLoad }) =>
    onLoad({ filter: SCHEMA_FILES }, ({ path }) => ({
      contents: `const lazy = (make, made) =>
  new Proxy({}, { get: (_, key) => (made ??= make())[key], has: (_, key) => key in (made ??= make()) });
${readFileSync(path, "utf8").replace(SCHEMA, "$1 /* @__PURE__ */ lazy(() => $2);")}`,
    })),
};

/** The MCP SDK's variant for browsers has a JSON Schema validator a seventh the size. The server calls neither. */
const WITHOUT_AJV = {
  "@modelcontextprotocol/server/_shims": "./node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs",
};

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

/** esbuild splits only ES modules, so each part is converted afterwards. Its first line names its content. */
async function toCommonJs(module: string): Promise<string> {
  const { code } = await transform(module, {
    format: "cjs",
    platform: "node",
    target: "node20",
    supported: { "dynamic-import": false },
    // Every start reads all of it. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    define: { "import.meta.url": "bundleUrl" },
    banner: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;',
    // Each export would be a getter, on the path of every frame. None is ever assigned again.
    footer: "module.exports = { __esModule: true, ...module.exports };",
  });
  return `${STAMP}${createHash("sha256").update(code).digest("hex").slice(0, 32)}\n${code}`;
}

async function bundle(name: string): Promise<void> {
  const entry = ENTRIES[name];
  if (!entry) throw new Error(`Unknown program ${name}. Choose from: ${Object.keys(ENTRIES).join(", ")}`);
  const isModule = ES_MODULES.includes(name);
  const { outputFiles, metafile } = await build({
    entryPoints: { [name]: entry },
    outdir: "dist",
    outExtension: { ".js": isModule ? ".js" : ".cjs" },
    // What a program imports late is not even parsed before then. The fake is copied about, so it is one file.
    splitting: !entry.startsWith("fake-zcode/"),
    chunkNames: `${name}.[hash]`,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    banner: { js: isModule ? BANNER : "" },
    plugins: [LAZY_SCHEMAS],
    alias: WITHOUT_AJV,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const files = new Map<string, string>();
  const isEntry = (path: string): number => Number(parse(path).name === name);
  for (const { path, text } of outputFiles.sort((a, b) => isEntry(a.path) - isEntry(b.path)))
    files.set(basename(path), isModule ? text : await toCommonJs(text));
  const loads = (CACHED.includes(name) ? ["launcher", name] : [name]).map(
    (one) => `require("./${one}.cjs");\n`,
  );
  if (!isModule && name in manifest.bin) files.set(`${name}.js`, `${BANNER}\n${loads.join("")}`);
  // Renamed into place, the entry last, so that a run in progress never starts half a program.
  for (const [file, text] of files) {
    const path = join("dist", file);
    writeFileSync(`${path}.${process.pid}.tmp`, text, { mode: file === `${name}.js` ? 0o755 : 0o644 });
    renameSync(`${path}.${process.pid}.tmp`, path);
  }
  for (const file of readdirSync("dist")) {
    if (file.startsWith(`${name}.`) && file.endsWith("js") && !files.has(file))
      rmSync(join("dist", file), { force: true });
  }
  const notices = licenceNotices(Object.keys(metafile.inputs));
  if (notices) writeFileSync(`dist/${name}.licenses.txt`, notices);
}

async function writeSchemas(): Promise<void> {
  const { jsonSchemas } = await import("./schemas.ts");
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas()))
    writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}

const named = process.argv.slice(2);
mkdirSync("dist", { recursive: true });
rmSync(join("dist", CACHE_FOLDER), { recursive: true, force: true });
await Promise.all((named.length > 0 ? named : Object.keys(ENTRIES)).map(bundle));
if (named.length === 0) {
  await writeSchemas();
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.api.json"], {
    stdio: "inherit",
  });
}
