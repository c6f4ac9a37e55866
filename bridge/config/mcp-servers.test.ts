import { expect, test } from "vitest";
import { readMcpServers } from "./mcp-servers.ts";
import { memoryHost } from "./memory-host.test-support.ts";

const USER = "/home/me/.zcode/cli/config.json";
const FILES = ["/repo/zcode.json", "/repo/app/.zcode/config.json"];
const config = (servers) => ({ mcp: { servers } });
const read = (files) => readMcpServers(memoryHost(files), "/repo/app", FILES);
const FILE_SERVER = "@modelcontextprotocol/server-filesystem";

test.each([
  [
    "a",
    { command: "x", environment: { K: "v" }, timeout: 5 },
    { command: "x", args: [], env: [{ name: "K", value: "v" }] },
  ],
  [
    "a",
    { type: "remote", url: "https://a.invalid", http_headers: { K: "v" } },
    { type: "http", url: "https://a.invalid", headers: [{ name: "K", value: "v" }] },
  ],
  [
    "a",
    { command: "x", timeoutMs: 1.5, alwaysLoad: true },
    { command: "x", args: [], env: [], timeoutMs: 2, alwaysLoad: true },
  ],
  [
    "filesystem",
    { command: "npx", args: [FILE_SERVER] },
    { command: "npx", args: [FILE_SERVER, "/repo/app"], env: [] },
  ],
  ["a", { command: "x", enable: false, enabled: true }, undefined],
  ["a", { command: "x", disabled: true }, undefined],
  ["a", { url: "https://a.invalid", oauth: true }, undefined],
])("%s as %j", (name, entry, expected) => {
  expect(read({ [USER]: config({ [name]: entry }) }).user).toEqual(expected ? [{ name, ...expected }] : []);
});

test("a project's servers start in its folder, and the user's entry of the same name wins", () => {
  const { project } = read({
    [USER]: `\ufeff${JSON.stringify(config({ off: { command: "x", enabled: false } }))}\r\n`,
    "/repo/zcode.json": config({ off: { command: "x" }, outer: { command: "x", cwd: "tools" } }),
    "/repo/app/.agents/mcp.json": { mcpServers: { inner: { command: "x" } } },
  });
  expect(project.map(({ name, cwd }) => [name, cwd])).toEqual([
    ["outer", "/repo/tools"],
    ["inner", "/repo/app"],
  ]);
});
