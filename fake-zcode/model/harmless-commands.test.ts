import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { harmlessCall } from "./harmless-commands.ts";

test
  .skipIf(process.platform === "win32")
  .each(["echo built", "echo '1' passed; sleep 0; echo all green", "echo no rule; exit 42; echo late"])(
  "%s does what its call says",
  (command) => {
    const { stdout, status } = spawnSync("sh", ["-c", command], { encoding: "utf8" });
    const { output, exitCode = 0 } = harmlessCall(command);
    expect({ output, exitCode }).toEqual({ output: stdout, exitCode: status });
  },
);

test.each([
  "make",
  "echo $HOME",
  "echo a > b",
  "echo a && ls",
  "echo a\nls",
  "echo a; ls",
  "mkdir /a",
  "mkdir a/../../b",
  "cd ..",
  "cd /",
  "sleep 100",
  "",
])("%j is not harmless", (command) => expect(harmlessCall(command)).toBeUndefined());
