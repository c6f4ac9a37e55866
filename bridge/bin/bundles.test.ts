// What the shipped bridges are made of, read from dist/.
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine, save, startBridge } from "./machine.test-support.ts";

const HELLOS = {
  "zcode-acp-bridge": { protocolVersion: 1 },
  "zcode-mcp-server": {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  },
};
const PROGRAMS = [...Object.keys(HELLOS), "zcode-agent-help", "zcode-zed-gateway"];

const filesOf = (program) =>
  readdirSync("dist").filter((file) => file.startsWith(`${program}.`) && file.endsWith(".js"));

test.each(PROGRAMS)(
  "%s holds only the bridge's code and libraries, and imports only its own files",
  (program) => {
    const files = filesOf(program);
    const code = files.map((file) => readFileSync(join("dist", file), "utf8")).join("\n");
    const matches = (pattern) => [...code.matchAll(pattern)].map(([, match]) => match);

    // esbuild names each source file in a comment above its code.
    const sources = matches(/^\/\/ (\S+\/\S+\.(?:ts|json))$/gm).filter(
      (path) => !path.includes("node_modules/"),
    );
    expect(sources).toContain(`bridge/bin/${program}.ts`);
    expect(sources.filter((path) => !path.startsWith("bridge/"))).toEqual([]);
    const imported = matches(/^(?!\s*(?:\*|\/[/*])).*\b(?:from |import |import\(|require\()"\.\/([^"]+)"/gm);
    expect(imported.filter((file) => !files.includes(file))).toEqual([]);
  },
);

test.each(Object.entries(HELLOS))("%s runs with no other file of the package", async (program, hello) => {
  const env = machine("0.18.0", { "alone/package.json": { type: "module" } });
  const folder = join(env.HOME, "alone");
  for (const file of filesOf(program)) copyFileSync(join("dist", file), join(folder, file));
  const { call, end } = startBridge(env, [join(folder, `${program}.js`)]);

  expect(await call("initialize", hello)).toMatchObject({ protocolVersion: hello.protocolVersion });
  await end();
  const cache = join(env.HOME, ".cache/zob-conformance");
  expect(existsSync(cache)).toBe("enableCompileCache" in Module);
});

test("a bridge runs where its compile cache cannot be written", async () => {
  const env = machine("0.18.0");
  save(env.HOME, { ".cache": "a file" });
  const { call } = startBridge(env);
  expect(await call("initialize", { protocolVersion: 1 })).toMatchObject({ protocolVersion: 1 });
});
