// What a release promises outside the programs themselves.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import agent from "../acp/registry/zcode-acp-bridge/agent.json" with { type: "json" };
import { machine, save, startBridge } from "./machine.test-support.ts";

const { name, version } = manifest;

test("the registry's entry and the changelog name the package's version", () => {
  expect(agent).toMatchObject({
    version,
    license_url: expect.stringContaining(`@${version}/`),
    distribution: { npx: { package: `${name}@${version}` } },
  });
  expect(readFileSync("CHANGELOG.md", "utf8").match(/^## (\d\S+)/m)[1]).toBe(version);
});

test("the registry's command offers a way to sign in, with no ZCode and an empty home", async () => {
  const env = machine("0.18.0");
  const program = [manifest.bin[name], ...agent.distribution.npx.args];
  const { call } = startBridge({ ...env, ZCODE_BIN: `${env.HOME}/missing` }, program);
  const clientCapabilities = { _meta: { "terminal-auth": true } };
  const { authMethods } = await call("initialize", { protocolVersion: 1, clientCapabilities });
  expect(authMethods.map(({ id }) => id)).toEqual(["setup", "zcode"]);
});

test("the package's own bin starts the MCP server", async () => {
  const { call } = startBridge(machine("0.18.0"), [manifest.bin[name], "mcp"]);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version } };
  expect((await call("initialize", hello)).serverInfo).toMatchObject({ version });
});

test.skipIf(process.platform === "win32").for([
  [0, ""],
  [1, "installed\n"],
])("where `npm ls` exits %s, the setup script prints %j", ([code, output]) => {
  const { HOME } = machine("0.18.0");
  save(HOME, { npm: `#!/bin/sh\n[ "$1" = ls ] && echo UNMET DEPENDENCY && exit ${code}\necho installed\n` });
  spawnSync("chmod", ["+x", `${HOME}/npm`]);
  const env = { PATH: HOME + delimiter + process.env.PATH };
  expect(spawnSync(manifest.scripts.setup, { shell: true, env, encoding: "utf8" }).stdout).toBe(output);
});
