import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { systemHost } from "../config/host.ts";
import { VARIABLES } from "../config/settings.ts";
import { mcpHosts } from "./hosts.ts";

const printed = (platform, start) =>
  mcpHosts({ ...systemHost(), platform, env: {} }, start)
    .map(({ instructions }) => instructions)
    .join("\n");

test.skipIf(process.platform === "win32").each(["/plain", "/it's $HOME/`id` (程序)/a\\b*;"])(
  "a shell gives each host the path %s as it is",
  (path) => {
    const text = printed("linux", { command: `${path}/node`, args: [path], env: { ZCODE_BIN: path } });
    const commands = text.match(/^\w+ mcp add .*/gm);
    expect(commands).toHaveLength(3);
    for (const command of commands) {
      const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).split("\n");
      expect(words).toContain(`ZCODE_BIN=${path}`);
      expect(words.slice(-3)).toEqual([`${path}/node`, path, ""]);
    }
  },
);

test("a Windows path has double quotes in a command, and is escaped in Codex's entry", () => {
  const text = printed("win32", { command: "C:\\Program Files\\node.exe", args: ["C:\\s.js"], env: {} });
  expect(text).toContain('zcode -- "C:\\Program Files\\node.exe" "C:\\s.js"');
  expect(text).toContain('command = "C:\\\\Program Files\\\\node.exe"');
});

test("Codex passes on each of our variables and the proxy, but no other company's key", () => {
  const names = JSON.parse(
    printed("linux", { command: "node", args: [], env: {} }).match(/^env_vars = (.*)/m)[1],
  );
  expect(Object.keys(VARIABLES).filter((name) => !names.includes(name))).toEqual(["ANTHROPIC_API_KEY"]);
  expect(names).toContain("HTTPS_PROXY");
});
