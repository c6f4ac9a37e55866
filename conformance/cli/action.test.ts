// The program of action.yml, with the inputs that GitHub would give it.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { project } from "./project.test-support.ts";

const { cwd, read, write } = project();
const declared = [...readFileSync("action.yml", "utf8").matchAll(/^ {2}([\w-]+):\n {4}description/gm)];

function act(given) {
  const inputs = { ...Object.fromEntries(declared.map(([, name]) => [name, ""])), ...given };
  const env = { PATH: process.env.PATH, HOME: cwd, INPUTS: JSON.stringify(inputs) };
  return spawnSync(process.execPath, [resolve("dist/action.js")], { cwd, env, encoding: "utf8" });
}

test("every input is an option", () => {
  const { stderr } = act(Object.fromEntries(declared.map(([, name]) => [name, "absent.json"])));
  expect(declared.length).toBeGreaterThan(10);
  expect(stderr).toContain("absent.json: there is no such file");
});

test("each line is one value, which no shell reads, and the exit code is the run's", () => {
  write("tell.cjs", "console.error(process.env.ONE, process.env.TWO);");
  const { status } = act({
    "acp-command": "node tell.cjs",
    against: "0.18.0",
    only: "*.initialize.version\n",
    env: "ONE=$(echo a)\r\n\nTWO=b c\n",
    name: "--help",
    out: "report",
    artifact: "report",
  });
  const { name, results } = JSON.parse(read("report/matrix.json"));
  expect(results).toMatchObject([{ failure: { actual: expect.stringContaining("$(echo a) b c") } }]);
  expect([name, status]).toEqual(["--help", 1]);
});
