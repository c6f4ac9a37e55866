// What an author meets while working on a bridge of their own.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./project.test-support.ts";
import { repeatCommand } from "./repeat.ts";

const { cwd, zob, read, write } = project();
const QUICK = "--against 0.18.0 --only acp.initialize.version";
const failureIn = (out) => JSON.parse(read(`${out}/matrix.json`)).results[0].failure;

test.each([
  ["--profile strict", 'Unknown profile "strict". Choose from: spec, robust, open-bridge.'],
  ["--profile spec --only acp.crash.*", 'in the profile spec matches "acp.crash.*"'],
  ["--scenario acp.nothing", 'No scenario of acp, mcp, zcode, zed matches "acp.nothing"'],
  ["--scenario acp.text --only acp.crash.*", "None of the chosen checks applies to the chosen scenarios"],
  ["--scenario acp.text --baseline matrix.json", "Leave out --baseline"],
  ["--env HOME=/home/me", "--env cannot set HOME"],
  ["--env UNSET", "--env UNSET: the variable is not set"],
  ["--env =1", "--env takes NAME=VALUE"],
  ["--acp-command node --cwd absent", '"absent" is not a folder'],
  ["--mcp-command node --cwd .", "--cwd needs --acp-command"],
  ["--timeout 0", "from 1 to 3600"],
])("%s exits 2", async (line, cause) => {
  expect(await zob(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test.each(["acp", "mcp"])(
  "an %s bridge that does not start shows its exit code and stderr first",
  async (suite) => {
    write("broken.cjs", 'require("my-missing-library");');
    const { code, stdout } = await zob(
      `--against 0.18.0 --only ${suite}.finishes --scenario ${suite}.cancel --${suite}-command "node broken.cjs"`,
    );
    expect(stdout).toMatch(/^1\. .*with code 1 .*Cannot find module 'my-missing-library'/m);
    expect(code).toBe(1);
  },
);

test("the bridge gets --env and --cwd, and no report shows a secret among them", async () => {
  mkdirSync(join(cwd, "source"));
  write(
    "source/tell.cjs",
    `const { COLOUR, MY_TOKEN, OTHER } = process.env;
    console.error(require("path").basename(process.cwd()), COLOUR, MY_TOKEN, OTHER);`,
  );
  const { stdout } = await zob(
    `${QUICK} --acp-command "node tell.cjs" --cwd source --env COLOUR --env MY_TOKEN=hunter2hunter2 --out told`,
    { COLOUR: "green", OTHER: "inherited" },
  );
  expect(failureIn("told")).toMatchObject({
    actual: expect.stringContaining("source green <key> undefined"),
    command: expect.stringContaining("--cwd source --env COLOUR --env MY_TOKEN --out"),
  });
  expect(stdout + read("told/matrix.json")).not.toContain("hunter2");
});

test("a hang is repeated with a short time-out, unless one was given or the wait may be sound", () => {
  const result = { check: "acp.finishes", status: "fail", failure: { scenario: "acp.text" } };
  const timeoutOf = (id, given, hangs) =>
    /--timeout (\d+)/.exec(repeatCommand(result, { id }, given, hangs))?.[1];
  expect(timeoutOf("0.18.0", {}, true)).toBe("3");
  expect(timeoutOf("0.18.0", { timeout: "9" }, true)).toBe("9");
  expect(timeoutOf("0.18.0", {}, false)).toBeUndefined();
  expect(timeoutOf("real", {}, true)).toBeUndefined();
  result.failure.scenario = "acp.stubborn";
  expect(timeoutOf("0.18.0", {}, true)).toBeUndefined();
});

test("--timeout ends a wait, and the repeat command names the one scenario", async () => {
  write("mute.cjs", "process.stdin.resume();");
  await zob(`${QUICK} --acp-command "node mute.cjs" --timeout 1 --out mute`);
  expect(failureIn("mute")).toMatchObject({
    actual: "no reply to initialize in 1 s",
    command: expect.stringMatching(/--scenario acp\.no-zcode .*--timeout 1 /),
  });
});
